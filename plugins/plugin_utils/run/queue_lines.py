"""A queue, as lines for the terminal."""

import time

from ...module_utils.records.standing import Standing
from ..vocabulary.amounts import show_seconds
from ..vocabulary.text_table import text_table
from . import lines
from .lines import Outcome


def plan(entries: list[tuple[int, Standing]]) -> list[str]:
    """Each entry comes with its number."""
    amounts = [(entry["estimate"]["seconds"], entry["estimate"]["written_bytes"]) for _, entry in entries]
    names = [_named(number, entry) for number, entry in entries]
    total = (sum(seconds for seconds, _ in amounts), sum(written for _, written in amounts))
    rows = [
        [*name, f"{seconds / 3600:.2f}", f"{written / 1e12:.3f}"]
        for name, (seconds, written) in zip([*names, ["", "Total", ""]], [*amounts, total])
    ]
    return _indented(text_table(["", "Method", "Drive", "Hours", "TB written"], rows, right=(3, 4)))


def status(queue: Standing, units: str) -> str:
    heading = f"{lines.state(queue)} {_end(queue)}" if queue["status"] == "running" else lines.status(queue, units)
    rows = [[*_named(number, entry), _state(entry, units)] for number, entry in enumerate(queue["entries"], 1)]
    return "\n".join([heading, *_indented(text_table([], rows))])


def news(before: Standing, now: Standing, units: str) -> list[str]:
    """Of the entries that have ended between two looks, and of the one that runs."""
    said = []
    for number, (old, new) in enumerate(zip(before["entries"], now["entries"]), 1):
        place = f"entry {number}/{len(now['entries'])}"
        if new["status"] == "running" and new["progress"]:
            said.append(f"{place}: {lines.progress(new, units)}" + f". {_end(now)}" * (number < len(now["entries"])))
        elif new["status"] not in (old["status"], "running", "waiting"):
            said.append(f"{place}: {lines.state(new, units)}")
    return said


def closing(queue: Standing, outcome: Outcome) -> list[str]:
    rows = [
        [*_named(number, entry), ended["status"], ended.get("report", "")]
        for number, (entry, ended) in enumerate(zip(queue["entries"], outcome["entries"]), 1)
    ]
    return _indented(text_table(["", "Method", "Drive", "Outcome", "Report"], rows))


def seconds_left(queue: Standing) -> float:
    ahead = [entry for entry in queue["entries"] if entry["status"] in ("running", "waiting")]
    running = {entry["id"]: entry["progress"] for entry in ahead if entry["status"] == "running" and entry["progress"]}
    return sum(
        running[each["id"]]["left_s"] if each["id"] in running else each["estimate"]["seconds"] for each in ahead
    )


def _end(queue: Standing) -> str:
    left = seconds_left(queue)
    when = time.strftime("%a %d %b at %H:%M", time.localtime(time.time() + left))
    return f"The queue ends in about {show_seconds(left)}, on {when}."


def _named(number: int, entry: Standing) -> list[str]:
    drive = entry["drive"]
    name = entry["variables"].get("drive_name") or (drive["model"] if drive["serial"] else None)
    return [
        str(number),
        entry["method"]["name"],
        " ".join(map(str, filter(None, [name, drive["serial"] or drive["path"]]))),
    ]


def _state(entry: Standing, units: str) -> str:
    if entry["status"] == "waiting":
        return f"{entry['id']} is waiting, and takes about {show_seconds(entry['estimate']['seconds'])}."
    return lines.state(entry, units).splitlines()[0] + lines.notice_fault(entry)


def _indented(table: list[str]) -> list[str]:
    return [f"  {line}" for line in table]

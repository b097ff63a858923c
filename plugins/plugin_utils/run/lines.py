"""How a run stands, as lines for the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

from ...module_utils.records.standing import STOPPED, Standing
from ...module_utils.records.step_kinds import FIO, kind_of
from ..vocabulary.amounts import show_seconds
from ..vocabulary.text_table import text_table
from . import command_line

if TYPE_CHECKING:
    from .decision import Decision

_INTENTIONS = {
    "follow": "{will} follow and collect {id}, which is {status}.",
    "resume": "{will} resume {id}, which is {status}.",
    "replace": "{will} collect {id}, which is {status}, and start a new run in its place if every check passes.",
    "keep": "{id} is complete and collected, and {will} not be done again{since}.",
    "leave": "left alone, since the command names another run.",
}
_OF_A_QUEUE = {
    "running": "is running",
    "complete": "is complete",
    "stopped": "was stopped",
    "failed": "has ended, and not every entry is complete",
    "interrupted": "was interrupted: it was killed, or the bench restarted",
}


class Outcome(TypedDict, total=False):
    """What became of a bench, as the run role records it."""

    status: str
    id: str
    failure: str
    # The variables that could take its run further.
    ways: list[str]
    # Its run only reads the drive, or the command asked for one that does.
    read_only: bool
    folder: str
    report: str
    # Of a queue.
    entries: list[Outcome]


def intention(chosen: Decision, preview: bool) -> str:
    since = f", since {chosen.why}" if chosen.why else ""
    words = {"will": "would" if preview else "will", "since": since, **(chosen.subject or {})}
    return _INTENTIONS.get(chosen.move, "").format_map(words)


def refusal(run: Standing, differences: str) -> str:
    reads = " That run only reads the drive: without drive_read_only=true, a new run may ERASE it."
    what = f"The queue {run['id']} on this bench" if "entries" in run else f"The run {run['id']} on this drive"
    return (
        f"{what} is {run['status']}, and was started with other settings:\n{differences}\n"
        "Use the same settings to go on with it. run_restart=true would start anew on every bench of this command."
        + reads
        * _only_reads(run)
    )


def _only_reads(run: Standing) -> bool:
    return bool(run.get("drive", {}).get("read_only"))


def advice(outcome: Outcome, argv: Sequence[str]) -> list[str]:
    """What to paste next. Each command names its run, and holds no consent to erase data."""
    if not (outcome.get("failure") and outcome.get("id")):
        return []
    ways = {
        "run_resume": f"To go on with {outcome['id']}, once any cause is mended:",
        "run_give_up": f"To give {outcome['id']} up, keep its results and start anew:",
    }
    said = []
    for variable in outcome.get("ways", ["run_resume"]):
        command = command_line.suggested(argv, variable, outcome["id"], bool(outcome.get("read_only")))
        said += [ways[variable], f"  {command}"]
    if said and "drive_allow_data_loss" in outcome["failure"]:
        said.append("A command that names a run takes no drive_allow_data_loss. To give that, leave the run's id out.")
    return said


def status(run: Standing, units: str = "MB") -> str:
    if run["status"] in ("running", "collected"):
        return state(run, units)
    verb = "collect" if run["status"] == "complete" else "resume"
    reads = " -e drive_read_only=true" * _only_reads(run)
    way_on = f"To {verb} it, add -e run_resume={run['id']}{reads} to the command that started it."
    return f"{state(run)}{notice_fault(run)} {way_on}"


def notice_fault(run: Standing) -> str:
    return f" Its notice may not have arrived: {run['notice_fault']}." if run.get("notice_fault") else ""


def state(run: Standing, units: str = "MB") -> str:
    if run["status"] == "collected":
        return f"{run['id']} ended as {run['ended_as']}, and has been collected."
    if "entries" in run:
        return f"The queue {run['id']} {_OF_A_QUEUE[run['status']]}."
    if run["status"] == "running":
        return progress(run, units)
    if run["status"] in ("waiting", "refused"):
        return f"{run['id']} was refused. {run['reason']}" if run["reason"] else f"{run['id']} has not had its turn."
    where = f" in {run['progress']['phase']}" if run["progress"] else ""
    if run["status"] == "complete":
        return f"{run['id']} is complete."
    if run["status"] == "interrupted":
        return f"{run['id']} was interrupted{where}: its runner was killed, or the bench restarted."
    if run["status"] == "stopped":
        return f"{run['id']} was stopped{where}.{(run['reason'] or '').removeprefix(STOPPED)}"
    return f"{run['id']} failed. {run['reason']}"


def progress(run: Standing, units: str) -> str:
    now = run["progress"]
    if not now:
        return f"{run['method']['name']} is running: starting"
    phase = f"{now['phase']}{' again' if now['replay'] else ''} ({now['phase_number']}/{now['phases']})"
    count = f"step {now['step_number']}/{now['steps']}" if now["steps"] > 1 else ""
    step = f"{count} ({now['label']})" if count and now["label"] else count or now["label"]
    parts = [f"{run['method']['name']} is running: {phase}", *filter(None, [step, now.get("turn")])]
    live = now.get("bytes_s") if kind_of(now).tool == FIO or kind_of(now).verifies else None
    if speed := live or now["last_bytes_s"]:
        parts.append(f"{'' if live else 'last '}{speed / (1e6 if units == 'MB' else 2**20):,.1f} {units}/s")
    if now["overdue"] and now["left_s"] < 1:
        return ", ".join([*parts, "longer than planned"])
    overdue = "longer than planned, then " if now["overdue"] else ""
    return ", ".join([*parts, f"{overdue}about {show_seconds(now['left_s'])} left"])


def closing_table(outcomes: dict[str, Outcome]) -> list[str]:
    def details(outcome: Outcome) -> str:
        reports = (each.get("report") for each in outcome.get("entries", [outcome]))
        return "\n".join(text.splitlines()[0] for text in (outcome.get("failure"), *reports) if text)

    rows = [[bench, outcome["status"], details(outcome)] for bench, outcome in outcomes.items()]
    return text_table(["Bench", "Outcome", "Report, or cause"], rows)

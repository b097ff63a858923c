"""What the bench did to a phase that the method did not ask for: idle time, and another program's I/O."""

from collections.abc import Iterator

from ...module_utils.records import step_words
from ...module_utils.records.journal import Line
from ...module_utils.records.step_kinds import kind_of
from .points import Phase

LONG_GAP_S = 0.05
# An idle time may be this much longer than planned, whichever is more.
IDLE_SLACK_S, IDLE_SLACK_SHARE = 0.1, 0.05
_HELD_UP = "look for other load on the bench's CPUs, or on the disk under run_state_dir"


def gaps(phase: Phase) -> Iterator[str]:
    # A job that had to await a verdict on the one before, as a search's trials do, can't follow it at once.
    lines = [line for line in phase.lines if line.get("gap_s") is not None and not line.get("awaited")]
    if long := [line for line in lines if line["gap_s"] > LONG_GAP_S]:
        longest = max(long, key=lambda line: line["gap_s"])
        yield (
            f"The drive was idle for over {1000 * LONG_GAP_S:.0f} ms in {len(long)} of {len(lines)} gaps between jobs, "
            f"for up to {1000 * longest['gap_s']:,.0f} ms, and may have recovered in that time. "
            f"In the longest, {_cause(phase.result.journal, longest)}."
        )


def _cause(journal: list[Line], line: Line) -> str:
    last = journal[max(journal.index(line) - 1, 0)]
    if line["start"] - last["end"] < line["gap_s"] / 2:
        if last.get("logs") and not last.get("logs_watched"):
            return "fio was writing the logs of the job before"
        return f"the end of the job before was noticed late: {_HELD_UP}"
    if line.get("unready"):
        return "the next fio had not finished starting, which it can't do in time after very short or buffered jobs"
    return f"the next job was released late: {_HELD_UP}"


def idle_overruns(phase: Phase) -> Iterator[str]:
    idles = [line["idle"] for line in phase.lines if "idle" in line]
    over = [
        idle
        for idle in idles
        if idle["actual_s"] - idle["planned_s"] > max(IDLE_SLACK_S, IDLE_SLACK_SHARE * idle["planned_s"])
    ]
    if over:
        worst = max(over, key=lambda idle: idle["actual_s"] - idle["planned_s"])
        yield (
            f"{len(over)} of {len(idles)} idle times ran over, the worst from {worst['planned_s']:g} s to "
            f"{worst['actual_s']:.3g} s, so the drive had longer to recover than its point says. The runner was "
            f"held up: {_HELD_UP}."
        )


def foreign_io(phase: Phase) -> Iterator[str]:
    if lines := _with_foreign(phase.lines, "read_bytes", "write_bytes"):
        read, written = (sum(line["foreign"][key] for line in lines) for key in ("read_bytes", "write_bytes"))
        yield (
            f"Something else read at least {read:,.0f} B from the drive and wrote at least {written:,.0f} B to it, "
            f"in {len(lines)} of this phase's steps{_first_of(lines)}."
        )
    if lines := _with_foreign(_replayed_for(phase), "write_bytes"):
        written = sum(line["foreign"]["write_bytes"] for line in lines)
        yield (
            f"Something else wrote at least {written:,.0f} B to the drive while a resume brought it back into its "
            f"state for this phase, first {step_words.where(lines[0])}."
        )


def _first_of(lines: list[Line]) -> str:
    words = step_words.what(lines[0])
    return f" ({'the first: ' * (len(lines) > 1)}{words})" if words else ""


def _with_foreign(lines: list[Line], *keys: str) -> list[Line]:
    return [line for line in lines if any((line.get("foreign") or {}).get(key) for key in keys)]


def _replayed_for(phase: Phase) -> list[Line]:
    """The replayed steps whose traces this phase's jobs met."""
    own = {line["id"] for line in phase.lines if not (kind_of(line).purges or kind_of(line).idle)}
    since_purge: list[Line] = []
    for line in phase.result.journal:
        if line["id"] in own and since_purge:
            return since_purge
        if kind_of(line).purges or kind_of(line).marks_break:
            since_purge = []
        elif line.get("replay"):
            since_purge.append(line)
    return []

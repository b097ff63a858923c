"""The kinds of step in a plan and a journal. Code asks for a kind's traits, and never for its name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

FIO, SYSBENCH = "fio", "sysbench"


class StepKind(NamedTuple):
    about: str
    # The module in runner/steps that has a function of the kind's name. Such a step runs with no other beside it.
    code: str | None = None
    # If a method can ask for it as it is: its keys, from `time`, `offset`, `range` and `end`. With none, a bare word.
    keys: tuple[str, ...] | None = None
    # How long it is planned to take, unless it has a `time`.
    planned_s: float = 1
    # What a report counts it as.
    noun: str | None = None
    # It reads or writes the drive.
    loads: bool = False
    # The program whose output measures it.
    tool: str | None = None
    # It leaves the drive alone.
    idle: bool = False
    # It discards its region.
    discards: bool = False
    # It works on a file alone.
    needs_file: bool = False
    # It erases everything, so that nothing before it matters.
    purges: bool = False
    # Its half of a verification: "write" or "read".
    verifies: str | None = None
    # A node that the runner turns into many steps, as their results come in.
    expands: bool = False
    # No step, but the journal's note that the run was cut off before it.
    marks_break: bool = False


STEP_KINDS = {
    "fio": StepKind("Run sections of a job file.", loads=True, tool=FIO),
    "rest": StepKind("Leave the drive idle.", idle=True),
    "purge": StepKind("Erase the whole drive.", "erasing", (), planned_s=5, noun="purge", purges=True),
    "trim": StepKind("Discard a region.", "erasing", ("offset", "range", "end"), noun="trim", discards=True),
    "allocate": StepKind(
        "Free a region of a file and reserve it again, unwritten, as fio does for a new file.",
        "file_space",
        ("offset", "range", "end"),
        noun="allocation",
        discards=True,
        needs_file=True,
    ),
    "write_cache": StepKind("Set the drive's write cache, and read it back.", "cache_switch", noun="cache setting"),
    "oltp_load": StepKind("Load a database.", "database", loads=True),
    "oltp": StepKind("Measure that database.", "database", noun="database run", loads=True, tool=SYSBENCH),
    "verify_write": StepKind("Write a region to verify.", "verifying", noun="write pass", loads=True, verifies="write"),
    "verify_read": StepKind("Read that region back.", "verifying", noun="read-back", loads=True, verifies="read"),
    "repeat": StepKind("Run steps until a rule has enough.", expands=True),
    "search": StepKind("Run trials until the highest load that passes is found.", expands=True),
    "resume": StepKind("The run went on after a break.", marks_break=True),
}
_LATER = StepKind("A kind from a later release.", loads=True)


def kind_of(record: Mapping[str, object]) -> StepKind:
    """That of a plan's node, or of a journal line."""
    return STEP_KINDS.get(str(record["kind"]), _LATER)

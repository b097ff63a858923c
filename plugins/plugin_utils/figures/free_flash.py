"""Finds random writes that met more free flash than a drive has in its steady state.

A drive in that state is fast and flat, so no rule about its speed can tell. What was written to it can.
"""

import itertools
import math
from dataclasses import dataclass, replace

from ...module_utils.errors import UserError
from ...module_utils.records.journal import Line
from ...module_utils.records.step_kinds import FIO, kind_of
from ...module_utils.records.workload import Workload
from ..result.folder import Result
from . import steps

WHOLE_SHARE = 0.9
# On a model of flash with 7 to 37% spare, this many drive writes of independent draws settle a filled drive.
SETTLING_WRITES = 0.9
# Blocks that were never written are spare flash too.
MOST_UNWRITTEN = 0.01

EVERY_BLOCK = (
    "the random preconditioning wrote every block once in each pass, which leaves all spare flash free, as a "
    "sequential fill does. On a model of flash, the next writes run at 2 to 4 × their steady state. Precondition with "
    "independent draws"
)
UNWRITTEN = (
    "the purged drive got only independent draws, and the blocks that they missed are spare flash. On a model of "
    "flash, two such drive writes leave it at 1.3 to 2.3 × its steady state. Fill the drive first"
)
FEW_ROUNDS = (
    "a sequential fill leaves all spare flash free, and these rounds ended before their random writes came to "
    f"{SETTLING_WRITES} of the drive. Garbage collection may not have begun. For steady state, precondition with "
    "random writes"
)


@dataclass(frozen=True)
class _Drive:
    purged: bool = False
    filled_in_order: bool = False
    # Independent draws since the last purge or whole pass, in drive writes.
    drawn: float = 0
    # What a preconditioning left wrong, until the draws come to `mended_at`.
    flaw: str | None = None
    mended_at: float = 0

    @property
    def unsettled(self) -> str | None:
        return self.flaw if self.drawn < self.mended_at else None


def unsettled_steps(result: Result) -> dict[str, str]:
    """By the id of each step whose random writes are too fast for a steady state: the cause and the fix."""
    drive, found = _Drive(), {}
    in_rounds = {each["name"] for each in result.method["phases"] if each.get("repeat", {}).get("rule") == "rounds"}
    # By phase: its random writes so far, while they are too few to settle a filled drive.
    too_few: dict[str, list[str]] = {}
    # A replayed step shapes the drive like any other.
    for _, lines in itertools.groupby(result.journal, key=lambda line: (line["phase"], line.get("point"))):
        early = {}
        for line in lines:
            if kind_of(line).purges:
                drive = _Drive(purged=True)
            if kind_of(line).tool != FIO or line["status"] != "ok":
                continue
            work = line["workload"]
            if "trial" in line and drive.unsettled and (written := _trial_writes(result, line)):
                found[line["id"]], drive = drive.unsettled, replace(drive, drawn=drive.drawn + written)
            if "trial" in line or work.get("read_pct") in (None, 100):
                continue
            written = _drive_writes(result, line, work)
            before, drive = drive.unsettled, _after(drive, work, written)
            if work.get("pattern") == "seq":
                continue
            if line["phase"] in in_rounds and written:
                too_few.setdefault(line["phase"], []).append(line["id"])
                if not drive.filled_in_order or drive.drawn >= SETTLING_WRITES:
                    del too_few[line["phase"]]
            # A claim of steadiness is judged by where it ends, and a timed job by where it began.
            timed_cause = before if work.get("time_s") else None
            if cause := drive.unsettled if work.get("until_steady") else timed_cause:
                found[line["id"]] = cause
            elif before and not work.get("every_block"):
                early[line["id"]] = before
        # A set amount of writes that ends with the drive settled was the rest of its preconditioning.
        found |= early if drive.unsettled else {}
    return found | {step: FEW_ROUNDS for own in too_few.values() for step in own}


def _after(drive: _Drive, work: Workload, written: float) -> _Drive:
    if work.get("pattern") == "seq":
        return _Drive(filled_in_order=True) if written >= WHOLE_SHARE else drive
    if "sprandom" in work:
        # It reaches every block, and leaves no flash free.
        return _Drive()
    if work.get("every_block"):
        return _Drive(flaw=EVERY_BLOCK, mended_at=SETTLING_WRITES) if written >= WHOLE_SHARE else drive
    drive = replace(drive, drawn=drive.drawn + written)
    claims_steady = work.get("until_steady") and written and drive.purged
    return replace(drive, flaw=UNWRITTEN, mended_at=-math.log(MOST_UNWRITTEN)) if claims_steady else drive


def _trial_writes(result: Result, line: Line) -> float:
    """The random writes of all its jobs, in drive writes. Its line describes only the judged job."""
    try:
        jobs = [job for job in steps.jobs(result, line) if job.options.get("rw", "").startswith("rand")]
    except UserError:
        return 0
    return float(sum(job.write.bytes for job in jobs) / result.plan["capacity_bytes"])


def _drive_writes(result: Result, line: Line, work: Workload) -> float:
    """Of a step that spans the drive. Writes to a part of it say nothing of the rest."""
    capacity = result.plan["capacity_bytes"]
    if (work.get("range_bytes") or 0) < WHOLE_SHARE * capacity:
        return 0
    if (moved := work.get("bytes")) and not (work.get("time_s") or work.get("until_steady")):
        return moved * (1 - (work["read_pct"] or 0) / 100) / capacity
    try:
        return steps.job(result, line).write.bytes / capacity
    except UserError:
        return 0

"""For each thing that a runner waits for: how long it may take, and what shows that it still goes on."""

from __future__ import annotations

import os
import time
from pathlib import Path

from ..drive.claim import Claim
from ..kernel import block
from ..kernel.sysfs import text
from ..records import step_words
from .fio_process import FioProcess
from .step import Step
from .watchdog import Wait

# A format gives no sign of life, and calling a slow one hung would lose all the work that comes after it.
ERASE_PATIENCE = 12


class Waits:
    def __init__(self, claim: Claim, timeout_s: float, declared_erase_s: float) -> None:
        self._claim, self._timeout_s = claim, timeout_s
        self._longest_erase_s = declared_erase_s

    def readiness(self, step: Step) -> Wait:
        return Wait(f"fio was not ready for its first I/O after {{}} ({_named(step)})", self._timeout_s)

    def job(self, step: Step) -> Wait:
        process = step.process
        assert process

        def signs() -> object:
            counters = self._claim.counters()
            # A thread that polls is as busy on a dead drive as on a live one, so the drive's own count comes first.
            return counters if counters and not (step.node["buffered"] or process.done) else (counters, _work(process))

        all_started = time.monotonic() + step.node.get("longest_delay_s", 0)
        return Wait(
            f"the drive completed no I/O for {{}} ({_named(step)})", self._timeout_s, signs, alive_at=all_started
        )

    def ends(self, steps: list[Step]) -> Wait:
        processes = [step.process for step in steps if step.process]
        return Wait("fio did not end within {} of its last I/O", self._timeout_s, lambda: [*map(_work, processes)])

    def drive(self, step: Step) -> Wait:
        return Wait(f"the drive gave no answer for {{}} ({_named(step)})", self._timeout_s, self._own_progress)

    def database(self, step: Step) -> Wait:
        # One that serves from its cache may leave the drive alone for all of its planned time.
        planned_end = time.monotonic() + step.node.get("ramp_s", 0) + step.node.get("time_s", 0)
        return Wait(
            f"the database completed no I/O for {{}} ({_named(step)})",
            self._timeout_s,
            lambda: self._claim.counters() or _loops(),
            alive_at=planned_end,
        )

    def erase(self, step: Step, is_last: bool) -> Wait:
        limit_s = self._timeout_s * (1 if is_last else ERASE_PATIENCE) + 2 * self._longest_erase_s
        complaint = f"an erase gave no sign of life for {{}} ({_named(step)}). It goes on: leave the drive's power on"
        return Wait(complaint, limit_s, self._own_progress, erasing=True)

    def note_erase(self, seconds: float) -> None:
        self._longest_erase_s = max(self._longest_erase_s, seconds)

    def _own_progress(self) -> object:
        """A discard moves the counters. In a sanitize, the runner's own thread wakes for each answer of the drive."""
        return self._claim.counters(), _activity(Path(f"/proc/self/task/{os.getpid()}"))


def _named(step: Step) -> str:
    return step_words.where(step.line)


def _loops() -> list[dict[str, int] | None]:
    """The completed reads and writes of each loop device, one of which lies under a scratch file's mount."""
    return [block.completed_ios([loop]) for loop in sorted(Path("/sys/block").glob("loop*"))]


def _work(process: FioProcess) -> object:
    threads = process.workers()
    # What can't be seen is never called hung.
    return time.monotonic() if threads is None else [*map(_activity, threads)]


def _activity(thread: Path) -> tuple[list[str], list[str]]:
    """Its CPU time and its context switches: both stand still while it is blocked."""
    ticks = (text(thread / "stat") or "").rpartition(")")[2].split()[11:13]
    return ticks, [line for line in (text(thread / "status") or "").splitlines() if "ctxt_switches" in line]

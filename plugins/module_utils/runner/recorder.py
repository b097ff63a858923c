"""Judges ended steps and journals them, in order, while the next step is already running."""

from __future__ import annotations

import itertools
from collections import deque
from functools import partial

from ..drive.claim import Claim
from ..errors import UserError
from ..records import journal, step_words
from . import judge
from .scribe import Scribe
from .step import Step
from .store import Store
from .walk import Schedule

DRIVE_GONE = "the drive is gone from the bench. Check its cable, slot and power"


def disk_full(store: Store) -> str:
    return f"the bench's own disk is full. Free some space for {store.path.parent}"


class Recorder:
    def __init__(self, store: Store, claim: Claim, schedule: Schedule) -> None:
        self._store, self._claim, self._schedule = store, claim, schedule
        self.pending: deque[Step] = deque()
        self.scribe = Scribe(partial(journal.append, store.journal))

    def record_ended(self, running: Step | None) -> None:
        """Journal what can be judged by now. A failed step raises UserError."""
        while self.pending and not (self.pending[0].process and not self.pending[0].process.exited):
            step = self.pending.popleft()
            fault = self._fault(step)
            if fault:
                self.scribe.undone(step, "failed", fault)
                raise UserError(f"{fault} ({step_words.where(step.line)})")
            self.scribe.done(step, itertools.chain(self.pending, [running] if running else [], self._schedule.ahead()))

    def abandon(self, step: Step, status: str, message: str) -> None:
        if step.process:
            judge.fio_fault(step, self._store.result)
        self.scribe.undone(step, status, message)

    def _fault(self, step: Step) -> str | None:
        fault = judge.fio_fault(step, self._store.result) if step.process else None
        if self._store.is_full():
            return disk_full(self._store)
        if fault and not self._claim.present():
            return DRIVE_GONE
        if fault and "changes" in step.node and any(job.error for job in step.jobs.values()):
            # In a search, a missed floor is a result. Any other error leaves the search with none.
            step.line["job_error"] = fault
            if any(job.error and not job.fell_under_floor(step.said) for job in step.jobs.values()):
                step.line["io_error"] = True
            return None
        if not fault and (foreign := judge.foreign_io(step)) is not None:
            step.line["foreign"] = foreign
        return fault

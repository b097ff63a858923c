"""Does each step at the right moment. All bookkeeping happens while a step runs, never between two."""

from __future__ import annotations

import itertools
import select
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib import import_module

from ..drive.claim import Claim
from ..drive.flash_log import FlashCounter
from ..errors import UserError
from ..records.files import sync
from ..records.step_kinds import FIO, STEP_KINDS
from .cache_setting import CacheSetting
from .flash_counts import FlashCounts
from .held_starts import ROOMY_SECONDS, HeldStarts
from .log_watch import LogWatch
from .oltp import Database
from .progress import Progress
from .recorder import Recorder
from .signals import StoppedError, StopRequest
from .step import Step
from .steps.bench import Bench
from .store import Store
from .verifier import Verifier
from .waits import Waits
from .walk import Schedule
from .watchdog import Wait, Watchdog

# Journalling can wait on the bench's disk, so none starts this close to the end of a rest.
PUNCTUAL_SECONDS = 0.25
# How often an fio that is not ready yet is checked for threads that could not start.
STARTING_LOOK_SECONDS = 1
_FUNCTIONS: dict[str, Callable[[Bench, Step], None]] = {
    name: getattr(import_module(f".steps.{kind.code}", __package__), name)
    for name, kind in STEP_KINDS.items()
    if kind.code
}


class Executor:
    def __init__(
        self,
        store: Store,
        claim: Claim,
        flash: FlashCounter,
        schedule: Schedule,
        fio: str,
        stop: StopRequest,
        watchdog: Watchdog,
        waits: Waits,
        progress: Progress,
        check_conditions: Callable[[], None],
        record_file_system: Callable[[str | None], None],
        cache: CacheSetting,
    ) -> None:
        self._claim, self._schedule, self._stop, self._progress = claim, schedule, stop, progress
        self._check_conditions, self._watchdog, self._waits = check_conditions, watchdog, waits
        self._starts = HeldStarts(fio, claim.io_path, store.result)
        self._logs = LogWatch()
        self._database = Database(claim, store.result, stop, watchdog, record_file_system)
        verifier = Verifier(claim, stop, watchdog)
        self._bench = Bench(
            claim, watchdog, waits, self._database, lambda: next(schedule.ahead(), None) is None, verifier, cache
        )
        self._recorder = Recorder(store, claim, schedule)
        self.flash = FlashCounts(flash, lambda step: watchdog.waiting(waits.drive(step)), self._unix)
        self._running: Step | None = None
        self._phase: str | None = None
        self._counters = claim.counters()
        self._last_end = time.monotonic()
        # One reading of the wall clock, so that a time server's step can't reorder the journal.
        self._epoch = time.time() - time.monotonic()

    def run(self) -> None:
        try:
            while step := self._next():
                self._running = step
                if step.runs_alone:
                    self._record_all()
                    if step.kind.tool == FIO:
                        step.line["awaited"] = True
                with ExitStack() as claims:
                    if step.node.get("trims"):
                        claims.enter_context(self._claim.shared())
                    if step.kind.code:
                        self._alone(step)
                    elif step.kind.idle:
                        self._rest(step)
                    else:
                        self._fio(step)
                self._end(step)
        except BaseException as cause:
            with self._watchdog.waiting(self._watchdog.over("the database's file system could not be removed in {}")):
                self._database.abandon()
            self.wind_up(cause)
            raise

    def _next(self) -> Step | None:
        step = self._schedule.take()
        if step is None:
            self._record_all()
            if step := self._schedule.take():
                step.line["awaited"] = True
        return step

    def _fio(self, step: Step) -> None:
        held = []
        if step.process is None and not step.runs_alone:
            held = self._starts.prepare(itertools.chain([step], self._schedule.ahead()), quiet=True)
        process = self._starts.launch(step)
        if not all(other.ready for other in [process, *held]):
            step.line["unready"] = True
            self._wait(lambda: all(other.ready for other in [process, *held]), self._waits.readiness(step))
        with self._logs.over(process):
            self._begin(step, process.release)
            roomy = step.ramp_s >= ROOMY_SECONDS
            if roomy:
                self._read_health(step)
            if not step.runs_alone:
                self._starts.prepare(self._schedule.ahead(), quiet=roomy)
            self._wait(lambda: process.exited if step.runs_alone else process.done, self._waits.job(step))
        if step.node["buffered"] and not self._claim.read_only:
            # A failing drive is reported through fio's own result.
            with suppress(OSError), self._watchdog.waiting(self._waits.drive(step)):
                sync(self._claim.io_path)

    def _rest(self, step: Step) -> None:
        # The drive has been idle since the last step ended.
        began = self._last_end
        self._begin(step, lambda: None)
        step.line["start"] = self._unix(began)
        deadline = began + step.node["seconds"]
        # Asking for SMART could wake a drive, so an idle time is left alone.
        if not step.node.get("idle"):
            self.flash.note(step)
            self._read_health(step)
        following = next(self._schedule.ahead(), None)
        held = self._starts.prepare(self._schedule.ahead(), quiet=True) if following and not following.process else []
        if step.node["seconds"] > 5 * ROOMY_SECONDS and not step.node.get("idle"):
            self._wait(lambda: True, None, deadline - ROOMY_SECONDS)
            self.flash.note(step)
            self._read_health(step)
        self._wait(lambda: True, None, deadline)
        if following and not all(process.ready for process in held):
            self._wait(lambda: all(process.ready for process in held), self._waits.readiness(following))

    def _alone(self, step: Step) -> None:
        self._begin(step, lambda: None)
        if step.kind.loads:
            self._read_health(step)
        _FUNCTIONS[step.node["kind"]](self._bench, step)
        if step.kind.purges:
            self.flash.note(step)

    def _begin(self, step: Step, start: Callable[[], None]) -> None:
        self._stop.check()
        # Our own database has a scratch file on a loop device, which would count as another's use of it.
        with self._watchdog.waiting(self._waits.drive(step)):
            if not (self._database.is_open and self._claim.present()):
                self._claim.verify()
        self.flash.before(step)
        step.line["start"] = self._unix(time.monotonic())
        start()
        self._note_clock(step)
        self.flash.begun(step)
        self._progress.begin(step, self._recorder.scribe.last)
        if step.line["phase"] != self._phase:
            self._phase = step.line["phase"]
            self._check_conditions()

    def _end(self, step: Step) -> None:
        self._last_end = time.monotonic()
        step.line["end"] = self._unix(self._last_end)
        self._note_clock(step)
        before, self._counters = self._counters, self._claim.counters()
        if before and self._counters:
            step.traffic = {key: self._counters[key] - before[key] for key in before}
        self.flash.ended(step)
        self._running = None
        self._recorder.pending.append(step)

    def _note_clock(self, step: Step) -> None:
        step.clock_ahead_s.append(time.time() - time.monotonic() - self._epoch)

    def _read_health(self, step: Step) -> None:
        with self._watchdog.waiting(self._waits.drive(step)):
            health = self._claim.health()
        if health:
            step.line.setdefault("health", []).append(health | {"time": self._unix(time.monotonic())})

    def _record_all(self) -> None:
        self._wait(lambda: not self._recorder.pending, self._waits.ends(list(self._recorder.pending)))

    def _wait(self, met: Callable[[], bool], limit: Wait | None, deadline: float | None = None) -> None:
        """Until the condition is met and the deadline has passed; meanwhile, listen to fio and journal."""
        while True:
            self._stop.check()
            left = None if deadline is None else deadline - time.monotonic()
            if met() and (left is None or left <= 0):
                return
            if self._running:
                self.flash.note_if_due(self._running)
            punctual = left is not None and left < PUNCTUAL_SECONDS and self._running and self._running.node.get("idle")
            waiting = len(self._recorder.pending)
            if not punctual:
                self._recorder.record_ended(self._running)
            if len(self._recorder.pending) < waiting:
                continue
            steps = [*self._recorder.pending, self._running, *self._schedule.known()]
            processes = [step.process for step in steps if step and step.process and not step.process.exited]
            pipes = [self._stop.fileno(), *self._logs.pipes, *(process.fileno() for process in processes)]
            starting = [process for process in processes if not process.ready]
            timeouts = [*([left] if left and left > 0 else []), *([STARTING_LOOK_SECONDS] if starting else [])]
            timeouts += self.flash.wait_s()
            with self._watchdog.waiting(limit):
                heard = select.select(pipes, [], [], min(timeouts, default=None))[0]
            for process in [] if heard else starting:
                process.give_up_if_short_of_threads()
            if set(self._logs.pipes) & set(heard):
                self._logs.listen()
            for process in processes:
                if process.fileno() in heard:
                    process.listen(self._watchdog.waiting(limit or self._waits.ends([])))

    def wind_up(self, cause: BaseException) -> None:
        """Leave no fio behind, and journal the steps that were under way."""
        begun = [self._running] if self._running and "start" in self._running.line else []
        for step in begun:
            if step.process:
                step.process.end()
            step.line["end"] = self._unix(time.monotonic())
        for unbegun in [*([] if begun else [self._running]), *self._schedule.known()]:
            if unbegun:
                self._starts.discard(unbegun)
        for step in self._recorder.pending:
            if step.process:
                step.process.end()
        stopped = isinstance(cause, StoppedError)
        last = self._recorder.scribe.last
        blamed = stopped or (last is not None and last.line["status"] != "ok")
        with suppress(OSError):
            if stopped:
                with suppress(UserError):
                    self._recorder.record_ended(self._running)
            for step in self._recorder.pending:
                self._recorder.abandon(step, "stopped", "The run ended before this step was judged.")
            for step in begun:
                self._recorder.abandon(
                    step, "stopped" if blamed else "failed", "The run ended." if blamed else str(cause)
                )

    def _unix(self, monotonic: float) -> float:
        return round(self._epoch + monotonic, 4)

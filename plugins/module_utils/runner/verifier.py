"""Writes a region, and reads it back. Bad data and I/O errors are findings, and end no run.

fio's own verify prints lines for each bad request, gigabytes of them on a large fake, and can't say whose data it met.
"""

from __future__ import annotations

import errno
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from functools import partial

from ..drive.claim import Claim
from ..errors import UserError
from ..records import step_words
from ..records.plan import Plan
from ..records.step_kinds import kind_of
from ..records.verification import MOST_RANGES, REQUEST_BYTES, THREADS, UNREADABLE, UNWRITABLE, Stretch
from . import verify_order
from .judge import HARMLESS_READ_BYTES
from .recorder import DRIVE_GONE
from .signals import StopRequest
from .step import Step
from .verify_content import Content, new_template
from .verify_ranges import BadRanges
from .watchdog import Wait, Watchdog

# How the kernel passes on a drive's own errors. Any other is the bench's, and says nothing of the drive.
_OF_THE_DRIVE = (errno.EIO, errno.ENODATA, errno.EILSEQ, errno.EREMOTEIO, errno.ETIMEDOUT)
_LOOK_S = 0.2

# Takes a thread's buffers, a request's number, and its start and end within that. Says whether its I/O succeeded.
_Transfer = Callable[[Content, int, int, int], bool]


def try_out(plan: Plan, claim: Claim) -> None:
    if any(kind_of(node).verifies for phase in plan["phases"] for node in phase["nodes"]):
        os.close(_open(claim, os.O_RDONLY))


def _open(claim: Claim, mode: int) -> int:
    try:
        return os.open(claim.io_path, mode | os.O_DIRECT)
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
        raise UserError(
            f"A verification must read past the page cache, and the file system of {claim.path} has no direct I/O. "
            "Use one that has, or a drive."
        ) from None


class Verifier:
    """`read` checks what the last `write` wrote. A resume starts a phase over, so it never comes between the two."""

    def __init__(self, claim: Claim, stop: StopRequest, watchdog: Watchdog) -> None:
        self._claim, self._stop, self._watchdog = claim, stop, watchdog
        self._contents: list[Content] = []
        # A bit for each request whose write failed: 15 MB on 122 TB.
        self._unwritten = bytearray()
        self._lock = threading.Lock()

    def write(self, step: Step) -> None:
        self._claim.require_writable()
        start, end = _region(step)
        template = new_template()
        self._contents = [Content(template, step.node["block_bytes"]) for _ in range(THREADS)]
        self._unwritten = bytearray(end // REQUEST_BYTES // 8 + 1)
        with self._opened(step, os.O_WRONLY, "write_bytes") as (fd, stretches):
            for span in verify_order.to_write(start, end):
                # The flush keeps a drive's cache from changing the order of the spans.
                stretches.append(self._go_over(step, span, partial(self._write, fd), partial(_flush, fd)))

    def read(self, step: Step) -> None:
        bad = BadRanges(MOST_RANGES, THREADS)
        with self._opened(step, os.O_RDONLY, "read_bytes") as (fd, stretches):
            for span in verify_order.to_read(*_region(step), step.node["stretch_bytes"]):
                before = bad.bad_bytes
                stretch = self._go_over(step, span, partial(self._read, fd, bad))
                stretches.append(stretch | {"bad_bytes": bad.bad_bytes - before})
                step.line["verification"] |= {"bad_ranges": bad.listed(), "bad_ranges_cut": bad.is_cut}
        self._contents, self._unwritten = [], bytearray()

    @contextmanager
    def _opened(self, step: Step, mode: int, counter: str) -> Iterator[tuple[int, list[Stretch]]]:
        stretches: list[Stretch] = []
        step.line["verification"] = {"stretches": stretches}
        before = self._claim.counters()
        with self._watchdog.waiting(self._wait(step, lambda: None)):
            fd = _open(self._claim, mode)
        try:
            yield fd, stretches
        finally:
            with self._watchdog.waiting(self._wait(step, lambda: None)):
                os.close(fd)
        # Another program's writes would make a sound drive look bad.
        if before and (after := self._claim.counters()):
            extra = {
                key: max(after[key] - before[key] - step.node["length_bytes"] * (key == counter), 0) for key in before
            }
            step.line["foreign"] = extra | {
                "read_bytes": extra["read_bytes"] * (extra["read_bytes"] > HARMLESS_READ_BYTES)
            }

    def _go_over(
        self, step: Step, span: tuple[int, int], transfer: _Transfer, finish: Callable[[], None] = lambda: None
    ) -> Stretch:
        start, end = span
        stretch: Stretch = {
            "start_bytes": start,
            "end_bytes": end,
            "seconds": 0,
            "ios": 0,
            "moved_bytes": 0,
            "bad_bytes": 0,
        }
        places = iter(range(start - start % REQUEST_BYTES, end, REQUEST_BYTES))
        given_up = threading.Event()

        def work(content: Content) -> None:
            while not given_up.is_set():
                with self._lock:
                    place = next(places, None)
                if place is None:
                    return
                first, after = max(start - place, 0), min(end - place, REQUEST_BYTES)
                succeeded = transfer(content, place // REQUEST_BYTES, first, after)
                with self._lock:
                    stretch["ios"] += succeeded
                    stretch["moved_bytes" if succeeded else "bad_bytes"] += after - first

        wait = self._wait(step, lambda: (stretch["moved_bytes"], stretch["bad_bytes"]))
        with self._watchdog.waiting(wait), futures.ThreadPoolExecutor(THREADS) as pool:
            began = time.monotonic()
            try:
                self._await([pool.submit(work, content) for content in self._contents], stretch)
            finally:
                given_up.set()
            finish()
            stretch["seconds"] = round(max(time.monotonic() - began, 1e-6), 6)
            self._require_drive(stretch)
        return stretch

    def _await(self, workers: list[futures.Future[None]], stretch: Stretch) -> None:
        while True:
            done, busy = futures.wait(workers, _LOOK_S, futures.FIRST_EXCEPTION)
            self._stop.check()
            for worker in done:
                worker.result()
            if not busy:
                return
            self._require_drive(stretch)

    def _require_drive(self, stretch: Stretch) -> None:
        """One that has been pulled out gives I/O errors too, and they are no verdict on it."""
        if stretch["bad_bytes"] and not self._claim.present():
            raise UserError(DRIVE_GONE)

    def _wait(self, step: Step, signs: Callable[[], object]) -> Wait:
        complaint = f"the drive completed no I/O for {{}} ({step_words.where(step.line)})"
        return Wait(complaint, self._watchdog.timeout_s, lambda: (signs(), self._claim.counters()))

    def _write(self, fd: int, content: Content, request: int, start: int, end: int) -> bool:
        written = _moves(os.pwritev, fd, content.to_write(request, start, end), request * REQUEST_BYTES + start)
        if not written:
            with self._lock:
                self._unwritten[request // 8] |= 1 << request % 8
        return written

    def _read(self, fd: int, bad: BadRanges, content: Content, request: int, start: int, end: int) -> bool:
        place, failure = request * REQUEST_BYTES, None
        if self._unwritten[request // 8] >> request % 8 & 1:
            failure = UNWRITABLE
        elif not _moves(os.preadv, fd, content.to_read_into(start, end), place + start):
            # It is not tried again in parts: a drive can take seconds over each bad block.
            failure = UNREADABLE
        if faults := [(start, end, failure)] if failure else list(content.faults(request, start, end)):
            with self._lock:
                for first, after, cause in faults:
                    bad.add(place + first, place + after, cause)
        return not failure


def _region(step: Step) -> tuple[int, int]:
    return step.node["offset_bytes"], step.node["offset_bytes"] + step.node["length_bytes"]


def _moves(call: Callable[[int, list[memoryview], int], int], fd: int, buffer: memoryview, offset: int) -> bool:
    """False where the drive answers with an error. A short transfer goes on, which brings out its cause."""
    done = 0
    while done < len(buffer):
        try:
            count = call(fd, [buffer[done:]], offset + done)
        except OSError as error:
            if error.errno in _OF_THE_DRIVE:
                return False
            fix = "Free some space for it" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Check it, and dmesg"
            raise UserError(f"the target refused I/O at byte {offset + done:,}: {error.strerror}. {fix}") from None
        if not count:
            raise UserError(f"the target now ends at byte {offset + done:,}. Find what shortened it")
        done += count
    return True


def _flush(fd: int) -> None:
    try:
        os.fsync(fd)
    except OSError as error:
        raise UserError(
            f"the drive could not flush what was written ({error.strerror}), so it can't be verified. Check dmesg"
        ) from None

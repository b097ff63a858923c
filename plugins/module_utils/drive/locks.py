"""One run for each target, and one real drive at a time for each bench.

The locks belong to open files, so they end with their holder and a crash leaves none behind.
A run locks one byte far beyond the end of its target. Others can ask about that byte without
taking it, and can tell it from any other program's lock.
"""

from __future__ import annotations

import errno
import fcntl
import os
import struct
import time
from pathlib import Path
from typing import Callable, TypeVar

from ..errors import UserError
from ..kernel import sysfs
from . import advice, system

RUN_BYTE = 2**62
_FLOCK = struct.Struct("hhqqi4x")
# udev, and other playbooks' checks, hold a device for a moment.
PATIENCE_S = 2.0

T = TypeVar("T")


class Busy(UserError):
    """Another run holds the target, or the bench."""


def patiently(attempt: Callable[[], T]) -> T | None:
    """The result of `attempt`, or None if what it wants stays taken."""
    deadline = time.monotonic() + PATIENCE_S
    while True:
        try:
            return attempt()
        except OSError as error:
            if error.errno not in (errno.EBUSY, errno.EAGAIN):
                raise
        if time.monotonic() > deadline:
            return None
        time.sleep(0.02)


def _is_locked(fd: int, start: int, length: int) -> bool:
    answer = fcntl.fcntl(fd, fcntl.F_OFD_GETLK, _FLOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, start, length, 0))
    kind, _, locked_from, _, _ = _FLOCK.unpack(answer)
    return bool(kind != fcntl.F_UNLCK and locked_from >= start)


def _take_run_byte(fd: int, kind: int = fcntl.F_WRLCK) -> bool:
    wanted = _FLOCK.pack(kind, os.SEEK_SET, RUN_BYTE, 1, 0)
    return patiently(lambda: fcntl.fcntl(fd, fcntl.F_OFD_SETLK, wanted)) is not None


def _flock(fd: int, kind: int) -> bool:
    fcntl.flock(fd, kind | fcntl.LOCK_NB)
    return True


def run_holds(path: str | Path) -> bool:
    try:
        fd = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return False
    try:
        return _is_locked(fd, RUN_BYTE, 1)
    finally:
        os.close(fd)


def stranger_holds(path: str) -> bool:
    """Whether another program, such as a virtual machine, has locked the target."""
    fd = os.open(path, os.O_RDONLY)
    try:
        return _is_locked(fd, 0, RUN_BYTE) or not patiently(lambda: _flock(fd, fcntl.LOCK_EX))
    finally:
        os.close(fd)


def take_target(fd: int, label: str) -> None:
    """Locks an open target until `fd` is closed. The flock also keeps udev from probing it."""
    taken = _take_run_byte(fd)
    if not taken and _is_locked(fd, RUN_BYTE, 1):
        raise target_is_busy(label)
    if not taken or _is_locked(fd, 0, RUN_BYTE) or not patiently(lambda: _flock(fd, fcntl.LOCK_EX)):
        raise UserError(f"{label} is in use: another program has locked it. End that program first.")


def announce(fd: int, label: str) -> None:
    """Keeps only our other runs off a target or a folder that is open for reading, until `fd` is closed."""
    # A program that has locked all of a file has this byte too, and keeps them off itself.
    _take_run_byte(fd, fcntl.F_RDLCK)
    if _is_locked(fd, RUN_BYTE, 1):
        raise target_is_busy(label)


def target_is_busy(label: str) -> Busy:
    return Busy(f"Another run holds {label}. Follow it with status.yml, or end it with stop.yml {advice.HERE_ALONE}.")


def _bench_file() -> Path:
    return system.RUN / "ssdlab-bench.lock"


def _bench_is_busy() -> Busy:
    return Busy(
        f"This bench is already testing {sysfs.text(_bench_file()) or 'another drive'}, and a second run would "
        "disturb it. Wait for that run, or end it with stop.yml and that drive's drive_serial, "
        "in a command for this bench alone (--limit)."
    )


def require_idle_bench() -> None:
    if run_holds(_bench_file()):
        raise _bench_is_busy()


def take_bench(label: str) -> int:
    """Locks the bench until the returned descriptor is closed."""
    fd = os.open(_bench_file(), os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o644)
    try:
        if not _take_run_byte(fd):
            raise _bench_is_busy()
        os.ftruncate(fd, 0)
        os.write(fd, label.encode(errors="replace"))
    except BaseException:
        os.close(fd)
        raise
    return fd

"""Discarding a range of a disk, or of a file by punching a hole."""

from __future__ import annotations

import ctypes
import fcntl
import os
import struct

from ..kernel import sysfs
from . import system
from .target import Target

_BLKDISCARD = 0x1277
_PUNCH_HOLE_KEEP_SIZE = 0x03


def supported(target: Target) -> bool:
    return not target.disk or bool(sysfs.number(target.disk.folder / "queue/discard_max_bytes"))


def granule_bytes(target: Target) -> int:
    """A disk may ignore the discard of anything smaller."""
    granule = sysfs.number(target.disk.folder / "queue/discard_granularity") if target.disk else None
    return granule or target.block_bytes


def discard(target: Target, fd: int, offset: int, length: int) -> None:
    with system.explained(f"Cannot discard on {target.label}"):
        if target.disk:
            fcntl.ioctl(fd, _BLKDISCARD, struct.pack("QQ", offset, length))
        else:
            _punch_hole(fd, offset, length)
        os.fsync(fd)


def _punch_hole(fd: int, offset: int, length: int) -> None:
    try:
        fallocate(fd, _PUNCH_HOLE_KEEP_SIZE, offset, length)
    except OSError as error:
        needs = "A purge or a trim of a file needs a file system with holes, such as ext4 or XFS"
        raise OSError(error.errno, f"{error.strerror}. {needs}") from None


def fallocate(fd: int, mode: int, offset: int, length: int) -> None:
    """The standard library's posix_fallocate takes no mode, and writes where a file system can't reserve."""
    libc = ctypes.CDLL(None, use_errno=True)
    call = getattr(libc, "fallocate64", None) or libc.fallocate
    if call(fd, mode, ctypes.c_int64(offset), ctypes.c_int64(length)):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

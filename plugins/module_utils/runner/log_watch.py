"""Sees the end of a job's I/O before fio reports it.

Each thread writes its latency logs between its last I/O and exec_postrun, which after hours of samples takes up to
seconds. Nothing else comes between the last I/O and the creation of the first of those files.
"""

from __future__ import annotations

import ctypes
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager

from .fio_process import LIBC, FioProcess

_IN_CREATE = 0x100
# inotify_event: the watch, the mask, a cookie, and the length of the name that follows.
_EVENT = struct.Struct("iIII")
_FIRST_LOG = re.compile(rb".*_lat\.\d+\.log\0+")


class LogWatch:
    """One for a whole run, since closing it takes milliseconds. Where the kernel refuses one, fio's report serves."""

    def __init__(self) -> None:
        self._fd: int = LIBC.inotify_init1(os.O_CLOEXEC)
        self._watched: dict[int, FioProcess] = {}

    @property
    def pipes(self) -> list[int]:
        return [self._fd] if self._fd >= 0 else []

    @contextmanager
    def over(self, process: FioProcess) -> Iterator[None]:
        watch = LIBC.inotify_add_watch(self._fd, os.fsencode(process.folder), ctypes.c_uint32(_IN_CREATE))
        self._watched = {watch: process}
        try:
            yield
        finally:
            LIBC.inotify_rm_watch(self._fd, watch)

    def listen(self) -> None:
        events, at = os.read(self._fd, 2**16), 0
        while at < len(events):
            watch, _, _, length = _EVENT.unpack_from(events, at)
            at += _EVENT.size + length
            if watch in self._watched and _FIRST_LOG.fullmatch(events, at - length, at):
                self._watched[watch].threads_logging += 1

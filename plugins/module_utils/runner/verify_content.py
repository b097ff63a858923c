"""What a verification writes, and what it makes of the data that comes back.

Each sector has the number of its request, its own number within that, and the mark at both ends of its random bytes.
So one flipped bit, wherever it is, can't pass for lost or misplaced data.
"""

from __future__ import annotations

import ctypes
import itertools
import mmap
import os
from array import array
from collections.abc import Iterator

from ..records.verification import CHANGED, LOST, MISPLACED, REQUEST_BYTES

SECTOR_BYTES = 512
_WORDS = SECTOR_BYTES // 8
_SECTORS = REQUEST_BYTES // SECTOR_BYTES
# Which of a sector's 64-bit words is what.
_REQUEST, _SECTOR, _MARK, _LAST_MARK = 0, 1, 2, _WORDS - 1
_HALF = 2**32 - 1

# Python's own comparison would hold the interpreter's lock, and so keep all threads to the speed of one.
_memcmp = ctypes.CDLL(None).memcmp
_memcmp.argtypes = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)


def _stamp(number: int) -> int:
    """The number beside its complement."""
    return number | (number ^ _HALF) << 32


def _is_stamp(word: int) -> bool:
    return word == _stamp(word & _HALF)


def new_template() -> bytes:
    """A request's content, short of its number. It comes from no seed, so no other attempt can have written it."""
    content = bytearray(os.urandom(REQUEST_BYTES))
    words = memoryview(content).cast("Q")
    words[_SECTOR::_WORDS] = array("Q", map(_stamp, range(_SECTORS)))
    words[_MARK::_WORDS] = words[_LAST_MARK::_WORDS] = array("Q", [words[_MARK]]) * _SECTORS
    return bytes(content)


class _Buffer:
    def __init__(self) -> None:
        # Direct I/O needs an aligned buffer, which a map is.
        self.map = mmap.mmap(-1, REQUEST_BYTES, flags=mmap.MAP_PRIVATE)
        self.view = memoryview(self.map)
        self.words = self.view.cast("Q")
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.map))


class Content:
    """One thread's buffers. `start` and `end` count from the request's place on the grid."""

    def __init__(self, template: bytes, block_bytes: int) -> None:
        self._right, self._found, self._block_bytes = _Buffer(), _Buffer(), block_bytes
        self._right.view[:] = template

    def to_write(self, request: int, start: int, end: int) -> memoryview:
        self._number(request)
        return self._right.view[start:end]

    def to_read_into(self, start: int, end: int) -> memoryview:
        return self._found.view[start:end]

    def faults(self, request: int, start: int, end: int) -> Iterator[tuple[int, int, str]]:
        """Each run of blocks that was not read as it was written, with its cause."""
        self._number(request)
        if not _memcmp(self._right.address + start, self._found.address + start, end - start):
            return
        # Most of a fake is bad in whole requests, which need no look at each block.
        if (cause := self._cause(start, end)) != CHANGED:
            yield start, end, cause
            return
        right, found, size = self._right.map, self._found.map, self._block_bytes
        differing = [right[at : at + size] != found[at : at + size] for at in range(start, end, size)]
        for differs, blocks in itertools.groupby(differing):
            after = start + len(list(blocks)) * size
            if differs:
                yield start, after, self._cause(start, after)
            start = after

    def _number(self, request: int) -> None:
        self._right.words[_REQUEST::_WORDS] = array("Q", [_stamp(request)]) * _SECTORS

    def _cause(self, start: int, end: int) -> str:
        """LOST or MISPLACED only if that holds for every sector."""

        def column(buffer: _Buffer, word: int) -> list[int]:
            return buffer.words[start // 8 + word : end // 8 : _WORDS].tolist()

        mark, marks = self._right.words[_MARK], {*column(self._found, _MARK), *column(self._found, _LAST_MARK)}
        if mark not in marks:
            return LOST
        requests, sectors = column(self._found, _REQUEST), column(self._found, _SECTOR)
        if marks != {mark} or not all(map(_is_stamp, set(requests))):
            return CHANGED
        own = self._right.words[_REQUEST]
        if own not in requests:
            return MISPLACED
        places = zip(requests, sectors, column(self._right, _SECTOR))
        moved = all(request != own or (sector != right and _is_stamp(sector)) for request, sector, right in places)
        return MISPLACED if moved else CHANGED

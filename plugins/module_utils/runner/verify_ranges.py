"""The bad ranges of a verification, merged as they come in and in bounded memory."""

from __future__ import annotations

import bisect
import math

from ..records.verification import BadRange


class BadRanges:
    """Keeps the lowest `most` exactly, and counts the bytes of all. No two that are added may overlap.

    They may come out of order, with up to `gaps` holes that are filled later. Each hole splits a range for a while.
    """

    def __init__(self, most: int, gaps: int) -> None:
        self.bad_bytes = 0
        self._most, self._room = most, most + gaps + 1
        self._ranges: list[tuple[int, int, str]] = []
        self._dropped_from = math.inf

    def add(self, start: int, end: int, cause: str) -> None:
        self.bad_bytes += end - start
        if start >= self._dropped_from:
            return
        ranges = self._ranges
        at = bisect.bisect(ranges, (start, end, cause))
        if at < len(ranges) and (ranges[at][0], ranges[at][2]) == (end, cause):
            end = ranges.pop(at)[1]
        if at and ranges[at - 1][1:] == (start, cause):
            at -= 1
            start = ranges.pop(at)[0]
        ranges.insert(at, (start, end, cause))
        if len(ranges) > self._room:
            self._dropped_from = ranges.pop()[0]

    def listed(self) -> list[BadRange]:
        kept = self._ranges[: self._most]
        return [{"start_bytes": start, "end_bytes": end, "cause": cause} for start, end, cause in kept]

    @property
    def is_cut(self) -> bool:
        return sum(end - start for start, end, _ in self._ranges[: self._most]) < self.bad_bytes

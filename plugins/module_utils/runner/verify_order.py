"""The order in which a verification goes over its region. Each span is finished before the next begins."""

from __future__ import annotations

from ..records.verification import REQUEST_BYTES


def to_write(start: int, end: int) -> list[tuple[int, int]]:
    """The top of the region first, then the span of half that height, and so on down to its first request.

    On a fake that wraps, the other addresses of a real block are over twice as high as its own. So its own data comes
    last and stays, and the first bad block is at the true capacity. Within a span, the writes are sequential.
    """
    base = start - start % REQUEST_BYTES
    return _spans(start, end, [base + (REQUEST_BYTES << power) for power in range(end.bit_length())])[::-1]


def to_read(start: int, end: int, stretch_bytes: int) -> list[tuple[int, int]]:
    """From the start up. What is left over goes with the last stretch, since alone it might be too short to time."""
    base = start - start % REQUEST_BYTES
    return _spans(start, end, list(range(base + stretch_bytes, end - stretch_bytes + 1, stretch_bytes)))


def _spans(start: int, end: int, cuts: list[int]) -> list[tuple[int, int]]:
    edges = [start, *(cut for cut in cuts if cut < end), end]
    return list(zip(edges, edges[1:]))

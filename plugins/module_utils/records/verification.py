"""What the two steps of a verification leave in their journal lines. docs/verification.md has the rules."""

from __future__ import annotations

from typing import TypedDict

# Requests lie on this grid, so only the first and the last of a region can be shorter.
REQUEST_BYTES = 2**20
# Each has one request in flight. Together they cover a millisecond at 16 GB/s.
THREADS = 16
MOST_RANGES, MOST_STRETCHES = 100, 200

LOST, MISPLACED, CHANGED, UNREADABLE, UNWRITABLE = "lost", "misplaced", "changed", "unreadable", "unwritable"


class BadRange(TypedDict):
    start_bytes: int
    # The first byte after it.
    end_bytes: int
    cause: str


class Stretch(TypedDict):
    """A part of the region that was timed on its own. What it moved leaves out the requests that failed."""

    start_bytes: int
    end_bytes: int
    seconds: float
    ios: int
    moved_bytes: int
    bad_bytes: int


class Pass(TypedDict, total=False):
    """The writing, or the reading. A step that was cut off has the stretches that it finished."""

    stretches: list[Stretch]
    # Of the reading: the first bad ranges, and whether there are more.
    bad_ranges: list[BadRange]
    bad_ranges_cut: bool

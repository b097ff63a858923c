"""A verification in a result: what its journal lines must look like, and its part of summary.json."""

from typing import TypedDict

from ...module_utils.records.verification import MOST_RANGES, MOST_STRETCHES, BadRange
from ..vocabulary.schema import Schema, each, listed, record, text_like


class ReadSpeed(TypedDict):
    start_bytes: int
    end_bytes: int
    # None where no read succeeded.
    bw_bytes_s: float | None
    bad_bytes: int


class Verification(TypedDict):
    # These two are None unless the whole region was read back.
    passed: bool | None
    usable_bytes: int | None
    start_bytes: int
    end_bytes: int
    checked_bytes: int
    # Of what was checked; None if nothing was.
    bad_bytes: int | None
    bad_ranges: list[BadRange]
    bad_ranges_cut: bool
    read_speeds: list[ReadSpeed]


_WHOLE: Schema = {"type": "integer", "minimum": 0}
_STRETCH = record(
    {**each(_WHOLE, "start_bytes end_bytes ios moved_bytes bad_bytes"), "seconds": {"type": "number", "minimum": 1e-6}}
)
_BAD_RANGE = record({**each(_WHOLE, "start_bytes end_bytes"), "cause": text_like("[a-z_]{1,32}")})
# A later release may keep more of each.
PASS = record(
    {"stretches": listed("", _STRETCH, 0, 10 * MOST_STRETCHES)},
    {"bad_ranges": listed("", _BAD_RANGE, 0, 10 * MOST_RANGES), "bad_ranges_cut": {"type": "boolean"}},
)
LINE = record({"offset_bytes": _WHOLE, "length_bytes": {**_WHOLE, "minimum": 1}}, {"verification": PASS})

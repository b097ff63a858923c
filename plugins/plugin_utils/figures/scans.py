"""Slow regions, from reads that were swept over the places of a drive."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..result.findings import Region, Scan
from .points import Measured, Phase

AXIS = "offset_bytes"
FEWEST_PLACES = 5
# A place is slow under this share of the drive's fast places.
SHARE = 1 / 3
# But those may hold no data, and then read at the link's speed. So it must also be slower than sound flash is.
SOUND_BYTES_S = {"nvme": 400e6, "other": 200e6}
# Sound flash is that fast only with large reads, and enough of them at once.
LEAST_BLOCK_BYTES, LEAST_IN_FLIGHT_BYTES = 2**17, 2**20
_FAST_SHARE = 0.05
SHORTEST_S = 0.05


def of_phase(phase: Phase) -> Iterator[Scan]:
    """One for each value of the other axes. Passes are tries at the same scan."""
    sweeps: dict[tuple[tuple[str, object], ...], list[Measured]] = {}
    for point in filter(_can_tell, phase.points):
        sweeps.setdefault(tuple(item for item in point.axes.items() if item[0] not in (AXIS, "pass")), []).append(point)
    sound = SOUND_BYTES_S.get(phase.result.manifest["drive"].get("kind") or "", SOUND_BYTES_S["other"])
    for others, points in sweeps.items():
        if len(places := [_place(point) for point in _best(points)]) < FEWEST_PLACES:
            continue
        speeds = [place["bw_bytes_s"] for place in places]
        limit = slow_under(speeds, sound)
        scan: Scan = {
            "point": dict(others),
            "places": places,
            "slowest_bytes_s": min(speeds),
            "fastest_bytes_s": max(speeds),
            "slow_under_bytes_s": None,
            "slow_bytes": None,
            "slow_regions": None,
            "reason": _doubt(phase, points, limit),
        }
        if scan["reason"] is None:
            found = regions(places, limit)
            amount = sum(region["end_bytes"] - region["start_bytes"] for region in found)
            scan |= {"slow_under_bytes_s": limit, "slow_bytes": amount, "slow_regions": found}
        yield scan


def slow_under(speeds: Sequence[float], sound_bytes_s: float) -> float:
    """From the fast end and not the median, since most of a drive's data may be old."""
    return min(SHARE * sorted(speeds, reverse=True)[int(_FAST_SHARE * len(speeds))], sound_bytes_s)


def regions(places: Sequence[Region], limit: float) -> list[Region]:
    """Slow neighbours are one region, at the speed that a read through all of them would have."""
    found: list[Region] = []
    for slow, neighbours in groupby(places, key=lambda place: place["bw_bytes_s"] < limit):
        if slow:
            own = list(neighbours)
            speed = len(own) / sum(1 / place["bw_bytes_s"] for place in own)
            found.append({"start_bytes": own[0]["start_bytes"], "end_bytes": own[-1]["end_bytes"], "bw_bytes_s": speed})
    return found


def _can_tell(point: Measured) -> bool:
    figures = point.figures
    block = figures["block_bytes"] or 0
    in_flight = block * (figures["qd"] or 1) * (figures["threads"] or 1)
    reads = AXIS in point.axes and figures["read_pct"] == 100 and "held" not in figures
    return reads and block >= LEAST_BLOCK_BYTES and in_flight >= LEAST_IN_FLIGHT_BYTES


def _doubt(phase: Phase, points: list[Measured], limit: float) -> str | None:
    if not (phase.complete and all(map(_speed, points))):
        return "Not every place was read in every pass."
    if any(_speed(point) < limit and (point.figures["runtime_s"] or 0) < SHORTEST_S for point in _best(points)):
        return "A place was read too briefly to tell a slow one from chance. Use a larger target, at full scale."
    return None


def _best(points: list[Measured]) -> list[Measured]:
    """The fastest pass of each place, in their order. Other work on the drive can slow one pass."""
    best = {_place(point)["start_bytes"]: point for point in sorted(filter(_speed, points), key=_speed)}
    return [best[start] for start in sorted(best)]


def _place(point: Measured) -> Region:
    workload = point.lines[-1]["workload"]
    start, length = workload.get("offset_bytes") or 0, workload.get("range_bytes") or 0
    return {"start_bytes": start, "end_bytes": start + length, "bw_bytes_s": _speed(point)}


def _speed(point: Measured) -> float:
    return point.figures["bw_bytes_s"] or 0

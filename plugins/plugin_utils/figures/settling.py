"""Whether, when and at what rate a drive settled. A drive can be flat for minutes in the middle of a swing, so this
is judged over shares of a drive write."""

import numpy as np

from ...module_utils.records.journal import Line
from ..result.findings import Settling
from ..vocabulary.units import digits
from . import curves, sprandom
from .series import Samples

# The last quarter of the writes is judged, within these bounds, in drive writes.
FEWEST_JUDGED, MOST_JUDGED = 0.2, 0.5
WINDOWS = 5
WITHIN_PCT = 10
# A line that changes by 10% across the judged part has halves that are 5% apart.
HALVES_PCT = 5
TOO_FAST = "Its speed was flat, but the drive had more free flash than it has in its steady state."

_STEPS_PER_WINDOW = 10
_MOST_STEPS = 100_000
_PRECONDITIONS_FROM = 1.5
# The later half of the draws that follow sprandom. With the true spare share, the earlier half is still a little fast.
_JUDGED_AFTER_SPRANDOM = 0.1
_CHECK_THE_SHARE = "That was after sprandom, so the next writes may be off too: check run_sprandom_spare_pct."


def applies(lines: list[Line], capacity_bytes: int) -> bool:
    """Whether these steps of a point precondition: they write until the drive is steady, or write it over again."""
    if sprandom.among(lines):
        return True
    works = [line["workload"] for line in lines]
    planned = sum((work.get("bytes") or 0) * (1 - (work.get("read_pct") or 0) / 100) for work in works)
    steadies = any(work.get("until_steady") and work.get("read_pct") != 100 for work in works)
    return steadies or (planned >= _PRECONDITIONS_FROM * capacity_bytes and not any(w.get("time_s") for w in works))


def after_sprandom(samples: Samples, time_s: float, drive_writes: float, too_fast: bool = False) -> Settling | None:
    """Only ever that the drive had not settled. A wrong spare share can leave it flat, and no time is its own."""
    found = of_point(samples, time_s, drive_writes, too_fast, _JUDGED_AFTER_SPRANDOM)
    return found | {"reason": f"{found['reason']} {_CHECK_THE_SHARE}"} if found["settled"] is False else None


def of_point(
    samples: Samples, time_s: float, drive_writes: float, too_fast: bool = False, judged: float | None = None
) -> Settling:
    """`too_fast`: what was written before shows that the drive has more free flash than it will keep."""
    found: Settling = {
        "time_s": time_s,
        "drive_writes": drive_writes,
        "settled": None,
        "reason": None,
        "judged_drive_writes": None,
        "swing_pct": None,
        "after_s": None,
        "after_drive_writes": None,
        "bw_bytes_s": None,
        "iops": None,
    }
    judged = judged or min(max(drive_writes / 4, FEWEST_JUDGED), MOST_JUDGED)
    if drive_writes < judged:
        found["reason"] = f"It wrote {digits(drive_writes)} of the drive, and a verdict takes {FEWEST_JUDGED}."
        return found
    total = float(samples.moved_bytes[-1]) if len(samples.time_s) else 0.0
    span = total * judged / drive_writes
    first = int(np.searchsorted(samples.moved_bytes, total - span, side="right"))
    if (count := len(samples.time_s) - first) < (fewest := WINDOWS * curves.FEWEST_SAMPLES):
        found["reason"] = f"Its last {judged:.2g} drive writes have {count} samples, and a verdict takes {fewest}."
        return found

    steps = WINDOWS * _STEPS_PER_WINDOW
    moved = total - span / steps * np.arange(min(int(steps * drive_writes / judged), _MOST_STEPS) + 1)[::-1]
    times = _times_at(samples, moved)
    speed = span / (times[-1] - times[-1 - steps])
    windows = span / WINDOWS / (times[_STEPS_PER_WINDOW:] - times[:-_STEPS_PER_WINDOW])
    off_pct, last = 100 * (windows / speed - 1), slice(_STEPS_PER_WINDOW - steps - 1, None)
    halves = span / 2 / np.diff(times[-1 - steps :: steps // 2])
    drift_pct = 100 * float(halves[1] - halves[0]) / speed
    found |= {"judged_drive_writes": judged, "swing_pct": float(np.ptp(off_pct[last])), "settled": False}
    over = f"Over its last {judged:.2g} drive writes"
    if np.abs(off_pct[last]).max() > WITHIN_PCT:
        low, high = (f"{100 + each(off_pct[last]):.0f}%" for each in (np.min, np.max))
        found["reason"] = f"{over}, its speed ranged from {low} to {high} of the mean."
    elif abs(drift_pct) > HALVES_PCT:
        way = "rising" if drift_pct > 0 else "falling"
        found["reason"] = f"{over}, its speed was still {way}: by {abs(drift_pct):.0f}% from one half to the next."
    elif too_fast:
        found["reason"] = TOO_FAST
    else:
        start = int(np.flatnonzero(np.abs(off_pct) > WITHIN_PCT).max(initial=-1)) + 1
        per_io = samples.bw_bytes_s[first:].sum(dtype=float) / max(samples.iops[first:].sum(dtype=float), 1)
        found |= {"settled": True, "bw_bytes_s": float(speed), "iops": float(speed / per_io)}
        found["after_s"] = float(times[start]) if start else 0.0
        found["after_drive_writes"] = float(moved[start]) / total * drive_writes if start else 0.0
    return found


def _times_at(samples: Samples, moved: np.ndarray) -> np.ndarray:
    """When this much had been moved. All of it counts at the very end, so a last stall is not lost."""
    first = np.minimum(moved / samples.moved_bytes[0], 1) if samples.moved_bytes[0] else np.ones(len(moved))
    return np.interp(moved, samples.moved_bytes, samples.time_s) * first

"""Figures that are read off a series of samples."""

import numpy as np

from ...module_utils import rules
from ...module_utils.histogram import nearest_rank
from .logs import Array
from .series import Samples

FEWEST_SAMPLES = 5
CONSISTENCY_PERCENTILE = 0.1

_START_SAMPLES = 5
_DROP_SHARE = 0.7
_DROP_LASTS_S = 10
# In fewer samples, a lone dip would be the median.
_DROP_FEWEST = 3
_UNLOGGED_SAMPLES = 2


def percentile(values: Array, share_pct: float) -> float | None:
    if len(values) < FEWEST_SAMPLES:
        return None
    index = nearest_rank(share_pct, len(values)) - 1
    return float(np.partition(values, index)[index])


def resolves(count: int, share_pct: float) -> bool:
    """Whether this many samples make the percentile more than just the lowest, or the highest, of them."""
    return count >= FEWEST_SAMPLES and (share_pct == 100 or count * min(share_pct, 100 - share_pct) >= 99.999)


def consistency_pct(values: Array) -> float | None:
    low = percentile(values, CONSISTENCY_PERCENTILE)
    return None if low is None or not values.any() else 100 * low / float(values.mean(dtype=float))


def means_of(values: Array, count: int) -> Array:
    """The mean of each run of this many samples. Those that are left over make none."""
    return values[: len(values) // count * count].reshape(-1, count).mean(axis=1, dtype=float)


def variation_pct(values: Array, window_ms: int) -> float | None:
    """The sample standard deviation of the whole seconds ÷ their mean."""
    seconds = means_of(values, max(1000 // window_ms, 1))
    if len(seconds) < FEWEST_SAMPLES or not seconds.any():
        return None
    return 100 * float(seconds.std(ddof=1) / seconds.mean())


def cache_bytes(samples: Samples, window_ms: int) -> int | None:
    """The bytes written before the speed drops for good, or None if it never does."""
    speed = samples.bw_bytes_s
    if len(speed) < _START_SAMPLES:
        return None
    limit = _DROP_SHARE * np.median(speed[:_START_SAMPLES])
    ahead = max(_DROP_FEWEST, _DROP_LASTS_S * 1000 // window_ms)
    slow = np.flatnonzero(speed < limit)
    ends = np.minimum(slow + ahead, len(speed))
    # A median under the limit takes at least half of the samples under it, which is quicker to count.
    mostly_slow = 2 * (np.searchsorted(slow, ends) - np.arange(len(slow))) >= ends - slow
    for start in slow[mostly_slow & (ends - slow >= _DROP_FEWEST)]:
        # The short look ahead keeps a lone dip just before the drop from being taken for it.
        if all(np.median(speed[start : start + count]) < limit for count in (_START_SAMPLES, ahead)):
            return round(float(samples.moved_bytes[start - 1])) if start else 0
    return None


def last_change_pct(values: Array, window_s: float, window_ms: int) -> float | None:
    """How far the fitted line moves across the last window, as a share of the window's mean."""
    count = round(window_s * 1000 / window_ms)
    # A job that is steady at its first chance lasts just the window, and fio may not log the samples at its ends.
    if min(count, len(values)) < max(FEWEST_SAMPLES, count - _UNLOGGED_SAMPLES):
        return None
    return rules.fitted_change_pct(values[-count:].tolist())

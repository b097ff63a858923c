"""Latency histograms, from the bins of fio's json+ output. Their size does not grow with the number of I/Os."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

# A percentile with fewer I/Os beyond it is rough.
FEWEST_BEYOND = 10


@dataclass(frozen=True)
class Histogram:
    """I/O counts by the middle of their bin, in ns. The slowest I/O is known exactly, where fio gave it."""

    bins: dict[int, int] = field(default_factory=dict)
    max_ns: float | None = None

    @property
    def count(self) -> int:
        return sum(self.bins.values())

    def rank(self, percentile: float) -> int:
        return nearest_rank(percentile, self.count)

    def percentile_us(self, percentile: float) -> float | None:
        """The nearest-rank percentile, or None without any I/O. 100 is the maximum."""
        rank = self.rank(percentile)
        if self.max_ns is not None and rank == self.count:
            return self.max_ns / 1000
        seen = 0
        for latency_ns in sorted(self.bins):
            seen += self.bins[latency_ns]
            if seen >= rank:
                # The middle of the last bin can lie past the slowest I/O.
                return min(latency_ns, self.max_ns or latency_ns) / 1000
        return None

    def beyond(self, percentile: float) -> int:
        """How many I/Os rank after this percentile."""
        return max(0, self.count - self.rank(percentile))

    def share_over(self, latency_us: float) -> float | None:
        """The share of I/Os, from 0 to 1, that took longer than this. None without any I/O."""
        if not self.count:
            return None
        if self.max_ns is not None and self.max_ns <= latency_us * 1000:
            return 0.0
        return sum(count for latency_ns, count in self.bins.items() if latency_ns > latency_us * 1000) / self.count


def nearest_rank(percentile: float, count: int) -> int:
    """The 1-based rank of a percentile. In floating point, 99.9% of 1000 would round up to rank 1000."""
    return max(1, math.ceil(Fraction(str(percentile)) * count / 100))


def merge(histograms: Iterable[Histogram]) -> Histogram:
    parts = [histogram for histogram in histograms if histogram.bins]
    bins: Counter[int] = Counter()
    for part in parts:
        bins.update(part.bins)
    maxima = [part.max_ns for part in parts if part.max_ns is not None]
    return Histogram(dict(bins), max(maxima) if parts and len(maxima) == len(parts) else None)

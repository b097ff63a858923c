"""One pass of fio's sprandom: how much it writes, what it holds in memory, and the options that make it complete.

It fills an empty drive's flash once, region by region. Each region writes a share of the blocks of the one before it
again, so that they end up as unevenly valid as garbage collection leaves them.
"""

import itertools
import math
from dataclasses import dataclass
from statistics import fmean

from ...module_utils.records.plan import FioOptions
from ...module_utils.records.workload import Sprandom
from .workload import Workload

# From fio's default down, in fours: in the region after its last, fio reads one entry past a table of 4-byte entries,
# where only such a count leaves it the C library's zeroed padding.
_REGION_COUNTS = range(100, 0, -4)
_ADDRESS_BYTES = 8
# Never reached, but time_based needs one.
_RUNTIME_S = 365 * 86400


@dataclass(frozen=True)
class Layout:
    """In blocks. `spare` is fio's spr_op: (flash - written range) ÷ written range."""

    blocks: int
    spare: float
    regions: int

    @property
    def _per_region(self) -> int:
        return int(self.blocks * (1 + self.spare)) // self.regions

    @property
    def _least_valid(self) -> float:
        """Of the flash block that is collected next, by fio's formula for write amplification."""
        return 1 - 1 / (0.5 / self.spare + 0.7)

    @property
    def writes(self) -> float:
        """Every block once, and the expected number of them again."""
        return self.blocks + self._per_region * self.regions * (1 - self._mean_valid())

    @property
    def scatter(self) -> float:
        """Six standard deviations of that number at their widest, and fio's rounding of each share."""
        return 3 * math.sqrt(self.writes) + 2e-4 * self.writes

    @property
    def covers(self) -> bool:
        """fio ends for good one region after its last, with blocks left or not."""
        return self.writes + self.scatter <= self._per_region * (self.regions + 1)

    @property
    def memory_bytes(self) -> int:
        """The addresses that one region will write again."""
        return _ADDRESS_BYTES * math.ceil(self._per_region * (1 - self._least_valid) + 3 * math.sqrt(self._per_region))

    def _mean_valid(self) -> float:
        """fio takes evenly spaced levels of validity, and gives each as much of the drive as its inverse."""
        levels = [1 - (1 - self._least_valid) * step / (self.regions - 1) for step in range(self.regions)]
        between = [((high + low) / 2, 1 / low) for high, low in itertools.pairwise(levels)]
        inner = fmean(*zip(*between))
        # Its regions sample that curve from end to end, so each end counts in full.
        return (inner * (self.regions - 1) + (levels[0] + levels[-1]) / 2) / self.regions


def layout(blocks: int, spare: float) -> Layout | None:
    """The one with the most regions that still reaches every block. None if there are too few blocks for any."""
    return next((each for count in _REGION_COUNTS if (each := Layout(blocks, spare, count)).covers), None)


@dataclass(frozen=True, kw_only=True)
class SprandomPass(Workload):
    """Its `bytes` are the fewest that a whole pass writes, which is what the runner demands of it."""

    sprandom: Sprandom

    @property
    def memory_bytes(self) -> int:
        blocks = self.range_bytes // self.block_bytes
        return self.buffer_bytes + Layout(blocks, self.sprandom["spare"], self.sprandom["regions"]).memory_bytes

    def options(self, plain: FioOptions) -> FioOptions:
        """Those of random writes, turned into this pass.

        By itself fio stops at the size of the flash, some blocks short. A timed job goes on until none is left.
        """
        return {name: value for name, value in plain.items() if name != "io_size"} | {
            "random_generator": "lfsr",
            "time_based": 1,
            "runtime": _RUNTIME_S,
            "sprandom": 1,
            "spr_op": self.sprandom["spare"],
            "spr_num_regions": self.sprandom["regions"],
        }

"""What summary.json says of a drive's behaviour, as docs/figures.md defines it."""

from typing import TypedDict

from ...module_utils.records.plan import Axes


class Stage(TypedDict):
    start_bytes: int
    end_bytes: int
    start_s: float
    end_s: float
    bw_bytes_s: float


class AfterCache(TypedDict):
    start_bytes: int
    # `speed` or `latency`.
    found_in: str
    mean_bytes_s: float
    median_bytes_s: float | None
    low1_bytes_s: float | None


class Stalls(TypedDict):
    count: int
    total_s: float
    longest_s: float


class Settling(TypedDict):
    # All of the point.
    time_s: float
    drive_writes: float
    # None if it is too short to judge.
    settled: bool | None
    reason: str | None
    judged_drive_writes: float | None
    swing_pct: float | None
    # Only if it settled: from when, and at what rate.
    after_s: float | None
    after_drive_writes: float | None
    bw_bytes_s: float | None
    iops: float | None


class Recovery(TypedDict):
    # The values of the phase's other axes.
    point: Axes
    bytes_s: float | None
    # The fitted line, at an idle time of 0.
    at_once_bytes: float | None
    full_bytes: float | None
    full_s: float | None
    not_within_s: float | None
    reason: str | None


class Knee(TypedDict):
    point: Axes
    axis: str
    # The rate that it is a knee of: `bw_bytes_s` or `iops`.
    metric: str
    qd: int | None
    threads: int | None
    bw_bytes_s: float | None
    iops: float | None
    lat_median_us: float | None
    # It is the last point, so a deeper queue may do more.
    still_rising: bool


class Region(TypedDict):
    start_bytes: int
    end_bytes: int
    bw_bytes_s: float


class Scan(TypedDict):
    # The values of the phase's axes, other than the place and the pass.
    point: Axes
    places: list[Region]
    slowest_bytes_s: float
    fastest_bytes_s: float
    # These three are None, with a reason, unless every place was read for long enough.
    slow_under_bytes_s: float | None
    slow_bytes: int | None
    slow_regions: list[Region] | None
    reason: str | None


class Health(TypedDict):
    # `good`, `caution` or `failing`. None if the drive did not tell.
    verdict: str | None
    # What the verdict rests on, or why there is none.
    reason: str

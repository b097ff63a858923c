"""What one fio job does to a drive, in exact bytes and seconds, as the plan and the journal hold it."""

from __future__ import annotations

from typing import TypedDict


class UntilSteady(TypedDict):
    metric: str
    slope_pct: float
    window_s: int


class Floor(TypedDict):
    bytes_s: int
    over_s: float


class Sprandom(TypedDict):
    # fio's spr_op and spr_num_regions.
    spare: float
    regions: int


class _OfSome(TypedDict, total=False):
    sprandom: Sprandom


class Workload(_OfSome):
    pattern: str
    # None for a mix, whose `sizes` each have `block_bytes` and `pct`.
    block_bytes: int | None
    sizes: list[dict[str, int]]
    mean_block_bytes: float
    buffer_bytes: int
    align_bytes: int | None
    qd: int
    threads: int
    # None for trims.
    read_pct: int | None
    offset_bytes: int
    range_bytes: int
    zones: list[dict[str, int]]
    every_block: bool
    bytes: int | None
    time_s: float | None
    ramp_s: float | None
    rate_iops: float | None
    arrivals: str
    until_steady: UntilSteady | None
    floor: Floor | None
    log: bool
    sync: bool
    ioengine: str


def thread_rates(workload: Workload) -> list[float]:
    """The I/Os a second of one thread, in each direction that it has."""
    read_pct = workload["read_pct"] or 0
    shares = [100] if read_pct in (0, 100) else [read_pct, 100 - read_pct]
    return [(workload["rate_iops"] or 0) * share / 100 / workload["threads"] for share in shares]


def fio_rate(workload: Workload) -> str:
    """fio's `rate`: bytes a second for each thread and direction. Its `rate_iops` takes no fractions."""
    rates = thread_rates(workload)
    if workload["arrivals"] == "poisson":
        # fio would round these down, and divide by the result.
        rates = [max(round(rate), 1) for rate in rates]
    return ",".join(str(max(round(rate * workload["mean_block_bytes"]), 1)) for rate in rates)

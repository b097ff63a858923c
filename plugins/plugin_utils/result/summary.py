"""summary.json, as docs/results.md describes it. A missing figure is None."""

from collections.abc import Mapping
from typing import TypedDict

from ...module_utils.records.hardware import Hardware
from ...module_utils.records.manifest import Deviation, MethodId
from ...module_utils.records.plan import SkippedPoint
from .attached import Attached
from .findings import AfterCache, Health, Knee, Recovery, Scan, Settling, Stage, Stalls
from .verification import Verification


class Work(TypedDict, total=False):
    """The figures of a point, or of one direction of a mix. Latencies are keyed by percentile, and `max`."""

    iops: float | None
    bw_bytes_s: float | None
    ios: int | None
    lat_mean_us: float | None
    lat_stdev_us: float | None
    lat_us: dict[str, float | None]
    # The percentiles that are rough, and those that a backlog spoils.
    few_samples: list[str]
    backlog: list[str]


class Point(Work, total=False):
    """It also has its axes, which the method names. `metrics.value` reads any key by name."""

    pattern: str | None
    write_cache: str
    block_bytes: int | None
    qd: int | None
    threads: int | None
    read_pct: int | None
    rate_iops: float
    steps: list[str]
    reported_steps: list[str]
    # Why figures are missing.
    reason: str
    read: Work
    write: Work
    # Of an fio job file's stage: by section or group, and by direction, each over its own time.
    jobs: Mapping[str, Mapping[str, Work]]
    runtime_s: float | None
    written_bytes: int | None
    total_lat_mean_us: float | None
    total_lat_max_us: float | None
    total_lat_stdev_us: float | None
    syncs: int
    sync_mean_us: float | None
    sync_us: dict[str, float | None]
    qd_reached: float | None
    cpu_pct: float | None
    host_limited: str | None
    held: bool | None
    idle_actual_s: float
    samples: int | None
    stalled_samples: int | None
    consistency_pct: float | None
    stalls: Stalls | None
    cache_bytes: int | None
    stages: list[Stage] | None
    after_cache: AfterCache | None
    recovered_bytes: int | None
    settling: Settling | None
    knee: bool
    wrapped: bool | None
    steady: bool | None
    steady_strict: bool | None
    steady_change_pct: float | None
    runs: list[float] | None
    rounds: int
    rse_pct: float | None
    stable: bool | None
    passed: bool
    why: str | None
    stage: str | None
    tps: float | None
    transactions: int | None
    retries: int | None


class PhaseSummary(TypedDict, total=False):
    title: str
    status: str
    reason: str | None
    axes: list[str]
    points: list[Point]
    skipped_points: list[SkippedPoint]
    # By the name of each score: its value, its metric, and why it is None.
    scores: dict[str, float | None]
    units: dict[str, str]
    missing: dict[str, str]
    weighted: list[Point]
    # One for each sweep of the phase over idle times, and over depths.
    recovery: list[Recovery]
    knees: list[Knee]
    # One for each sweep of large reads over places.
    scans: list[Scan]
    verification: Verification
    # Of a phase that writes: flash writes ÷ host writes, both amounts, and why the ratio is None.
    write_amplification: float | None
    flash_written_bytes: int | None
    host_written_bytes: int | None
    write_amplification_reason: str | None


class RunWarning(TypedDict):
    kind: str
    phase: str | None
    message: str


class DriveSummary(TypedDict):
    name: str
    model: str | None
    capacity_bytes: int
    rehearsal: bool
    simulated: bool
    read_only: bool
    # The type of the one that the figures were taken through.
    file_system: str | None


class Figures(TypedDict):
    """All that follows from the run's own files."""

    format_version: int
    status: str
    reason: str | None
    exact: bool
    drive: DriveSummary
    hardware: Hardware
    health: Health
    method: MethodId
    deviations: list[Deviation]
    damage: list[str]
    warnings: list[RunWarning]
    phases: dict[str, PhaseSummary]


class Summary(Figures):
    attached: Attached

"""The `attached` part of summary.json, as docs/attachments.md describes it."""

from typing import NotRequired, TypedDict

from ...module_utils.records.plan import Axes


class DiskMarkResult(TypedDict):
    file: str
    pattern: str
    block_bytes: int
    qd: int
    threads: int
    direction: str
    bw_bytes_s: int | None
    tool: str
    zeros: bool | None


class DiskMarkFile(TypedDict):
    file: str
    tool: str
    zeros: bool | None  # Whether its test data was all zeros. None if the text does not say.
    version: str | None
    profile: str | None
    test: str | None
    mode: str | None
    date: str | None
    os: str | None
    comment: str | None
    mix_read_pct: int | None
    used_pct: float | None


class TypedScore(TypedDict):
    tool: str
    workload: str
    fill_pct: float
    score: float


class Mean(TypedDict):
    mean_w: float | None
    reason: str | None


class MeanOfCovered(Mean):
    steps: int
    covered_steps: int


class StepPower(Mean):
    id: str
    kind: str


class PointPower(Mean):
    """It also has its point's axes, workload and `passed`, which `metrics.value` reads."""

    phase: str
    steps: list[str]
    iops_per_w: float | None
    bw_bytes_s_per_w: float | None


class Slices(TypedDict):
    start: float
    slice_s: float
    mean_w: list[float | None]


class Power(TypedDict):
    file: str
    columns: str
    start: float
    end: float
    interval_s: float
    samples: int
    rest: MeanOfCovered
    # By the name of a phase, its `work` and its `rest`.
    phases: dict[str, dict[str, MeanOfCovered]]
    points: list[PointPower]
    steps: list[StepPower]
    trace: Slices


class MeasuredBy(TypedDict):
    phase: str | None
    point: Axes | None
    file: str | None
    block_bytes: int | None
    qd: int | None
    threads: int | None
    few_samples: bool
    run: NotRequired[str]  # Only where a comparison searches a drive's runs.
    tool: str
    zeros: bool | None


class Claim(TypedDict):
    pattern: str
    read_pct: int
    block_bytes: int | None
    qd: int | None
    threads: int
    metric: str
    claimed: float
    unit: str
    unit_size: float
    measured: float | None
    measured_pct: float | None
    met: bool | None
    measured_by: MeasuredBy | None
    reason: str | None


class Endurance(TypedDict):
    capacity_bytes: float | None
    warranty_years: float | None
    written_bytes: float | None
    dwpd: float | None
    claimed_dwpd: float | None


class HoldUp(TypedDict):
    capacitors: int
    capacitance_f: float
    voltage_v: float
    power_w: float
    energy_j: float
    time_us: float


class Datasheet(TypedDict):
    file: str
    source: str | None
    claims: list[Claim]
    endurance: Endurance | None
    hold_up: HoldUp | None


class AttachedFile(TypedDict):
    file: str
    kind: str | None
    read: bool
    encoding: str | None
    problems: list[str]


class Attached(TypedDict):
    crystaldiskmark: list[DiskMarkResult]
    crystaldiskmark_files: list[DiskMarkFile]
    scores: list[TypedScore]
    scores_shown: list[TypedScore]
    power: Power | None
    datasheet: Datasheet | None
    files: list[AttachedFile]

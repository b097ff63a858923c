"""plan.json: what the runner walks."""

from __future__ import annotations

from typing import Any, TypedDict, Union

from .workload import Workload

# A point's value of each axis of its sweep, or of the load of its search. The method names the axes.
Axes = dict[str, Any]
FioOptions = dict[str, Union[float, str]]
# A shorter job shows more of its start than of its speed.
SHORTEST_PROBE_S = 0.25


class Estimate(TypedDict, total=False):
    seconds: float
    written_bytes: float
    # Of a whole plan.
    memory_bytes: int
    result_bytes: int
    result_files: int
    bench_bytes: int
    report_memory_bytes: int


_Loads = TypedDict("_Loads", {"from": int, "to": int}, total=False)


class Rule(_Loads, total=False):
    """What decides how a repeat or a search goes on."""

    rule: str
    times: int
    warm_up: int
    report: str
    at_least: int
    at_most: int
    window: int
    below_pct: float
    span_pct: float
    change_pct: float
    metric: str
    track: Axes
    error_fails_below: int
    double_s: float
    bisect_s: float
    confirm_s: float
    confirm_trials: int
    step_pct: int
    screen_s: float
    full_s: float


class SearchJob(TypedDict):
    section: str
    scales: str | None
    judged: bool
    trims: bool
    buffered: bool
    seed: int
    workload: Workload


class Database(TypedDict):
    workload: str
    access: str
    tables: int
    rows: int
    io_capacity: int
    buffer_pool_bytes: int
    redo_log_bytes: int


class Described(TypedDict, total=False):
    """What a step's journal line takes over from its node."""

    job: str
    sections: list[str]
    measured: bool
    point: Axes
    run: int
    workload: Workload
    # Its sections are in fio's own words, and run at once. Its workload is only what they have in common.
    as_written: bool
    section_workloads: list[Workload]
    # Those of its threads that fio starts only after a delay, or after another job.
    late_threads: int
    tail: bool
    probe: str
    offset_bytes: int
    length_bytes: int
    database: Database
    threads: int
    ramp_s: int
    time_s: int


class Node(Described, total=False):
    """One entry of a phase. Its kind decides which keys it has."""

    kind: str
    estimate: Estimate
    # Of a rest: `idle` is part of a point, and exact; `trailing` follows the phase.
    seconds: float
    idle: bool
    trailing: bool
    # Of fio. `changes` are a trial's, by section.
    trims: bool
    buffered: bool
    unheld: bool
    longest_delay_s: float
    changes: dict[str, FioOptions]
    # The same, for a job that the runner keeps `within` an earlier write.
    narrowed: dict[str, FioOptions]
    # Of a repeat, and of a search.
    rule: Rule
    runs: list[list[Node]]
    track: Axes
    load: str
    jobs: list[SearchJob]
    latency: list[dict[str, float]]
    slow: list[dict[str, float]]
    held_pct: float | None
    max_lag_s: float | None
    # Of a database.
    size_bytes: int
    seed: int
    ramp_seed: int
    last: bool
    # Of a verification: the drive's logical block, and how much is read for each figure of speed.
    block_bytes: int
    stretch_bytes: int


class SkippedPoint(TypedDict):
    point: Axes
    reason: str


class PlannedPhase(TypedDict):
    name: str
    title: str
    needs: list[str]
    # The phase whose write bounds this one's jobs. An early plan lacks the key.
    within: str | None
    status: str
    reason: str | None
    axes: list[str]
    repeat: Rule | None
    skipped_points: list[SkippedPoint]
    nodes: list[Node]
    estimate: Estimate


class Plan(TypedDict):
    format_version: int
    capacity_bytes: int
    sample_ms: int
    withholds_backlog: bool
    assumed_speeds: dict[str, float]
    estimate: Estimate
    # Short reads that try each set of engine options before the first purge.
    probes: list[FioOptions]
    phases: list[PlannedPhase]


def leaves(nodes: list[Node]) -> list[Node]:
    """The nodes, with every run of a repeat in its place."""
    return [inner for node in nodes for run in node.get("runs", [[node]]) for inner in run]

"""Groups a phase's steps into points, and gives each its figures."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import Any, cast

from ...module_utils.backlog import Backlog
from ...module_utils.errors import UserError
from ...module_utils.fio_output import NOTHING, Job, Work, in_turn, together
from ...module_utils.histogram import Histogram, merge
from ...module_utils.records.journal import Line
from ...module_utils.records.plan import Axes, PlannedPhase
from ...module_utils.records.step_kinds import FIO, kind_of
from ..method.job import policy
from ..method.step_search import demands_rate
from ..result import summary
from ..result.folder import Result
from ..result.summary import PhaseSummary, Point
from ..vocabulary import metrics
from ..vocabulary.quantities import ASKED_FIGURES, DIRECTIONS, ON_EVERY_POINT
from ..vocabulary.schema import Spec
from . import curves, fill, host_limit, latency, repeats, series, settling, sprandom, stalls, steps

_HELD_SHARE = 0.98


@dataclass
class Measured:
    """A point on its way into the summary. `figures` is what is published."""

    axes: Axes
    runs: dict[int, list[Line]] = field(default_factory=dict)
    tails: list[Line] = field(default_factory=list)
    figures: Point = field(default_factory=lambda: Point())
    # All that the reported runs did, and all that any run wrote.
    work: Work | None = None
    all_written_bytes: int | None = None
    damage: list[str] = field(default_factory=list)
    impossible_latency: bool = False

    @property
    def lines(self) -> list[Line]:
        return [line for run in self.runs.values() for line in run]


@dataclass(frozen=True)
class Phase:
    """What the points of one phase have in common."""

    result: Result
    method: Spec
    plan: PlannedPhase
    lines: list[Line]
    complete: bool
    # Those of the whole run.
    probes: list[host_limit.Probe]
    unsettled: dict[str, str]
    earlier: dict[str, PhaseSummary]
    points: list[Measured] = field(default_factory=list)

    def measured_by(self, tool: str) -> list[Line]:
        return [line for line in self.lines if kind_of(line).tool == tool and line["status"] == "ok"]

    @cached_property
    def order(self) -> dict[str, int]:
        return {line["id"]: number for number, line in enumerate(self.lines)}


def measure(phase: Phase) -> list[Measured]:
    points = _group(phase.measured_by(FIO))
    for point in points:
        _measure(phase, point)
    return points


def along(points: list[Measured], axis: str) -> list[tuple[Axes, list[Measured]]]:
    """The points that differ in this axis alone, from its lowest value up, with the values of the other axes."""
    sweeps: dict[tuple[tuple[str, Any], ...], list[Measured]] = {}
    for point in points:
        if axis in point.axes:
            sweeps.setdefault(tuple(item for item in point.axes.items() if item[0] != axis), []).append(point)
    return [(dict(others), sorted(own, key=lambda point: point.axes[axis])) for others, own in sweeps.items()]


def _group(lines: list[Line]) -> list[Measured]:
    points: dict[object, Measured] = {}
    latest = None
    for line in lines:
        if line.get("tail"):
            if latest:
                latest.tails.append(line)
        elif line.get("measured") or "trial" in line:
            axes = line.get("point") or {}
            latest = points.setdefault(line["id"] if "trial" in line else frozenset(axes.items()), Measured(axes))
            latest.runs.setdefault(line.get("run") or 1, []).append(line)
        else:
            latest = None
    return list(points.values())


def _measure(phase: Phase, point: Measured) -> None:
    first = point.lines[0]
    point.figures = figures = _blank(phase, point)
    try:
        runs = [[steps.job(phase.result, line) for line in run] for run in point.runs.values()]
        tail_bytes = sum(steps.job(phase.result, line).write.bytes for line in point.tails)
    except UserError as error:
        figures["reason"] = str(error)
        # A trial may fail by an error in its job. That is a finding, and no damage.
        if figures.get("passed", True) and not isinstance(error, steps.NothingMeasuredError):
            point.damage.append(str(error))
        return
    point.all_written_bytes = tail_bytes + sum(job.write.bytes for run in runs for job in run)
    picked = _pick(phase, point, runs)
    if not picked:
        figures["reason"] = "The run ended before this point had all its repeats."
        return
    lines = [line for index, run in enumerate(point.runs.values()) if index in picked for line in run]
    reported = [runs[index] for index in picked]
    jobs = [job for run in reported for job in run]
    point.work = in_turn(jobs)
    point.impossible_latency = any(job.impossible_latency for job in jobs)
    figures["reported_steps"] = [line["id"] for line in lines]
    figures.update(_of_work(_mean_of([in_turn(run) for run in reported])))
    figures["runtime_s"] = point.work.runtime_s / len(reported)
    figures["written_bytes"] = sum(job.write.bytes for job in jobs) // len(reported) + tail_bytes // len(runs)
    if all(any(getattr(job, direction).ios for job in jobs) for direction in DIRECTIONS):
        figures["read"], figures["write"] = (
            _of_work(_mean_of([_one_way(run, direction) for run in reported])) for direction in DIRECTIONS
        )
    if first.get("as_written"):
        figures.update(_of_parts(steps.parts(phase.result, first)))
    figures.update(_of_load(phase, point, point.work, jobs[-1], lines[-1]))
    figures.update(latency.totals(jobs) | {"cpu_pct": 100 * fmean(job.cpu_share for job in jobs) or None})
    figures["host_limited"] = host_limit.evidence(phase.result, phase.probes, lines[-1], jobs[-1], figures)
    if backlog := latency.backlog(jobs[-1], lines[-1], point.work, figures.get("held")):
        _apply_backlog(figures, jobs, backlog, withhold=bool(phase.result.plan.get("withholds_backlog")))
    if idles := [line["idle"]["actual_s"] for line in lines if "idle" in line]:
        figures["idle_actual_s"] = max(idles)
    try:
        syncs = latency.syncs(phase.result, lines) if "trial" in first else together([job.syncs for job in jobs])
        figures.update(latency.of_syncs(syncs))
        figures["few_samples"] += [f"sync_us.{key}" for key in latency.figures(syncs)["few_samples"]]
        figures.update(_of_samples(phase, figures, lines, jobs))
    except UserError as error:
        figures["reason"] = str(error)
        point.damage.append(str(error))
    if jobs[-1].steady_at_zero:
        figures.update({"steady": False, "steady_strict": False, "steady_change_pct": None})


def _apply_backlog(figures: Point, jobs: list[Job], backlog: Backlog, withhold: bool) -> None:
    """A result from before the rule keeps the figures that it was published with, and only has them marked."""
    parts: list[tuple[summary.Work, Histogram]] = [(figures, backlog.histogram)]
    for direction in figures.keys() & DIRECTIONS:
        parts.append((metrics.value(figures, direction), merge(getattr(job, direction).histogram for job in jobs)))
    for part, own in parts:
        part["backlog"] = latency.spoiled(backlog, part["lat_us"], own)
        if withhold:
            part["lat_us"] |= dict.fromkeys(part["backlog"])


def _blank(phase: Phase, point: Measured) -> Point:
    """Every key that this point has, with null for each figure, so that a withheld point keeps its shape."""
    last = point.lines[-1]
    workload, repeat = last["workload"], phase.plan.get("repeat")
    keys = [
        *_of_work(NOTHING),
        "runtime_s",
        "written_bytes",
        "qd_reached",
        *latency.totals([]),
        "cpu_pct",
        "host_limited",
    ]
    figures = {**point.axes, **{key: workload.get(key) for key in ON_EVERY_POINT}, **point.axes}
    if workload.get("rate_iops"):
        figures.setdefault("rate_iops", workload["rate_iops"])
        keys.append("held")
    keys += ["samples", "stalled_samples", "stalls", "consistency_pct"] if last.get("logs") else []
    keys += ["steady", "steady_strict", "steady_change_pct"] if workload.get("until_steady") else []
    keys += ["runs", *repeats.agreement(repeat, [])] if repeat else []
    keys += [key for name in phase.method.get("figures", []) for key in ASKED_FIGURES[name].keys]
    if last.get("logs") and not repeat and settling.applies(point.lines, phase.result.plan["capacity_bytes"]):
        keys.append("settling")
    figures |= {**dict.fromkeys(keys), **latency.figures(NOTHING)}
    if "trial" in last:
        figures.update({key: last["trial"].get(key) for key in ("passed", "why", "stage")})
    ids = {line["id"] for line in point.lines + point.tails}
    return cast(Point, {**figures, "steps": sorted(ids, key=phase.order.__getitem__), "reported_steps": []})


def _pick(phase: Phase, point: Measured, runs: list[list[Job]]) -> list[int]:
    repeat, iops = phase.plan.get("repeat"), [in_turn(run).iops for run in runs]
    if not repeat:
        return list(range(len(iops)))
    point.figures["runs"] = iops
    if not (phase.complete or repeats.is_finished(repeat, iops)):
        return []
    point.figures.update(repeats.agreement(repeat, iops))
    if repeat["rule"] == "rounds" and metrics.matches(point.figures, repeat["track"]):
        point.figures.update(repeats.steadiness(repeat, iops, runs) | {"rounds": len(iops)})
    return repeats.pick(repeat, iops)


def _one_way(run: list[Job], direction: str) -> Work:
    """One direction of a run, over the whole time of each of its steps."""
    return in_turn([replace(getattr(job, direction), runtime_s=job.runtime_s) for job in run])


def _mean_of(runs: list[Work]) -> Work:
    """The mean of the runs' rates, with the latency of all their I/Os."""
    return replace(
        together(runs), iops=fmean(run.iops for run in runs), bw_bytes_s=fmean(run.bw_bytes_s for run in runs)
    )


def _of_work(work: Work) -> Point:
    return {"iops": work.iops, "bw_bytes_s": work.bw_bytes_s, "ios": work.ios, **latency.figures(work)}


def _of_parts(parts: dict[str, dict[str, Work]]) -> Point:
    if sum(map(len, parts.values())) < 2:
        return {}
    return {"jobs": {name: {way: _of_work(work) for way, work in ways.items()} for name, ways in parts.items()}}


def _of_load(phase: Phase, point: Measured, work: Work, job: Job, line: Line) -> Point:
    """Whether the drive got the load that the method asked for."""
    figures, workload = point.figures, line["workload"]
    found: Point = {}
    queues = job.options.get("ioengine") not in policy.SYNCHRONOUS and not steps.is_paced(job, line)
    if queues and work.lat_mean_us is not None:
        found["qd_reached"] = work.iops * work.lat_mean_us / 1e6
    if offered := workload.get("rate_iops"):
        # Random arrivals scatter by the root of their number, which a short job must not be blamed for.
        scatter = 3 / math.sqrt(offered * work.runtime_s)
        # A search that demands the rate has judged it, and by count, which a paced thread's last sleep can't lower.
        vouched = demands_rate(phase.method) and bool(figures.get("passed"))
        found["held"] = vouched or (figures["iops"] or 0) >= offered * max(0.8, min(_HELD_SHARE, 1 - scatter))
    if "wrapped" in figures:
        room = workload.get("range_bytes") or phase.result.plan["capacity_bytes"] - (workload.get("offset_bytes") or 0)
        found["wrapped"] = job.write.bytes > room
    if workload.get("until_steady") or job.steady is not None:
        found["steady"] = job.steady
    return found


def _of_samples(phase: Phase, figures: Point, lines: list[Line], jobs: list[Job]) -> Point:
    samples = series.of_steps(phase.result, lines)
    if samples is None:
        return {}
    window_ms = phase.result.plan["sample_ms"]
    found: Point = {
        "samples": len(samples.iops),
        "stalled_samples": int(((samples.iops == 0) & (samples.bw_bytes_s == 0)).sum()),
        "consistency_pct": curves.consistency_pct(samples.bw_bytes_s if figures["pattern"] == "seq" else samples.iops),
    }
    paced, longest_wait_us = steps.is_paced(jobs[-1], lines[-1]), max(job.longest_wait_us for job in jobs)
    found["stalls"] = stalls.of_point(samples, window_ms, paced, longest_wait_us)
    if "cache_bytes" in figures:
        found["cache_bytes"] = curves.cache_bytes(samples, window_ms)
    if "stages" in figures:
        found |= fill.of_point(samples, window_ms, figures | found)
    if "settling" in figures:
        written = sum(job.write.bytes for job in jobs) / phase.result.plan["capacity_bytes"]
        too_fast = lines[-1]["id"] in phase.unsettled
        judge = settling.after_sprandom if sprandom.among(lines) else settling.of_point
        found["settling"] = judge(samples, sum(job.runtime_s for job in jobs), written, too_fast)
    if rule := lines[-1]["workload"].get("until_steady"):
        values = samples.bw_bytes_s if rule["metric"] == "bw" else samples.iops
        change = curves.last_change_pct(values, rule["window_s"], window_ms)
        found["steady_change_pct"] = change
        found["steady_strict"] = None if change is None else change <= rule["slope_pct"]
    return found

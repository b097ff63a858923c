"""The figures of a power trace: mean watts for each step, point and rest, and the work done per watt."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import cast

import numpy as np

from ...module_utils.errors import UserError
from ...module_utils.records import step_words
from ...module_utils.records.journal import Line
from ...module_utils.records.step_kinds import FIO, SYSBENCH, kind_of
from ..figures import steps
from ..result.attached import Mean, MeanOfCovered, PointPower, Power
from ..result.folder import Result
from ..result.summary import PhaseSummary, Point
from ..vocabulary.metrics import value
from ..vocabulary.quantities import ON_EVERY_POINT
from . import power_trace
from .power_settings import Settings
from .source import Source

LEAST_COVERED = 0.99
FEWEST_SAMPLES = 5

_SLICES = 1200


def figures(source: Source, settings: Settings, result: Result, phases: dict[str, PhaseSummary]) -> Power:
    lines = [line for line in result.steps.values() if line["status"] == "ok"]
    if not lines:
        raise source.error("the run has no finished step to give the power of.")
    first, last = min(line["start"] for line in lines), max(line["end"] for line in lines)
    edges = np.linspace(first, last, _SLICES + 1)
    stretches = np.array([*(_measured(result, line) for line in lines), *zip(edges, edges[1:])], dtype=float)
    trace = power_trace.read(source, settings.start, stretches, settings)
    means = _Means(trace, stretches, lines)
    points = [_point(result, name, point, means) for name, phase in phases.items() for point in phase["points"]]
    rests = [line["id"] for line in lines if kind_of(line).idle]
    work = [line["id"] for line in lines if kind_of(line).tool]
    found: Power = {
        "file": source.name,
        "columns": trace.formula,
        "start": trace.start,
        "end": trace.end,
        "interval_s": float(f"{trace.interval_s:.6g}"),
        "samples": trace.rows,
        "rest": means.of_those_covered(rests, "The run has no rest."),
        "phases": {
            name: {
                kind: means.of_those_covered([id_ for id_ in ids if result.steps[id_]["phase"] == name], "It has none.")
                for kind, ids in (("work", work), ("rest", rests))
            }
            for name, phase in phases.items()
            if phase["points"]
        },
        "points": points,
        "steps": [{"id": line["id"], "kind": line["kind"], **means.of([line["id"]])} for line in lines],
        "trace": {"start": first, "slice_s": (last - first) / _SLICES, "mean_w": means.slices()},
    }
    if doubt := _doubt(found, first, last):
        source.warn(doubt)
    return found


def _measured(result: Result, line: Line) -> tuple[float, float]:
    """Of a measurement, only the time that its figures are from: not the ramp, nor the program's exit."""
    if kind_of(line).tool == SYSBENCH:
        start = line["start"] + line["ramp_s"]
        return start, min(line["end"], start + line["time_s"])
    if kind_of(line).tool != FIO:
        return line["start"], line["end"]
    start = line.get("measured_start") or line["start"] + (line["workload"].get("ramp_s") or 0)
    try:
        return start, min(line["end"], start + steps.job(result, line).runtime_s)
    except UserError:
        return start, line["end"]


class _Means:
    def __init__(self, trace: power_trace.Trace, stretches: np.ndarray, lines: list[Line]) -> None:
        self._trace, self._stretches, self._lines = trace, stretches, lines
        self._places = {line["id"]: place for place, line in enumerate(lines)}

    def of(self, ids: Sequence[str]) -> Mean:
        trace, places = self._trace, [self._places[id_] for id_ in ids]
        reason = next(filter(None, map(self._uncovered, ids)), None)
        if not reason and (samples := int(trace.samples[places].sum())) < FEWEST_SAMPLES:
            reason = f"It is too short for this trace: a mean takes {FEWEST_SAMPLES} samples, and it has {samples}."
        watts = None if reason else round(float(trace.joules[places].sum() / trace.sampled_s[places].sum()), 6)
        return {"mean_w": watts, "reason": reason}

    def of_those_covered(self, ids: list[str], if_none: str) -> MeanOfCovered:
        covered = [id_ for id_ in ids if not self._uncovered(id_)]
        mean = self.of(covered or ids) if ids else Mean(mean_w=None, reason=if_none)
        return {**mean, "steps": len(ids), "covered_steps": len(covered)}

    def slices(self) -> list[float | None]:
        joules, seconds = (each[len(self._places) :] for each in (self._trace.covered_joules, self._trace.covered_s))
        return [round(float(energy / time), 4) if time > 1e-6 else None for energy, time in zip(joules, seconds)]

    def _uncovered(self, id_: str) -> str | None:
        trace, place = self._trace, self._places[id_]
        start, end = self._stretches[place]
        # The last sample stands for one more interval.
        final = max(min(end, trace.end + trace.interval_s) - max(start, trace.end), 0)
        if trace.covered_s[place] + final >= LEAST_COVERED * (end - start):
            return None
        step = f"a step{step_words.aside(self._lines[place])}"
        if start < trace.start:
            return f"The trace starts {'after' if end <= trace.start else 'during'} {step}."
        if end > trace.end + trace.interval_s:
            return f"The trace ends {'before' if start >= trace.end else 'during'} {step}."
        return f"The trace has gaps: it covers {int(100 * trace.covered_s[place] / (end - start))}% of {step}."


def _point(result: Result, name: str, point: Point, means: _Means) -> PointPower:
    mean = Mean(mean_w=None, reason=point.get("reason") or "It has no figures.")
    if point["reported_steps"]:
        mean = means.of(point["reported_steps"])
    axes = result.steps[point["steps"][0]].get("point") or {}
    watts = mean["mean_w"] or 0
    work = {key: value(point, key) for key in (*axes, *ON_EVERY_POINT, "passed") if key in point}
    rates = {"iops_per_w": point["iops"], "bw_bytes_s_per_w": point["bw_bytes_s"]}
    per_watt = {key: rate / watts if watts > 0 and rate else None for key, rate in rates.items()}
    # The method names the axes, so no type can list them.
    return cast(PointPower, {"phase": name, **work, "steps": point["steps"], **mean, **per_watt})


def _doubt(found: Power, first: float, last: float) -> str | None:
    """A wrong start gives figures that look sound, so whatever hints at one is said."""
    check = "Check `start` in power.yml, and its time zone."
    spans = f"It runs from {utc(found['start'])} to {utc(found['end'])}, and the run from {utc(first)} to {utc(last)}."
    if found["end"] <= first or found["start"] >= last:
        return f"the trace does not overlap the run. {spans} {check}"
    working = [point["mean_w"] for point in found["points"] if point["mean_w"] is not None]
    if working and found["rest"]["mean_w"] is not None and found["rest"]["mean_w"] >= np.mean(working):
        return f"the drive seems to draw as much at rest as at work. {check}"
    if missing := len(found["points"]) - len(working):
        return f"it gives no power for {missing} of {len(found['points'])} points. {spans}"
    return None


def utc(unix_time: float) -> str:
    return f"{datetime.fromtimestamp(min(max(unix_time, 0), 1e11), UTC):%Y-%m-%d %H:%M:%S} UTC"

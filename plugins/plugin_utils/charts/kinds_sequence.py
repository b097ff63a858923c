"""The kind of chart that lays points and phases on one time axis."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...module_utils.errors import UserError
from ...module_utils.records.journal import Line
from ..figures import curves, series, steps
from ..figures.run_view import Run
from ..vocabulary import amounts, metrics
from ..vocabulary.quantities import quantity
from ..vocabulary.schema import Spec
from ..vocabulary.units import show
from . import palette
from .model import FEW_DOTS, Axis, Chart, Pen, Series
from .selection import NO_SUCH_FIGURE, Group, NothingToDraw

# For segments that share a label, such as the baseline between the others.
_SHARED = Pen(palette.AXIS)


def sequence(spec: Spec, groups: Sequence[Group]) -> Chart:
    metric = spec["y"]
    chart = Chart(spec["name"], spec["title"], Axis(quantity("time")), Axis(quantity(metric), spec.get("log_y", False)))
    groups = [group for group in groups if group.pen != palette.CONTEXT]
    labels, spans_s = Counter(group.label for group in groups), set()
    own_pens = iter(palette.pens(len(groups)))
    for group in groups:
        run, point = group.run, group.points[0]
        starts = _starts(run, {other.phase for other in groups if other.run is run})
        lines, span_s = steps.reported(run.result, point), _span_s(spec, run)
        try:
            dots = [dot for line in lines for dot in _dots(run, line, starts[line["id"]], metric, span_s)]
        except UserError:
            # The summary lists the damage.
            continue
        if not dots:
            continue
        name = group.words(f"mean {show(metrics.value(point, metric), quantity(metric).dimension, run.units)}")
        pen = next(own_pens) if labels[group.label] == 1 and len(labels) < len(groups) else group.pen
        if labels[group.label] > 1:
            name, pen = "" if any(each.label == group.label for each in chart.series) else group.label, _SHARED
        xs, ys = zip(*dots)
        chart.series.append(Series(name, xs, ys, pen, dots_every=int(len(xs) <= FEW_DOTS), joined=False))
        spans_s |= {span_s} if len(dots) > len(lines) else set()
    if not chart.series:
        raise NothingToDraw(NO_SUCH_FIGURE)
    chart.series.sort(key=lambda each: each.pen != _SHARED)
    logged = f", or {show(max(spans_s), 'seconds')} of a longer one" if spans_s else ""
    chart.notes.append(f"Each dot is one job{logged}. Idle time is on the time axis, and in no mean.")
    return chart


def _span_s(spec: Spec, run: Run) -> float:
    """The time that a dot of a logged job stands for, in whole samples."""
    sample_s = run.result.plan["sample_ms"] / 1000
    wanted_s = amounts.seconds(spec.get("mean_over", "1s")) * run.variable("run_time_scale", 1)
    return float(max(round(wanted_s / sample_s), 1) * sample_s)


def _starts(run: Run, phases: set[str]) -> dict[str, float]:
    """When each step began, with the steps of these phases end to end, so that a break in the run leaves no hole."""
    starts, now = {}, 0.0
    for line in run.steps.values():
        if line["phase"] in phases:
            starts[line["id"]], now = now, now + line["end"] - line["start"]
    return starts


def _dots(run: Run, line: Line, start: float, metric: str, span_s: float) -> Iterator[tuple[float, float]]:
    """Each at the middle of the time that it stands for."""
    # First, since it refuses a step that is not fio's.
    job = steps.job(run.result, line)
    start += line["workload"].get("ramp_s") or 0
    count = round(span_s * 1000 / run.result.plan["sample_ms"])
    samples = series.of_steps(run.result, [line])
    if samples is None or len(samples.time_s) < count:
        yield start + job.runtime_s / 2, getattr(job, metric)
        return
    middles = start + curves.means_of(samples.time_s, count) - span_s / count / 2
    yield from zip(middles.tolist(), curves.means_of(getattr(samples, metric), count).tolist())

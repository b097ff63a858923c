"""The kinds of chart that show histograms, and traces over a whole run."""

import math
from collections.abc import Sequence

import numpy as np

from ...module_utils.backlog import Backlog
from ...module_utils.errors import UserError
from ...module_utils.histogram import FEWEST_BEYOND, Histogram, merge
from ..figures import health, latency, steps
from ..figures.run_view import Run
from ..result.summary import Point
from ..vocabulary import metrics
from ..vocabulary.quantities import TAIL_PERCENTILES, Quantity
from ..vocabulary.schema import Spec
from ..vocabulary.units import show
from . import palette
from .model import FEW_DOTS, Axis, Band, Chart, Pen, Series
from .selection import Group, NothingToDraw
from .thinning import COLUMNS, thin

NINES = 6
STEPS_PER_NINE = 16
LONGEST_JOINED_S = 900


def tail(spec: Spec, groups: Sequence[Group]) -> Chart:
    ticks = [(nines, f"{_percentile(nines):.6g}") for nines in range(NINES + 1)]
    x = Axis(Quantity("Latency", "latency"), log=True, covers=(1, 10_000))
    chart = Chart(spec["name"], spec["title"], x, Axis(Quantity("Percentile", "percent"), ticks=ticks))
    for group in groups:
        point, result = group.points[0], group.run.result
        direction = spec.get("direction")
        histogram = _of_direction(group, direction) if direction else latency.histogram(result, point)
        if not histogram.count:
            continue
        # Only a mix has figures of each direction.
        own: Point = metrics.value(point, direction) if direction and direction in point else point
        counted = f"{direction}s" if direction else latency.counted(point)
        work = f"{show(own.get('iops'), 'iops')}, {histogram.count:,} {counted}"
        _add_tail(chart, group, group.pen, work, histogram, latency.backlog_of(result, point))
        if len(groups) == 1 and (ends := _ends_of_the_tail(own)):
            chart.notes.append(ends)
        if point.get("syncs") and direction != "read" and group.pen != palette.CONTEXT:
            pen = palette.pen(1) if len(groups) == 1 else group.pen._replace(width=group.pen.width / 2)
            syncs = latency.syncs(result, steps.reported(result, point)).histogram
            _add_tail(chart, group, pen, f"{syncs.count:,} syncs", syncs, None)
    if not chart.series:
        raise NothingToDraw(
            "a backlog spoils its percentiles" if chart.notes else "its points have no latency histogram"
        )
    return chart


def _of_direction(group: Group, direction: str) -> Histogram:
    result = group.run.result
    try:
        jobs = [steps.job(result, line) for line in steps.reported(result, group.points[0])]
    except UserError:
        return Histogram()
    return merge(getattr(job, direction).histogram for job in jobs)


def _ends_of_the_tail(point: Point) -> str:
    known = {key: point["lat_us"][key] for key in TAIL_PERCENTILES if key not in point["few_samples"]}
    return " ".join(f"{key}% are within {show(us, 'latency')}." for key, us in known.items() if us)


def _add_tail(chart: Chart, group: Group, pen: Pen, work: str, histogram: Histogram, backlog: Backlog | None) -> None:
    # The curve ends at the slowest I/O: no percentile is drawn that so few I/Os can't give.
    heights = [step / STEPS_PER_NINE for step in range(NINES * STEPS_PER_NINE + 1)]
    heights = heights[: math.ceil(math.log10(histogram.count or 1) * STEPS_PER_NINE) + 1]
    latencies = _latencies(chart, histogram, backlog, [_percentile(nines) for nines in heights])
    if all(map(math.isnan, latencies)):
        return
    if pen == palette.CONTEXT:
        chart.series.append(Series("", latencies, heights, pen, dots_every=0))
        return
    sound = max(sum(histogram.beyond(_percentile(nines)) >= FEWEST_BEYOND for nines in heights), 1)
    name = ": ".join(filter(None, (group.label, work)))
    chart.series.append(Series(name, latencies[:sound], heights[:sound], pen, STEPS_PER_NINE))
    if sound < len(heights):
        dashed = pen._replace(dashed=True)
        chart.series.append(Series("", latencies[sound - 1 :], heights[sound - 1 :], dashed, dots_every=0))
        chart.notes.append(f"Dashed: fewer than {latency.few(group.points[0])} lie beyond this percentile.")


def _latencies(chart: Chart, histogram: Histogram, backlog: Backlog | None, shares: list[float]) -> list[float]:
    """At each percentile. Those that a backlog spoils are NaN, and the chart says so."""
    latencies = [histogram.percentile_us(share) or math.nan for share in shares]
    if backlog:
        latencies = [math.nan if backlog.spoils(share, us, histogram) else us for share, us in zip(shares, latencies)]
        chart.notes.append("Left out: percentiles that a backlog spoils.")
    return latencies


def _percentile(nines: float) -> float:
    return round(100 - 100 * 10.0**-nines, 9)


def distribution(spec: Spec, groups: Sequence[Group]) -> Chart:
    x, y = Axis(Quantity("Latency", "latency")), Axis(Quantity("Percentile", "percent"), end=100)
    chart = Chart(spec["name"], spec["title"], x, y, notes=["The slowest I/Os are left out: a tail chart has them."])
    shares = [step / 2 for step in range(1, 199)]
    for group in groups:
        point = group.points[0]
        histogram, backlog = latency.histogram(group.run.result, point), latency.backlog_of(group.run.result, point)
        latencies = _latencies(chart, histogram, backlog, shares)
        if not all(map(math.isnan, latencies)):
            work = f"{show(point.get('iops'), 'iops')}, median {show(point['lat_us']['50'], 'latency')}"
            name = "" if group.pen == palette.CONTEXT else ": ".join(filter(None, (group.label, work)))
            chart.series.append(Series(name, latencies, shares, group.pen, dots_every=0))
    if not chart.series:
        raise NothingToDraw("its points have no latency histogram, or a backlog spoils it")
    # A few slow I/Os would press the rest against the axis.
    drawn = [(us, share) for each in chart.series for us, share in zip(each.x, each.y) if not math.isnan(us)]
    body = max((us for us, share in drawn if share <= 90), default=math.inf)
    x.window = (0, min(2 * body, max(drawn)[0]))
    return chart


def over_the_run(run: Run, name: str, title: str, what: Quantity, times: np.ndarray, values: np.ndarray) -> Chart:
    """Any trace in Unix time, under the run's phases."""
    start = min(line["start"] for line in run.steps.values())
    spans: list[Band] = []
    for line in run.steps.values():
        if spans and spans[-1].label == run.title(line["phase"]):
            spans[-1] = spans[-1]._replace(end=line["end"] - start)
        else:
            spans.append(Band(line["start"] - start, line["end"] - start, run.title(line["phase"])))
    # A line across a long gap between readings would claim what nobody read.
    gaps = np.flatnonzero(np.diff(times) > LONGEST_JOINED_S) + 1
    xs, ys = thin(np.insert(times - start, gaps, np.nan), np.insert(values, gaps, np.nan), COLUMNS)
    trace = Series("", xs, ys, palette.pen(5)._replace(width=1.6), dots_every=int(len(xs) <= FEW_DOTS))
    x = Axis(Quantity("Time since the start", "duration"))
    return Chart(name, title, x, Axis(what), [trace], bands=spans)


def temperature(run: Run) -> Chart:
    readings = health.temperatures(run.result)
    if not readings or not run.steps:
        raise NothingToDraw("the target reported no temperature")
    times, degrees = np.array(readings, dtype=float).T
    chart = over_the_run(run, "temperature", "Drive temperature", Quantity("Temperature", "celsius"), times, degrees)
    chart.series[0].label = f"{degrees.min():g} to {degrees.max():g} °C"
    for key, name in (("warning_limit_c", "warning"), ("critical_limit_c", "critical")):
        if limit := health.ends(run.result)[0].get(key):
            chart.notes.append(f"The drive's own {name} limit is {limit:g} °C.")
    chart.subtitle = "Read in rests and ramps, never during a measurement, so the peak may be higher"
    return chart

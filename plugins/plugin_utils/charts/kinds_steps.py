"""The kinds of chart that show the jobs of a point one by one."""

import itertools
import math
from collections.abc import Sequence

from ...module_utils.errors import UserError
from ...module_utils.fio_output import Job, in_turn, together
from ..figures import latency, steps
from ..vocabulary import metrics
from ..vocabulary.quantities import Quantity, quantity
from ..vocabulary.schema import Spec
from ..vocabulary.units import is_number, show
from . import palette
from .model import Axis, Chart, Pen, Series
from .selection import NO_SUCH_FIGURE, Group, NothingToDraw


def intervals(spec: Spec, groups: Sequence[Group]) -> Chart:
    metric = spec["y"]
    chart = Chart(spec["name"], spec["title"], Axis(quantity("time")), Axis(quantity(metric), spec.get("log_y", False)))
    for group in groups:
        result = group.run.result
        try:
            jobs = [steps.job(result, line) for line in steps.reported(result, group.points[0])]
        except UserError:
            # The summary lists the damage.
            continue
        if metric.startswith("lat_us.") and metrics.backlogged(group.points[0], metric):
            continue
        values = [metrics.value(_figures([job]), metric) for job in jobs]
        if all(value is None for value in values):
            continue
        ends = list(itertools.accumulate(job.runtime_s for job in jobs))
        xs = [time for span in zip([0, *ends], ends) for time in span]
        ys = [math.nan if value is None else value for value in values for _ in range(2)]
        chart.series.append(Series(group.label, xs, ys, group.pen, dots_every=0))
        if group.pen != palette.CONTEXT:
            chart.notes.append("Each level stretch is one job, and shows the figure of all its I/Os.")
    if not chart.series:
        raise NothingToDraw(NO_SUCH_FIGURE)
    return chart


def rounds(spec: Spec, groups: Sequence[Group]) -> Chart:
    metric = spec.get("y") or "iops"
    x = Axis(Quantity("Round", "count"), ticks_at_data=True)
    chart = Chart(spec["name"], spec["title"], x, Axis(quantity(metric), spec.get("log_y", False)))
    for group in groups:
        heights = [each if is_number(each) else math.nan for each in _of_rounds(group, metric)]
        if not all(map(math.isnan, heights)):
            chart.series.append(Series(group.label, range(1, len(heights) + 1), heights, group.pen))
    if not chart.series:
        repeated = any(group.points[0].get("runs") for group in groups)
        raise NothingToDraw(NO_SUCH_FIGURE if repeated else "its points were not repeated")
    if len(groups) == 1:
        _mark_reported(chart, groups[0], metric)
    return chart


def _of_rounds(group: Group, metric: str) -> Sequence[float | None]:
    point = group.points[0]
    if metric == "iops" or not point.get("runs"):
        return point.get("runs") or ()
    # Only IOPS is in the summary, and a large comparison must not open the results of its grey lines.
    if group.pen == palette.CONTEXT or (metric.startswith("lat_us.") and metrics.backlogged(point, metric)):
        return ()
    lines = [line for line in map(group.run.steps.__getitem__, point["steps"]) if not line.get("tail")]
    runs = itertools.groupby(lines, key=lambda line: line.get("run"))
    try:
        return [metrics.value(_figures([steps.job(group.run.result, line) for line in run]), metric) for _, run in runs]
    except UserError:
        return ()


def _mark_reported(chart: Chart, group: Group, metric: str) -> None:
    """A level line across the rounds that the point's figures are of."""
    rule, count = group.run.phases[group.phase].get("repeat", {}), len(chart.series[0].x)
    if rule.get("rule") == "rounds" and is_number(figure := metrics.value(group.points[0], metric)):
        name = f"Last {rule['window']} rounds: {show(figure, quantity(metric).dimension, group.run.units)}"
        # The thicker line goes on top.
        pen = Pen(palette.FINDING, width=2.2, dashed=True)
        chart.series.append(Series(name, [count - rule["window"] + 1, count], [figure, figure], pen, dots_every=0))


def _figures(jobs: Sequence[Job]) -> dict[str, object]:
    work, syncs = in_turn(jobs), together([job.syncs for job in jobs])
    rates = {"iops": work.iops, "bw_bytes_s": work.bw_bytes_s}
    return {**rates, **latency.figures(work), **latency.totals(jobs), **latency.of_syncs(syncs)}

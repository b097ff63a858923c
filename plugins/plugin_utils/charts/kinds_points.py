"""The kinds of chart that show the figures of points."""

import math
from collections.abc import Sequence

from ..figures import knees, latency
from ..figures.run_view import Score
from ..result.summary import Point
from ..vocabulary.metrics import PASS_LIMITS, backlogged, matches, value
from ..vocabulary.quantities import METRICS, PERCENTILES, SYNC_LATENCIES, Quantity, quantity
from ..vocabulary.schema import Spec, as_list
from ..vocabulary.units import digits, is_number, label, show
from . import finding_words, palette
from .model import Axis, Bar, BarGroup, Chart, Mark, Series
from .selection import NO_SUCH_FIGURE, NOT_MEASURED, Group, NothingToDraw, describe, varying

_SHARED_NAMES = {"latency": "Latency", "speed": "Speed", "iops": "Throughput"}
MOST_BARS = 200
# More dots than this with the same words have them only at the first.
MOST_REPEATED_WORDS = 3


def lines(spec: Spec, groups: Sequence[Group]) -> Chart:
    metrics, x_key = as_list(spec["y"]), spec["x"]
    y_quantity = shared_quantity(metrics)
    chart = Chart(
        spec["name"],
        spec["title"],
        Axis(quantity(x_key), spec.get("log_x", False), ticks_at_data=x_key not in METRICS),
        Axis(y_quantity, spec.get("log_y", False), end=spec.get("y_max")),
    )
    pens = palette.pens(len(groups) * len(metrics), ordered=len(groups) == 1)
    limit, left_out = spec.get("y_below", math.inf), 0
    reasons: list[str] = []
    withheld: list[Point] = []
    for group in groups:
        order = spec.get("label_by") or x_key
        points = sorted((p for p in group.points if is_number(value(p, x_key))), key=lambda p: value(p, order) or 0)
        for metric in metrics:
            pen = pens.pop(0) if len(metrics) > 1 else group.pen
            measured = [point for point in points if is_number(value(point, metric))]
            shown = [point for point in measured if value(point, metric) < limit]
            left_out += len(measured) - len(shown)
            withheld += [point for point in points if value(point, metric) is None and backlogged(point, metric)]
            name = _series_name(group, metric, metrics)
            series = Series(name, [value(p, x_key) for p in shown], [value(p, metric) for p in shown], pen)
            if pen == palette.CONTEXT:
                series.dots_every = 0
            else:
                reasons += _annotate(series, shown, metric, spec.get("label_by"))
                if len(metrics) == 1:
                    _mark_findings(chart, series, group, shown, metric, alone=len(groups) == 1)
            # The words are about the point, so its last figure says them for all.
            if metric != metrics[-1]:
                series.texts = {}
            if shown:
                chart.series.append(series)
            elif measured and name and len(groups) > 1:
                chart.notes.append(f"No point is under the limit: {name}")
    if reasons:
        chart.notes.append(f"Hollow dot: {', or '.join(dict.fromkeys(reasons))}.")
    if withheld:
        chart.notes.append(f"Left out: {why_withheld(withheld)}.")
    if left_out:
        shown_limit = show(limit, y_quantity.dimension, groups[0].run.units).replace(".00 ", " ")
        if not chart.series:
            raise NothingToDraw(f"it leaves out points of {shown_limit} and more, which is all of them")
        chart.notes.append(f"Left out: {left_out} point{'s' * (left_out > 1)} of {shown_limit} and more.")
    if not chart.series:
        raise NothingToDraw(f"it has only {why_withheld(withheld)}" if withheld else NO_SUCH_FIGURE)
    return chart


def why_withheld(points: Sequence[Point]) -> str:
    unheld = any(point.get("held") is False for point in points)
    return "percentiles that a backlog spoils" + ", as where the drive did not hold the offered rate" * unheld


def qos(spec: Spec, groups: Sequence[Group]) -> Chart:
    return lines({**spec, "y": [f"lat_us.{key}" for key in PERCENTILES], "log_y": True}, groups)


def bars(spec: Spec, groups: Sequence[Group]) -> Chart:
    metrics = as_list(spec["y"])
    chart = Chart(spec["name"], spec["title"], Axis(shared_quantity(metrics)))
    rows: dict[str, list[Bar]] = {}
    members = [(group, metric) for group in groups for metric in metrics]
    # Bars stand side by side, so they need no ramp to tell their order.
    pens = [group.pen for group in groups] if len(members) == len(groups) <= 4 else palette.pens(len(members))
    # Bars that each have their name beside them need no more colours than can be told apart.
    if len(members) > palette.DISTINCT and not spec.get("x") and all(len(group.points) == 1 for group in groups):
        pens = [palette.pen(0)] * len(members)
    for (group, metric), pen in zip(members, pens):
        name = _series_name(group, metric, metrics)
        axes = as_list(spec.get("x")) or varying(group.points, group.run.axes(group.phase))
        for point in group.points:
            height = value(point, metric)
            bar = (
                Bar(height, pen.colour, caveat(point, metric)[0])
                if is_number(height)
                else Bar(None, "", "Withheld: backlog" if backlogged(point, metric) else "Not measured")
            )
            rows.setdefault(describe(point, axes, group.run.units) or name, []).append(bar)
        if axes and len(members) > 1:
            chart.swatches.append((name, pen.colour))
    if sum(map(len, rows.values())) > MOST_BARS:
        raise NothingToDraw(f"it would have over {MOST_BARS} bars. Narrow it with `where`")
    if all(bar.value is None for row in rows.values() for bar in row):
        raise NothingToDraw(NO_SUCH_FIGURE)
    chart.groups = [BarGroup(name, row) for name, row in rows.items()]
    return chart


def score(spec: Spec, groups: Sequence[Group]) -> Chart:
    run = groups[0].run
    known = {each.name: each for each in run.scores(groups[0].phase)}
    if unknown := [name for name in as_list(spec["score"]) if name not in known]:
        raise NothingToDraw(f"the phase has no score named {unknown[0]}")
    scores = [known[name] for name in as_list(spec["score"])]
    if not any(is_number(each.value) for each in scores):
        raise NothingToDraw(NOT_MEASURED if run.trouble(scores[0].phase) else scores[0].why_missing)
    chart = Chart(spec["name"], spec["title"], Axis(shared_quantity([each.metric for each in scores])))
    colour = palette.pen(0).colour
    for each in scores:
        bar = Bar(each.value, colour, each.verdict) if is_number(each.value) else Bar(None, "", each.why_missing)
        chart.groups.append(BarGroup(each.title if len(scores) > 1 else "", [bar]))
        chart.marks += pass_line(each, run.units)
    return chart


def pass_line(found: Score, units: str) -> list[Mark]:
    return [
        Mark("x", line, f"A pass is {side} {show(line, found.quantity.dimension, units)}", palette.INK)
        for key, side in PASS_LIMITS.items()
        if (line := found.spec.get(key)) is not None
    ]


def shared_quantity(metrics: Sequence[str]) -> Quantity:
    first = quantity(metrics[0])
    if any(quantity(metric).dimension != first.dimension for metric in metrics):
        raise NothingToDraw(f"{', '.join(metrics)} do not share a unit")
    shared = "Sync latency" if set(metrics) <= set(SYNC_LATENCIES) else _SHARED_NAMES.get(first.dimension, first.name)
    return first if len(metrics) == 1 else first._replace(name=shared)


def caveat(point: Point, metric: str) -> tuple[str, str]:
    """Why a value needs care: a few words for the point, and a sentence that explains them."""
    if point.get("stable") is False:
        words = f"RSE {digits(rse)}%" if is_number(rse := point.get("rse_pct")) else ""
        return words, "the repeats did not agree"
    if point.get("passed") is False:
        return "failed", "the trial failed"
    if point.get("held") is False:
        return "not held", "the drive did not hold the offered rate"
    if backlogged(point, metric or "lat_mean_us"):
        return "backlog", "I/Os were held up before fio began to time them"
    if point.get("host_limited"):
        return "", "the bench's CPU may have been the limit"
    if metric.removeprefix("lat_us.") in (point.get("few_samples") or ()):
        return "", f"fewer than {latency.few(point)} lie beyond this percentile"
    return "", ""


def _annotate(series: Series, points: Sequence[Point], metric: str, label_by: str | None) -> list[str]:
    """Give the dots their words, and return why some are hollow."""
    reasons = []
    caveats = [caveat(point, metric) for point in points]
    for index, (point, (words, reason)) in enumerate(zip(points, caveats)):
        if caveats.count((words, reason)) > MOST_REPEATED_WORDS and caveats.index((words, reason)) < index:
            words = ""
        if reason:
            series.hollow.add(index)
            reasons.append(reason)
        if words := ", ".join(filter(None, (label(label_by, point.get(label_by)) if label_by else "", words))):
            series.texts[index] = words
    return reasons


def _mark_findings(chart: Chart, series: Series, group: Group, shown: list[Point], metric: str, alone: bool) -> None:
    if metric == "consistency_pct":
        for index, point in enumerate(shown):
            if (stalls := point.get("stalls")) and stalls["count"] and alone:
                series.texts.setdefault(index, finding_words.counted(stalls["count"], "stall"))
        return
    for knee in group.run.figures(group.phase).get("knees", []):
        # A line across sweeps, such as over the share of reads, would have several knees that are not its own.
        if all(matches(point, knee["point"]) for point in group.points) and len(group.points) > 1:
            series.ringed = {index for index, point in enumerate(shown) if point.get("knee")}
            if series.ringed:
                chart.notes.append(f"Ring: the knee, the least depth that reaches {knees.SHARE:.0%} of the best rate.")
            if alone:
                chart.notes.append(f"Knee, with its median latency: {finding_words.knee(knee, group.run.units)}.")


def _series_name(group: Group, metric: str, metrics: Sequence[str]) -> str:
    figure = quantity(metric).name.removesuffix(" latency") if len(metrics) > 1 else ""
    return ", ".join(filter(None, (group.label, figure)))

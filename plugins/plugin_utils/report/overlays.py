"""A method's charts, drawn with the drives of a contest in them."""

import math
import statistics
from collections.abc import Iterator, Sequence
from itertools import islice, product

from ..charts import kinds, palette, selection
from ..charts.kinds_points import caveat
from ..charts.model import Chart
from ..charts.selection import Group, NothingToDraw
from ..figures.run_view import Run
from ..result.summary import Point
from ..vocabulary.chart_kinds import CHART_KINDS
from ..vocabulary.metrics import matches, value
from ..vocabulary.quantities import METRICS, higher_is_better, quantity
from ..vocabulary.schema import Spec, as_list
from ..vocabulary.units import is_number
from . import rankings
from .contests import Contest
from .entrants import Entrant, sign
from .rankings import Entry

MOST_RANKINGS = 32
_MOST_GREY = 24


def charts_of(spec: Spec, contest: Contest) -> list[Chart]:
    phase, kind, wanted = contest.phase, CHART_KINDS[spec["kind"]], spec.get("compare")
    if wanted is False or kind.compared == "never" or (kind.compared == "on_request" and not wanted):
        return []
    narrowed = wanted if isinstance(wanted, dict) else {}
    source, of = selection.sources(spec, phase)[0], spec.get("of", "points")

    def chosen(run: Run) -> list[Point]:
        return [point for point in selection.selected(run, source, of) if matches(point, narrowed)]

    points = {entrant: chosen(entrant.run) for entrant in contest.entrants}
    if not any(points.values()):
        return []
    first, its_points = max(points.items(), key=lambda item: len(item[1]))
    ranked = kind.ranks_points and not (kind.overlaid_as and _reads_as_line(spec, its_points))
    axes = (
        selection.varying(its_points, first.run.axes(phase))
        if ranked
        else selection.series_axes(spec, first.run, phase, its_points)
    )
    split = {entrant: selection.split(own, axes, first.run.units) for entrant, own in points.items()}
    metrics = kind.overlaid_metrics or as_list(spec.get("y")) or [""]
    if len(split[first]) * len(metrics) > 1 and not (wanted or ranked):
        return []
    if kind.overlaid_as and not ranked:
        x = as_list(spec["x"])[0]
        # Bars stand evenly apart, as the doublings of a sweep do on a logarithmic axis.
        log_x = spec.get("log_x", kind.ranks_points and all(point.get(x) for point in its_points))
        spec = {**spec, "x": x, "log_x": log_x, **kind.overlaid_as}

    charts: list[Chart] = []
    wanted_charts = product(list(split[first])[: None if ranked else selection.MOST_GROUPS], metrics)
    for part, metric in islice(wanted_charts, MOST_RANKINGS if ranked else None):
        members = {entrant: parts.get(part, []) for entrant, parts in split.items()}
        detail = ", ".join(filter(None, (part, quantity(metric).name if len(metrics) > 1 else "")))
        title = f"{spec['title']}: {detail}" if detail else spec["title"]
        if ranked:
            beside = [] if axes else spec.get("beside", [])
            repeats = {
                entrant: {run.id: selection.split(chosen(run), axes, run.units).get(part, []) for run in entrant.runs}
                for entrant in members
            }
            found = [_entry(entrant, phase, own, metric, beside) for entrant, own in repeats.items()]
            charts.append(rankings.chart(phase, spec["name"], title, metric, selection.workload(members[first]), found))
        else:
            charts += _panels({**spec, "y": metric, "title": title}, contest, members)
    return charts


def _reads_as_line(spec: Spec, points: Sequence[Point]) -> bool:
    axes = as_list(spec.get("x"))
    return len(axes) == 1 and len(selection.numbers(points, axes[0])) > 4


def _panels(spec: Spec, contest: Contest, points: dict[Entrant, list[Point]]) -> Iterator[Chart]:
    """More lines than colours can't be told apart, so a large field is split, with the others behind in grey."""
    phase, kind = contest.phase, CHART_KINDS[spec["kind"]]
    size = kind.most_runs or palette.DISTINCT
    everyone = [entrant for entrant in points if points[entrant]]
    present = [entrant for entrant in contest.few(size) if points[entrant]] or everyone[:size]
    count = math.ceil(len(present) / size)
    panels = [present[len(present) * n // count : len(present) * (n + 1) // count] for n in range(count)]
    rest = [entrant for entrant in everyone if entrant not in present]
    behind = [] if kind.reads_files else _evenly(sorted(rest, key=lambda entrant: _standing(spec, points[entrant])))
    standing_out = [entrant for entrant in present if entrant.highlighted][:2]
    made, reason = [], None
    for number, panel in enumerate(panels, 1):
        shown = [entrant for entrant in present if entrant in panel or entrant in standing_out]
        shown.sort(key=lambda entrant: _standing(spec, points[entrant]))
        groups = [Group(entrant.label, entrant.run, phase, points[entrant], entrant.pen) for entrant in shown]
        context = [
            Group("", entrant.run, phase, points[entrant]) for entrant in (*present, *behind) if entrant not in shown
        ]
        try:
            chart = kinds.drawn(spec, [*groups, *context])
        except NothingToDraw as error:
            reason = error
            continue
        # Words at every dot of many lines could not be matched with their dots.
        if len(shown) > 2 and spec.get("label_by"):
            for series in chart.series:
                series.texts = series.texts if series.pen.width > 3 else {}
        chart.name = f"{phase}-{spec['name']}" + (f"-{number}" if len(panels) > 1 else "")
        chart.subtitle = kinds.subtitle(spec, groups, phase)
        if len(panels) > 1:
            chart.title += f" ({number} of {len(panels)})"
        if rest:
            which = "the leader and the nearest rivals" if standing_out else "the leaders"
            chart.notes.append(f"{len(shown)} of {len(everyone)} drives: {which}, by the first headline score.")
        if any(series.pen == palette.CONTEXT for series in chart.series):
            some = f"{len(behind)} of the others, from the best to the worst" if len(behind) < len(rest) else ""
            chart.notes.append(f"Grey: {some or 'the other drives'}.")
        if any(len(entrant.runs) > 1 for entrant in shown):
            chart.notes.append("Of a drive's repeats, the latest is drawn.")
        chart.notes += _gaps(phase, shown, [entrant for entrant in points if not points[entrant]])
        made.append(sign(chart, shown, [phase]))
    if not made and reason:
        raise reason
    _share_ranges(made)
    for chart in made:
        yield from kinds.with_zoom(chart)


def _evenly(ranked: list[Entrant]) -> list[Entrant]:
    count = min(len(ranked), _MOST_GREY)
    return [ranked[round(n * (len(ranked) - 1) / max(count - 1, 1))] for n in range(count)]


def _standing(spec: Spec, points: Sequence[Point]) -> float:
    """Puts the best line first in the legend: by its throughput where that is x, else by its mean height."""
    metric = next((x for x in as_list(spec.get("x")) if x in METRICS), spec["y"] or "lat_us.99")
    values = [each for point in points if is_number(each := value(point, metric))]
    return (-1 if higher_is_better(metric) else 1) * statistics.fmean(values) if values else math.inf


def _share_ranges(charts: Sequence[Chart]) -> None:
    for name in ("x", "y") if len(charts) > 1 else ():
        values = [each for chart in charts for series in chart.series for each in getattr(series, name) if each > 0]
        for chart in charts if values else ():
            axis = getattr(chart, name)
            axis.covers = [*axis.covers, min(values), max(values)]


def _gaps(phase: str, shown: Sequence[Entrant], absent: Sequence[Entrant]) -> list[str]:
    notes = [f"{each.name} is not complete. {trouble}" for each in shown if (trouble := each.run.trouble(phase))]
    if len(absent) > 2:
        return [*notes, f"Not shown: {len(absent)} drives that did not measure this."]
    return [*notes, *(f"Not shown: {each.name}. {each.run.trouble(phase) or 'Not measured.'}" for each in absent)]


def _entry(entrant: Entrant, phase: str, points: dict[str, list[Point]], metric: str, beside: Sequence[Spec]) -> Entry:
    """A drive's place in the ranking by one point of each of its runs."""
    known = {run: own[0] for run, own in points.items() if own and is_number(value(own[0], metric))}
    if not known:
        return Entry(entrant, {}, entrant.run.trouble(phase) or "Not measured")
    others = [
        (source.get("label") or entrant.run.title(source["phase"]), other)
        for source in beside
        for point in selection.selected(entrant.run, source)[:1]
        if is_number(other := value(point, metric))
    ]
    remark = next(filter(None, (caveat(point, metric)[0] for point in known.values())), "")
    return Entry(entrant, {run: value(point, metric) for run, point in known.items()}, remark, others)

"""From a chart's entry in a method to the chart."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

from ..figures.run_view import Run
from ..vocabulary.chart_kinds import CHART_KINDS
from ..vocabulary.metrics import matches
from ..vocabulary.schema import Spec, as_list
from ..vocabulary.score_kinds import SCORE_KINDS
from ..vocabulary.units import digits
from . import remarks, selection
from .model import Chart, Pen
from .selection import Group


def drawn(spec: Spec, groups: Sequence[Group]) -> Chart:
    """The bare chart, by the function that its kind declares."""
    module = import_module(f".{CHART_KINDS[spec['kind']].code}", __package__)
    return getattr(module, spec["kind"])(spec, groups)


def chart_of(run: Run, spec: Spec, phase: str | None, pens: Sequence[Pen] = ()) -> Chart:
    """A chart of a phase, or with None, of the method's overview. It takes `pens` if they are enough for it."""
    groups = selection.groups(run, spec, phase)
    for group, pen in zip(groups, pens if len(pens) >= len(groups) else ()):
        group.pen = pen
    chart = drawn(spec, groups)
    chart.name = f"{phase or 'overview'}-{spec['name']}"
    chart.subtitle = subtitle(spec, groups, phase)
    for name in dict.fromkeys(source["phase"] for source in selection.sources(spec, phase)):
        if trouble := run.trouble(name):
            chart.notes.append(f"{run.title(name)} is not complete. {trouble}")
    if phase:
        steadiness = [each for each in run.scores(phase) if "steadiness" in SCORE_KINDS[each.spec["kind"]].rests_on]
        if verdicts := [f"{each.title}: {each.shown(run.units)}." for each in steadiness if each.value is not None]:
            if (change := groups[0].points[-1].get("steady_change_pct")) is not None:
                chart.notes.insert(0, f"Across the last window, the fitted line moved by {change:.1f}% of the mean.")
            chart.notes.insert(0, " ".join(verdicts))
    scale = run.variable("run_time_scale", 1)
    if scale != 1 and "idle_s" in (*as_list(spec.get("x")), *run.axes(groups[0].phase)):
        chart.notes.append(f"Idle times are named as in the method; this run waited {scale} × as long.")
    if any(point.get("wrapped") for group in groups for point in group.points):
        chart.notes.append("The writes reached the end of their range, and started over.")
    if phase and (amplification := run.figures(phase).get("write_amplification")):
        chart.notes.append(f"Write amplification in this phase: {digits(amplification)}.")
    chart.notes += remarks.on_chart(chart, run, {group.phase for group in groups})
    if disturbances := run.disturbances({group.phase for group in groups}):
        chart.notes.append(f"Warning: {disturbances}.")
    return signed(chart, run)


def with_zoom(chart: Chart) -> list[Chart]:
    """The chart, and after it a closer look if its kind asks for one."""
    if not (chart.zoom and chart.y):
        return [chart]
    beyond = (
        "Samples beyond the ends of the y axis" if chart.zoom[0] else "The first burst, and any spike above the y axis,"
    )
    closer = replace(
        chart, name=f"{chart.name}-zoom", title=f"{chart.title}, zoomed", y=replace(chart.y, window=chart.zoom)
    )
    closer.notes = [f"{beyond} are left out here. The figures count them.", *chart.notes]
    return [chart, closer]


def subtitle(spec: Spec, groups: Sequence[Group], phase: str | None) -> str:
    """The workload of the chart's own phase, or of all those in an overview."""
    points = [point for group in groups if phase in (None, group.phase) for point in group.points]
    run, scores = groups[0].run, as_list(spec.get("score"))
    if phase and len(scores) == 1:
        where = run.phases[phase]["scores"][scores[0]].get("where", {})
        points = [point for point in points if matches(point, where)]
    if spec.get("of") != "weighted" or phase is None:
        return selection.workload(points)
    weighting = run.phases[phase].get("weighted", {})
    names = selection.split(run.points(phase), as_list(weighting.get("over")), run.units)
    terms = " + ".join(f"{weight:g} × {name}" for weight, name in zip(weighting.get("weights", ()), names))
    measured = [{**point, weighting.get("over", ""): None} for point in run.points(phase)]
    return f"{selection.workload(measured)} · {terms}"


def signed(chart: Chart, run: Run) -> Chart:
    """Put the drive, the method and the run's caveats on a chart, so that it can be published alone."""
    chart.drive, chart.stamp = run.name, run.stamp
    chart.credit = f"{run.summary['method']['title']} · ssdlab.bench"
    return chart

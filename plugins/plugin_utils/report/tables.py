"""Tables of points."""

from collections.abc import Sequence
from typing import cast

from ..charts import selection
from ..charts.kinds_points import caveat
from ..charts.selection import NOT_MEASURED, NothingToDraw
from ..figures import latency
from ..figures.run_view import Run
from ..result.summary import Point
from ..vocabulary.chart_kinds import CHART_KINDS
from ..vocabulary.metrics import backlogged, value
from ..vocabulary.quantities import METRICS, PERCENTILES, SYNC_LATENCIES, quantity
from ..vocabulary.schema import Spec, as_list
from ..vocabulary.units import bare, show, unit_for
from .page import Table

ALWAYS = ("bw_bytes_s", "iops", "lat_mean_us")
_USUAL = ("tps", *ALWAYS)
_WHERE_KNOWN = ("cache_bytes", "recovered_bytes", "rse_pct")
_STALLS = ("stalls.count", "stalls.longest_s", "stalls.total_s")
PERCENTILE_METRICS = [f"lat_us.{key}" for key in (*PERCENTILES, "max")]


def phase_tables(run: Run, phase: str) -> list[Table]:
    """Those of a phase that has points."""
    spec, points = run.with_load(run.phases[phase], phase), run.points(phase)
    charts = spec.get("charts", [])
    charted = [
        key for chart in charts for key in (*as_list(chart.get("y")), *as_list(chart.get("x"))) if key in METRICS
    ]
    with_percentiles = any(CHART_KINDS[chart["kind"]].shows_percentiles for chart in charts)
    wanted = [key for key in (*_USUAL, *charted, *_WHERE_KNOWN) if not (with_percentiles and key in PERCENTILE_METRICS)]
    axes = run.axes(phase)
    tables = [table("", points, _known(points, [*axes, *spec.get("columns", wanted)]), run.units)]
    if with_percentiles:
        columns = _known(points, [*axes, *PERCENTILE_METRICS, "ios"])
        tables.append(table("Latency percentiles", points, columns, run.units))
    if len(points) > 1 and any(value(point, "stalls.count") for point in points):
        tables.append(table("Stalls", points, [*axes, *_STALLS], run.units))
    if parts := points[0].get("jobs"):
        rows = {f"{name}, {way}s": cast(Point, work) for name, ways in parts.items() for way, work in ways.items()}
        columns = [*ALWAYS, "lat_us.99", "lat_us.max", "ios"]
        tables.append(table("As fio reports them", [*rows.values()], columns, run.units, [*rows], "Job or group"))
    if synced := [point for point in points if "sync_us" in point]:
        tables.append(table("Syncs", synced, _known(synced, [*axes, *SYNC_LATENCIES, "syncs"]), run.units))
    if weighted := run.points(phase, "weighted"):
        kept = [axis for axis in axes if axis != spec["weighted"]["over"]]
        tables.append(table("Weighted", weighted, _known(weighted, [*kept, *_USUAL]), run.units))
    return tables


def drives_table(runs: Sequence[tuple[str, Run]], phase: str) -> Table:
    """The points of several named runs, for a phase that has nothing to draw."""
    names, points = zip(*((name, point) for name, run in runs for point in run.points(phase)))
    axes = [axis for _, run in runs for axis in run.axes(phase)]
    return table("", points, _known(points, [*axes, *_USUAL]), runs[0][1].units, names, "Drive")


def chosen_table(run: Run, spec: Spec, phase: str | None) -> Table:
    """The table that a method lists among its charts."""
    sources = selection.sources(spec, phase)
    names, points, missing = [], [], []
    for source in sources:
        name = source.get("label") or run.title(source["phase"])
        found = selection.selected(run, source)
        if found and spec.get("best"):
            found = [max(found, key=lambda point: point.get("iops") or 0)]
        if trouble := run.trouble(source["phase"]):
            missing.append(f"{name} is not complete. {trouble.rstrip('.')}.")
        names += [name] * max(len(found), 1)
        points += found or [{}]
    if not any(points):
        raise NothingToDraw(NOT_MEASURED)
    made = table(spec["title"], points, spec["columns"], run.units, names if len(sources) > 1 else ())
    return made._replace(note=" ".join(filter(None, (made.note, *missing))))


def table(
    title: str,
    points: Sequence[Point],
    columns: Sequence[str],
    units: str,
    names: Sequence[str] = (),
    names_head: str = "Workload",
) -> Table:
    made = [[names_head, *names]] if names else []
    made += [_column(points, key, units) for key in columns]
    words = [0] if names else []
    remarks = [_remark(point) for point in points]
    if any(remarks):
        words.append(len(made))
        made.append(["Remark", *remarks])
    head, *rows = zip(*made)
    starred = any(cell.endswith("*") for row in rows for cell in row)
    note = f"* Fewer than {latency.few(next(filter(None, points)))} lie beyond this percentile." if starred else ""
    return Table(title, head, rows, words, note)


def _known(points: Sequence[Point], columns: Sequence[str]) -> list[str]:
    known = [
        key
        for key in dict.fromkeys(columns)
        if any(value(point, key) is not None or backlogged(point, key) for point in points)
    ]
    return known or ["iops"]


def _column(points: Sequence[Point], key: str, units: str) -> list[str]:
    about, values = quantity(key), [value(point, key) for point in points]
    if key not in METRICS:
        return [about.name, *(show(each, about.dimension, units) for each in values)]
    # All latencies are in µs, so that columns can be read against each other.
    unit = unit_for(about.dimension, [] if about.dimension == "latency" else values, units)
    few = [key.removeprefix("lat_us.") in (point.get("few_samples") or ()) for point in points]
    cells = [bare(each, about.dimension, unit) + "*" * star for each, star in zip(values, few)]
    for row, point in enumerate(points):
        if backlogged(point, key):
            cells[row] = "withheld" if values[row] is None else f"≥ {cells[row]}"
    return [f"{about.name} ({unit.symbol})" if unit.symbol else about.name, *cells]


def _remark(point: Point) -> str:
    if point.get("reason") and not point.get("why"):
        return point["reason"]
    if point.get("passed") is not None:
        verdict = ("passed" if point["passed"] else "failed") + (f" ({point['stage']})" if point.get("stage") else "")
        return f"{verdict}: {point['why']}" if point.get("why") else verdict
    return caveat(point, "")[1] or ("wrapped" if point.get("wrapped") else "")

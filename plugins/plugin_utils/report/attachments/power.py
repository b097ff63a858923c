"""Power in a report: the trace, the mean of each phase and point, and the work per watt."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...attached.power import utc
from ...charts import kinds, palette, selection
from ...charts.kinds_samples import over_the_run
from ...charts.model import Axis, Bar, BarGroup, Chart, Series
from ...figures.run_view import Run
from ...result.attached import MeanOfCovered, PointPower, Power
from ...vocabulary.metrics import value
from ...vocabulary.quantities import Quantity, quantity
from ...vocabulary.units import bare, show, unit_for
from ..contests import Contest
from ..entrants import Entrant
from ..page import Block, Charts, Section, Table, Text, Tile, Tiles
from .common import Standing, absence, bars, colour, ranking

_WATTS = Quantity("Power", "watts", higher_is_better=False)
_PER_WATT = {
    "bw_bytes_s_per_w": Quantity("Speed per watt", "speed_per_watt"),
    "iops_per_w": Quantity("Throughput per watt", "iops_per_watt"),
}
_EFFICIENCY = {"seq": "bw_bytes_s_per_w", "rnd": "iops_per_w"}


def of_run(run: Run) -> Iterator[Section]:
    if not (power := run.summary["attached"]["power"]):
        return
    rest, points = power["rest"], [point for point in power["points"] if point["mean_w"] is not None]
    tiles = [Tile("At rest", show(rest["mean_w"], "watts"), rest["reason"] or _share(rest, "rests"))]
    if most := max(points, key=lambda point: point["mean_w"] or 0, default=None):
        tiles.append(Tile("Highest mean of a point", show(most["mean_w"], "watts"), _name(run, most)))
    for pattern, key in _EFFICIENCY.items():
        if best := _best([point for point in points if point.get("pattern") == pattern], key):
            figure = show(value(best, key), _PER_WATT[key].dimension, run.units)
            tiles.append(Tile(f"Best {_PER_WATT[key].name.lower()}", figure, _name(run, best)))
    about = (
        f"{power['samples']:,} samples of {power['columns']}, one every {show(power['interval_s'] * 1e6, 'latency')}, "
        f"from {utc(power['start'])} to {utc(power['end'])}. A point's mean leaves out its ramp."
    )
    blocks: list[Block] = [Text(about, f"{power['file']}:", "quiet"), Tiles(tiles)]
    blocks.append(Charts([*_trace(run, power), *_by_phase(run, power), *_over_depth(run, points)]))
    yield Section("Power", [*blocks, *(_table(run, power, phase) for phase in power["phases"])])


def of_comparison(everyone: Sequence[Entrant], contests: Sequence[Contest]) -> Iterator[Section]:
    powers = _latest(everyone)
    rests = {each: _standing(each, its["rest"]["mean_w"], its["rest"]["reason"]) for each, its in powers.items()}
    charts = ranking("power-rest", "Power at rest", _WATTS, "Mean of the rests · lower is better", everyone, rests)
    for contest in contests:
        points = {
            entrant: [point for point in power["points"] if point["phase"] == contest.phase]
            for entrant, power in _latest(contest.measured).items()
        }
        charts += _efficiency(contest.phase, contest.title, points, contest.measured)
    if powers:
        yield Section("Power", [*absence(everyone, powers), Charts(charts)])


def _latest(entrants: Sequence[Entrant]) -> dict[Entrant, Power]:
    return {each: power for each in entrants for run in each.runs if (power := run.summary["attached"]["power"])}


def _efficiency(
    phase: str, title: str, points: dict[Entrant, list[PointPower]], everyone: Sequence[Entrant]
) -> list[Chart]:
    together = [point for own in points.values() for point in own]
    key = _EFFICIENCY["seq" if all(point.get("pattern") == "seq" for point in together) else "rnd"]

    def standing(entrant: Entrant, own: list[PointPower]) -> Standing:
        if not (best := _best(own, key)):
            return _standing(entrant, None, own[0]["reason"])
        where = selection.describe(best, entrant.run.axes(phase), entrant.run.units)
        remarks = (where, show(best["mean_w"], "watts"), "part of the points" * any(each["reason"] for each in own))
        return _standing(entrant, value(best, key), ", ".join(filter(None, remarks)))

    places = {entrant: standing(entrant, own) for entrant, own in points.items() if own}
    subtitle = f"{selection.workload(together)} · each at its best point · higher is better"
    return ranking(f"power-{phase}", f"{title}: efficiency", _PER_WATT[key], subtitle, everyone, places)


def _standing(entrant: Entrant, figure: float | None, remark: str | None) -> Standing:
    return Standing(figure, [Bar(figure, entrant.pen.colour, remark or "")])


def _best(points: Sequence[PointPower], key: str) -> PointPower | None:
    sound = [point for point in points if value(point, key) and point.get("passed") is not False]
    return max(sound, key=lambda point: value(point, key), default=None)


def _name(run: Run, point: PointPower) -> str:
    where = selection.describe(point, run.axes(point["phase"]), run.units)
    return ", ".join(filter(None, (run.title(point["phase"]), where)))


def _share(mean: MeanOfCovered, of: str) -> str:
    return f"{mean['covered_steps']} of {mean['steps']} {of}" if mean["covered_steps"] < mean["steps"] else ""


def _trace(run: Run, power: Power) -> Iterator[Chart]:
    trace = power["trace"]
    watts = np.array(trace["mean_w"], dtype=float)
    if not np.isnan(watts).all():
        times = trace["start"] + (np.arange(len(watts)) + 0.5) * trace["slice_s"]
        chart = over_the_run(run, "attached-power", "Power over the run", _WATTS, times, watts)
        chart.subtitle = f"The mean of every {show(trace['slice_s'], 'duration')}, so peaks are higher"
        yield kinds.signed(chart, run)


def _by_phase(run: Run, power: Power) -> Iterator[Chart]:
    def bar(mean: MeanOfCovered, ink: str, of: str) -> Bar:
        return Bar(mean["mean_w"], ink, mean["reason"] or _share(mean, of))

    groups = [
        BarGroup(run.title(name), [bar(its["work"], colour(5), "steps")]) for name, its in power["phases"].items()
    ]
    groups.append(BarGroup("At rest", [bar(power["rest"], colour(0), "rests")]))
    if any(group.bars[0].value for group in groups):
        yield bars(run, "power-phases", "Mean power by phase", _WATTS, "At work, without ramps and rests", groups)


def _over_depth(run: Run, points: Sequence[PointPower]) -> Iterator[Chart]:
    for pattern, key in _EFFICIENCY.items():
        swept = [point for point in points if point.get("pattern") == pattern and run.axes(point["phase"]) == ["qd"]]
        phases = list(dict.fromkeys(point["phase"] for point in swept))[: selection.MOST_GROUPS]
        name = {"seq": "Sequential", "rnd": "Random"}[pattern]
        for metric, what in (("mean_w", _WATTS), (key, _PER_WATT[key])) if phases else ():
            x = Axis(quantity("qd"), log=True, ticks_at_data=True)
            chart = Chart(f"attached-power-{pattern}-{metric}", f"{name} I/O: {what.name.lower()}", x, Axis(what))
            for phase, pen in zip(phases, palette.pens(len(phases))):
                own = [point for point in swept if point["phase"] == phase]
                heights = [np.nan if (height := value(point, metric)) is None else height for point in own]
                chart.series.append(Series(run.title(phase), [value(point, "qd") for point in own], heights, pen))
            chart.subtitle = selection.workload(swept)
            yield kinds.signed(chart, run)


def _table(run: Run, power: Power, phase: str) -> Table:
    points, axes = [point for point in power["points"] if point["phase"] == phase], run.axes(phase)
    columns = {
        key: (what, unit_for(what.dimension, [], run.units)) for key, what in {"mean_w": _WATTS, **_PER_WATT}.items()
    }
    head = ["Point", *(unit.symbol for _, unit in columns.values()), "Remark"]
    rows = [
        [
            selection.describe(point, axes, run.units) or "All",
            *(bare(value(point, key), what.dimension, unit) for key, (what, unit) in columns.items()),
            point["reason"] or "",
        ]
        for point in points
    ]
    width = len(head) - (not any(row[-1] for row in rows))
    rest = power["phases"][phase]["rest"]
    note = "" if rest["mean_w"] is None else f"In its rests: {show(rest['mean_w'], 'watts')}."
    return Table(run.title(phase), head[:width], [row[:width] for row in rows], [0, len(head) - 1], note)

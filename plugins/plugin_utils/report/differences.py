"""A run against a baseline, such as someone else's: how each figure and each condition differs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...module_utils.records.plan import Axes
from ..charts.model import Axis, Bar, BarGroup, Chart
from ..charts.selection import describe
from ..figures.run_view import Run, Score
from ..vocabulary.metrics import value
from ..vocabulary.quantities import SYNC_LATENCIES, Quantity, quantity
from ..vocabulary.score_kinds import SCORE_KINDS
from ..vocabulary.units import MISSING, is_number, show
from . import hardware, headline, setup_words
from .entrants import Entrant, score_of, sign
from .page import Block, Charts, Table, Text, Tile, Tiles
from .tables import ALWAYS, PERCENTILE_METRICS

_OF_A_POINT = (*ALWAYS, "consistency_pct", "cache_bytes", "written_bytes", "tps", *PERCENTILE_METRICS, *SYNC_LATENCIES)
_IN_TABLES = (*ALWAYS, "lat_us.99.99", "sync_us.99", "consistency_pct", "cache_bytes", "tps")


class Pair(NamedTuple):
    theirs: float | None
    ours: float | None
    difference_pct: float | None

    def shown(self, metric: str, units: str) -> tuple[str, str, str]:
        theirs, ours = (show(each, quantity(metric).dimension, units) for each in (self.theirs, self.ours))
        return theirs, ours, show(self.difference_pct, "change")


class PointPairs(NamedTuple):
    phase: str
    point: Axes
    figures: dict[str, Pair]


class UnlikeCondition(NamedTuple):
    what: str
    theirs: str | None
    ours: str | None


class Differences(NamedTuple):
    theirs: Entrant
    ours: Entrant
    scores: list[tuple[Score, Pair]]
    points: list[PointPairs]
    conditions: list[UnlikeCondition]

    @property
    def headlines(self) -> list[tuple[Score, Pair]]:
        chosen = headline.among([score for score, _ in self.scores])
        return [(score, its) for score, its in self.scores if score in chosen]


def between(theirs: Entrant, ours: Entrant, phases: Sequence[str], by_point: bool) -> Differences:
    scores = [
        (score, pair(score.value, own.value if (own := score_of(ours.run, score)) else None))
        for score in theirs.run.scores()
        if score.phase in phases
    ]
    old, new = facts(theirs), facts(ours)
    unlike = [
        UnlikeCondition(what, old.get(what), new.get(what)) for what in old | new if old.get(what) != new.get(what)
    ]
    old, new = hardware.described(theirs.run), hardware.described(ours.run)
    unlike += [UnlikeCondition(what, old[what], new[what]) for what in hardware.differing([old, new])]
    return Differences(theirs, ours, scores, list(_points(theirs.run, ours.run, phases if by_point else ())), unlike)


def facts(entrant: Entrant) -> setup_words.Words:
    run = entrant.run
    return {**entrant.terms, **setup_words.drive(run), **setup_words.bench(run)}


def pair(theirs: float | None, ours: float | None) -> Pair:
    if is_number(theirs) and is_number(ours) and (theirs != 0 or ours == 0):
        return Pair(theirs, ours, 100 * (ours - theirs) / theirs if theirs else 0.0)
    return Pair(theirs, ours, None)


def _points(theirs: Run, ours: Run, phases: Sequence[str]) -> Iterator[PointPairs]:
    for phase in phases:
        axes = theirs.axes(phase)
        # A search may try one load several times; its last trial counts.
        old, new = ({str([*map(point.get, axes)]): point for point in run.points(phase)} for run in (theirs, ours))
        for key, point in (old | new).items():
            pairs = {each: pair(value(old.get(key, {}), each), value(new.get(key, {}), each)) for each in _OF_A_POINT}
            figures = {metric: its for metric, its in pairs.items() if its.theirs or its.ours or metric in ALWAYS}
            yield PointPairs(phase, {axis: point.get(axis) for axis in axes}, figures)


def chart(found: Differences, sides: tuple[str, str]) -> Chart | None:
    theirs, ours = found.theirs, found.ours
    bars = [
        BarGroup(score.title, [Bar(its.difference_pct, ours.pen.colour, "lower is better" * less)])
        for score, its in found.scores
        if its.difference_pct is not None and SCORE_KINDS[score.spec["kind"]].ranked
        for less in [score.quantity.higher_is_better is False]
    ]
    axis = Axis(Quantity("Difference", "change"), covers=(-5, 5))
    made = Chart("differences", f"{sides[1].capitalize()} against {sides[0]}", axis, groups=bars)
    made.drive = f"{ours.label}\n{theirs.label}"
    return sign(made, [theirs, ours], theirs.run.phases) if bars else None


def overview(found: Differences, sides: tuple[str, str], drawn: Chart | None) -> Iterator[Block]:
    theirs, ours, units = found.theirs, found.ours, found.ours.run.units
    heads, tiles, rows = [side.capitalize() for side in sides], [], []
    for score, its in found.scores:
        old, new, change = its.shown(score.metric, units)
        if score.spec.get("headline"):
            tiles.append(Tile(score.title, change, f"{sides[1]} {new}\n{sides[0]} {old}"))
        if its.theirs is not None or its.ours is not None:
            rows.append([theirs.run.title(score.phase), score.title, old, new, change])
    yield Text(f"{ours.drive.naming(ours.run)}\n{theirs.name}\n{_formula(sides)}")
    yield Tiles(tiles)
    yield Table("Each score", ["Phase", "Score", *heads, "Difference"], rows, [0, 1])
    yield Charts([drawn] if drawn else [])
    if rows := [[each.what, each.theirs or MISSING, each.ours or MISSING] for each in found.conditions]:
        yield Table("Conditions that differ", ["What", *heads], rows, range(3))
    else:
        yield Text("No recorded condition differs.")


def in_brief(everyone: Sequence[Differences], sides: tuple[str, str]) -> Table:
    """Many runs, each by its headline scores."""
    scores = headline.among(everyone[0].theirs.run.scores())
    rows = []
    for found in everyone:
        own = {score[:2]: its.difference_pct for score, its in found.scores}
        name = f"{found.ours.drive.naming(found.ours.run)} {found.ours.mark}".rstrip()
        rows.append([name, *(show(own.get(score[:2]), "change") for score in scores)])
    return Table(everyone[0].theirs.name, ["Drive", *(score.title for score in scores)], rows, [0], _formula(sides))


def _formula(sides: tuple[str, str]) -> str:
    return f"Each difference is ({sides[1]} − {sides[0]}) ÷ {sides[0]}."


def point_table(found: Differences, phase: str) -> Table:
    units = found.ours.run.units
    points = [each for each in found.points if each.phase == phase]
    metrics = [metric for metric in _IN_TABLES if any(metric in each.figures for each in points)]

    def cell(each: PointPairs, metric: str) -> str:
        if metric not in each.figures:
            return MISSING
        old, new, change = each.figures[metric].shown(metric, units)
        return f"{change}\n{old} → {new}"

    rows = [[describe(p.point, p.point, units) or "All", *(cell(p, metric) for metric in metrics)] for p in points]
    return Table(
        f"{found.theirs.name} → {found.ours.drive.naming(found.ours.run)}",
        ["Point", *(quantity(metric).name for metric in metrics)],
        rows,
        [0],
    )

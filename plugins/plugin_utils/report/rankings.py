"""Runs side by side as bars, best first, and how far the runs of one model lie apart."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

from ..charts import palette
from ..charts.kinds_points import pass_line
from ..charts.model import Axis, Bar, BarGroup, Chart
from ..charts.selection import NothingToDraw, selected, workload
from ..figures.run_view import Score
from ..vocabulary.quantities import higher_is_better, quantity
from ..vocabulary.score_kinds import SCORE_KINDS
from ..vocabulary.units import is_number
from .entrants import Entrant, sign


class Entry(NamedTuple):
    entrant: Entrant
    value: float | None
    remark: str = ""
    beside: Sequence[tuple[str, float]] = ()  # Paler bars under the ranked one.


class Range(NamedTuple):
    lowest: float
    median: float
    highest: float
    spread_pct: float | None


class Spread(NamedTuple):
    model: str
    score: Score
    runs: list[str]
    range: Range


def ranked_scores(entrants: Sequence[Entrant]) -> list[Score]:
    """One of each score that has a better end. The amount that preconditioning wrote has none."""
    found: dict[tuple[str, str, str], Score] = {}
    for entrant in entrants:
        for score in entrant.run.scores():
            if score.metric != "flag" and SCORE_KINDS[score.spec["kind"]].ranked:
                found.setdefault((score.phase, score.name, score.metric), score)
    return list(found.values())


def entries(score: Score, entrants: Sequence[Entrant]) -> list[Entry]:
    """Best first; runs whose method has no such score are left out."""
    found = [
        Entry(entrant, its.value, its.verdict) if is_number(its.value) else Entry(entrant, None, its.why_missing)
        for entrant in entrants
        if (its := entrant.score(score))
    ]
    return best_first(found, score.metric)


def best_first(found: Sequence[Entry], metric: str) -> list[Entry]:
    direction = -1 if higher_is_better(metric) else 1
    return sorted(found, key=lambda entry: (entry.value is None, direction * (entry.value or 0)))


def score_charts(scores: Sequence[Score], entrants: Sequence[Entrant]) -> list[Chart]:
    """A ranking for each score that any run has."""
    return [_score_chart(score, entrants) for score in scores if entries(score, entrants)[0].value is not None]


def _score_chart(score: Score, entrants: Sequence[Entrant]) -> Chart:
    found = entries(score, entrants)
    source = {"phase": score.phase, "where": score.spec.get("where", {})}
    points = [point for entry in found for point in selected(entry.entrant.run, source)]
    qualifier = SCORE_KINDS[score.spec["kind"]].qualifier
    about = workload(points) + (f" · each {qualifier}" if qualifier else "")
    chart = ranking(score.phase, f"ranking-{score.name}", score.title, score.metric, about, found, entrants)
    chart.marks = pass_line(score, entrants[0].run.units)
    return chart


def ranking(
    phase: str, name: str, title: str, metric: str, about: str, found: Sequence[Entry], everyone: Sequence[Entrant]
) -> Chart:
    if all(entry.value is None for entry in found):
        raise NothingToDraw("no run has this figure")
    better = {True: "higher is better", False: "lower is better", None: ""}[higher_is_better(metric)]
    chart = Chart(f"{phase}-{name}", title, Axis(quantity(metric)), subtitle=" · ".join(filter(None, (about, better))))
    twins = same_model(found)
    for entry in best_first(found, metric):
        colour = entry.entrant.pen.colour
        whisker = next(((min(each.values()), max(each.values())) for each in twins if entry.entrant in each), None)
        bars = [Bar(entry.value, colour, entry.remark, whisker)]
        bars += [Bar(value, palette.blend(colour, palette.PAPER, 0.6)) for _, value in entry.beside]
        chart.groups.append(BarGroup(entry.entrant.label, bars, entry.entrant.highlighted))
    if names := dict.fromkeys(label for entry in found for label, _ in entry.beside):
        chart.notes.append(f"Pale bar: {', then '.join(names)}.")
    if twins:
        chart.notes.append("Whisker: from the lowest to the highest run of that model.")
    if absent := len(everyone) - len(found):
        chart.notes.append(f"Not shown: {absent} run{'s' * (absent > 1)} of a method without this figure.")
    return sign(chart, [entry.entrant for entry in found], [phase])


def model(entrant: Entrant) -> str:
    """A stand-in has no model, so rehearsals go by the name that they were given."""
    drive = entrant.run.summary["drive"]
    return entrant.run.name if entrant.run.rehearsal or not drive["model"] else drive["model"]


def same_model(found: Sequence[Entry]) -> list[dict[Entrant, float]]:
    """The values of each model and capacity that has several. Runs on unlike terms are not expected to agree."""
    groups: dict[tuple[str, int, str], dict[Entrant, float]] = {}
    for entrant, value, _, _ in found:
        if value is not None:
            key = (model(entrant), entrant.run.summary["drive"]["capacity_bytes"], entrant.mark)
            groups.setdefault(key, {})[entrant] = value
    return [group for group in groups.values() if len(group) > 1]


def spreads(scores: Sequence[Score], entrants: Sequence[Entrant]) -> list[Spread]:
    """For each model that ran more than once, and each score: its range as a share of its median."""
    found = []
    for score in scores:
        for group in same_model(entries(score, entrants)):
            lowest, median, highest = min(group.values()), statistics.median(group.values()), max(group.values())
            apart = Range(lowest, median, highest, 100 * (highest - lowest) / median if median else None)
            found.append(Spread(model(next(iter(group))), score, [entrant.id for entrant in group], apart))
    return sorted(found, key=lambda spread: spread.model)

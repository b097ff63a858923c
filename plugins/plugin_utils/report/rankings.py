"""Drives side by side as bars, best first, and how far the runs of one model lie apart."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..charts import palette
from ..charts.finding_words import counted
from ..charts.kinds_points import pass_line
from ..charts.model import Axis, Bar, BarGroup, Chart
from ..charts.selection import NothingToDraw, selected, workload
from ..figures.run_view import Score
from ..library.drives import grouped
from ..vocabulary.quantities import higher_is_better, quantity
from ..vocabulary.score_kinds import SCORE_KINDS
from . import excerpt
from .contests import Contest
from .entrants import Entrant, median, score_of, sign


class Entry(NamedTuple):
    entrant: Entrant
    # By the id of each repeat.
    values: Mapping[str, float]
    remark: str = ""
    beside: Sequence[tuple[str, float]] = ()  # Paler bars under the ranked one.

    @property
    def value(self) -> float | None:
        return median(self.values.values())


class Ranking(NamedTuple):
    contest: Contest
    score: Score
    # Best first, then those with no value.
    entries: list[Entry]
    headline: bool


class Range(NamedTuple):
    lowest: float
    median: float
    highest: float
    spread_pct: float | None


class Spread(NamedTuple):
    model: str
    firmware: str
    ranking: Ranking
    runs: list[str]
    range: Range


def of_contest(contest: Contest) -> Iterator[Ranking]:
    for score in contest.scores:
        found = []
        for entrant in contest.entrants:
            if its := score_of(entrant.run, score):
                values = entrant.values(score)
                remark = its._replace(value=median(values.values())).verdict if values else its.why_missing
                found.append(Entry(entrant, values, remark))
        yield Ranking(contest, score, best_first(found, score.metric), contest.is_headline(score))


def best_first(found: Sequence[Entry], metric: str) -> list[Entry]:
    direction = -1 if higher_is_better(metric) else 1
    return sorted(found, key=lambda entry: (entry.value is None, direction * (entry.value or 0)))


def score_chart(of: Ranking) -> Chart:
    score = of.score
    source = {"phase": score.phase, "where": score.spec.get("where", {})}
    points = [point for entry in of.entries for point in selected(entry.entrant.run, source)]
    qualifier = SCORE_KINDS[score.spec["kind"]].qualifier
    about = workload(points) + (f" · each {qualifier}" if qualifier else "")
    made = chart(score.phase, f"ranking-{score.name}", score.title, score.metric, about, of.entries)
    made.marks = pass_line(score, of.contest.owner.units)
    return made


def chart(phase: str, name: str, title: str, metric: str, about: str, found: Sequence[Entry]) -> Chart:
    if all(entry.value is None for entry in found):
        raise NothingToDraw("no run has this figure")
    better = {True: "higher is better", False: "lower is better", None: ""}[higher_is_better(metric)]
    made = Chart(f"{phase}-{name}", title, Axis(quantity(metric)), subtitle=" · ".join(filter(None, (about, better))))
    whiskers = {entry.entrant: (min(values), max(values)) for alike, values in _same_model(found) for entry in alike}
    groups = {}
    for entry in best_first(found, metric):
        colour, repeats = entry.entrant.pen.colour, f"median of {len(entry.values)}" * (len(entry.values) > 1)
        remark = ", ".join(filter(None, (entry.remark, repeats)))
        bars = [Bar(entry.value, colour, remark, whiskers.get(entry.entrant))]
        bars += [Bar(value, palette.blend(colour, palette.PAPER, 0.6)) for _, value in entry.beside]
        groups[entry.entrant] = BarGroup(entry.entrant.label, bars, entry.entrant.highlighted)
    shown = excerpt.fill(made, groups)
    if names := dict.fromkeys(label for entry in found for label, _ in entry.beside):
        made.notes.append(f"Pale bar: {', then '.join(names)}.")
    if whiskers.keys() & shown:
        made.notes.append("Whisker: from the lowest to the highest run of that model and firmware.")
    if len(shown) < len(groups):
        made.notes.append(f"Of {counted(len(groups), 'drive')}. figures.csv has them all.")
    return sign(made, shown, [phase])


def spreads(of: Ranking) -> Iterator[Spread]:
    """For each model that ran more than once: the score's range as a share of its median."""
    for alike, values in _same_model(of.entries):
        lowest, middle, highest = min(values), statistics.median(values), max(values)
        apart = Range(lowest, middle, highest, 100 * (highest - lowest) / middle if middle else None)
        first = alike[0].entrant
        yield Spread(_model(first), first.run.firmware or "", of, [run for each in alike for run in each.values], apart)


def _model(entrant: Entrant) -> str:
    """A stand-in has no model, so rehearsals go by the name that they were given."""
    drive = entrant.run.summary["drive"]
    return entrant.run.name if entrant.run.rehearsal or not drive["model"] else drive["model"]


def _same_model(found: Sequence[Entry]) -> Iterator[tuple[list[Entry], list[float]]]:
    """Runs on unlike terms, or on another firmware, are not expected to agree."""

    def kind(entry: Entry) -> tuple[object, ...]:
        entrant, run = entry.entrant, entry.entrant.run
        return (
            _model(entrant),
            run.summary["drive"]["capacity_bytes"],
            run.firmware,
            entrant.mark,
            entrant.drive.baseline,
        )

    for alike in grouped((entry for entry in found if entry.values), kind):
        if len(values := [value for entry in alike for value in entry.values.values()]) > 1:
            yield alike, values

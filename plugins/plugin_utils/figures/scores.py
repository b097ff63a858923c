"""A phase's weighted points and scores. A score that lacks any of its parts is missing, with the reason."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, cast

import numpy as np

from ...module_utils.fio_output import in_turn
from ...module_utils.records.journal import Found
from ..result.findings import Recovery
from ..result.summary import Point
from ..result.verification import Verification
from ..vocabulary import metrics
from ..vocabulary.quantities import POINT_KEYS, WEIGHABLE, higher_is_better, quantity
from ..vocabulary.schema import Spec
from ..vocabulary.score_kinds import SCORE_KINDS, unit
from ..vocabulary.units import show
from . import curves, series, sprandom, verification
from .points import Measured, Phase


class Missing(Exception):
    """Why a score can't be given."""


@dataclass(frozen=True)
class _Score:
    spec: Spec
    phase: Phase
    recovery: list[Recovery]

    @property
    def metric(self) -> str:
        return str(self.spec.get("metric", "bw_bytes_s"))

    def points(self) -> list[Measured]:
        """The points that `where` leaves. Trials that failed by an error have no figures, and are not among them."""
        where = self.spec.get("where", {})
        for point in self.phase.points:
            # A withheld figure can't be matched, so it might have been among them.
            known = {key: wanted for key, wanted in where.items() if point.figures.get(key) is not None}
            if point.work is None and point.figures.get("passed", True) and metrics.matches(point.figures, known):
                raise Missing(point.figures["reason"])
        return _some([point for point in self.phase.points if point.work and metrics.matches(point.figures, where)])

    def rows(self) -> list[Point]:
        if self.spec.get("of") != "weighted":
            return [point.figures for point in self.points()]
        rows = weighted(self.phase)
        return _some([row for row in rows if metrics.matches(row, self.spec.get("where", {}))])

    def values(self) -> list[float]:
        return [_known(row, self.metric) for row in self.rows()]


def weighted(phase: Phase) -> list[Point]:
    """The weighted sum over one axis, for each value of the others. It is null unless every part is there."""
    if "weighted" not in phase.method:
        return []
    axis, weights = phase.method["weighted"]["over"], phase.method["weighted"]["weights"]
    axis = POINT_KEYS.get(axis, axis)
    groups: dict[tuple[Any, ...], list[Point]] = {}
    for point in phase.points:
        groups.setdefault(tuple(item for item in point.axes.items() if item[0] != axis), []).append(point.figures)

    def total(parts: list[Point], metric: str) -> float | None:
        if len(parts) != len(weights) or any(metrics.value(part, metric) is None for part in parts):
            return None
        return float(sum(weight * metrics.value(part, metric) for weight, part in zip(weights, parts)))

    return [
        cast(Point, {**dict(axes), **{metric: total(parts, metric) for metric in WEIGHABLE}})
        for axes, parts in groups.items()
    ]


def compute(phase: Phase, recovery: list[Recovery]) -> tuple[dict[str, float | None], dict[str, str]]:
    """The scores by name, and the reason for each that is null."""
    scores, reasons = {}, {}
    for name, spec in phase.method.get("scores", {}).items():
        try:
            if not phase.complete:
                raise Missing("The phase was not completed.")
            scores[name] = _KINDS[spec["kind"]](_Score(spec, phase, recovery))
        except Missing as missing:
            scores[name], reasons[name] = None, str(missing)
    return scores, reasons


def _some(items: list[Any]) -> list[Any]:
    if not items:
        raise Missing("No measured point fits it.")
    return items


def _known(row: Point, key: str) -> Any:
    value = metrics.value(row, key)
    if not isinstance(value, (int, float)):
        withheld = "It is withheld: a backlog of the offered load spoils it." if metrics.backlogged(row, key) else None
        raise Missing(row.get("reason") or withheld or f"A point has no figure for “{quantity(key).name}”.")
    return value


def _overall_rate(score: _Score) -> float:
    return float(getattr(in_turn([point.work for point in score.points() if point.work]), score.metric))


def _samples(score: _Score) -> np.ndarray:
    parts = []
    for point in score.points():
        samples = series.samples(score.phase.result, point.figures)
        if samples is None:
            raise Missing(point.figures.get("reason") or "The points were not logged.")
        parts.append(getattr(samples, score.metric))
    return np.concatenate(parts) if parts[1:] else parts[0]


def _variation(score: _Score) -> float:
    value = curves.variation_pct(_samples(score), score.phase.result.plan["sample_ms"])
    if value is None:
        raise Missing(f"There are fewer than {curves.FEWEST_SAMPLES} seconds of samples.")
    return value


def _sample_percentile(score: _Score) -> float:
    value = curves.percentile(_samples(score), score.spec["percentile"])
    if value is None:
        raise Missing(f"There are fewer than {curves.FEWEST_SAMPLES} samples.")
    return value


def _written(score: _Score) -> int:
    return sum(point.all_written_bytes or 0 for point in score.points())


def _value(score: _Score) -> float:
    values = score.values()
    if len(values) > 1:
        raise Missing(f"{len(values)} points fit it; its `where` must leave one.")
    return values[0]


def _best(score: _Score) -> float:
    return min(score.values()) if higher_is_better(score.metric) is False else max(score.values())


def _lowest_reaching(score: _Score) -> Any:
    rows, values = score.rows(), score.values()
    reaching = [row for row, value in zip(rows, values) if 100 * value >= score.spec["share_pct"] * max(values)]
    return _known(min(reaching, key=lambda row: _known(row, score.spec["axis"])), unit(score.spec))


def _steady_rows(score: _Score) -> list[Point]:
    if sprandom.among(line for point in score.points() for line in point.lines):
        raise Missing(sprandom.NO_VERDICT)
    return _some([row for row in score.rows() if "steady" in row])


def _steady(score: _Score) -> bool:
    return all(_known(row, "steady") for row in _steady_rows(score))


def _steady_strict(score: _Score) -> bool:
    for row in _steady_rows(score):
        if row["steady_strict"] is None:
            raise Missing(row.get("reason") or "Too few samples were logged in the steady-state window.")
    return all(row["steady_strict"] for row in _steady_rows(score))


def _rounds(score: _Score) -> int:
    if not _steady(score):
        raise Missing("The drive did not become steady.")
    return int(max(_known(row, "rounds") for row in _steady_rows(score)))


def _search(score: _Score) -> Found:
    searches = [line["search"] for line in score.phase.lines if "search" in line]
    if len(searches) != 1:
        raise Missing("The phase did not make exactly one search.")
    return searches[0]


def _search_load(score: _Score) -> float:
    search = _search(score)
    if search["load"] is None:
        raise Missing(search.get("reason") or "No load passed.")
    return search["load"]


def _search_iops(score: _Score) -> float:
    """From the raw files of the trials that the search rests on, not from the journal's copy of the figure."""
    _search_load(score)
    deciding = set(_search(score).get("steps", []))
    rows = [point.figures for point in score.phase.points if deciding.intersection(point.figures["steps"])]
    return float(min(_known(row, "iops") for row in _some(rows)))


def _recovery(score: _Score, key: str) -> float:
    found = _some([each for each in score.recovery if metrics.matches(each["point"], score.spec.get("where", {}))])
    if len(found) > 1:
        raise Missing(f"{len(found)} sweeps of idle times fit it; its `where` must leave one.")
    if (value := found[0][key]) is None:
        raise Missing(found[0]["reason"] or f"Not within {show(found[0]['not_within_s'], 'duration')}.")
    return float(value)


def _verification(score: _Score) -> Verification:
    found = verification.findings(score.phase)
    if not found or found["passed"] is None:
        raise Missing("The phase did not finish a verification.")
    return found


def _exceeds(score: _Score) -> bool:
    other = score.phase.method["scores"].get(score.spec["score"], {})
    if not metrics.has_verdict(other):
        raise Missing(f"The phase has no score {score.spec['score']} with a pass_over or pass_under.")
    if "search" in SCORE_KINDS[other["kind"]].rests_on and _search(score)["load"] is None:
        return False
    return metrics.passes(other, _KINDS[other["kind"]](replace(score, spec=other)))


_KINDS: dict[str, Callable[[_Score], Any]] = {
    "overall_rate": _overall_rate,
    "sample_percentile": _sample_percentile,
    "variation": _variation,
    "written": _written,
    "value": _value,
    "mean": lambda score: fmean(score.values()),
    "best": _best,
    "lowest_reaching": _lowest_reaching,
    "steady": _steady,
    "steady_strict": _steady_strict,
    "rounds": _rounds,
    "search_iops": _search_iops,
    "search_load": _search_load,
    "recovery_rate": lambda score: _recovery(score, "bytes_s"),
    "recovery_time": lambda score: _recovery(score, "full_s"),
    "verified": lambda score: _verification(score)["passed"],
    "usable": lambda score: _verification(score)["usable_bytes"],
    "exceeds": _exceeds,
}

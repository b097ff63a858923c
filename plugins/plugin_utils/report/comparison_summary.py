"""A comparison for scripts and for the terminal."""

from collections.abc import Iterator

from ...module_utils.records.manifest import FORMAT_VERSION
from ..attached.folder import problems
from ..charts import palette
from ..charts.finding_words import counted
from ..figures.run_view import Score
from ..vocabulary.units import show
from . import differences
from .comparison import Comparison
from .entrants import Entrant
from .firmwares import Update
from .rankings import Ranking

_MOST_LINES = 30
_OF_A_RUN = ("damage", "drive", "method", "status", "exact", "deviations", "warnings", "attached")


def summary(made: Comparison) -> dict[str, object]:
    """As docs/comparisons.md describes it."""
    colours = {drive: palette.resolved(drive.pen.colour, made.options.theme) for drive in made.drives}
    return {
        "format_version": FORMAT_VERSION,
        "kind": "comparison",
        "status": made.status,
        "exact": made.exact,
        "drives": [
            {
                "name": drive.name,
                "colour": colours[drive],
                "highlighted": drive.highlighted,
                "firmware": drive.firmware or None,
                "runs": [run.id for run in drive.runs],
            }
            for drive in made.drives
        ],
        "runs": [_run(entrant, colours[entrant.drive]) for entrant in made.runs],
        "rankings": [_ranking(ranking) for ranking in made.rankings],
        "spreads": [
            {"model": each.model, "firmware": each.firmware or None, **_ranked(each.ranking), "runs": each.runs}
            | each.range._asdict()
            for each in made.spreads
        ],
        "firmwares": [_update(update) for update in made.updates],
        "differences": [_differences(found) for found in made.against_baseline],
        "gate": made.gate
        and {
            "passed": not made.gate.failures,
            **made.gate._asdict(),
            "failures": [each._asdict() for each in made.gate.failures],
        },
        "left_out": [*made.unread, *(f"Not a result: {name}" for name in made.foreign)],
    }


def lines(made: Comparison) -> Iterator[str]:
    yield f"Compared {counted(len(made.runs), 'run')} of {counted(len(made.drives), 'drive')}."
    theirs, ours = made.options.sides
    for found in made.against_baseline:
        yield f"{found.ours.run.id} against {found.theirs.run.id}:"
        for score, pair in found.headlines:
            old, new, change = pair.shown(score.metric, made.units)
            yield f"  {score.title}: {change} ({ours} {new}, {theirs} {old})"
        yield f"  Conditions that differ: {', '.join(each.what for each in found.conditions) or 'none'}"
    for _, score, (best, *others), _ in made.headlines if not made.against_baseline else ():
        if best.value is not None:
            leads = "leads with" if any(each.values for each in others) else "has"
            figure = show(best.value, score.quantity.dimension, made.units)
            yield f"  {score.title}: {best.entrant.name} {leads} {figure}"
    remarks = [f"Left out: {reason}" for reason in made.unread]
    for each in made.runs:
        name = each.drive.naming(each.run)
        remarks += [f"{name} differs in {'; '.join(each.differs)}"] * bool(each.differs)
        remarks += [f"{name}: {text}" for text in (*each.run.damage[:10], *problems(each.run.summary["attached"]))]
    yield from (f"  {remark}" for remark in remarks[:_MOST_LINES])
    if len(remarks) > _MOST_LINES:
        yield f"  The report has {len(remarks) - _MOST_LINES} more of these."


def _named(score: Score) -> dict[str, object]:
    return {"phase": score.phase, "score": score.name, "title": score.title, "unit": score.metric}


def _ranked(ranking: Ranking) -> dict[str, object]:
    return {"method": ranking.contest.owner.method_name, **_named(ranking.score)}


def _ranking(ranking: Ranking) -> dict[str, object]:
    entries = [
        {
            "id": entry.entrant.run.id,
            "name": entry.entrant.name,
            "value": entry.value,
            "reason": None if entry.values else entry.remark,
            "values": entry.values,
        }
        for entry in ranking.entries
    ]
    return {**_ranked(ranking), "headline": ranking.headline, "entries": entries}


def _run(entrant: Entrant, colour: str) -> dict[str, object]:
    own = dict(entrant.run.summary)
    return {
        "id": entrant.run.id,
        "name": entrant.name,
        "bench": entrant.run.manifest["bench"],
        "colour": colour,
        "highlighted": entrant.highlighted,
        "mark": entrant.mark or None,
        "differs": entrant.differs,
        **{key: own[key] for key in _OF_A_RUN},
    }


def _update(update: Update) -> dict[str, object]:
    scores = [
        _ranked(ranking) | {"earlier": pair.theirs, "later": pair.ours, "difference_pct": pair.difference_pct}
        for ranking, _, _, pair in update.changes
    ]
    return {"earlier": update.older.name, "later": update.newer.name, "scores": scores}


def _differences(found: differences.Differences) -> dict[str, object]:
    return {
        "theirs": found.theirs.run.id,
        "ours": found.ours.run.id,
        "scores": [_named(score) | pair._asdict() for score, pair in found.scores],
        "points": [
            each._asdict() | {"figures": {metric: pair._asdict() for metric, pair in each.figures.items()}}
            for each in found.points
        ],
        "conditions": [each._asdict() for each in found.conditions],
    }

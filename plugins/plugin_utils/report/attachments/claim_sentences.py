"""How a drive did against its datasheet, in a sentence."""

from collections.abc import Callable, Iterator, Sequence

from ...charts.finding_words import counted
from ...charts.model import Chart
from ...figures.run_view import Run
from ...figures.warning_kinds import in_words
from ...result.attached import Claim, Datasheet
from ...vocabulary.quantities import higher_is_better, quantity
from ..page import Sentence
from . import datasheet


def of_sheet(
    name: str, sheet: Datasheet, run_of: Callable[[Claim], Run], charts: Sequence[Chart]
) -> Iterator[Sentence]:
    if not (judged := [claim for claim in sheet["claims"] if claim["met"] is not None]):
        return
    missed = [claim for claim in judged if not claim["met"]]
    text = f"{name} met its claim in {len(judged) - len(missed)} of {counted(len(judged), 'measurement')}."
    worst = min(missed or judged, key=_share)
    if missed:
        measured, claimed = (datasheet.in_its_unit(worst, key) for key in ("measured", "claimed"))
        figure = "" if higher_is_better(worst["metric"]) else f", {quantity(worst['metric']).name.lower()}"
        text += f" The furthest off is {datasheet.workload(worst)}{figure}: {measured} against {claimed}"
        text += f", measured in {datasheet.origin(run_of(worst), worst)}."
    kinds = in_words(kind for claim in judged for kind in _warnings(run_of(claim), claim))
    wanted = datasheet.chart_name(bool(higher_is_better(worst["metric"])))
    chart = next((chart for chart in charts if chart.name == wanted), None)
    yield Sentence(text, chart, "Datasheet:", f"Warning: {kinds}." * bool(kinds))


def _share(claim: Claim) -> float:
    share = claim["measured_pct"] or 100
    return share if higher_is_better(claim["metric"]) else 100 * 100 / share


def _warnings(run: Run, claim: Claim) -> list[str]:
    by, files = claim["measured_by"], run.summary["attached"]["files"]
    if by and by["phase"]:
        kinds = run.warnings_on(by["phase"], claim["metric"])
        return [kind for kind in kinds if kind != "few_samples" or by["few_samples"]]
    return ["attachment" for file in files if by and file["file"] == by["file"] and file["problems"]]

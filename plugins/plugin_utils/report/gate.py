"""Whether runs are no worse than a baseline, for a script to ask."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...module_utils.errors import UserError
from ..figures.run_view import Score
from ..figures.warning_kinds import in_words
from ..library.shelf import ShelvedRun
from ..vocabulary.units import digits, show
from . import access, headline, setup_words
from .entrants import score_of
from .page import Block, Items, Text


class Failure(NamedTuple):
    run: str | None
    phase: str | None
    score: str | None
    message: str


class Verdict(NamedTuple):
    tolerance_pct: float
    judged: list[str]
    failures: list[Failure]
    # What it could not judge.
    remarks: list[str]

    @property
    def sentence(self) -> str:
        limit = f"{digits(self.tolerance_pct, trim=True)}%"
        if self.failures:
            return f"The gate failed, at a tolerance of {limit}"
        return f"The gate passed: no headline score is more than {limit} worse than the baseline's"

    def lines(self) -> list[str]:
        said = [*(failure.message for failure in self.failures), *self.remarks]
        return [self.sentence + (":" if self.failures else "."), *(f"  {line}" for line in said)]

    def blocks(self) -> Iterator[Block]:
        if self.failures:
            yield Items(self.sentence, [failure.message for failure in self.failures], "bad")
        else:
            yield Text(f"{self.sentence}.", tone="good")
        yield from (Text(remark, tone="quiet") for remark in self.remarks)


def judge(
    baseline: ShelvedRun, runs: Sequence[tuple[str, ShelvedRun]], unread: Sequence[str], tolerance_pct: float
) -> Verdict:
    """`runs` have their names. Each that is `unread` fails, since it may be the one that was to be judged."""
    judged = [
        (name, run) for name, run in runs if run.method_name == baseline.method_name or not _unlike(baseline, run)
    ]
    for name, run in judged or runs[:1]:
        if unlike := _unlike(baseline, run):
            raise UserError(
                f"report_baseline: {baseline.id} did other work than {name}, so it can't be a gate for it. "
                f"{unlike} Name a baseline with the same method and settings."
            )
    headlines = headline.among(baseline.scores())
    scores = scores_of(baseline)
    failures = [Failure(None, None, None, f"A run can't be read. {reason}") for reason in unread]
    for name, run in judged:
        faults = [*_of_the_run(run), *(fault for score in scores for fault in _of_score(score, run, tolerance_pct))]
        failures += [Failure(run.id, *where, f"{name}: {words}") for where, words in faults]
    remarks = []
    if unjudged := [each.title for each in headlines if each not in scores]:
        remarks.append(
            f"Not judged, since the baseline has no value to be better or worse than: {', '.join(unjudged)}."
        )
    if others := len(runs) - len(judged):
        remarks.append(f"Not judged, since they ran another method: {others} of {len(runs)} runs.")
    for name, run in [("the baseline", baseline), *judged]:
        if kinds := in_words(kind for each in scores for kind in run.warnings_on(each.phase, each.metric)):
            remarks.append(f"Warning for {name}: {kinds}.")
    return Verdict(tolerance_pct, [run.id for _, run in judged], failures, remarks)


def _unlike(baseline: ShelvedRun, run: ShelvedRun) -> str:
    unset = dict.fromkeys(setup_words.FINGERPRINTED, "none")
    theirs, ours = unset | setup_words.method(baseline), unset | setup_words.method(run)
    same_work = theirs["Fingerprint"] == ours["Fingerprint"]
    keys = [
        key for key in setup_words.FINGERPRINTED if theirs[key] != ours[key] and not (same_work and key == "Method")
    ]
    said = " ".join(f"{key}: {theirs[key][:100]} there, and {ours[key][:100]} here." for key in keys)
    said = said or access.unlike(baseline, run)
    return said or ("" if same_work else "The method's steps differ.")


def scores_of(baseline: ShelvedRun) -> list[Score]:
    """Those to judge by. A UserError says why a run can't be a baseline."""
    headlines = headline.among(baseline.scores())
    scores = [each for each in headlines if each.value is not None and each.quantity.higher_is_better is not None]
    if baseline.damage:
        fault = f"its files are damaged or were edited ({baseline.damage[0].rstrip('.')})"
    elif baseline.summary["status"] != "complete":
        fault = f"it is not complete, but {baseline.summary['status']}"
    elif not scores:
        fault = "it has no headline score to be worse than"
    else:
        return scores
    raise UserError(f"report_baseline: {baseline.id} can't be a gate, since {fault}. Name another run.")


def _of_the_run(run: ShelvedRun) -> Iterator[tuple[tuple[None, None], str]]:
    if run.damage:
        yield (None, None), "its files are damaged or were edited."
    if run.summary["status"] != "complete":
        yield (None, None), f"the run is not complete, but {run.summary['status']}."


def _of_score(theirs: Score, run: ShelvedRun, tolerance_pct: float) -> Iterator[tuple[tuple[str, str], str]]:
    where, ours = (theirs.phase, theirs.name), score_of(run, theirs)
    if not ours or ours.value is None:
        yield where, f"{theirs.title} is missing. {ours.why_missing.rstrip('.') if ours else 'Not in its method'}."
        return
    loss = (theirs.value - ours.value) * (1 if theirs.quantity.higher_is_better else -1)
    if 100 * loss > tolerance_pct * abs(theirs.value):
        share = f"{show(100 * loss / abs(theirs.value), 'percent')} " if theirs.value else ""
        yield where, f"{theirs.title} is {share}worse: {ours.shown(run.units)} against {theirs.shown(run.units)}."

"""What one run showed, in plain sentences that are made from its figures by rule."""

from collections.abc import Collection, Iterator, Sequence

from ..charts.finding_words import counted
from ..charts.model import Chart
from ..figures.run_view import Run, Score
from ..figures.warning_kinds import in_words
from ..vocabulary.metrics import value
from ..vocabulary.score_kinds import SCORE_KINDS
from . import findings, headline
from .attachments import claim_sentences
from .findings import Finding
from .page import Sentence


def of_run(run: Run, drawn: Sequence[Chart]) -> Iterator[Sentence]:
    """`drawn` are the charts of its report."""
    charts = {chart.name: chart for chart in drawn}

    def chart(phase: str, key: str) -> Chart | None:
        own = (chart for name, chart in charts.items() if name.startswith(f"{phase}-"))
        return charts.get(f"{phase}-{findings.chart_for(run, phase, key)}") or next(own, None)

    for score in headline.among(run.scores()):
        if score.value is not None:
            text = f"{run.name} {reached(score, score.shown(run.units), score.verdict)}."
            doubts = caveat([(run.name, [run])], score.phase, score.metric)
            yield Sentence(text, chart(score.phase, score.name), f"{score.title}:", doubts)
    for phase, finding in behaviour(run, run.phases):
        yield told(run.name, run, phase, finding, chart(phase, finding.key))
    if sheet := run.summary["attached"]["datasheet"]:
        yield from claim_sentences.of_sheet(run.name, sheet, lambda claim: run, drawn)


def reached(score: Score, figure: str, verdict: str) -> str:
    verb = "got the answer" if score.metric == "flag" else "reached" if score.quantity.higher_is_better else "measured"
    qualifier = SCORE_KINDS[score.spec["kind"]].qualifier
    return " ".join(filter(None, (verb, figure, qualifier, verdict and f"(a {verdict})")))


def behaviour(run: Run, phases: Collection[str]) -> Iterator[tuple[str, Finding]]:
    """With the phase of each. Stalls are told once, where they were worst."""
    found = [(phase, each) for phase in phases for each in findings.of_phase(run, phase) if each.sentence]
    stalled = [phase for phase, each in found if each.key == "stalls"]
    worst = max(stalled, key=lambda name: _longest_stall_s(run, name), default=None)
    for phase, each in found:
        if each.key != "stalls":
            yield phase, each
        elif phase == worst:
            others = f" It stalled in {counted(len(stalled) - 1, 'other phase')} too." * (len(stalled) > 1)
            yield phase, each._replace(sentence=each.sentence + others)


def told(name: str, run: Run, phase: str, finding: Finding, chart: Chart | None) -> Sentence:
    lead = ", ".join(filter(None, (run.title(phase), finding.where)))
    return Sentence(f"{name} {finding.sentence}", chart, f"{lead}:", caveat([(name, [run])], phase))


def caveat(drives: Sequence[tuple[str, Sequence[Run]]], phase: str, metric: str = "") -> str:
    """The warnings on a figure, for each named drive that a sentence about it rests on."""
    found = {name: kinds for name, runs in drives if (kinds := warning_words(runs, phase, metric))}
    if len(drives) == 1:
        return "".join(f"Warning: {kinds}." for kinds in found.values())
    return " ".join(f"Warning for {name}: {kinds}." for name, kinds in found.items())


def warning_words(runs: Sequence[Run], phase: str, metric: str) -> str:
    return in_words(kind for run in runs for kind in run.warnings_on(phase, metric))


def _longest_stall_s(run: Run, phase: str) -> float:
    return max(value(point, "stalls.longest_s") or 0 for point in run.points(phase))

"""The few figures that sum a run up, for the terminal and the top of the report."""

import textwrap
from collections import Counter

from ...module_utils.text import printable
from ..attached.folder import problems
from ..charts import finding_words
from ..figures.run_view import Run, Score
from ..vocabulary.text_table import text_table
from ..vocabulary.units import describe

_WIDTH = 110


def among(scores: list[Score]) -> list[Score]:
    """Those that the method marks as headlines; without any, its first few."""
    return [score for score in scores if score.spec.get("headline")] or scores[:4]


def absences(run: Run, scores: list[Score]) -> list[str]:
    """For each score, why it is missing. Why a phase is not complete is said once, and why the run ended not again."""
    said: list[str] = []
    for score in scores:
        why, trouble = score.why_missing if score.value is None else "", run.trouble(score.phase)
        cut_off = run.summary["status"] != "complete" and run.figures(score.phase)["status"] != "skipped"
        said.append(why.partition(":")[0] if trouble and (cut_off or why in said) else why)
    return said


def slow_regions(run: Run) -> list[tuple[str, str]]:
    """A title and an answer for each scan."""
    return [
        (
            ", ".join(filter(None, ("Across the drive", describe(scan["point"], scan["point"], run.units)))),
            finding_words.slow_count(scan, run.units) + f" (warning: {doubts})" * bool(doubts),
        )
        for phase in run.phases
        for doubts in [run.disturbances([phase])]
        for scan in run.figures(phase).get("scans", [])
    ]


def health(run: Run) -> str:
    return f"Drive health: {run.summary['health']['verdict'] or 'not reported'}."


def warning_counts(run: Run) -> str:
    counts = Counter(warning["kind"] for warning in run.summary["warnings"])
    return ", ".join(f"{kind} × {count}" for kind, count in counts.items())


def redaction(run: Run) -> str:
    left_out = ", ".join(map(str, run.manifest.get("left_out", [])))
    return "The identifiers of the drive and the bench were taken out." + f" Left out whole: {left_out}." * bool(
        left_out
    )


def lines(run: Run) -> list[str]:
    summary = run.summary
    reason = f": {summary['reason']}" if summary.get("reason") else ""
    scores = among(run.scores())
    rows = [
        [
            score.title,
            (absence or score.shown(run.units))
            + "".join(f" ({each})" for each in (score.verdict, run.doubts(score)) if each),
        ]
        for score, absence in zip(scores, absences(run, scores))
    ]
    said = text_table([], rows + [list(row) for row in slow_regions(run)])
    said += textwrap.wrap(printable(run.method.get("caveat", "")), _WIDTH)
    said += [f"{health(run)} {summary['health']['reason']}"] * bool(summary["health"]["verdict"])
    said += [run.stamp or "Exact: no deviation from the method.", *run.damage[:10]]
    if read := [file["file"] for file in summary["attached"]["files"] if file["read"]]:
        said.append(f"Attached: {', '.join(read)}")
    said += problems(summary["attached"]) + [f"Warnings: {warning_counts(run)}"] * bool(summary["warnings"])
    return [f"{run.name}: {summary['method']['title']}, {summary['status']}{reason}", *(f"  {line}" for line in said)]

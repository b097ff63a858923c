"""The few figures that sum a run up, for the terminal and the top of the report."""

from collections import Counter

from ..attached.folder import problems
from ..figures.run_view import Run, Score
from ..vocabulary.text_table import text_table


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
    said = [*text_table([], rows), run.stamp or "Exact: no deviation from the method.", *run.damage[:10]]
    if read := [file["file"] for file in summary["attached"]["files"] if file["read"]]:
        said.append(f"Attached: {', '.join(read)}")
    said += problems(summary["attached"]) + [f"Warnings: {warning_counts(run)}"] * bool(summary["warnings"])
    return [f"{run.name}: {summary['method']['title']}, {summary['status']}{reason}", *(f"  {line}" for line in said)]

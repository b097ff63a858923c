"""A drive in a comparison: its colour, the runs that stand for it, and where they differ from the rest."""

import statistics
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

from ..charts import palette, remarks
from ..charts.model import Chart, Pen
from ..figures.run_view import Run, Score
from ..library.drives import Drive
from ..library.shelf import ShelvedRun
from ..vocabulary.units import is_number
from . import setup_words

AS_ASKED = "as the method asks"
WORK = "The method's work"
_MOST_NOTES = 6


@dataclass(eq=False)
class Entrant:
    drive: Drive
    # Repeats on the same terms, oldest first.
    runs: list[ShelvedRun]
    terms: setup_words.Words = field(default_factory=dict)  # What must be the same for a fair comparison.
    mark: str = ""
    differs: list[str] = field(default_factory=list)

    @property
    def run(self) -> ShelvedRun:
        """The one whose curves are drawn."""
        return self.runs[-1]

    @property
    def name(self) -> str:
        return self.drive.name

    @property
    def label(self) -> str:
        return f"{self.name} {self.mark}".rstrip()

    @property
    def pen(self) -> Pen:
        return self.drive.pen

    @property
    def highlighted(self) -> bool:
        return self.drive.highlighted

    def values(self, like: Score) -> dict[str, float]:
        """By the id of each run that has one."""
        return {run.id: own.value for run in self.runs if (own := score_of(run, like)) and is_number(own.value)}

    def value(self, like: Score) -> float | None:
        return median(self.values(like).values())


def score_of(run: Run, like: Score) -> Score | None:
    return next((each for each in run.scores(like.phase) if (each.name, each.metric) == (like.name, like.metric)), None)


def median(values: Iterable[float]) -> float | None:
    return statistics.median(known) if (known := list(values)) else None


def give_pens(drives: Sequence[Drive], chosen: Sequence[Drive]) -> None:
    for index, drive in enumerate(drives):
        pen, drive.highlighted = palette.pen(index), drive in chosen
        faded = pen._replace(colour=palette.blend(pen.colour, palette.CONTEXT.colour, 0.35), width=1.6)
        drive.pen = pen._replace(width=3.6) if drive.highlighted else faded if chosen else pen
    for newest in sorted(chosen, key=lambda drive: drive.runs[-1].started)[-1:]:
        newest.pen = newest.pen._replace(colour=palette.HIGHLIGHT)


def terms(run: Run) -> setup_words.Words:
    """Of a whole run."""
    found = setup_words.method(run)
    for each in run.manifest["host"]["conditions"]:
        found[each["name"]] = AS_ASKED if each["met"] else setup_words.words(each["actual"])
    named = {*run.manifest["variables"], *found, "drive_path", "drive_directory"} - {
        "drive_purge",
        "drive_indirection_unit",
    }
    for deviation in run.summary["deviations"]:
        if deviation["what"] not in named:
            found[deviation["what"]] = setup_words.words(deviation["actual"])
    return found


def mark(entrants: Sequence[Entrant], letters: dict[tuple[str, ...], str]) -> None:
    """Against the baseline, or else the most usual terms. One difference has one letter throughout a report."""
    counts = Counter(str(sorted(entrant.terms.items())) for entrant in entrants)
    usual = max(
        entrants,
        key=lambda each: (
            each.drive.baseline,
            counts[str(sorted(each.terms.items()))],
            -len(each.run.summary["deviations"]),
        ),
    ).terms
    for entrant in entrants:
        keys = [key for key in {**usual, **entrant.terms} if entrant.terms.get(key) != usual.get(key)]
        entrant.differs = [f"{key[:1].lower()}{key[1:40]}: {entrant.terms.get(key, AS_ASKED)[:60]}" for key in keys]
        if keys:
            letter = ascii_lowercase[len(letters)] if len(letters) < len(ascii_lowercase) else len(letters) + 1
            entrant.mark = letters.setdefault(tuple(entrant.differs), f"[{letter}]")


def sign(chart: Chart, shown: Sequence[Entrant], phases: Collection[str]) -> Chart:
    """Put on a chart what a reader needs to judge it alone."""
    runs = [run for entrant in shown for run in entrant.runs]
    chart.stamp = stamp(runs)
    marks = sorted({entrant.mark: entrant.differs for entrant in shown if entrant.mark}.items())
    for letter, differs in marks[:_MOST_NOTES]:
        more = f"; and {len(differs) - 3} more" if len(differs) > 3 else ""
        chart.notes.append(f"{letter} Differs in {'; '.join(differs[:3])}{more}")
    if len(marks) > _MOST_NOTES:
        chart.notes.append("The other marked runs differ too: the report has the table.")
    chart.notes += dict.fromkeys(note for entrant in shown for note in remarks.on_chart(chart, entrant.run, phases))
    warned = dict.fromkeys(
        (entrant.name, words) for entrant in shown for run in entrant.runs if (words := run.disturbances(phases))
    )
    if len(warned) > _MOST_NOTES:
        chart.notes.append(f"Warning: {len(warned)} runs were disturbed. The report lists them.")
    else:
        chart.notes += [f"Warning for {name}: {words}." for name, words in warned]
    titles = dict.fromkeys(run.summary["method"]["title"] for run in runs)
    chart.credit = " · ".join([*titles, "ssdlab.bench"])
    return chart


def stamp(runs: Sequence[Run]) -> str:
    if len(stamps := {run.stamp for run in runs}) == 1:
        return stamps.pop()
    counts = {
        "SIMULATED": sum(run.simulated for run in runs),
        "REHEARSAL": sum(run.rehearsal for run in runs),
        "READ-ONLY": sum(bool(run.manifest["drive"].get("read_only")) for run in runs),
        "THROUGH A FILE SYSTEM": sum("file_system" in run.manifest["drive"] for run in runs),
        "SCALED": sum(bool(run.scaling) for run in runs),
        "NOT EXACT": sum(bool(run.summary["deviations"]) and not (run.rehearsal or run.scaling) for run in runs),
        "FILES DAMAGED OR EDITED": sum(bool(run.damage) for run in runs),
    }
    return " · ".join(f"{what}: {count} of {len(runs)} runs" for what, count in counts.items() if count)

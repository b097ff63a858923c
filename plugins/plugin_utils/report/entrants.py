"""The runs of a comparison: what each is called, its colour, and where it differs from the rest."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

from ...module_utils.errors import UserError
from ..charts import palette, remarks
from ..charts.model import Chart, Pen
from ..figures.run_view import Run, Score
from ..vocabulary.quantities import higher_is_better
from ..vocabulary.units import is_number
from . import headline, setup_words

AS_ASKED = "as the method asks"
_MOST_NOTES = 6


@dataclass(eq=False)
class Entrant:
    run: Run
    name: str
    terms: setup_words.Words  # What must be the same for a fair comparison.
    pen: Pen
    highlighted: bool = False
    mark: str = ""
    differs: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return f"{self.name} {self.mark}".rstrip()

    @property
    def id(self) -> str:
        return str(self.run.manifest.get("id") or self.run.result.path.name)

    def score(self, like: Score) -> Score | None:
        return next((s for s in self.run.scores(like.phase) if (s.name, s.metric) == (like.name, like.metric)), None)

    def value(self, like: Score) -> float | None:
        return own.value if (own := self.score(like)) else None


def line_up(runs: Sequence[Run], highlight: str | None, baseline: Run | None = None) -> list[Entrant]:
    """The baseline first, then the best by the first headline figure."""
    everyone = _best_first(runs)
    names = _names(everyone)
    if baseline:
        everyone = [baseline, *everyone]
        names = [f"Theirs: {baseline.name}", *(f"Ours: {name}" for name in names)]
    entrants = [Entrant(run, names[index], terms(run), palette.pen(index)) for index, run in enumerate(everyone)]
    _mark(entrants, entrants[0] if baseline else _most_usual(entrants))
    if highlight:
        chosen = _matching(entrants, highlight)
        for entrant in entrants:
            entrant.highlighted = entrant in chosen
            faded = entrant.pen._replace(
                colour=palette.blend(entrant.pen.colour, palette.CONTEXT.colour, 0.35), width=1.6
            )
            entrant.pen = entrant.pen._replace(width=3.6) if entrant.highlighted else faded
        chosen[0].pen = chosen[0].pen._replace(colour=palette.HIGHLIGHT)
    return entrants


def terms(run: Run) -> setup_words.Words:
    found = setup_words.method(run)
    for each in run.manifest["host"]["conditions"]:
        found[each["name"]] = AS_ASKED if each["met"] else setup_words.words(each["actual"])
    named = {*run.manifest["variables"], *found, "drive_path"} - {"drive_purge", "drive_indirection_unit"}
    for deviation in run.summary["deviations"]:
        if deviation["what"] not in named:
            found[deviation["what"]] = setup_words.words(deviation["actual"])
    return found


def sign(chart: Chart, shown: Sequence[Entrant], phases: Collection[str]) -> Chart:
    """Put on a chart what a reader needs to judge it alone."""
    stamps = Counter(entrant.run.stamp for entrant in shown)
    if len(stamps) == 1:
        chart.stamp = next(iter(stamps))
    else:
        runs = [entrant.run for entrant in shown]
        counts = {
            "SIMULATED": sum(run.simulated for run in runs),
            "REHEARSAL": sum(run.rehearsal for run in runs),
            "SCALED": sum(bool(run.scaling) for run in runs),
            "NOT EXACT": sum(bool(run.summary["deviations"]) and not (run.rehearsal or run.scaling) for run in runs),
            "FILES DAMAGED OR EDITED": sum(bool(run.damage) for run in runs),
        }
        chart.stamp = " · ".join(f"{what}: {count} of {len(runs)} runs" for what, count in counts.items() if count)
    marks = sorted({entrant.mark: entrant.differs for entrant in shown if entrant.mark}.items())
    for mark, differs in marks[:_MOST_NOTES]:
        more = f"; and {len(differs) - 3} more" if len(differs) > 3 else ""
        chart.notes.append(f"{mark} Differs in {'; '.join(differs[:3])}{more}")
    if len(marks) > _MOST_NOTES:
        chart.notes.append("The other marked runs differ too: the report has the table.")
    chart.notes += dict.fromkeys(note for entrant in shown for note in remarks.on_chart(chart, entrant.run, phases))
    warned = [(entrant.name, words) for entrant in shown if (words := entrant.run.disturbances(phases))]
    if len(warned) > _MOST_NOTES:
        chart.notes.append(f"Warning: {len(warned)} runs were disturbed. The report lists them.")
    else:
        chart.notes += [f"Warning for {name}: {words}." for name, words in warned]
    titles = dict.fromkeys(entrant.run.summary["method"]["title"] for entrant in shown)
    chart.credit = " · ".join([*titles, "ssdlab.bench"])
    return chart


def _best_first(runs: Sequence[Run]) -> list[Run]:
    usual = Counter(run.summary["method"]["name"] for run in runs).most_common(1)[0][0]
    leading = headline.among(next(run for run in runs if run.summary["method"]["name"] == usual).scores())

    def place(run: Run) -> tuple[bool, float]:
        if leading and is_number(value := run.figures(leading[0].phase).get("scores", {}).get(leading[0].name)):
            return False, value if higher_is_better(leading[0].metric) is False else -value
        return True, 0

    return sorted(runs, key=place)


def _names(runs: Sequence[Run]) -> list[str]:
    """The drive's name, and for runs that share one, whatever tells them apart."""
    names = []
    for index, run in enumerate(runs):
        twins = [other for other in runs if other.name == run.name]
        for detail in (
            lambda each: each.manifest.get("bench"),
            lambda each: each.summary["method"]["name"],
            lambda each: f"{each.manifest.get('bench')}, {setup_words.date(each.manifest['run'].get('started'))}",
        ):
            if len({str(detail(twin)) for twin in twins}) == len(twins):
                names.append(run.name if len(twins) == 1 else f"{run.name} ({detail(run)})")
                break
        else:
            names.append(f"{run.name} (run {1 + sum(other in twins for other in runs[:index])})")
    return names


def _most_usual(entrants: Sequence[Entrant]) -> Entrant:
    counts = Counter(str(entrant.terms) for entrant in entrants)
    return max(entrants, key=lambda entrant: (counts[str(entrant.terms)], -len(entrant.run.summary["deviations"])))


def _mark(entrants: Sequence[Entrant], usual: Entrant) -> None:
    marks: dict[str, str] = {}
    for entrant in entrants:
        keys = [key for key in {**usual.terms, **entrant.terms} if entrant.terms.get(key) != usual.terms.get(key)]
        # The fingerprint follows from the settings, so it is worth naming only when none of those differs.
        if "Fingerprint" in keys and set(keys) & set(setup_words.FINGERPRINTED):
            keys.remove("Fingerprint")
        entrant.differs = [
            "the method's work (another fingerprint)"
            if key == "Fingerprint"
            else f"{key[:1].lower()}{key[1:40]}: {entrant.terms.get(key, AS_ASKED)[:60]}"
            for key in keys
        ]
        if keys:
            letter = ascii_lowercase[len(marks)] if len(marks) < len(ascii_lowercase) else len(marks) + 1
            entrant.mark = marks.setdefault(str(entrant.terms), f"[{letter}]")


def _matching(entrants: Sequence[Entrant], wanted: str) -> list[Entrant]:
    def aliases(entrant: Entrant) -> list[str]:
        run, drive = entrant.run, entrant.run.manifest["drive"]
        known = (entrant.name, run.name, entrant.id, run.manifest.get("bench"), drive.get("model"), drive.get("serial"))
        return [str(alias).casefold() for alias in known if alias]

    key = wanted.casefold()
    found = [entrant for entrant in entrants if key in aliases(entrant)]
    found = found or [entrant for entrant in entrants if key in entrant.name.casefold()]
    if not found:
        names = "".join(f"\n  {entrant.name}" for entrant in entrants)
        raise UserError(f"report_highlight: no run is named {wanted!r}. Give a bench, or all or part of one of:{names}")
    return found

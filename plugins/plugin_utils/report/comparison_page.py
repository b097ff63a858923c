"""The report of several drives, in the order of a review."""

from collections.abc import Iterator, Mapping, Sequence

from ..charts.finding_words import counted
from ..charts.model import Chart
from ..library.drives import Drive, grouped
from ..vocabulary.units import MISSING, show
from . import comparison_sentences, comparison_setup, contest_section, differences, firmwares, setup_words
from .attachments import drive_claims
from .attachments import sections as attached
from .comparison import Comparison
from .contest_section import Drawn
from .contests import Contest
from .differences import Differences
from .entrants import Entrant
from .page import Block, Items, Page, Section, Sentence, Sentences, Table, Text
from .rankings import Ranking

_MOST_UPDATES_TOLD = 3


def page(made: Comparison) -> Page:
    drawn = {
        contest: contest_section.draw(contest, [each for each in made.rankings if each.contest is contest])
        for contest in made.contests
        if contest.measured
    }
    sides = made.options.sides
    against = [(found, differences.chart(found, sides)) for found in made.against_baseline if found.points]
    whole = [Entrant(drive, drive.runs) for drive in made.drives]
    claims, on_claims = drive_claims.of_drives(whole)
    sections = [
        _tested(made),
        *_findings(made, drawn, against, on_claims),
        *_differences(made, against),
        *firmwares.section(made.updates, made.units),
        *claims,
        *(contest_section.section(contest, its, made.against_baseline) for contest, its in drawn.items()),
        *(each._replace(part="Other tools") for each in attached.of_comparison(whole, made.contests)),
        *(each._replace(part="Conditions and method") for make in comparison_setup.SECTIONS for each in make(made)),
    ]
    methods = " · ".join(dict.fromkeys(contest.part for contest in made.contests))
    return Page(made.options.title or _title(made), methods, list(_opening(made)), sections)


def _title(made: Comparison) -> str:
    if made.baseline:
        return "Their run, reproduced" if made.options.reproduced else "Against the baseline"
    chosen = [drive for drive in made.drives if drive.highlighted] or made.drives
    if len(chosen) > 1:
        return f"{len(made.drives)} drives compared"
    others = len(made.drives) - 1
    return chosen[0].name + f" against {counted(others, 'other drive')}" * bool(others)


def _opening(made: Comparison) -> Iterator[Block]:
    runs = made.runs
    names = {entrant: entrant.drive.naming(entrant.run) for entrant in runs}
    yield from made.gate.blocks() if made.gate else ()
    if made.unread:
        yield Items("Left out, since they can't be read", made.unread, "bad")
    if damage := [f"{names[entrant]}: {text}" for entrant in runs for text in entrant.run.damage]:
        yield Items("Files are damaged or were edited. Don't trust these runs.", damage, "bad")
    unfinished = [
        f"{names[entrant]}: {entrant.run.summary['status']}. {entrant.run.summary.get('reason') or ''}"
        for entrant in runs
        if entrant.run.summary["status"] != "complete"
    ]
    if unfinished:
        yield Items("Not every run is complete", unfinished, "bad")
    failing = [
        f"{names[entrant]}: {health['reason']}"
        for entrant in runs
        if (health := entrant.run.summary["health"])["verdict"] == "failing"
    ]
    if failing:
        yield Items("Drive health: failing", failing, "bad")
    if copies := [names[entrant] for entrant in runs if entrant.run in made.copies]:
        yield Items("Copies of another run here. That they agree with it proves nothing.", copies, "warn")
    inexact = sum(not entrant.run.summary["exact"] for entrant in runs)
    rehearsals = sum(entrant.run.rehearsal for entrant in runs)
    if marked := sum(bool(entrant.mark) for entrant in runs):
        text = f"The work, scale or conditions differ for {marked} of {len(runs)} runs, marked with a letter."
        yield Text(f"{text} See “What differs”.", "Not like for like.", "warn")
    if len(made.drives) > 1 and all(len(contest.measured) < 2 for contest in made.contests):
        yield Text("No two drives did the same test, so each stands alone.", "Nothing is ranked.", "warn")
    if simulated := sum(entrant.run.simulated for entrant in runs):
        yield Text(f"Made up by a model, and not measured: {simulated} of {len(runs)} runs.", "Simulated.", "warn")
    if inexact:
        among = f" Rehearsals among them: {rehearsals}." if rehearsals else ""
        yield Text(f"Runs that deviate from their method: {inexact} of {len(runs)}.{among}", "Not exact.", "warn")
    elif not (marked or simulated):
        yield Text("Every run followed its method, with no deviation.", "Exact.", "good")
    caveats = {each.run.method.get("caveat"): each.run.summary["method"]["title"] for each in runs}
    yield from (Text(caveat, f"{title}:") for caveat, title in caveats.items() if caveat)
    yield from attached.faults([(names[entrant], entrant.run) for entrant in runs])


def _tested(made: Comparison) -> Section:
    def row(drive: Drive) -> list[str]:
        facts = setup_words.drive(drive.runs[-1]) | {"Firmware": drive.firmware or MISSING}
        methods = grouped(drive.runs, lambda run: run.method_name)
        runs = ", ".join(own[0].method_name + f" × {len(own)}" * (len(own) > 1) for own in methods)
        return [drive.name, *(facts.get(key, MISSING) for key in keys), runs]

    named_by_model = all((drive.runs[-1].summary["drive"]["model"] or "") in drive.name for drive in made.drives)
    keys = ("Model", "Capacity", "Firmware", "Link")[named_by_model:]
    bold = [index for index, drive in enumerate(made.drives) if drive.highlighted]
    table = Table("", ["Drive", *keys, "Methods"], [*map(row, made.drives)], range(len(keys) + 2), bold_rows=bold)
    return Section("What was tested", [table])


def _findings(
    made: Comparison,
    drawn: Mapping[Contest, Drawn],
    against: Sequence[tuple[Differences, Chart | None]],
    on_claims: Sequence[Sentence],
) -> Iterator[Section]:
    baseline = "theirs" if made.options.reproduced else "the baseline"
    told = [each for found, chart in against for each in comparison_sentences.of_differences(found, chart, baseline)]
    updates = [update for update in made.updates if update.newer.highlighted or update.older.highlighted]
    for update in updates or made.updates[:_MOST_UPDATES_TOLD]:
        told += comparison_sentences.of_update(update, drawn)
    blocks: list[Block] = [Sentences("", told)]
    for contests in grouped(drawn, lambda contest: contest.part):
        headlines = [ranking for ranking in made.headlines if ranking.contest in contests]
        # Of two drives, the sentences above have said it all.
        ranked = headlines if len(made.drives) > 2 or not told else []
        sentences = [
            sentence
            for each in ranked
            for sentence in comparison_sentences.of_ranking(each, drawn[each.contest].rankings.get(each.score.name))
        ]
        sentences += comparison_sentences.of_behaviour({contest: drawn[contest] for contest in contests})
        blocks += [Sentences(contests[0].part, sentences), _scores(headlines, made.units)]
    if drawn:
        yield Section("Findings", [*blocks, Sentences("Against the datasheet", on_claims)])


def _scores(headlines: Sequence[Ranking], units: str) -> Table:
    """A method's headline scores, for every drive that ran it."""
    rows: dict[Drive, list[list[str]]] = {}
    entrants: dict[Drive, list[Entrant]] = {}
    for column, ranking in enumerate(headlines):
        for entry in ranking.entries:
            figure = show(entry.value, ranking.score.quantity.dimension, units)
            warned = entry.values and any(run.doubts(ranking.score) for run in entry.entrant.runs)
            cell = " ".join(filter(None, (figure + "†" * bool(warned), entry.entrant.mark)))
            rows.setdefault(entry.entrant.drive, [[] for _ in headlines])[column].append(cell)
            entrants.setdefault(entry.entrant.drive, []).append(entry.entrant)
    lines = [
        [drive.name, *("\n".join(cell) or MISSING for cell in cells), _standing(entrants[drive])]
        for drive, cells in rows.items()
    ]
    note = "† Its phase has a warning, which its chart names." * any("†" in cell for line in lines for cell in line[1:])
    head = ["Drive", *(ranking.score.title for ranking in headlines), "Run"]
    return Table("", head, lines, [0, len(head) - 1], note, [at for at, drive in enumerate(rows) if drive.highlighted])


def _standing(entrants: Sequence[Entrant]) -> str:
    words = []
    for run in (run for entrant in entrants for run in entrant.runs):
        kind = "exact" if run.summary["exact"] else "rehearsal" if run.rehearsal else "not exact"
        words += [run.summary["status"], "simulated" if run.simulated else kind]
    return ", ".join(word for word in dict.fromkeys(words) if word != "complete")


def _differences(made: Comparison, against: Sequence[tuple[Differences, Chart | None]]) -> Iterator[Section]:
    sides = made.options.sides
    blocks = [block for found, chart in against for block in differences.overview(found, sides, chart)]
    if made.against_baseline:
        yield Section("Differences", blocks or [differences.in_brief(made.against_baseline, sides)])

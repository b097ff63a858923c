"""The end of a comparison: conditions and method. To add to it, write a function, and list it in SECTIONS."""

from collections.abc import Iterator

from ..library.drives import grouped
from ..vocabulary.units import MISSING, show
from . import differences, hardware, headline, sections, setup_words
from .comparison import Comparison
from .entrants import AS_ASKED
from .page import Block, Items, Section, Table


def what_differs(made: Comparison) -> Iterator[Section]:
    marked = [(contest, entrant) for contest in made.contests for entrant in contest.measured if entrant.mark]
    rows = []
    for alike in sorted(grouped(marked, lambda pair: pair[1].mark), key=lambda pairs: pairs[0][1].mark):
        contest, first = alike[0]
        usual = next(entrant for entrant in contest.measured if not entrant.mark).terms
        keys = [key for key in usual | first.terms if usual.get(key) != first.terms.get(key)]
        rows.append(
            [
                first.mark,
                "\n".join(dict.fromkeys(entrant.name for _, entrant in alike)),
                *("\n".join(f"{key}: {terms.get(key, AS_ASKED)}" for key in keys) for terms in (first.terms, usual)),
                ", ".join(dict.fromkeys(each.title for each, _ in alike)),
            ]
        )
    if rows:
        yield Section("What differs", [Table("", ["Mark", "Drives", "These", "The others", "Phases"], rows, range(5))])


def agreement(made: Comparison) -> Iterator[Section]:
    rows = []
    firmwares = {each.model: set[str]() for each in made.spreads}
    for spread in made.spreads:
        firmwares[spread.model].add(spread.firmware)
    for model, firmware, ranking, runs, (*values, spread_pct) in made.spreads:
        cells = [show(value, ranking.score.quantity.dimension, made.units) for value in values]
        name = model + f" (firmware {firmware})" * (len(firmwares[model]) > 1)
        apart = MISSING if spread_pct is None else f"{spread_pct:.1f}%"
        rows.append([name, ranking.score.title, str(len(runs)), *cells, apart])
    if rows:
        head = ["Model", "Figure", "Runs", "Lowest", "Median", "Highest", "Spread"]
        note = "Spread is (highest − lowest) ÷ median, over runs of one model, capacity and firmware on the same terms."
        yield Section("Spread within a model", [Table("", head, rows, [0, 1], note)])


def hardware_differences(made: Comparison) -> Iterator[Section]:
    return hardware.of_comparison([(entrant.name, entrant.run) for entrant in made.runs])


def runs(made: Comparison) -> Iterator[Section]:
    keys = ("Method", "Firmware", "Link", "Bench", "CPU", "Kernel")
    rows, notes = [], []
    for entrant in made.runs:
        run, facts = entrant.run, differences.facts(entrant)
        started = setup_words.date(run.manifest["run"].get("started"))
        rows.append([entrant.label, *(facts.get(key, MISSING) for key in keys), started])
        deviations = "; ".join(
            f"{each['what']}: {setup_words.words(each['actual'])}" for each in run.summary["deviations"]
        )
        warnings, typed = headline.warning_counts(run), run.variable("run_notes", MISSING)
        notes.append([entrant.label, run.id, deviations or "none", warnings or "none", typed])
    blocks: list[Block] = [
        Table("Drives and benches", ["Drive", *keys, "Started"], rows, range(len(keys) + 2)),
        Table("Deviations and warnings", ["Drive", "Result", "Deviations", "Warnings", "Notes"], notes, range(5)),
    ]
    if made.foreign:
        blocks.append(Items("Left out, since they are not results", made.foreign, "quiet"))
    yield Section("The runs", blocks)


def conditions(made: Comparison) -> Iterator[Section]:
    found = [each for entrant in made.runs for each in entrant.run.manifest["host"]["conditions"]]
    rows = [
        [
            alike[0]["name"],
            " or ".join(dict.fromkeys(setup_words.words(each["expected"]) for each in alike)),
            f"{sum(bool(each['met']) for each in alike)} of {len(alike)} runs",
        ]
        for alike in grouped(found, lambda each: each["name"])
    ]
    if rows:
        table = Table("", ["Condition", "Asked for", "Met in"], rows, range(3), sections.WHOSE_CONDITIONS)
        yield Section("Conditions", [table])


def methods(made: Comparison) -> Iterator[Section]:
    for alike in grouped(made.runs, lambda entrant: entrant.run.method_name):
        latest = max((entrant.run for entrant in alike), key=lambda run: run.started)
        for section in sections.assumptions(latest):
            yield section._replace(title=f"The method: {latest.summary['method']['title']}")


SECTIONS = (what_differs, agreement, hardware_differences, runs, conditions, methods)

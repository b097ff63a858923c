"""A drive's datasheet against all of its runs, whichever of them it is attached to."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...attached import claims
from ...figures.run_view import Run
from ...library.drives import Drive, grouped
from ...result.attached import Claim, Datasheet
from ...vocabulary.units import MISSING
from ..entrants import Entrant, sign
from ..page import Block, Charts, Section, Sentence, Table, Text
from . import claim_sentences, datasheet
from .common import absence

_MOST_CHARTED = 4


class _Judged(NamedTuple):
    sheet: Datasheet
    run_of: Callable[[Claim], Run]


def of_drives(everyone: Sequence[Entrant]) -> tuple[list[Section], list[Sentence]]:
    sheets = {entrant: found for entrant in everyone if (found := _judged(entrant.drive))}
    if not sheets:
        return [], []
    subjects = [each for each in sheets if each.highlighted]
    if not any(each.highlighted for each in everyone) and len(sheets) <= _MOST_CHARTED:
        subjects = list(sheets)
    blocks: list[Block] = [*absence(everyone, sheets)]
    sentences: list[Sentence] = []
    for entrant in subjects[:_MOST_CHARTED]:
        sheet, run_of = sheets[entrant]
        charts = datasheet.charts(sheet)
        for chart in charts:
            chart.drive = entrant.name
            sign(chart, [entrant], {by["phase"] or "" for claim in sheet["claims"] if (by := claim["measured_by"])})
        blocks.append(Charts(charts))
        sentences += claim_sentences.of_sheet(entrant.name, sheet, run_of, charts)
    return [Section("Claims against measurements", [*blocks, *_tables(sheets)])], sentences


def _tables(sheets: dict[Entrant, _Judged]) -> Iterator[Block]:
    rows = [
        [entrant.name, *datasheet.row(run_of(claim), claim)]
        for entrant, (sheet, run_of) in sheets.items()
        for claim in sheet["claims"]
    ]
    yield Table("Claimed and measured", ["Drive", *datasheet.HEAD], rows, [0, 1, 2, 6, 7], datasheet.NOTE)
    derived = {each: {tile.label: tile.value for tile in datasheet.derived(its.sheet)} for each, its in sheets.items()}
    labels = list(dict.fromkeys(label for own in derived.values() for label in own))
    rows = [[entrant.name, *(own.get(label, MISSING) for label in labels)] for entrant, own in derived.items() if own]
    yield Table("Endurance and hold-up", ["Drive", *labels], rows, [0])
    if sources := [f"{each.name}: {its.sheet['source']}" for each, its in sheets.items() if its.sheet["source"]]:
        yield Text("\n".join(sources), "Sources:", "quiet")


def _judged(drive: Drive) -> _Judged | None:
    attached = (run.summary["attached"]["datasheet"] for run in reversed([*drive.unit.runs, *drive.runs]))
    if not (sheet := next(filter(None, attached), None)):
        return None
    # One run of each method, since the best of several repeats would flatter the drive.
    runs = [
        max(reversed(own), key=lambda run: (run.summary["status"] == "complete", not datasheet.reservations(run)))
        for own in grouped(drive.runs, lambda run: run.method_name)
    ]
    saved = [run for run in drive.runs if run.summary["attached"]["crystaldiskmark"]]
    found = [
        each._replace(run=run.id, reserve=bool(datasheet.reservations(run)))
        for run in runs
        for each in claims.of_fio(run.quotable, run.summary["phases"])
    ]
    for run in reversed(saved):
        found += [
            each._replace(run=run.id) for each in claims.of_saved_texts(run.summary["attached"]["crystaldiskmark"])
        ]
    by_id = {run.id: run for run in drive.runs}

    def run_of(claim: Claim) -> Run:
        return by_id[by["run"]] if (by := claim["measured_by"]) else runs[-1]

    return _Judged({**sheet, "claims": claims.judge(claims.as_typed(sheet["claims"]), found)}, run_of)

"""What another firmware did to one drive."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..library.drives import Drive, grouped
from .differences import Pair, pair
from .page import Section, Table
from .rankings import Entry, Ranking


class ScoreChange(NamedTuple):
    ranking: Ranking
    older: Entry
    newer: Entry
    pair: Pair


class Update(NamedTuple):
    older: Drive
    newer: Drive
    changes: list[ScoreChange]


def updates(drives: Sequence[Drive], rankings: Sequence[Ranking]) -> Iterator[Update]:
    """Each firmware against the one that was tested before it. A baseline has its own differences."""
    for siblings in grouped((drive for drive in drives if not drive.baseline), lambda drive: drive.unit):
        for older, newer in pairwise(sorted(siblings, key=lambda drive: (drive.runs[0].started, drive.firmware))):
            if older.firmware != newer.firmware and (changes := list(_changes(older, newer, rankings))):
                yield Update(older, newer, changes)


def _changes(older: Drive, newer: Drive, rankings: Sequence[Ranking]) -> Iterator[ScoreChange]:
    for ranking in rankings:
        old, new = ([each for each in ranking.entries if each.entrant.drive is its] for its in (older, newer))
        pairs = [(first, second) for first in old for second in new if first.values and second.values]
        # Those on the same terms, if there are any.
        for first, second in sorted(pairs, key=lambda both: both[0].entrant.mark != both[1].entrant.mark)[:1]:
            yield ScoreChange(ranking, first, second, pair(first.value, second.value))


def section(found: Sequence[Update], units: str) -> Iterator[Section]:
    tables = []
    for older, newer, changes in found:
        rows = [
            [
                change.ranking.contest.title,
                change.ranking.score.title,
                *change.pair.shown(change.ranking.score.metric, units),
                "Not like for like" * (change.older.entrant.mark != change.newer.entrant.mark),
            ]
            for change in changes
        ]
        width = 5 + any(row[5] for row in rows)
        head = ["Phase", "Score", older.firmware or "Before", newer.firmware or "After", "Difference", "Remark"]
        title = f"{newer.runs[-1].name}: from firmware {older.firmware or 'unknown'} to {newer.firmware or 'unknown'}"
        note = "Each difference is (later − earlier) ÷ earlier, in the order in which they were tested."
        tables.append(Table(title, head[:width], [row[:width] for row in rows], [0, 1, 5], note))
    if tables:
        yield Section("Firmware", [*tables])

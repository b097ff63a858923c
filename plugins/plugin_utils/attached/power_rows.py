"""The samples of power.csv, a block at a time, so that memory does not grow with the trace."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TextIO

import numpy as np

from . import numbers, power_columns, power_formula
from .power_columns import HIGHEST, Column
from .power_settings import Settings
from .source import DELIMITERS, Source, cells, is_comment, plain, trimmed

LARGEST_BYTES = 12 * 2**30

_BLOCK_CHARACTERS = 2**20
_LONGEST_LINE = 2**14
_HEADER_WITHIN_LINES = 200
_ROWS_THAT_SHOW_THE_NOTATION = 300
# An idle rail's noise can read a little under 0.
_LOWEST_W = -1
_WHOLE = re.compile(r"-?[0-9]{1,19}")
_POINTED = re.compile(r"-?[0-9]{1,19}\.[0-9]{1,19}")


class Block(NamedTuple):
    seconds: np.ndarray
    watts: np.ndarray
    lines: np.ndarray


class Rows:
    def __init__(self, source: Source, file: TextIO, settings: Settings) -> None:
        self._source, self._file, self._names = source, file, settings.columns
        self._first_bad: tuple[int, str] | None = None
        self._bad_rows = 0
        # That of the first row with a time, even if it has no power.
        self.first_seconds: float | None = None
        self._top = [self._line(at) for at in range(1, _HEADER_WITHIN_LINES + _ROWS_THAT_SHOW_THE_NOTATION)]
        self._header_at, self._delimiter, head = self._header()
        self._width = len(head)
        try:
            self.columns = power_formula.choose(head, settings)
        except ValueError as problem:
            raise source.error(problem, self._header_at) from None
        for doubt in self.columns.doubts:
            source.warn(doubt, self._header_at)
        self._used = self.columns.used
        self._marks = self._decimal_marks()

    def __iter__(self) -> Iterator[Block]:
        at = self._header_at + 1
        text = "".join(self._top[self._header_at :])
        while text := text + self._file.read(_BLOCK_CHARACTERS):
            text += self._line(at + text.count("\n"))
            text = text.removesuffix("\n") + "\n"
            lines = at + np.arange(text.count("\n"))
            table = self._at_once(text, len(lines))
            yield self._block(self._one_by_one(text, at) if table is None else table, lines)
            at, text = at + len(lines), ""
        if self._first_bad:
            line, problem = self._first_bad
            count = f"{self._bad_rows:,} such rows are" if self._bad_rows > 1 else "This row is"
            self._source.warn(f"{problem} {count} left out.", line)

    def _line(self, at: int) -> str:
        line = self._file.readline(_LONGEST_LINE)
        if len(line) == _LONGEST_LINE:
            raise self._source.error(f"this line is over {_LONGEST_LINE:,} characters long, so it is no CSV.", at)
        return line

    def _header(self) -> tuple[int, str, list[str]]:
        """The last line above the numbers that names a time and something electrical. A title may do so too."""
        found, time_at, above = None, 0, ""
        for at, line in enumerate(map(plain, self._top[:_HEADER_WITHIN_LINES]), 1):
            if found and _is_number("".join(cells(line, found[1])[time_at : time_at + 1]), "time"):
                return found
            if numbered := self._with_no_header(line):
                return at - 1, *numbered
            for delimiter in DELIMITERS:
                try:
                    head = power_columns.under(cells(above, delimiter), cells(line, delimiter))
                except ValueError as problem:
                    raise self._source.error(problem, at) from None
                place = power_formula.could_be_header(head, self._names)
                if place is not None and not (found and found[0] == at and len(found[2]) >= len(head)):
                    found, time_at = (at, delimiter, head), place
            above = line if line.strip() else above
        if found:
            raise self._source.error(
                "no row under this header has a number as its time. Export elapsed time, with no date.",
                found[0],
            )
        raise self._source.error(
            "no header names a time and a power. Which columns are they? Say so in power.yml, by title or number, "
            "like `time: 1`, `time_unit: ms`, `power: 2` and `power_unit: mW`."
        )

    def _with_no_header(self, line: str) -> tuple[str, list[str]] | None:
        """The delimiter and made-up titles, if power.yml numbers the columns and this line has numbers there."""
        if "time" not in self._names or len(self._names) < 2:
            return None
        # Beside another delimiter, a comma is part of a number.
        delimiter = next((each for each in reversed(DELIMITERS) if each in line), ",")
        row = cells(line, delimiter)
        for kind, names in self._names.items():
            for name in names:
                places = power_formula.places(row, name) if name.isdigit() else []
                if not (places and _is_number(row[places[0]], kind)):
                    return None
        return delimiter, [f"column {place}" for place in range(1, len(row) + 1)]

    def _decimal_marks(self) -> set[str]:
        rows = [cells(plain(line), self._delimiter) for line in self._top[self._header_at :]]
        marks = numbers.decimal_marks(
            _number(row[column.place], column)[:2] for row in rows for column in self._used if column.place < len(row)
        )
        return marks or set("." * (self._delimiter == ","))

    def _at_once(self, text: str, rows: int) -> np.ndarray | None:
        """The used columns of a block in which every row is whole and plain."""
        delimiter, marks = self._delimiter, self._marks
        # A cell too many, as from a decimal comma, would go unnoticed below.
        if text.count(delimiter) - text.count(delimiter + "\n") != rows * (self._width - 1):
            return None
        if "." in text and marks != {"."}:
            return None
        if marks == {","} and delimiter != ",":
            text = text.replace(",", ".")
        places = [column.place for column in self._used]
        with suppress(ValueError):
            table = np.loadtxt(
                text.split("\n"), delimiter=delimiter, usecols=places, comments=None, quotechar='"', ndmin=2
            )
            if len(table) == rows and np.isfinite(table).all():
                return table
        return None

    def _one_by_one(self, text: str, first: int) -> np.ndarray:
        lines = plain(text).split("\n")[:-1]
        table = np.full((len(lines), len(self._used)), math.nan)
        for index, line in enumerate(lines):
            row = cells(line, self._delimiter) if '"' in line else trimmed(line.split(self._delimiter))
            try:
                for place, value in enumerate(self._values(row) if row and not is_comment(row) else ()):
                    table[index, place] = value
            except ValueError as problem:
                self._leave_out(first + index, str(problem), 1)
        return table

    def _values(self, row: list[str]) -> Iterator[float]:
        if len(row) > self._width:
            raise ValueError("there are more cells than the header has. Is a decimal comma taken for a separator?")
        row += [""] * (self._width - len(row))
        for column in self._used:
            cell = row[column.place]
            if not cell and column is not self.columns.time:
                # Channels that are sampled at different rates leave each other's cells empty.
                yield math.nan
            elif _WHOLE.fullmatch(cell) or (self._marks == {"."} and _POINTED.fullmatch(cell)):
                yield float(cell)
            else:
                text, possible, factor = _number(cell, column)
                try:
                    yield float(numbers.number(text, possible, self._marks)) * factor
                except ValueError as problem:
                    raise ValueError(f"in the column “{column.title}”, {problem}") from None

    def _block(self, table: np.ndarray, lines: np.ndarray) -> Block:
        with np.errstate(over="ignore", invalid="ignore"):
            values = dict(zip(self._used, (table * [column.size for column in self._used]).T))
            watts = np.sum([np.prod([values[each] for each in term], axis=0) for term in self.columns.terms], axis=0)
        seconds = values[self.columns.time]
        timed = abs(seconds) <= HIGHEST["time"]
        if self.first_seconds is None and timed.any():
            self.first_seconds = float(seconds[timed][0])
        sound = timed & (watts >= _LOWEST_W) & (watts <= HIGHEST["power"])
        if len(wild := np.flatnonzero(~sound & ~np.isnan(watts))):
            problem = (
                f"{watts[wild[0]]:.6g} W at {seconds[wild[0]]:.6g} s is not possible. Are the header's units right?"
            )
            self._leave_out(int(lines[wild[0]]), problem, len(wild))
        return Block(seconds[sound], watts[sound], lines[sound])

    def _leave_out(self, line: int, problem: str, count: int) -> None:
        self._first_bad = min(self._first_bad or (line, problem), (line, problem))
        self._bad_rows += count


def _is_number(cell: str, kind: str) -> bool:
    return bool(numbers.readings(power_columns.without_unit(cell, kind)[0]))


def _number(cell: str, column: Column) -> tuple[str, numbers.Range, float]:
    """A cell's number, the values that it can have, and the factor from its own unit to the column's."""
    text, own = power_columns.without_unit(cell, column.kind)
    usual = column.size or 1
    highest = HIGHEST[column.kind] / (own or usual)
    return text, (-highest, highest), (own or usual) / usual

"""What the title of a column of power.csv says: its quantity, its rail and its unit."""

import re
from typing import NamedTuple

from ...module_utils.text import printable
from ..vocabulary.unit_table import PREFIXES, folded, size_of, spellings, split
from . import footnotes

_QUANTITIES = {"s": "time", "W": "power", "V": "voltage", "A": "current"}
_SPELLINGS = {
    **spellings(*(prefix + unit for prefix in PREFIXES for unit in _QUANTITIES), W="watt watts", V="volts", A="amps"),
    **{folded(prefix) + word: f"{prefix}s" for prefix in PREFIXES for word in ("sec", "secs")},
    **{"seconds": "s", "milliseconds": "ms", "microseconds": "µs"},
}
# By each folded spelling, the quantity and the size.
UNITS = {word: (_QUANTITIES[unit[-1]], float(size_of(unit))) for word, unit in _SPELLINGS.items()}
_KINDS = {"time": "time", "timestamp": "time", "power": "power", "voltage": "voltage", "current": "current"}
_TOTALS = {"tot", "total", "sum", "overall", "combined"}
_FILLER = {*_KINDS, *_TOTALS, "v", "i", "p", "pwr", "in", "rail", "avg", "average", "mean", "drive", "ssd", "dut"}
_NOT_A_MEAN = re.compile(r"(min|max|peak|limit).*|.*(min|max|peak)|pk|std|stdev|stddev|deviation|median|ripple")
# 12V, +12 V, 12.0V, 3,3V, 3V3, P3V3 and 3p3V. A title with a minus or with two of these names no one rail.
_RAIL = re.compile(r"(?<![^\W_])p?([0-9]{1,2})(?:v([0-9]{1,2})|(?:[.,_p]([0-9]{1,2}))? ?v)(?:dc)?(?=aux|sb|[\W_]|$)")
_CHANNEL = re.compile(r"(?<![^\W_])ch(?:annel)?[ _]?[0-9]{1,2}(?![^\W_])")
_STANDBY = {"aux", "sb", "stby", "standby"}
# No drive reaches these watts, volts and amperes.
HIGHEST = {"power": 999, "voltage": 99, "current": 99, "time": 1e10}


class Rail(NamedTuple):
    volts: float
    standby: bool


class Column(NamedTuple):
    place: int
    title: str
    kind: str  # time, power, voltage or current
    size: float | None  # Of its unit, in seconds, watts, volts or amperes.
    rail: Rail | None = None
    rest: str = ""  # The words that are not understood.
    is_total: bool = False
    is_mean: bool = True


def known(head: list[str]) -> list[Column]:
    """The columns that name a quantity, as in "Time uS", "12V current uA" or "Power (W)"."""
    return [column for place, title in enumerate(head) if (column := _column(place, title))]


def under(above: list[str], row: list[str]) -> list[str]:
    """A row of bare units, joined to the titles above it. Any other row stays as it is. Raises ValueError."""
    units = {column.place: column for column in known(row)}
    if len(units) < 2 or len(above) < len(row) or any(len(_words(row[at])) > 1 or not units[at].size for at in units):
        return row
    own = {column.place: column for column in known(above) if column.size}
    for place in own.keys() & units:
        if (own[place].kind, own[place].size) != (units[place].kind, units[place].size):
            raise ValueError(f"“{own[place].title}” has another unit below it, “{units[place].title}”. Keep one.")
    return [f"{title} {row[at]}" if at in units and at not in own else title for at, title in enumerate(above)]


def _column(place: int, title: str) -> Column | None:
    # Â is what a µ brings along when UTF-8 has been opened as Windows-1252 and saved again.
    text = folded(footnotes.without(title)).replace("âu", "u")
    words = _words(text)
    # "m W" is mW, but the U of "U (V)" is the sign for voltage.
    spaced = len(words) > 2 and words[-2] in map(folded, PREFIXES) and words[-2:] != ["u", "v"]
    unit = words[-1 - spaced :]
    named = next((_KINDS[word] for word in words if word in _KINDS), None)
    kind, size = UNITS.get("".join(unit), (named, None))
    if named and kind != named and re.search("[0-9] v$", text):
        kind, size = named, None
    if not kind or named not in (None, kind):
        return None
    for word in reversed(unit if size else ()):
        text = text.rpartition(word)[0]
    rails = _RAIL.findall(text)
    if is_rail := len(rails) == 1 and not text.startswith("-"):
        text = _CHANNEL.sub(" ", _RAIL.sub(" ", text))
    words = _words(text)
    rail = Rail(float(f"{rails[0][0]}.{''.join(rails[0][1:])}"), bool(_STANDBY & {*words})) if is_rail else None
    rest = "".join(word for word in words if word not in _FILLER and not (rail and word in _STANDBY))
    is_mean = kind == "time" or not any(map(_NOT_A_MEAN.fullmatch, words))
    return Column(place, printable(title, 40), kind, size, rail, rest, bool(_TOTALS & {*words}) and not rail, is_mean)


def _words(text: str) -> list[str]:
    """A sign that can't be read stays in its word, or a garbled µs would pass for s."""
    return re.findall(r"[^\s!-/:->@\[-`{-~·–—]+", text)


def without_unit(cell: str, kind: str) -> tuple[str, float | None]:
    """A cell such as "650 mW" as its number and its unit's size. Any other cell stays as it is."""
    cell = footnotes.without(cell) or cell
    number, unit = split(cell)
    named, size = UNITS.get(folded(unit), (None, None))
    return (number, size) if named == kind else (cell, None)

"""Text on its way into a chart: how wide it is, where it wraps, and how gnuplot is given it as mere text."""

import unicodedata
from functools import cache
from typing import NamedTuple

from ...module_utils.text import prose
from ..vocabulary.theme import PLAIN_FONT

MOST_LINES = 8


class Sort(NamedTuple):
    """Characters of about one width."""

    sample: str
    em: float  # In DejaVu Sans, the widest of the usual sans-serif fonts.


SORTS = (
    _OTHER := Sort("0369adenopu", 0.635),
    _CAPITAL := Sort("ABDGNOQRSU", 0.73),
    Sort("iljI.,:;' |·J", 0.32),
    Sort("ftr()[]-/\\!", 0.41),
    Sort('sczx"_*`?', 0.55),
    Sort("mwMW@%—…", 0.99),
    Sort("<>=+#&×~^", 0.84),
)


class Face(NamedTuple):
    """A font, with its width in em for each sort."""

    name: str
    regular: tuple[float, ...]
    bold: tuple[float, ...]


PLAIN = Face(PLAIN_FONT, tuple(sort.em for sort in SORTS), tuple(sort.em * 1.13 for sort in SORTS))

# gnuplot runs `commands` and expands @macros even inside strings, so neither sign ever reaches a script.
_ESCAPES = str.maketrans({"\\": r"\134", "`": r"\140", "@": r"\100", '"': r"\""})
_WORD_JOINER = "\u2060"


def quote(line: str) -> str:
    """A gnuplot string that draws `line` as typed."""
    line = prose(line).replace("\t", " ").replace("\n", " ")
    # gnuplot writes "]]>" into SVG, where XML forbids it, and gnuplot 6 turns "\U+221E" into a character.
    line = line.replace("]]>", f"]]{_WORD_JOINER}>").replace("\\U+", f"\\{_WORD_JOINER}U+")
    return '"' + line.translate(_ESCAPES) + '"'


@cache
def font(name: str, size: float, bold: bool = False) -> str:
    """As a gnuplot string."""
    return quote(f"{name}{' Bold' * bold},{size}")


class _Ems(dict[str, float]):
    """The width of each character that has been asked for."""

    def __init__(self, by_sort: tuple[float, ...]) -> None:
        self._by_sort = dict(zip(SORTS, by_sort))

    def __missing__(self, character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            self[character] = self._by_sort[_OTHER] / _OTHER.em
        else:
            unlisted = _CAPITAL if character.isupper() else _OTHER
            self[character] = self._by_sort[next((sort for sort in SORTS if character in sort.sample), unlisted)]
        return self[character]


_ems = cache(_Ems)


def width(line: str, size: float, bold: bool = False, face: Face = PLAIN) -> float:
    return sum(map(_ems(face.bold if bold else face.regular).__getitem__, line)) * size


def wrap(
    text: str, size: float, room: float, bold: bool = False, face: Face = PLAIN, most: int = MOST_LINES
) -> list[str]:
    """Lines no wider than `room`, broken at spaces where there are any."""
    lines: list[str] = []
    for rest in prose(text[:4000]).replace("\t", " ").split("\n"):
        while width(rest, size, bold, face) > room and len(lines) <= most:
            used, fits = 0.0, 0
            while (used := used + width(rest[fits], size, bold, face)) <= room and fits < len(rest) - 1:
                fits += 1
            space = rest.rfind(" ", 0, fits + 1)
            lines.append(rest[:space] if space > 0 else rest[: max(fits, 1)])
            rest = rest[space + 1 :] if space > 0 else rest[max(fits, 1) :]
        lines.append(rest)
    if len(lines) > most:
        lines[most - 1 :] = [lines[most - 1][:-2] + "…"]
    return lines

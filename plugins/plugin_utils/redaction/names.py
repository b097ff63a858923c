"""Replaces the known identifiers in a text. The less distinctive one is, the more its place has to vouch for it."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from . import common_words, spellings
from .identifiers import Identifiers

GONE = "REDACTED"
BENCH = "bench"

_BETWEEN = r"""[ :=#"'“]{1,4}\Z"""
_SAYS_SERIAL = re.compile(rf"\b(serial( number| no\.?)?|s/?n|drive){_BETWEEN}", re.IGNORECASE)
_SAYS_NAME = re.compile(rf"\b(bench|host|machine|server|user){_BETWEEN}", re.IGNORECASE)
_SAYS_PLACE = re.compile(r"\b(on|from) \Z", re.IGNORECASE)
_LONGEST_CUE = 20
_GOES_ON = re.compile(r"[ -]\w")
_UNIT = re.compile(r" ?(%|°|×|([kMGT]i?)?B\b|[mµu]?[sWV]\b|(min|h|IOPS|bytes|times)\b)")
_NUMBER_BEFORE, _NUMBER_AFTER = re.compile(r"(\d,?|\w\.)\Z"), re.compile(r"[.,]?\d")
# The figures in a message have fewer.
_DIGITS_OF_NO_FIGURE = 10
_DIGITS_OF_A_WWN = 16


class Author(Enum):
    # A program whose output is read for figures: only what is distinctive goes.
    TOOL = auto()
    # A message or a method: a common word or a number goes only where the text says that it is a name.
    PRODUCT = auto()
    # A note or a file's name: in doubt, it goes.
    USER = auto()


class _Name(NamedTuple):
    spelled: str
    stand_in: str
    cue: re.Pattern[str]
    is_common: bool


class Names:
    def __init__(self, everyone: Sequence[Identifiers], benches: Mapping[str, str]) -> None:
        common = common_words.of_product().union(*(each["own_words"] for each in everyone))
        serials = {serial for each in everyone for serial in each["serials"]}
        of_drives = [text for each in filter(spellings.is_distinctive, serials) for text in spellings.of_serial(each)]
        of_drives += [text for each in everyone for wwn in each["wwns"] for text in spellings.of_wwn(wwn)]
        named = [(name, GONE, _SAYS_NAME) for each in everyone for name in each["names"]]
        named += [(serial, GONE, _SAYS_SERIAL) for serial in serials]
        for bench, stand_in in benches.items():
            if host := re.fullmatch(r"([a-z][\w-]*)\.(.+)", bench, re.IGNORECASE):
                named += [(host[1], stand_in, _SAYS_NAME), *[(host[2], GONE, _SAYS_NAME)] * ("." in host[2])]
        named += [(bench, stand_in, _SAYS_NAME) for bench, stand_in in benches.items()]
        self._names = {
            spelled.lower(): _Name(spelled, stand_in, cue, name.lower() in common)
            for name, stand_in, cue in named
            for spelled in spellings.of_name(name)
            if name.lower() not in (BENCH, GONE.lower())
        }
        self._of_drives = {text.lower() for text in of_drives}
        # Only ASCII continues a word: Korean joins its particles to a name.
        word = rf"(?<![a-z0-9])(?:{spellings.any_of(self._names)})(?![a-z0-9])"
        self._any = re.compile(f"{word}|{spellings.any_of(self._of_drives)}", re.IGNORECASE)

    @cached_property
    def _any_drive(self) -> re.Pattern[str]:
        return re.compile(spellings.any_of(self._of_drives), re.IGNORECASE)

    def has_drive(self, text: str) -> bool:
        """Whether it holds a distinctive serial or a WWN."""
        return bool(self._any_drive.search(text))

    def stand_in(self, text: str) -> str:
        """For what is known to identify."""
        if name := self._names.get(text.lower()):
            return name.stand_in
        return text if text == BENCH else GONE

    def replaced(self, text: str, author: Author) -> str:
        def replacement(found: re.Match[str]) -> str:
            before = text[max(0, found.start() - _LONGEST_CUE) : found.start()]
            after = text[found.end() : found.end() + _LONGEST_CUE]
            if _is_part_of_a_number(found[0], before, after):
                return found[0]
            name = self._names.get(found[0].lower())
            if not name:
                return GONE
            goes = found[0].lower() in self._of_drives or _identifies(name, found[0], before, after, author)
            return name.stand_in if goes else found[0]

        return self._any.sub(replacement, text)


def _is_part_of_a_number(found: str, before: str, after: str) -> bool:
    if not found.isdigit() or len(found) >= _DIGITS_OF_A_WWN:
        return False
    if len(found) >= _DIGITS_OF_NO_FIGURE:
        return before[-1:].isdigit() or after[:1].isdigit()
    return bool(_NUMBER_BEFORE.search(before) or _NUMBER_AFTER.match(after))


def _identifies(name: _Name, found: str, before: str, after: str, author: Author) -> bool:
    if author is Author.TOOL:
        return spellings.is_distinctive(found) and not name.is_common
    is_number = found.isdigit() and len(found) < _DIGITS_OF_NO_FIGURE
    if is_number and _UNIT.match(after):
        return False
    if name.cue.search(before) or not (is_number or name.is_common or len(found) == 1):
        return True
    if author is Author.PRODUCT:
        return not is_number and bool(_SAYS_PLACE.search(before)) and not _GOES_ON.match(after)
    # "a fan" and "2 fans" name nothing, and nor does the "SSD" of a model on a bench called ssd.
    is_tiny = len(found) <= (3 if is_number else 1)
    return found == name.spelled and not (is_tiny and _GOES_ON.match(after))

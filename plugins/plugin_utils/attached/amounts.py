"""A datasheet's amounts, each in the maker's own unit. Every reader raises ValueError with the fix."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ..vocabulary.unit_table import folded, size_of, spellings, split
from . import numbers, wordings
from .source import quoted

_BITS = re.compile(r"[MG]b(/s.*|ps|it.*)")
_BLOCKS = {"": "B", **spellings(B="ib byte bytes", KiB="k kb kbyte kbytes", MiB="m mb mbyte mbytes")}


class Amount(NamedTuple):
    value: Fraction  # In bytes, µs, years, farads, volts or watts.
    unit: str
    unit_size: Fraction


@dataclass(frozen=True)
class Kind:
    example: str
    units: dict[str, str]  # By each spelling, the symbol that is shown.
    usual: numbers.Range  # Says which of 1,500 and 1.500 is meant. Far outside it, an amount is refused.
    counted_in: str = ""

    def __call__(self, typed: str) -> Amount:
        digits, written = split(wordings.bare(typed))
        symbol = self._symbol(written)
        if _BITS.fullmatch(written.replace(" ", "")) and "mb/s" in self.units:
            raise ValueError(f"{quoted(typed)} may be bits or bytes. Write it like {self.example}.")
        if symbol is None or not numbers.readings(digits):
            raise ValueError(f"{quoted(typed)} is not understood. Write a number and its unit, like {self.example}.")
        size = size_of(symbol, self.counted_in)
        low, high = self.usual
        # A count has no decimals, so 3,000 is three thousand.
        usual = (1000, 10**6) if symbol == "IOPS" else (low / size, high / size)
        value = numbers.number(digits, usual) * size
        if not low / 100 <= value <= high * 100:
            raise ValueError(f"{quoted(typed)} is too {'large' if value > high else 'small'}. Is the unit right?")
        return Amount(value, symbol, size)

    def is_unit_of(self, typed: str) -> bool:
        return self._symbol(split(wordings.bare(typed))[1]) is not None

    def _symbol(self, written: str) -> str | None:
        return self.units.get(re.sub("[ .]|^-", "", folded(written)))


_BYTES = {
    "MB": "mb mo mbyte mbytes мб",
    "GB": "gb go gbyte gbytes гб",
    "TB": "tb to tbyte tbytes terabytes тб",
    "PB": "pb po petabytes пб",
    "MiB": "mib mio",
    "GiB": "gib gio",
    "TiB": "tib tio",
}


def _bytes(units: str, *endings: str, per: str = "") -> dict[str, str]:
    return {word + end: unit + per for unit in units.split() for word in _BYTES[unit].split() for end in endings}


_SPEEDS = _bytes("MB GB MiB GiB", "/s", "ps", "/sec", "/sek", "/second", "persecond", "/с", "/秒", "/초", per="/s")
_COUNTS = {"": "IOPS", **spellings("IOPS", **{"K IOPS": "k", "M IOPS": "m million millioniops mio mioiops"})}
SPEED = Kind("3000 MB/s", _SPEEDS, (50e6, 49e9))
IOPS = Kind("400K or 400,000 IOPS", _COUNTS, (1e4, 9.9e6))
LATENCY = Kind(
    "85 us or 0.1 ms", spellings("s", **{"µs": "usec microseconds мкс", "ms": "msec milliseconds мс"}), (5, 5e5), "µs"
)
CAPACITY = Kind("960 GB", _bytes("GB TB GiB TiB", ""), (1e10, 9e14))
ENDURANCE = Kind("1366 TB", _bytes("TB PB", "", "w", "written", "tbw", "écrits"), (1e13, 9e17))
WARRANTY = Kind("3 years", spellings(months=wordings.MONTHS, years=wordings.YEARS), (0.5, 20), "years")
DWPD = Kind("1.3", {"": "DWPD", **spellings(DWPD="drivewritesperday drivewriteperday dw/d")}, (0.1, 100))
CAPACITANCE = Kind("47 uF", spellings("µF", "mF", "F"), (1e-5, 0.5))
VOLTAGE = Kind("35 V", {"": "V", **spellings("V")}, (2, 100))
POWER = Kind("10.6 W", spellings("W", "mW"), (0.5, 100))


def whole(typed: str, least: int = 1, most: int = 65536) -> int:
    found = numbers.readings(re.sub(r"(?i)^(qd|q|t) ?|%$", "", typed)).values()
    values = {value for value in found if value.denominator == 1 and least <= value <= most}
    if len(values) != 1:
        raise ValueError(f"{quoted(typed)} is not a whole number from {least} to {most}.")
    return int(values.pop())


def block_bytes(typed: str) -> int:
    """A datasheet's 4 KB is 4096 bytes: no drive moves 4000."""
    digits, unit = split(folded(typed))
    size = (
        int(digits) * int(size_of(_BLOCKS[unit])) if unit in _BLOCKS and re.fullmatch("[1-9][0-9]{0,7}", digits) else 1
    )
    if size % 512:
        raise ValueError(f"{quoted(typed)} is not a block size. Write one such as 4 KiB or 128 KiB.")
    return size

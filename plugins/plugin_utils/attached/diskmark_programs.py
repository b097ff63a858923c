"""The programs that save CrystalDiskMark's kind of text, and how to tell which one did."""

import re
from typing import NamedTuple

CRYSTALDISKMARK, KDISKMARK = "CrystalDiskMark", "KDiskMark"

_CRYSTALDISKMARK_VERSIONS = range(6, 10)
_VERSION = r"([0-9]{1,3}(?:\.\w{1,9}){1,3})"
_BANNERS = {
    CRYSTALDISKMARK: re.compile(rf"CrystalDiskMark ?v?{_VERSION}", re.IGNORECASE),
    KDISKMARK: re.compile(rf"KDiskMark ?(?:\(?v?{_VERSION}|: ?http)", re.IGNORECASE),
}
# CrystalDiskMark puts no space before a size's unit.
_ONLY_KDISKMARK_WRITES = re.compile(r"Flexible I/O Tester|(Sequential|Random) [0-9]+ [KM]iB \(", re.IGNORECASE)


class Program(NamedTuple):
    name: str
    version: str | None

    @property
    def megabyte(self) -> int:
        """KDiskMark divides fio's KiB/s by 1,000, although its text says that a MB is 1,000,000 bytes."""
        return 1_024_000 if self.name == KDISKMARK else 1_000_000

    @property
    def refusal(self) -> str | None:
        if self.name == KDISKMARK:
            old = self._numbers < (1, 5, 1)
            return "it is from a KDiskMark before 1.5.1, which had other units. Use a newer one." if old else None
        if self._numbers[0] in _CRYSTALDISKMARK_VERSIONS:
            return None
        first, *_, last = _CRYSTALDISKMARK_VERSIONS
        return f"it is from version {self.version}. Versions {first} to {last} are read."

    @property
    def says_zeros_after(self) -> str | None:
        """The line of the footer that would say so, had the data been zeros."""
        if self.name == KDISKMARK:
            return None
        return "test" if self._numbers[0] in (6, 7) else "mode"

    @property
    def misses_threads(self) -> bool:
        return self.name == KDISKMARK and bool(self.version) and self._numbers < (3, 3)

    @property
    def _numbers(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall("[0-9]+", self.version or "0")))


def of_banner(line: str) -> Program | None:
    return next((Program(name, match[1]) for name, form in _BANNERS.items() if (match := form.match(line))), None)


def without_banner(lines: list[str]) -> Program:
    return Program(KDISKMARK if any(map(_ONLY_KDISKMARK_WRITES.match, lines)) else CRYSTALDISKMARK, None)

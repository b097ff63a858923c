"""The ways in which tools and people write one identifier, and a pattern that finds any of many."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile

from ..attached.source import plain


def is_distinctive(name: str) -> bool:
    """Whether no word, figure or hash is likely to hold it by chance."""
    mixed = re.search(r"\d", name) and re.search(r"[g-z]", name, re.IGNORECASE)
    return len(name) >= (6 if mixed else 12)


def of_serial(serial: str) -> Iterator[str]:
    yield serial
    # udev's, in /dev/disk/by-id.
    yield "_".join(serial.split())
    # ATA keeps text in 16-bit words, so a raw dump has each pair swapped. The padding decides where pairs start.
    swapped = ["".join(pair[::-1] for pair in _pairs(f"{pad}{serial} ")).strip() for pad in ("", " ")]
    yield from swapped
    for text in (serial, *swapped):
        yield from _of_bytes(text.encode(errors="replace"))


def of_wwn(digits: str) -> Iterator[str]:
    content = bytes.fromhex(digits)
    yield from _of_bytes(content)
    yield from _of_bytes(content[::-1])
    # smartctl's, and the drive's own part of it as hdparm and smartctl's JSON give that.
    yield f"{digits[0]} {digits[1:7]} {digits[7:]}"
    if len(digits) == 16 and int(digits[7:], 16) >= 16**7:
        yield from (digits[7:], str(int(digits[7:], 16)))


def of_name(name: str) -> set[str]:
    """A Korean name in a file that was taken for Windows-1252 is garbled, and can still be made out."""
    garbled = name.encode("cp949", "ignore").decode("cp1252", "replace") if re.search("[가-힣]", name) else name
    return {name, garbled, plain(name), plain(garbled)}


def _pairs(text: str) -> list[str]:
    return re.findall("..", text, re.DOTALL)


def _of_bytes(content: bytes) -> list[str]:
    return [content.hex(), *(content.hex(separator) for separator in " :-"), content.hex(" ", -2)]


def any_of(texts: Iterable[str]) -> str:
    """The longest that matches. Common beginnings are shared, so a search takes no longer for thousands."""
    ordered = sorted(set(texts) - {""})
    return _branches(ordered) if ordered else "(?!)"


def _branches(ordered: list[str]) -> str:
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(ordered[0], ordered[-1]))
    shared = "".join(letter for letter, _ in alike)
    rests = [text[len(shared) :] for text in ordered if text != shared]
    branches = "|".join(_branches(list(group)) for _, group in groupby(rests, key=lambda rest: rest[0]))
    return re.escape(shared) + (f"(?:{branches}){'?' * (len(rests) < len(ordered))}" if rests else "")

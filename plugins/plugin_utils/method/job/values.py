"""Values as fio reads them. What fio would misread in silence, such as 1.5G or 10min, is a ValueError."""

import re

from ...vocabulary.amounts import LONGEST_SECONDS

_NUMBER = re.compile(r"(0x[0-9a-f]{1,16})|([-+]?[0-9]{1,19})(?:([kmgtp])(ib|b|i)?|b)?", re.IGNORECASE)
_TIME = re.compile(r"([0-9]{1,15})(us|usec|ms|msec|s|m|h|d)?", re.IGNORECASE)
_SECONDS = {"us": 1e-6, "usec": 1e-6, "ms": 1e-3, "msec": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400}


def number(text: str, kb_base: int = 1024) -> int:
    """With fio's default base, 4k and 4KB are 4096, and 4KiB is 4000."""
    if not (found := _NUMBER.fullmatch(text)):
        raise ValueError(f"{text!r} is no whole number that fio reads as meant. Write one such as 32, 4k or 1536m.")
    if found[1]:
        return int(found[1], 16)
    base = {1024: 1000, 1000: 1024}[kb_base] if (found[4] or "").lower() == "ib" else kb_base
    return int(found[2]) * base ** (" kmgtp".index((found[3] or " ").lower()))


def seconds(text: str, in_us: bool = False) -> float:
    if not (found := _TIME.fullmatch(text)):
        raise ValueError(
            f"{text!r} is no time that fio reads as meant. Write a whole number with us, ms, s, m, h or d."
        )
    if (length := int(found[1]) * _SECONDS[(found[2] or ("us" if in_us else "s")).lower()]) > LONGEST_SECONDS:
        raise ValueError(f"{text!r} is over a year. Shorten it.")
    return length


def ends(text: str) -> list[str]:
    """Those of a range, such as 4k-64k. A single value is both."""
    return re.split("[-:]", text, maxsplit=1)


def by_direction(text: str) -> list[str]:
    """For reads, writes and trims. The last one stands for those after it, and an empty one is not set."""
    parts = text.split(",")
    return [*parts, parts[-1], parts[-1]][:3]


def split(text: str, kb_base: int) -> dict[int, float]:
    """The sizes of a bssplit, each with its share. Those that give none share what is left."""
    given = [entry.partition("/")[::2] for entry in text.split(":") if entry]
    left = 100 - sum(number(share) for _, share in given if share)
    if left < 0 or not given:
        raise ValueError("the shares must add up to at most 100, as in 4k/60:64k/40.")
    open_ones = sum(not share for _, share in given)
    return {number(size, kb_base): number(share) if share else left / open_ones for size, share in given}

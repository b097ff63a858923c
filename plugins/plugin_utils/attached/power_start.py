"""The time at which a power trace starts, as it is typed in power.yml."""

import re
from datetime import datetime, timedelta, timezone

from .source import quoted

EXAMPLE = "2026-01-31 21:30:05 +09:00"
_TIME = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)[T ]+(\d\d?):(\d\d):(\d\d(?:[.,]\d{1,9})?) *"
    r"(?P<utc>Z|UTC|GMT)? *(?:(?P<sign>[-+−])(?P<hours>0?\d|1[0-4])(?::?(?P<minutes>[0-5]\d))?)?",
    re.IGNORECASE,
)


def unix_time(typed: str) -> float:
    if re.fullmatch(r"[1-3][0-9]{9}(\.[0-9]{1,9})?", typed):
        return float(typed)
    match = _TIME.fullmatch(typed)
    if not match:
        raise ValueError(
            f"{quoted(typed)} is no time that reads the same everywhere. "
            f"Write the year first, the seconds, and the offset from UTC: {EXAMPLE}."
        )
    if not (match["utc"] or match["sign"]):
        raise ValueError(f"“{typed}” has no time zone. Add its offset from UTC, as in {EXAMPLE}, or UTC.")
    offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
    year, month, day, hour, minute = map(int, match.groups()[:5])
    zone, seconds = timezone(offset if match["sign"] == "+" else -offset), float(match[6].replace(",", "."))
    try:
        if not 2000 <= year < 2100:
            raise ValueError("the year is out of range")
        return datetime(year, month, day, hour, minute, int(seconds), tzinfo=zone).timestamp() + seconds % 1
    except ValueError as problem:
        raise ValueError(f"“{typed}” is no time: {problem}.") from None

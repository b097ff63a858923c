"""The unit of each number in summary.json, by its key."""

from functools import lru_cache

_BY_NAME = {
    **dict.fromkeys(("ios", "samples", "stalled_samples", "syncs", "transactions", "retries", "rounds"), "count"),
    **dict.fromkeys(("count", "capacitors", "pass", "qd", "qd_reached", "threads"), "count"),
    **dict.fromkeys(("load", "readers", "multiple"), "count"),
    **dict.fromkeys(("flag", "held", "knee", "passed", "stable", "wrapped", "met"), "flag"),
    **dict.fromkeys(("settled", "steady", "steady_strict", "still_rising", "bad_ranges_cut"), "flag"),
    "write_amplification": "ratio",
    "tps": "transactions/s",
}
# The first that fits.
_BY_ENDING = {
    "_bytes_s_per_w": "bytes/s/W",
    "_iops_per_w": "IOPS/W",
    "_bytes_s": "bytes/s",
    "_bytes": "bytes",
    "_iops": "IOPS",
    "_us": "µs",
    "_s": "s",
    "_pct": "%",
    "_drive_writes": "drive writes",
    "_dwpd": "drive writes/day",
    "_years": "years",
    "_w": "W",
    "_j": "J",
    "_v": "V",
    "_f": "F",
}


@lru_cache(maxsize=1024)
def unit_of(key: str) -> str:
    """Of a dotted key, the last part that names a unit decides: read.lat_us.99.9 is in µs. Empty for a text's key."""
    for part in reversed(key.split(".")):
        by_ending = (unit for ending, unit in _BY_ENDING.items() if f"_{part}".endswith(ending))
        if unit := _BY_NAME.get(part) or next(by_ending, ""):
            return unit
    return ""

"""A finding in words, the same on its chart and in the report."""

from ..result.findings import AfterCache, Knee, Recovery, Region, Scan, Settling, Stalls
from ..vocabulary.quantities import quantity
from ..vocabulary.units import digits, label, show


def counted(count: int, word: str) -> str:
    return f"{count:,} {word}{'s' * (count != 1)}"


def stalls(found: Stalls) -> str:
    # Samples tell a stall's length to a tenth of a second at best.
    total, longest = (
        f"{seconds:.1f} s" if seconds < 100 else show(seconds, "duration")
        for seconds in (found["total_s"], found["longest_s"])
    )
    if found["count"] == 1:
        return f"1 stall of {total}"
    return f"{counted(found['count'], 'stall')}, {total} in all, the longest {longest}"


def after_cache(found: AfterCache, units: str) -> str:
    figures = {"mean": found["mean_bytes_s"], "median": found["median_bytes_s"], "bottom 1%": found["low1_bytes_s"]}
    return ", ".join(f"{name} {show(value, 'speed', units)}" for name, value in figures.items() if value is not None)


def verdict(found: Settling) -> str:
    return {True: "settled", False: "never settled", None: "too short to judge settling"}[found["settled"]]


def took(time_s: float, drive_writes: float) -> str:
    return f"{show(time_s, 'duration')} and {digits(float(f'{drive_writes:.2g}'), trim=True)} drive writes"


def settled_after(found: Settling) -> str:
    return f"after {took(found['after_s'], found['after_drive_writes'] or 0)}" if found["after_s"] else "from the start"


def knee(found: Knee, units: str) -> str:
    """As "QD32, 6,930 MB/s at 77.0 µs"."""
    depth = label("qd", found["qd"]) + f" × {found['threads']} threads" * ((found["threads"] or 1) > 1)
    rate = show(found.get(found["metric"]), quantity(found["metric"]).dimension, units)
    rising = " (still rising)" * found["still_rising"]
    return f"{depth}, {rate} at {show(found['lat_median_us'], 'latency')}{rising}"


def slow_count(found: Scan, units: str) -> str:
    """As "2 slow regions, 96 GB in all"."""
    if not (regions := found["slow_regions"]):
        return "slow regions not judged" if regions is None else "no slow region"
    amount = show(found["slow_bytes"], "bytes", units)
    return f"{counted(len(regions), 'slow region')}{f', {amount} in all' if regions[1:] else f' of {amount}'}"


def region(found: Region, units: str) -> str:
    start, end = (show(each, "bytes", units) for each in (found["start_bytes"], found["end_bytes"]))
    return f"from {start} to {end}, at {show(found['bw_bytes_s'], 'speed', units)}"


def recovery_rate(found: Recovery, units: str) -> str:
    return f"back at {show(found['bytes_s'], 'speed', units)}" if found["bytes_s"] else ""


def full_recovery(found: Recovery, units: str) -> str:
    if found["not_within_s"] is not None:
        return f"not full within {show(found['not_within_s'], 'duration')}"
    if found["full_s"] is None:
        return ""
    when = f"{'after' if found['bytes_s'] else 'within'} {show(found['full_s'], 'duration')}"
    return f"full ({show(found['full_bytes'], 'bytes', units)}) {when}"


def recovery(found: Recovery, units: str) -> str:
    return ", ".join(filter(None, (recovery_rate(found, units), full_recovery(found, units))))

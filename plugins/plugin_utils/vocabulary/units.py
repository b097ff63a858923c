"""Numbers as people read them. `units` is report_units: MB or MiB."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeGuard

from .quantities import quantity
from .unit_table import BINARY, DECIMAL, size_of

MISSING = "—"


class Unit(NamedTuple):
    size: float
    symbol: str


LADDERS = {
    "speed": ("MB/s",),
    "bytes": DECIMAL,
    "size": BINARY,
    "latency": ("µs", "ms", "s"),
    "duration": ("s", "min", "h"),
    "seconds": ("s",),
    "iops": ("IOPS",),
    "tps": ("per second",),
    "percent": ("%",),
    "change": ("%",),
    "celsius": ("°C",),
    "watts": ("W",),
    "iops_per_watt": ("IOPS/W",),
    "speed_per_watt": ("MB/s/W",),
}
_IN_MIB = {"speed": ("MiB/s",), "speed_per_watt": ("MiB/s/W",), "bytes": BINARY}
_WORDS = {"seq": "sequential", "rnd": "random"}


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 1e30


def unit_for(dimension: str, values: Iterable[Any], units: str) -> Unit:
    """The largest unit in which the largest value is at least 1 (3 for times, since "90 s" reads well)."""
    symbols = (_IN_MIB.get(dimension) if units == "MiB" else None) or LADDERS.get(dimension) or ("",)
    ladder = [Unit(float(size_of(symbol, "µs" if dimension == "latency" else "")), symbol) for symbol in symbols]
    largest = max((abs(value) for value in values if is_number(value)), default=0)
    at_least = 3 if dimension == "duration" else 0.9995  # What would round to 1,000 takes the next unit.
    return next((unit for unit in reversed(ladder) if largest >= at_least * unit.size), ladder[0])


def digits(value: float, trim: bool = False) -> str:
    """At least three significant digits, with thousands separators."""
    if value == 0:
        return "0"
    places = min(max(2 - math.floor(math.log10(abs(float(f"{value:.3g}")))), 0), 9)
    text = f"{value:,.{places}f}".replace("-", "−")
    return text.rstrip("0").rstrip(".") if trim and "." in text else text


def bare(value: Any, dimension: str, unit: Unit) -> str:
    """A value without its unit, for a column whose heading has it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return _WORDS.get(value, value)
    if not is_number(value):
        return MISSING
    if dimension == "change":
        return f"{value:+,.1f}".replace("-", "−") if round(value, 1) else "0.0"
    exact = dimension in ("count", "size") or (dimension != "latency" and value / unit.size % 1 == 0)
    return digits(value / unit.size, trim=exact)


def show(value: Any, dimension: str, units: str = "MB") -> str:
    """A value with its unit."""
    unit = unit_for(dimension, [value], units)
    text = bare(value, dimension, unit)
    if not is_number(value) or not unit.symbol:
        return text
    return text + ("" if unit.symbol == "%" else " ") + unit.symbol


def label(key: str, value: Any, units: str = "MB") -> str:
    """One value of an axis, as a legend names it: "QD4", "70% reads". A missing value has no words."""
    about = quantity(key)
    if value is None:
        return "mixed sizes" if key == "block_bytes" else ""
    return about.label.format(show(value, about.dimension, units))


def describe(point: Mapping[str, object], axes: Iterable[str], units: str = "MB") -> str:
    """A point by those of these axes that it has: "QD4, 70% reads"."""
    # Work with no pattern, such as a database's, has no block size rather than mixed ones.
    own = [axis for axis in axes if axis in point and (point[axis] is not None or point.get("pattern", True))]
    return ", ".join(filter(None, (label(axis, point[axis], units) for axis in own)))

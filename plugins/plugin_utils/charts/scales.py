"""An axis made concrete: its unit, range, ticks and title."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise, starmap

import numpy as np

from ..vocabulary.units import Unit, digits, is_number, show, unit_for
from . import text
from .model import Axis

TICK_SIZE = 13
_TICK_ROW = 17  # The least height of a tick with its label.
Tick = tuple[float, str]
Ticks = list[Tick]


@dataclass
class Scale:
    """Range and ticks are in stored units; the data file is in `unit`."""

    title: str
    unit: Unit
    log: bool
    low: float
    high: float
    ticks: Ticks

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low) if value > 0 else -math.inf
        return (value - self.low) / (self.high - self.low)

    def shares(self, values: np.ndarray) -> np.ndarray:
        if self.log:
            return np.log(values / self.low) / math.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def values(self, shares: np.ndarray) -> np.ndarray:
        """What lies this far along the axis."""
        return self.low * (self.high / self.low) ** shares if self.log else self.low + (self.high - self.low) * shares

    def holds(self, value: float) -> bool:
        return is_number(value) and self.low <= value <= self.high

    def drop_crowded_ticks(self, length: float, face: text.Face = text.PLAIN) -> None:
        """For a horizontal axis of this length."""

        def apart(left: Tick, right: Tick) -> bool:
            needed = text.width(left[1] + right[1], TICK_SIZE, face=face) / 2 + 8
            return (self.share(right[0]) - self.share(left[0])) * length >= needed

        steps = [right[0] - left[0] for left, right in pairwise(self.ticks)]
        if steps and not self.log and math.isclose(min(steps), max(steps)):
            # An even scale stays even, or it would be misread.
            thinned = (self.ticks[::stride] for stride in count(1))
            self.ticks = next(ticks for ticks in thinned if all(starmap(apart, pairwise(ticks))))
            return
        kept: Ticks = []
        for tick in self.ticks[:-1]:
            if not kept or apart(kept[-1], tick):
                kept.append(tick)
        # The last tick stays, since it says where the data ends.
        self.ticks = [tick for tick in kept if apart(tick, self.ticks[-1])] + self.ticks[-1:]

    def drop_stacked_ticks(self, length: float) -> None:
        """For an upright axis of this length."""

        def apart(lower: Tick, upper: Tick) -> bool:
            return (self.share(upper[0]) - self.share(lower[0])) * length >= _TICK_ROW

        # A log scale reads best by whole decades, so its steps of 2 and 5 go first.
        decades = [tick for tick in self.ticks if self.log and math.isclose(math.log10(tick[0]) % 1, 0, abs_tol=1e-9)]
        choices = chain([self.ticks], [decades] * (len(decades) > 1), (self.ticks[::stride] for stride in count(2)))
        self.ticks = next(ticks for ticks in choices if all(starmap(apart, pairwise(ticks))))


def fit(axis: Axis, data: Sequence[float], units: str) -> Scale:
    dimension = axis.quantity.dimension
    data = [value for value in data if is_number(value) and (value > 0 or not axis.log)]
    values = list(axis.window or [*data, *axis.covers] or [1.0])
    unit = unit_for(dimension, values, units)
    stops = sorted(set(data))
    at_data = axis.ticks_at_data and 0 < len(stops) <= 24

    if axis.ticks:
        low, high = axis.ticks[0][0], axis.ticks[-1][0]
        return Scale(_title(axis, [unit.symbol]), unit, axis.log, low, high, list(axis.ticks))
    if axis.log:
        if at_data:
            margin = max((max(values) / min(values)) ** 0.035, 1.05)
            low, high = min(values) / margin, max(values) * margin
        else:
            stops = _log_stops(min(values), max(values))
            low, high = stops[0], stops[-1]
        symbols = [unit_for(dimension, [stop], units).symbol for stop in (stops[0], stops[-1])]
        if symbols[0] != symbols[1]:
            ticks = [(stop, _with_own_unit(stop, dimension, units)) for stop in stops]
            return Scale(_title(axis, symbols), unit_for(dimension, stops[:1], units), True, low, high, ticks)
        unit = unit_for(dimension, stops, units)
    else:
        start = axis.window[0] if axis.window else min(0, *values)
        even = _even_stops(start / unit.size, max(axis.end or 0, *values) / unit.size, dimension)
        low, high = even[0] * unit.size, even[-1] * unit.size
        if axis.end and axis.end >= max(values):
            high = axis.end
        if at_data and len(stops) > 1:
            margin = (stops[-1] - stops[0]) * 0.03
            low, high = stops[0] - margin, stops[-1] + margin
        else:
            stops = [stop * unit.size for stop in even if stop * unit.size <= high * 1.000001]
    ticks = [(stop, _tick(stop / unit.size, dimension, stops[-1] / unit.size)) for stop in stops]
    if axis.window and low:
        # These ticks may be closer than three digits tell.
        ticks = [(stop, f"{stop / unit.size:,.7g}") for stop in stops]
    return Scale(_title(axis, [unit.symbol]), unit, axis.log, low, high, ticks)


def _title(axis: Axis, symbols: list[str]) -> str:
    details = [" to ".join(filter(None, symbols)), "log scale" if axis.log else ""]
    return axis.quantity.name + (f" ({', '.join(filter(None, details))})" if any(details) else "")


def _with_own_unit(value: float, dimension: str, units: str) -> str:
    unit = unit_for(dimension, [value], units)
    return f"{digits(value / unit.size, trim=True)} {unit.symbol}" if unit.symbol else show(value, dimension, units)


def _tick(value: float, dimension: str, largest: float) -> str:
    if dimension == "iops" and largest >= 1e4 and value >= 1e3:
        return digits(value / 1e6, trim=True) + "M" if value >= 1e6 else digits(value / 1e3, trim=True) + "k"
    return digits(value, trim=True)


def _even_stops(low: float, high: float, dimension: str) -> list[float]:
    """Round values from `low` to `high` or just beyond, at most 8 steps apart."""
    span = max(high - low, 1e-9) if high > low else 1.0
    power = 10.0 ** math.floor(math.log10(span / 7))
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 8)
    if dimension == "count" and span >= 3:
        step = max(step, 1)
    first = math.floor(low / step)
    return [index * step for index in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]


def _log_stops(low: float, high: float) -> list[float]:
    low, factors = max(low, 1e-9), (1, 2, 5) if high / low < 500 else (1,)
    high = max(high, low)
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    stops = [factor * 10.0**power for power in powers for factor in factors]
    first = max(index for index, stop in enumerate(stops) if stop <= low)
    last = min(index for index, stop in enumerate(stops) if stop >= high)
    return stops[first : max(last, first + 1) + 1]

"""Sums a power trace over stretches of the run, in one pass."""

from dataclasses import dataclass

import numpy as np

from .power_rows import LARGEST_BYTES, Block, Rows
from .power_settings import NONE, Settings
from .power_start import EXAMPLE
from .source import Source

# A sample stands for the time until the next, unless that is more than this many usual intervals away.
_GAP_INTERVALS = 3.5
_UNIX_TIMES = (1e9, 4.2e9)


@dataclass
class Trace:
    """Times are Unix seconds. Each array has an entry for each stretch."""

    formula: str
    start: float
    end: float
    interval_s: float
    rows: int
    covered_s: np.ndarray
    covered_joules: np.ndarray
    # Of the samples that lie wholly inside, so that none brings in the power of the step before.
    samples: np.ndarray
    sampled_s: np.ndarray
    joules: np.ndarray


def read(source: Source, start: float | None, stretches: np.ndarray, settings: Settings = NONE) -> Trace:
    """`start` is the time of the first row. `stretches` has a row of start and end for each."""
    trace, last, offset = None, None, 0.0
    with source.open(LARGEST_BYTES) as file:
        rows = Rows(source, file, settings)
        for block in rows:
            if last:
                block = Block(*map(np.concatenate, zip(last, block)))
            steps = np.diff(block.seconds)
            if len(back := np.flatnonzero(steps < 0)):
                raise source.error(
                    "the time goes back. A trace must be one recording, in order.", int(block.lines[back[0] + 1])
                )
            if trace is None and steps.any():
                offset = _offset(source, start, rows.first_seconds or 0)
                first, usual = float(block.seconds[0]) + offset, float(np.median(steps[steps > 0]))
                trace = Trace(str(rows.columns), first, first, usual, 1, *np.zeros((5, len(stretches))))
            if trace:
                _add(trace, block.seconds, block.watts, stretches - offset)
                trace.end = float(block.seconds[-1]) + offset
            last = Block(*(column[-1:] for column in block))
    if trace is None:
        raise source.error("it has fewer than two samples that can be used.")
    return trace


def _offset(source: Source, start: float | None, first: float) -> float:
    is_unix = _UNIX_TIMES[0] < first < _UNIX_TIMES[1]
    if start is None:
        if is_unix:
            return 0.0
        raise source.error(
            "the time at which it starts is not known. "
            f"Put a file power.yml beside it, with a line such as `start: {EXAMPLE}`."
        )
    if abs(first) > 1 and not is_unix:
        source.warn(f"the first row is at {first:g} s, not 0. `start` is taken as the time of that row.")
    return start - first


def _add(trace: Trace, seconds: np.ndarray, watts: np.ndarray, stretches: np.ndarray) -> None:
    steps = np.diff(seconds)
    held = np.where(steps > _GAP_INTERVALS * trace.interval_s, trace.interval_s, steps)
    time, energy, count = (np.concatenate(([0], np.cumsum(each))) for each in (held, held * watts[:-1], held > 0))
    first = np.searchsorted(seconds, stretches[:, 0]).clip(max=len(steps))
    last = np.maximum(np.searchsorted(seconds, stretches[:, 1], side="right") - 1, first)
    trace.rows += len(steps)
    trace.samples += count[last] - count[first]
    trace.sampled_s += time[last] - time[first]
    trace.joules += energy[last] - energy[first]
    before = (np.searchsorted(seconds, stretches, side="right") - 1).clip(min=0)
    since = (stretches - seconds[before]).clip(0, np.append(held, 0)[before])
    trace.covered_s += np.diff(time[before] + since)[:, 0]
    trace.covered_joules += np.diff(energy[before] + since * watts[before])[:, 0]

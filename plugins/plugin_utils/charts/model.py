"""A chart as plain data. Values are in bytes, µs and seconds; drawing picks the units."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..vocabulary.quantities import Quantity

FEW_DOTS = 30  # Up to this many samples are drawn as dots too.


class Pen(NamedTuple):
    colour: str
    marker: int = 7  # gnuplot's number for a filled point; one less is the same shape, hollow.
    width: float = 2.0
    dashed: bool = False
    opacity: float = 1


@dataclass
class Axis:
    quantity: Quantity
    log: bool = False
    covers: Sequence[float] = ()  # Values in range even where there is no data.
    end: float | None = None
    ticks: Sequence[tuple[float, str]] = ()  # Fixed ticks, which then set the range too.
    ticks_at_data: bool = False
    window: tuple[float, float] | None = None  # The range of a linear axis. Data beyond it is left out.


class Cloud(NamedTuple):
    """Samples, each of which stands for `weight` of them."""

    x: np.ndarray
    y: np.ndarray
    weight: np.ndarray


@dataclass
class Series:
    label: str  # Empty keeps it out of the legend.
    x: Sequence[float]
    y: Sequence[float]  # NaN breaks the line.
    pen: Pen
    dots_every: int = 1  # 0 draws only the line.
    texts: dict[int, str] = field(default_factory=dict)  # Words beside a dot, by its index.
    hollow: set[int] = field(default_factory=set)  # Dots to read with care; a note says why.
    ringed: set[int] = field(default_factory=set)  # Dots that are a finding; a note says which.
    joined: bool = True  # With no line, `dots_every` 0 draws small dots.
    cloud: Cloud | None = None  # The samples that the line sums up.


class Bar(NamedTuple):
    value: float | None  # None is drawn as its remark, never as 0.
    colour: str
    remark: str = ""
    spread: tuple[float, float] | None = None


class BarGroup(NamedTuple):
    label: str
    bars: Sequence[Bar]
    bold: bool = False


class Mark(NamedTuple):
    """A dashed line across the plot. Its label is in the legend, where it covers no data."""

    axis: str
    value: float
    label: str
    colour: str


class Rug(NamedTuple):
    """A tick above the plot at each of these places."""

    x: np.ndarray
    label: str
    colour: str


class Band(NamedTuple):
    """A named stretch of the x axis, such as a phase."""

    start: float
    end: float
    label: str


@dataclass
class Chart:
    """Lines if it has a y axis, and horizontal bars if not."""

    name: str
    title: str
    x: Axis
    y: Axis | None = None
    series: list[Series] = field(default_factory=list)
    groups: list[BarGroup] = field(default_factory=list)
    swatches: list[tuple[str, str]] = field(default_factory=list)  # The legend of bars: label and colour.
    marks: list[Mark] = field(default_factory=list)
    rugs: list[Rug] = field(default_factory=list)
    zoom: tuple[float, float] | None = None  # The window on the y axis of a second chart.
    bands: list[Band] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    drive: str = ""
    subtitle: str = ""
    stamp: str = ""  # Why these are not the method's own numbers.
    credit: str = ""

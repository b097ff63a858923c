"""Where everything goes, in pixels from the top left. gnuplot places nothing itself, so SVG and PNG agree."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from ..vocabulary.theme import LIGHT, Theme
from . import text
from .model import Pen
from .palette import INK
from .scales import Scale

MARGIN = 20
LEADING = 1.35


class Words(NamedTuple):
    text: str
    x: float
    y: float  # The middle of the line.
    size: float
    colour: str = INK
    align: str = "left"
    bold: bool = False
    plain: bool = False  # Not in the theme's font.


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    colour: str = ""


class Stroke(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float
    pen: Pen
    dot: bool = False


class Trace(NamedTuple):
    """A block of the data file, and how it is plotted."""

    label: str
    style: str  # lines, linespoints, points, dots, hollow, ring, strokes or bars
    rows: list[tuple[float, ...]]
    pen: Pen
    dots_every: int = 1


@dataclass
class Canvas:
    theme: Theme = LIGHT
    face: text.Face = text.PLAIN
    height: float = 0
    words: list[Words] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    logo: Box | None = None

    @property
    def width(self) -> int:
        return self.theme.chart_width

    @property
    def room(self) -> float:
        return self.width - 2 * MARGIN

    def measure(self, line: str, size: float, bold: bool = False) -> float:
        return text.width(line, size, bold, self.face)

    def wrap(self, words: str, size: float, room: float, bold: bool = False) -> list[str]:
        # A narrow chart gets more lines, so that it says as much as the usual one.
        most = math.ceil(text.MOST_LINES * max((LIGHT.chart_width - 2 * MARGIN) / self.room, 1))
        return text.wrap(words, size, room, bold, self.face, most)

    def paragraph(self, words: str, size: float, colour: str = INK, bold: bool = False) -> None:
        room = self.logo.left - 12 - MARGIN if self.logo and self.height < self.logo.bottom else self.room
        for line in self.wrap(words, size, room, bold) if words else ():
            self.words.append(Words(line, MARGIN, self.height + size * LEADING / 2, size, colour, bold=bold))
            self.height += size * LEADING


class Plot(NamedTuple):
    area: Box
    x: Scale
    y: Scale

    def x_at(self, value: float) -> float:
        return self.area.left + self.x.share(value) * (self.area.right - self.area.left)

    def y_at(self, value: float) -> float:
        return self.area.bottom - self.y.share(value) * (self.area.bottom - self.area.top)

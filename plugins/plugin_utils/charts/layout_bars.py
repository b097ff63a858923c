"""The plot area of a bar chart. Bars lie flat, so that any name fits and the best is on top."""

import math
from dataclasses import replace

from ..vocabulary.units import MISSING, Unit, show
from . import frame
from .canvas import LEADING, MARGIN, Box, Canvas, Plot, Stroke, Trace, Words
from .model import Bar, BarGroup, Chart, Pen
from .palette import CHOSEN, INK, MUTED
from .scales import Scale, fit

SIZE = 13
LINE = SIZE * LEADING
THINNEST = 14
# The most of a chart's width that the names beside the bars may take, and the values after them.
_NAMES_SHARE = 0.38
_VALUES_SHARE = 0.36


def add_plot(canvas: Canvas, chart: Chart, units: str) -> Plot:
    bars = [bar for group in chart.groups for bar in group.bars]
    values = [value for bar in bars if bar.value is not None for value in (bar.value, *(bar.spread or ()))]
    x = fit(replace(chart.x, covers=[*chart.x.covers, *(mark.value for mark in chart.marks)]), values, units)
    # All names stand beside their bars, or all above them if one is long.
    side = max((_name_width(canvas, group) for group in chart.groups), default=0)
    above = side > canvas.width * _NAMES_SHARE
    names = [
        canvas.wrap(each.label, SIZE, canvas.room, each.bold) if above and each.label else [] for each in chart.groups
    ]
    left = MARGIN + (0 if above else side + 10 if side else 4)
    captions = [canvas.measure(_caption(bar, chart, units), SIZE, True) for bar in bars if bar.value is not None]
    right = canvas.width - MARGIN - min(max(captions, default=0), canvas.width * _VALUES_SHARE) - 8
    top = canvas.height + 4
    across = Plot(Box(left, top, right, top), x, x)
    thickness: float = 26 if len(bars) <= 4 else 20 if len(bars) <= 12 else 16
    if bars and (room := frame.room_for_plot(canvas, chart, top)) is not None:
        between = 4 + sum(6 + len(lines) * LINE for lines in names)
        thickness = min(thickness, max((room - between) / len(bars) - 2, THINNEST))

    y, drawn = top + 4, []
    for group, lines in zip(chart.groups, names):
        start, first_word = y, len(canvas.words)
        for line in lines:
            canvas.words.append(Words(line, left, y + LINE / 2 - 1, SIZE, bold=group.bold))
            y += LINE
        for bar in group.bars:
            if bar.value is not None:
                drawn.append((bar.value, bar.colour, y + thickness / 2))
                # A pass line crosses each bar, and skips the words between them.
                upper, lower = (y, y + thickness + 2) if above else (y - 2, y + thickness + 4)
                for mark in chart.marks:
                    at = across.x_at(mark.value)
                    canvas.strokes.append(Stroke(at, upper, at, lower, Pen(mark.colour, width=1.5, dashed=True)))
                canvas.strokes += _whisker(bar, across, y + thickness / 2)
            more_lines = _add_caption(canvas, bar, group.bold, chart, units, across, y + thickness / 2) - 1
            y += thickness + 2 + more_lines * LINE
        if not above:
            name = Words(group.label, left - 10, (start + y) / 2 - 1, SIZE, align="right", bold=group.bold)
            canvas.words.insert(first_word, name)
        if group.bold:
            canvas.boxes.append(Box(MARGIN - 8, start - 3, canvas.width - MARGIN + 8, y + 1, CHOSEN))
        y += 6

    for value, colour, middle in drawn:
        canvas.traces.append(Trace("", "bars", [(value / x.unit.size, y - middle, thickness / 2)], Pen(colour)))
    x.drop_crowded_ticks(right - left, canvas.face)
    return Plot(Box(left, top, right, y), x, Scale("", Unit(1, ""), False, 0, y - top, []))


def _name_width(canvas: Canvas, group: BarGroup) -> float:
    return math.inf if "\n" in group.label else canvas.measure(group.label[:400], SIZE, group.bold)


def _add_caption(canvas: Canvas, bar: Bar, bold: bool, chart: Chart, units: str, plot: Plot, y: float) -> int:
    """A bar's value, or why it has none. Returns how many lines that took."""
    if bar.value is None:
        reason = canvas.wrap(bar.remark or MISSING, 12, canvas.width - MARGIN - plot.area.left - 20)
        canvas.words.append(Words(reason[0] + "…" * (len(reason) > 1), plot.area.left, y, 12, MUTED))
        return 1
    caption = _caption(bar, chart, units)
    at = _after(bar, canvas.measure(caption, SIZE, bold), chart, plot)
    lines = canvas.wrap(caption, SIZE, canvas.width - MARGIN / 2 - at, bold)
    canvas.words += [Words(line, at, y + number * LINE, SIZE, bold=bold) for number, line in enumerate(lines)]
    return len(lines)


def _after(bar: Bar, width: float, chart: Chart, plot: Plot) -> float:
    """Where a bar's value starts: clear of the bar, its whisker and any pass line."""
    at = plot.x_at(max(0, bar.value or 0, *(bar.spread or ()))) + 7
    for line in sorted(plot.x_at(mark.value) for mark in chart.marks):
        if at - 4 < line < at + width + 4:
            at = line + 7
    return at


def _caption(bar: Bar, chart: Chart, units: str) -> str:
    value = show(bar.value, chart.x.quantity.dimension, units)
    return f"{value} ({bar.remark})" if bar.remark else value


def _whisker(bar: Bar, plot: Plot, y: float) -> list[Stroke]:
    if not bar.spread:
        return []
    low, high = map(plot.x_at, bar.spread)
    pen = Pen(INK, width=1.3)
    return [Stroke(low, y, high, y, pen), Stroke(low, y - 5, low, y + 5, pen), Stroke(high, y - 5, high, y + 5, pen)]

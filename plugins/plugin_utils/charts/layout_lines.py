"""The plot area of a line chart."""

import math
from dataclasses import replace

import numpy as np

from . import frame, layout_cloud
from .canvas import MARGIN, Box, Canvas, Plot, Stroke, Trace, Words
from .model import Axis, Chart, Pen, Series
from .palette import AXIS, BAND, CONTEXT, INK, MUTED, blend
from .scales import TICK_SIZE, fit

PLOT_HEIGHT = 280
LOWEST_PLOT = 110  # A chart grows past the theme's height rather than have a lower plot.
DOT_TEXT_SIZE = 11.5
BAND_ROWS = 3
RUG_ROW = 8
_LEADER = Pen(AXIS, width=0.8)
_LEADER_FROM = 16  # Words further than this from their dot get a line to it.
_CELL = 3  # Pixels to a side of the cells in which ink is tracked.
_DIRECTIONS = ((0, -1), (1, 0), (-1, 0), (-1, -1), (1, 1), (0, 1), (1, -1), (-1, 1))

Cells = set[tuple[int, int]]


def add_plot(canvas: Canvas, chart: Chart, y_axis: Axis, units: str) -> Plot:
    xs = [value for series in chart.series for value in series.x]
    ys = [value for series in chart.series for value in series.y]
    for cloud in (series.cloud for series in chart.series if series.cloud and series.cloud.y.any()):
        xs.append(float(cloud.x.max()))
        ys += [float(cloud.y[cloud.y > 0].min()), float(cloud.y.max())]
    x = fit(_covering(chart.x, chart, "x"), xs, units)
    # Headroom keeps the highest dot, and the words beside it, inside the frame.
    top = max((value for value in ys if value > 0), default=0) * (1.1 if any(s.texts for s in chart.series) else 1.02)
    headroom = [top] if top and not y_axis.end else []
    y = fit(_covering(y_axis, chart, "y"), [*ys, *headroom], units)

    canvas.height += 2
    canvas.paragraph(y.title, 13)
    upper = canvas.height + (14 + BAND_ROWS * 13 if chart.bands else 15 + RUG_ROW * len(chart.rugs[1:]))
    room = frame.room_for_plot(canvas, chart, upper)
    height = PLOT_HEIGHT if room is None else max(room, LOWEST_PLOT)
    y.drop_stacked_ticks(height)
    left = MARGIN + max(canvas.measure(label, TICK_SIZE) for _, label in y.ticks) + 10
    right = canvas.width - MARGIN - max(canvas.measure(x.ticks[-1][1], TICK_SIZE) / 2 - 8, 6)
    plot = Plot(Box(left, upper, right, upper + height), x, y)
    x.drop_crowded_ticks(right - left, canvas.face)

    _add_bands(canvas, chart, plot)
    _add_rugs(canvas, chart, plot)
    # The thickest line goes on top, and context underneath.
    in_order = sorted(chart.series, key=lambda series: (series.pen != CONTEXT, series.pen.width))
    for series in in_order:
        canvas.traces.extend(layout_cloud.traces(series.cloud, series.pen, plot) if series.cloud else ())
    for series in in_order:
        canvas.traces.extend(_traces(series, plot))
    _add_dot_texts(canvas, chart, plot)
    return plot


def _covering(axis: Axis, chart: Chart, name: str) -> Axis:
    values = [mark.value for mark in chart.marks if mark.axis == name and (mark.value > 0 or not axis.log)]
    if name == "x":
        values += [band.end for band in chart.bands]
    return replace(axis, covers=[*axis.covers, *values])


def _traces(series: Series, plot: Plot) -> list[Trace]:
    rows = [
        (x / plot.x.unit.size, y / plot.y.unit.size) if plot.x.holds(x) and plot.y.holds(y) else (math.nan, math.nan)
        for x, y in zip(series.x, series.y)
    ]
    drawn = [index for index, row in enumerate(rows) if not math.isnan(row[0])]
    if not drawn:
        return []
    dotted, plain = ("linespoints", "lines") if series.joined else ("points", "dots")
    style = dotted if series.dots_every else plain
    # A line must show against its own cloud.
    pen = series.pen._replace(colour=blend(series.pen.colour, INK, 0.5)) if series.cloud else series.pen
    traces = [Trace(series.label, style, list(rows), pen, series.dots_every)]
    # A sample between two gaps makes no line, so it gets a dot.
    joined = set(drawn)
    if style == "lines" and (lone := [rows[i] for i in drawn if i - 1 not in joined and i + 1 not in joined]):
        traces.append(Trace(series.label, "dots", list(lone), series.pen))
    if hollow := [rows[index] for index in drawn if index in series.hollow]:
        traces.append(Trace(series.label, "hollow", list(hollow), series.pen))
    if ringed := [rows[index] for index in drawn if index in series.ringed]:
        traces.append(Trace(series.label, "ring", list(ringed), series.pen))
    return traces


def _add_rugs(canvas: Canvas, chart: Chart, plot: Plot) -> None:
    for row, rug in enumerate(chart.rugs):
        across = plot.area.left + plot.x.shares(rug.x) * (plot.area.right - plot.area.left)
        bottom, pen = plot.area.top - 2 - RUG_ROW * row, Pen(rug.colour, width=1.1)
        canvas.strokes += [Stroke(x, bottom - 5, x, bottom, pen) for x in np.unique(2 * np.rint(across / 2)).tolist()]


def _add_bands(canvas: Canvas, chart: Chart, plot: Plot) -> None:
    """Names stand above the plot, each in the lowest row that has room for it. The widest bands choose first."""
    spans = [(plot.x_at(band.start), plot.x_at(band.end), band.label) for band in chart.bands]
    canvas.boxes += [Box(left, plot.area.top, right, plot.area.bottom, BAND) for left, right, _ in spans[::2]]
    rows: list[list[tuple[float, float]]] = [[] for _ in range(BAND_ROWS)]
    rows[0].append((0, plot.area.left - 8))  # The top tick's label reaches up into this row.
    for left, right, label in sorted(spans, key=lambda span: span[0] - span[1]):
        middle, half = (left + right) / 2, canvas.measure(label, 10.5) / 2 + 4
        for level, taken in enumerate(rows if right - left > 12 and half < middle < canvas.width - half else ()):
            if all(middle + half < start or end < middle - half for start, end in taken):
                taken.append((middle - half, middle + half))
                canvas.words.append(Words(label, middle, plot.area.top - 11 - 13 * level, 10.5, MUTED, "center"))
                canvas.strokes.append(Stroke(middle, plot.area.top - 4, middle, plot.area.top, _LEADER))
                break


def _cells(box: Box) -> Cells:
    columns = range(int(box.left // _CELL), int(box.right // _CELL) + 1)
    return {(column, row) for column in columns for row in range(int(box.top // _CELL), int(box.bottom // _CELL) + 1)}


def _line_cells(start: tuple[float, float], end: tuple[float, float]) -> Cells:
    steps = int(math.dist(start, end) / 1.5) + 1
    return {
        (
            int((start[0] + (end[0] - start[0]) * step / steps) // _CELL),
            int((start[1] + (end[1] - start[1]) * step / steps) // _CELL),
        )
        for step in range(steps + 1)
    }


def _dots(series: Series, plot: Plot) -> dict[int, tuple[float, float]]:
    return {
        index: (plot.x_at(x), plot.y_at(y))
        for index, (x, y) in enumerate(zip(series.x, series.y))
        if plot.x.holds(x) and plot.y.holds(y)
    }


def _add_dot_texts(canvas: Canvas, chart: Chart, plot: Plot) -> None:
    """Each text takes the nearest free place. One with no place is left to the table, never drawn over data."""
    if not any(series.texts for series in chart.series):
        return
    ink: Cells = set()
    labels: Cells = set()
    field = plot.area._replace(right=canvas.width - 6)
    placed = [(series, _dots(series, plot)) for series in chart.series]
    for series, dots in placed:
        for index, (x, y) in dots.items():
            reach = 9 if index in series.ringed else 4
            ink |= _cells(Box(x - reach, y - reach, x + reach, y + reach)) | _line_cells(
                (x, y), dots.get(index + 1, (x, y))
            )
    # Words may cover a cloud's rare samples, but no more of it.
    for trace in (
        trace for trace in canvas.traces if trace.style == "strokes" and trace.pen.opacity > layout_cloud.FAINT
    ):
        for along, low, high in trace.rows:
            x = plot.x_at(along * plot.x.unit.size)
            ink |= _cells(Box(x, plot.y_at(high * plot.y.unit.size), x, plot.y_at(low * plot.y.unit.size)))
    for mark in chart.marks:
        if mark.axis == "x" and plot.x.holds(mark.value):
            ink |= _cells(Box(plot.x_at(mark.value), plot.area.top, plot.x_at(mark.value), plot.area.bottom))
    for series, dots in placed:
        colour = blend(series.pen.colour, INK, 0.45)
        for _, index in sorted(((at in series.ringed, at) for at in series.texts.keys() & dots.keys()), reverse=True):
            x, y = dots[index]
            others = [dot for _, its_dots in placed for dot in its_dots.values() if dot != (x, y)]
            box = _free_box(x, y, canvas.measure(series.texts[index], DOT_TEXT_SIZE), field, ink, labels, others)
            if box is None:
                continue
            ink |= _cells(box)
            labels |= _cells(box)
            middle = ((box.left + box.right) / 2, (box.top + box.bottom) / 2)
            canvas.words.append(Words(series.texts[index], *middle, DOT_TEXT_SIZE, colour, "center"))
            nearest = _nearest(box, x, y)
            if (distance := math.dist((x, y), nearest)) > _LEADER_FROM:
                start = (x + (nearest[0] - x) * 6 / distance, y + (nearest[1] - y) * 6 / distance)
                canvas.strokes.append(Stroke(*start, *nearest, _LEADER))
                ink |= _line_cells(start, nearest)


def _nearest(box: Box, x: float, y: float) -> tuple[float, float]:
    return min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)


def _free_box(
    x: float, y: float, width: float, area: Box, ink: Cells, labels: Cells, others: list[tuple[float, float]]
) -> Box | None:
    half_width, half_height = width / 2 + 1, DOT_TEXT_SIZE / 2
    for gap in (8, 11, 15, 20, 32, 46, 62):
        for across, down in _DIRECTIONS:
            reach = gap * (0.75 if across and down else 1)
            middle_x, middle_y = x + across * (half_width + reach), y + down * (half_height + reach)
            box = Box(middle_x - half_width, middle_y - half_height, middle_x + half_width, middle_y + half_height)
            inside = area.left < box.left and box.right < area.right and area.top - 8 < box.top
            if not (inside and box.bottom < area.bottom and ink.isdisjoint(_cells(box))):
                continue
            if not labels.isdisjoint(_line_cells((x, y), _nearest(box, x, y))):
                continue
            # Without a leader, the words must be clearly nearer to their own dot than to any other.
            own = math.dist((x, y), _nearest(box, x, y))
            clearance = 14 if own > _LEADER_FROM else own + 4
            if all(math.dist(dot, _nearest(box, *dot)) > clearance for dot in others):
                return box
    return None

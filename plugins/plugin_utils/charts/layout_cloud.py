"""Draws a cloud as upright strokes, a few pixels wide, that are stronger where more of a column's samples lie."""

import numpy as np

from .canvas import Plot, Trace
from .model import Cloud, Pen
from .palette import INK, blend

CELL = 2
FAINT = 0.36
# From which share of its column's fullest cell a cell has each shade, and that shade's opacity.
_SHADES = ((0, FAINT), (0.08, 0.5), (0.35, 0.72))
# Fewer samples than this never make a cell darker, or a lone sample in a sparse column would be.
_FULL_CELL = 4


def traces(cloud: Cloud, pen: Pen, plot: Plot) -> list[Trace]:
    columns, rows = (
        round(length / CELL) for length in (plot.area.right - plot.area.left, plot.area.bottom - plot.area.top)
    )
    inside = (cloud.y >= plot.y.low) & (cloud.y <= plot.y.high * 1.000001)
    counts = np.histogram2d(
        plot.x.shares(cloud.x[inside]).clip(0, 1),
        plot.y.shares(cloud.y[inside]).clip(0, 1),
        (columns, rows),
        ((0, 1), (0, 1)),
        weights=cloud.weight[inside],
    )[0]
    fullness = counts / np.maximum(counts.max(axis=1, keepdims=True), _FULL_CELL)
    shades = np.searchsorted([least for least, _ in _SHADES], fullness, side="left")
    found = []
    for shade, (_, opacity) in enumerate(_SHADES, 1):
        column, edge = np.nonzero(np.diff(shades == shade, axis=1, prepend=False, append=False))
        # A round cap reaches past the end of its stroke.
        strokes = np.column_stack(
            [
                plot.x.values((column[::2] + 0.5) / columns) / plot.x.unit.size,
                plot.y.values((edge[::2] + 0.4) / rows) / plot.y.unit.size,
                plot.y.values((edge[1::2] - 0.4) / rows) / plot.y.unit.size,
            ]
        )
        if len(strokes):
            ink = Pen(blend(pen.colour, INK, 0.15), width=CELL, opacity=opacity)
            found.append(Trace("Samples: x, and y from and to", "strokes", list(map(tuple, strokes.tolist())), ink))
    return found

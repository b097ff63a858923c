"""What surrounds a plot: the strip, titles, logo and legend above it, and the notes and credit below."""

from dataclasses import replace

from . import logo_copy, text
from .canvas import LEADING, MARGIN, Box, Canvas, Plot, Stroke, Words
from .model import Chart, Pen
from .palette import FAINT, INK, MUTED, STRIP, STRIP_INK, WARN, WARN_INK, WARN_WASH

LEGEND_SIZE = 13
_CREDIT_SIZE = 10.5
_SIGNATURE_SIZE = 12
_UNDER_PLOT = 57  # For the ticks and title of the x axis.
_MOST_ALERT_LINES = 24  # Enough that a narrow chart cuts no more of one than the usual chart would.


def add_heading(canvas: Canvas, chart: Chart) -> None:
    if chart.stamp:
        canvas.height = 5
        _add_alert(canvas, chart.stamp, STRIP_INK, bold=True)
        canvas.height += 5
        canvas.boxes.append(Box(0, 0, canvas.width, canvas.height, STRIP))
    canvas.height += 14
    if (logo := canvas.theme.logo) and logo.pixels:
        width, height = logo_copy.size(logo.pixels, canvas.width)
        right, top = canvas.width - MARGIN, round(canvas.height) + 2
        canvas.logo = Box(right - width, top, right, top + height)
    canvas.paragraph(chart.title, 19, bold=True)
    canvas.paragraph(chart.drive, 15)
    canvas.height += 2
    canvas.paragraph(chart.subtitle, 12.5, MUTED)
    canvas.height = max(canvas.height, canvas.logo.bottom if canvas.logo else 0) + 8
    entries: list[tuple[str, Pen, str]] = [
        *((series.label, series.pen, "dot" if series.dots_every else "line") for series in chart.series),
        *((label, Pen(colour), "box") for label, colour in chart.swatches),
        *((mark.label, Pen(mark.colour, width=1.5, dashed=True), "line") for mark in chart.marks),
    ]
    _add_legend(canvas, entries)
    # These are long, and would set the width of every column.
    _add_legend(canvas, [(rug.label, Pen(rug.colour, width=1.3), "tick") for rug in chart.rugs])


def room_for_plot(canvas: Canvas, chart: Chart, top: float) -> float | None:
    """What the theme's height leaves for a plot that starts at `top`, if the theme has a height."""
    if canvas.theme.chart_height is None:
        return None
    trial = replace(canvas, height=_UNDER_PLOT, words=[], boxes=[], logo=None)
    _add_notes(trial, chart)
    return canvas.theme.chart_height - top - trial.height


def add_footing(canvas: Canvas, chart: Chart, plot: Plot) -> None:
    half = canvas.measure(plot.x.title, 13) / 2
    middle = min(max((plot.area.left + plot.area.right) / 2, half + 4), canvas.width - half - 4)
    canvas.words.append(Words(plot.x.title, middle, plot.area.bottom + 41, 13, align="center"))
    canvas.height = plot.area.bottom + _UNDER_PLOT
    _add_notes(canvas, chart)
    canvas.height = round(canvas.height)


def _add_notes(canvas: Canvas, chart: Chart) -> None:
    for note in dict.fromkeys([(chart.y or chart.x).quantity.meaning, *chart.notes]):
        if note.startswith("Warning"):
            _add_warning(canvas, note)
        else:
            canvas.paragraph(note, 12, MUTED)
    canvas.height += 3
    signature, top = canvas.theme.signature, canvas.height
    canvas.paragraph(chart.credit, _CREDIT_SIZE, FAINT)
    if signature:
        both = canvas.measure(chart.credit, _CREDIT_SIZE) + 16 + canvas.measure(signature, _SIGNATURE_SIZE, True)
        y = (top if both <= canvas.room else canvas.height + 2) + _CREDIT_SIZE * LEADING / 2
        for line in canvas.wrap(signature, _SIGNATURE_SIZE, canvas.room, True):
            canvas.words.append(Words(line, canvas.width - MARGIN, y, _SIGNATURE_SIZE, INK, "right", bold=True))
            canvas.height = max(canvas.height, y + _CREDIT_SIZE * LEADING / 2)
            y += _SIGNATURE_SIZE * LEADING
    canvas.height += 10


def _add_warning(canvas: Canvas, note: str) -> None:
    top = canvas.height + 2
    canvas.height = top + 2
    _add_alert(canvas, note, WARN_INK)
    bottom = canvas.height + 2
    canvas.boxes.append(Box(MARGIN - 9, top, canvas.width - MARGIN + 6, bottom, WARN_WASH))
    canvas.boxes.append(Box(MARGIN - 9, top, MARGIN - 6, bottom, WARN))
    canvas.height = bottom + 1


def _add_alert(canvas: Canvas, words: str, colour: str, bold: bool = False) -> None:
    """In the plain font, since a theme's may be one of symbols."""
    for line in text.wrap(words, 12, canvas.room, bold, most=_MOST_ALERT_LINES):
        canvas.words.append(Words(line, MARGIN, canvas.height + 6 * LEADING, 12, colour, bold=bold, plain=True))
        canvas.height += 12 * LEADING


def _add_legend(canvas: Canvas, entries: list[tuple[str, Pen, str]]) -> None:
    entries = [entry for entry in entries if entry[0]]
    if not entries:
        return
    sample, step = 32, LEGEND_SIZE * LEADING + 2
    widths = [sample + canvas.measure(label, LEGEND_SIZE, pen.width > 3) + 18 for label, pen, _ in entries]
    # Entries that need several rows line up in columns.
    if (len(entries) > 4 and sum(widths) > canvas.room + 18) or any("\n" in label for label, _, _ in entries):
        columns = max(int((canvas.room + 18) // max(widths)), 1)
        widths = [(canvas.room + 18) / columns] * len(entries)
    x, row_height = float(MARGIN), 0.0
    for (label, pen, shape), width in zip(entries, widths):
        if x > MARGIN and x + width > canvas.width - MARGIN + 19:
            x, canvas.height, row_height = MARGIN, canvas.height + row_height, 0
        y = canvas.height + step / 2
        if shape == "box":
            canvas.boxes.append(Box(x + 10, y - 6, x + 25, y + 6, pen.colour))
        elif shape == "tick":
            canvas.strokes += [Stroke(x + at, y - 3, x + at, y + 3, pen) for at in (7, 15, 19)]
        else:
            canvas.strokes.append(Stroke(x, y, x + 25, y, pen._replace(width=max(pen.width, 2)), shape == "dot"))
        lines = canvas.wrap(label, LEGEND_SIZE, canvas.room - sample, pen.width > 3)
        for number, line in enumerate(lines):
            canvas.words.append(Words(line, x + sample, y + number * step, LEGEND_SIZE, bold=pen.width > 3))
        x, row_height = x + width, max(row_height, len(lines) * step)
    canvas.height += row_height + 6

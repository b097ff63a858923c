"""Charts become gnuplot scripts and data files, and those become SVG and PNG."""

import os
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count
from pathlib import Path

from ...module_utils.errors import UserError
from ...module_utils.text import prose
from ..vocabulary.templates import TEMPLATES, environment
from ..vocabulary.theme import LIGHT, Theme
from . import fonts, frame, layout_bars, layout_lines, logo_copy, palette, process, text
from .canvas import Canvas, Stroke, Trace
from .model import Chart, Pen
from .scales import TICK_SIZE

OLDEST = (5, 4)
PNG_SCALE = 2
_CHARTS_PER_PROCESS = 8  # Fewer are not worth another start.
_INSTALL = "Install it on this machine: `apt install gnuplot-nox`, `dnf install gnuplot` or `brew install gnuplot`."


def _number(value: float) -> str:
    return "NaN" if value != value else f"{value:.7g}"


def _rows(trace: Trace) -> str:
    # One format for the whole block: a call for each number took longer than the layout.
    line = " ".join(["%.7g"] * len(trace.rows[0])) + "\n"
    return "".join([line % row for row in trace.rows]).replace("nan", "NaN")


_SCRIPTS = environment(TEMPLATES / "gnuplot")
_SCRIPTS.globals.update(png_scale=PNG_SCALE, tick_size=TICK_SIZE, logo_name=logo_copy.NAME, palette=palette)
_SCRIPTS.filters.update(quote=text.quote, number=_number, rows=_rows, pixels="{:.1f}".format)


def require() -> str:
    """The path of a gnuplot that can draw our charts."""
    program = shutil.which("gnuplot")
    if not program:
        raise UserError(f"gnuplot draws the charts, and it is not on PATH. {_INSTALL}")
    answer = process.run(program, ["-e", "set print '-'; print GPVAL_VERSION; print GPVAL_TERMINALS"], None).stdout
    version = re.match(r"(\d+)\.(\d+)", answer)
    if not version or (int(version[1]), int(version[2])) < OLDEST:
        found = f"is version {version[0]}" if version else "does not run"
        raise UserError(f"{program} {found}, and the charts need gnuplot {OLDEST[0]}.{OLDEST[1]} or later. {_INSTALL}")
    for terminal in ("svg", "pngcairo"):
        if terminal not in answer.split():
            raise UserError(f"{program} was built without the {terminal} terminal, which the charts need. {_INSTALL}")
    return program


def draw(charts: Sequence[Chart], folder: Path, units: str, theme: Theme = LIGHT) -> None:
    """Write NAME.gp, .dat, .svg and .png for each chart. `folder` is new, so it holds nobody else's scripts."""
    program = require()
    face = fonts.measured(program, theme.font)
    folder.mkdir()
    taken = {logo_copy.NAME}
    if theme.logo and theme.logo.pixels:
        width, height = logo_copy.size(theme.logo.pixels, theme.chart_width)
        copy = logo_copy.png(program, theme.logo, theme.logo.pixels, width * PNG_SCALE, height * PNG_SCALE)
        (folder / f"{logo_copy.NAME}.png").write_bytes(copy)
    for chart in charts:
        chart.name = _file_name(chart.name, taken)
        for suffix, content in render(chart, units, theme, face).items():
            (folder / f"{chart.name}.{suffix}").write_text(content, encoding="utf-8")
    scripts = [f"{chart.name}.gp" for chart in charts]
    processes = min(os.cpu_count() or 1, 8, -(-len(scripts) // _CHARTS_PER_PROCESS))
    with ThreadPoolExecutor(max(processes, 1)) as pool:
        for done in pool.map(lambda first: process.run(program, scripts[first::processes], folder), range(processes)):
            if done.returncode:
                raise UserError(f"gnuplot could not draw a chart: {prose(done.stderr.strip()[-400:])}")


def render(chart: Chart, units: str, theme: Theme = LIGHT, face: text.Face = text.PLAIN) -> dict[str, str]:
    """The script and the data of a chart, by file suffix."""
    canvas = Canvas(theme, face)
    frame.add_heading(canvas, chart)
    if chart.y is None:
        plot = layout_bars.add_plot(canvas, chart, units)
    else:
        plot = layout_lines.add_plot(canvas, chart, chart.y, units)
        for mark in chart.marks:
            pen, area = Pen(mark.colour, width=1.5, dashed=True), plot.area
            if mark.axis == "x" and plot.x.holds(mark.value):
                canvas.strokes.append(Stroke(plot.x_at(mark.value), area.top, plot.x_at(mark.value), area.bottom, pen))
            elif mark.axis == "y" and plot.y.holds(mark.value):
                canvas.strokes.append(Stroke(area.left, plot.y_at(mark.value), area.right, plot.y_at(mark.value), pen))
    frame.add_footing(canvas, chart, plot)

    def rgb(colour: str, opacity: float = 1) -> str:
        clearness = f"{int(255 - 255 * opacity):02x}" if opacity < 1 else ""
        return f'"#{clearness}{palette.resolved(colour, theme)[1:]}"'

    def font(size: float, bold: bool = False, plain: bool = False) -> str:
        return text.font((text.PLAIN if plain else face).name, size, bold)

    def at(x: float, y: float) -> str:
        return f"screen X({x:.1f}),Y({y:.1f})"

    values = {"chart": chart, "canvas": canvas, "plot": plot, "rgb": rgb, "font": font, "at": at}
    return {suffix: _SCRIPTS.get_template(f"chart.{suffix}.j2").render(values) for suffix in ("gp", "dat")}


def _file_name(wanted: str, taken: set[str]) -> str:
    stem = re.sub(r"[^a-z0-9_-]+", "_", wanted.lower()).strip("-")[:120] or "chart"
    name = next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)
    taken.add(name)
    return name

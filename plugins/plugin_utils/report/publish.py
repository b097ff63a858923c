"""Put a page and its charts into a folder."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup

from ...module_utils.text import prose
from ..charts import gnuplot
from ..charts.model import Chart
from ..vocabulary.templates import TEMPLATES, environment
from ..vocabulary.theme import LIGHT, Theme
from .page import Page

_DEFINITIONS = re.compile(r"<defs>.*?</defs>", re.DOTALL)
# What gnuplot writes into every SVG, and a page does not need.
_PADDING = (
    (re.compile(r"\A.*?<svg\s.*?(viewBox=\"[^\"]*\").*?</desc>", re.DOTALL), r"<svg \1>"),
    (_DEFINITIONS, ""),
    (re.compile(r"[\n\t]+"), " "),
    (re.compile(r"<title>[^<]*</title>"), ""),
    (re.compile(r"<g [^<>]*>\s*</g>"), ""),
    (re.compile(r"(<g) id=\"gnuplot_\w+\""), r"\1"),
)

_PAGES = environment(TEMPLATES / "report")
_PAGES.finalize = lambda value: prose(value) if type(value) is str else value
_PAGES.filters["kind"] = lambda block: type(block).__name__


def write_summary(summary: Mapping[str, object], staging: Path) -> None:
    content = json.dumps(summary, indent=1, ensure_ascii=False) + "\n"
    (staging / "summary.json").write_text(content, encoding="utf-8")


def write_page(page: Page, staging: Path, units: str, theme: Theme = LIGHT) -> None:
    charts = page.charts()
    gnuplot.draw(charts, staging / "charts", units)

    def source(chart: Chart) -> str:
        return (staging / "charts" / f"{chart.name}.svg").read_text(encoding="utf-8", errors="replace")

    def inline(chart: Chart) -> Markup:
        svg = source(chart)
        for pattern, replacement in _PADDING:
            svg = pattern.sub(replacement, svg)
        return Markup(svg)

    # Every chart uses the same marker shapes, so the page defines them once.
    markers = Markup("".join(_DEFINITIONS.findall(source(charts[0]))) if charts else "")
    html = _PAGES.get_template("page.html.j2").render(page=page, inline=inline, markers=markers)
    (staging / "report.html").write_text(html, encoding="utf-8")

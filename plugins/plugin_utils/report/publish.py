"""Put a page and its charts into a folder."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from pathlib import Path

from markupsafe import Markup

from ...module_utils.text import prose
from ..charts import gnuplot, palette
from ..charts.model import Chart
from ..vocabulary.templates import TEMPLATES, environment
from ..vocabulary.theme import LIGHT, PLAIN_FONT, Theme
from . import markdown
from .page import Block, Charts, Page, Table

_DEFINITIONS = re.compile(r"<defs>.*?</defs>", re.DOTALL)
_LOGO = re.compile(r"<image (x='[^']*' y='[^']*')([^>]*>)")
# What gnuplot writes into every SVG, and a page does not need.
_PADDING = (
    (re.compile(r"\A.*?<svg\s.*?(viewBox=\"[^\"]*\").*?</desc>", re.DOTALL), r"<svg \1>"),
    (_DEFINITIONS, ""),
    (_LOGO, r"<use href='#chart.logo' \1/>"),
    (re.compile(r"[\n\t]+"), " "),
    (re.compile(r"<title>[^<]*</title>"), ""),
    (re.compile(r"<g [^<>]*>\s*</g>"), ""),
    (re.compile(r"(<g) id=\"gnuplot_\w+\""), r"\1"),
)
_PAGE_ROOM = 1232  # Pixels, inside the margins of a page at its widest.
_SMALLEST_SCALE = 0.75  # At which charts stand side by side.
_LONGEST_WORD = 48  # A longer run of letters is no word, and may be broken.


def _charts_joined(blocks: Sequence[Block]) -> Iterator[Block]:
    """Neighbouring blocks of charts as one, so that they share rows."""
    for are_charts, run in groupby(blocks, lambda block: isinstance(block, Charts)):
        if are_charts:
            yield Charts([chart for block in run if isinstance(block, Charts) for chart in block.charts])
        else:
            yield from run


def _longest_word(cell: object) -> int:
    return max(map(len, str(cell).split()), default=0)


def _least_letters(table: Table) -> int:
    """How narrow a table can be with every word whole, in letters. Only heads and columns of words wrap."""
    total = 0
    for index, (head, *cells) in enumerate(zip_longest(table.head, *table.rows, fillvalue="")):
        if index in table.word_columns:
            widths = [min(_longest_word(cell), _LONGEST_WORD) for cell in cells]
        else:
            widths = [len(line) for cell in cells for line in str(cell).split("\n")]
        total += max([_longest_word(head), *widths]) + 2
    return total


_PAGES = environment(TEMPLATES / "report")
_PAGES.finalize = lambda value: prose(value) if type(value) is str else value
_PAGES.filters.update(
    kind=lambda block: type(block).__name__, charts_joined=_charts_joined, least_letters=_least_letters
)
_PAGES.tests["endless"] = lambda cell: _longest_word(cell) > _LONGEST_WORD


def write_summary(summary: Mapping[str, object], staging: Path) -> None:
    content = json.dumps(summary, indent=1, ensure_ascii=False) + "\n"
    (staging / "summary.json").write_text(content, encoding="utf-8")


def write_page(page: Page, staging: Path, units: str, theme: Theme = LIGHT) -> None:
    charts = page.charts()
    gnuplot.draw(charts, staging / "charts", units, theme)

    def source(chart: Chart) -> str:
        return (staging / "charts" / f"{chart.name}.svg").read_text(encoding="utf-8", errors="replace")

    def inline(chart: Chart) -> Markup:
        svg = source(chart)
        for pattern, replacement in _PADDING:
            svg = pattern.sub(replacement, svg)
        return Markup(svg)

    # Every chart has the same marker shapes and logo, so the page defines them once.
    first = source(charts[0]) if charts else ""
    shared = _DEFINITIONS.findall(first)
    shared += [f"<defs><image id='chart.logo'{rest}</defs>" for _, rest in _LOGO.findall(first)]
    numbered = enumerate(page.sections, 1)
    html = _PAGES.get_template("page.html.j2").render(
        page=page,
        parts=[(part, list(sections)) for part, sections in groupby(numbered, lambda each: each[1].part)],
        inline=inline,
        markers=Markup("".join(shared)),
        theme=theme,
        own_font=theme.font != PLAIN_FONT,
        colours=palette.roles(theme),
        columns=max(int(_PAGE_ROOM / _SMALLEST_SCALE / theme.chart_width), 1),
    )
    (staging / "report.html").write_text(html, encoding="utf-8")
    markdown.write(page, staging, theme.signature)

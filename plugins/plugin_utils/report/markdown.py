"""report.md: a page for a blog or a forum, beside its charts."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import assert_never

from ..charts.model import Chart
from .markdown_text import bold, image, inline, lines
from .page import Block, Charts, Facts, Items, Listing, Page, Sentence, Sentences, Table, Text, Tiles

# Markdown has no colour, so these tones get a sign, and are set off as a quotation.
_SIGNS = {"warn": "⚠️", "bad": "⛔"}
# The one line break that every dialect knows.
_BREAK = "  \n"
_WIDEST_PADDING = 40


def write(page: Page, staging: Path, signature: str = "") -> None:
    """The charts must be drawn by now, since that settles their names."""
    (staging / "report.md").write_text("\n\n".join(filter(None, _page(page, signature))) + "\n", encoding="utf-8")


def _page(page: Page, signature: str) -> Iterator[str]:
    yield _heading(page.title, 1)
    yield _paragraph(page.subtitle)
    for block in page.opening:
        yield from _block(block, 2)
    for part, sections in groupby(page.sections, key=lambda section: section.part):
        yield _heading(part, 2)
        level = 3 if part else 2
        for section in sections:
            if shown := [text for block in section.blocks for text in _block(block, level + 1) if text]:
                yield from (_heading(section.title, level), *shown)
    yield "---"
    yield _paragraph(signature)
    yield "Made by ssdlab.bench."


def _block(block: Block, level: int) -> Sequence[str]:
    match block:
        case Text():
            return [_toned(_paragraph(block.text, block.lead), block.tone)]
        case Items():
            items = _list([_paragraph(item) for item in block.items])
            return [_toned("\n\n".join(filter(None, (bold(block.title), items))), block.tone)]
        case Tiles():
            width = 3 if any(tile.detail for tile in block.tiles) else 2
            rows = [[inline(tile.label), bold(tile.value), inline(tile.detail)][:width] for tile in block.tiles]
            return [_grid(["Figure", "Value", "Note"][:width], rows, [0, 2])]
        case Facts():
            pairs = [_paragraph(value, f"{name}:") for name, value in block.pairs]
            return _titled(block.title, level, _list(pairs))
        case Table():
            rows = [[*map(bold if index in block.bold_rows else inline, row)] for index, row in enumerate(block.rows)]
            grid = _grid([*map(inline, block.head)], rows, block.word_columns)
            return _titled(block.title, level, grid, _paragraph(block.note))
        case Charts():
            return [image(". ".join(filter(None, (each.title, each.subtitle))), _path(each)) for each in block.charts]
        case Sentences():
            return _titled(block.title, level, _list([_sentence(each) for each in block.sentences]))
        case Listing():
            # It helps only the owner of the folder.
            return []
        case _:
            assert_never(block)


def _titled(title: str, level: int, body: str, note: str = "") -> list[str]:
    return [_heading(title, level), body, note] if body else []


def _heading(title: str, level: int) -> str:
    return f"{'#' * level} {words}" if (words := inline(title)) else ""


def _paragraph(text: str, lead: str = "") -> str:
    return " ".join(filter(None, (bold(lead), _BREAK.join(lines(text)))))


def _toned(markdown: str, tone: str) -> str:
    if not markdown or tone not in _SIGNS:
        return markdown
    return "\n".join(f"> {line}" if line else ">" for line in f"{_SIGNS[tone]} {markdown}".split("\n"))


def _list(items: Sequence[str]) -> str:
    return "\n".join("- " + item.replace("\n", "\n  ") for item in items if item)


def _sentence(sentence: Sentence) -> str:
    caveat = f"{_SIGNS['warn']} {words}" if (words := bold(sentence.caveat)) else ""
    link = f"[Chart]({_path(sentence.chart)})" if sentence.chart else ""
    return " ".join(filter(None, (_paragraph(sentence.text, sentence.lead), caveat, link)))


def _path(chart: Chart) -> str:
    return f"charts/{chart.name}.png"


def _grid(head: Sequence[str], rows: Sequence[Sequence[str]], word_columns: Sequence[int]) -> str:
    if not rows:
        return ""
    count = max(map(len, (head, *rows)))
    cells = [[*row, *[""] * (count - len(row))] for row in (head, *rows)]
    widths = [min(max(4, *map(len, column)), _WIDEST_PADDING) for column in zip(*cells)]
    left = [column in word_columns for column in range(count)]
    cells.insert(1, [":".ljust(width, "-") if words else ":".rjust(width, "-") for width, words in zip(widths, left)])

    def line(row: Sequence[str]) -> str:
        padded = (cell.ljust(width) if words else cell.rjust(width) for cell, width, words in zip(row, widths, left))
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, cells))

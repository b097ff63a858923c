"""A report as plain data: sections made of blocks. All strings are text, never markup."""

from collections.abc import Sequence
from typing import NamedTuple

from ..charts.model import Chart


class Text(NamedTuple):
    text: str
    lead: str = ""  # Bold words before it.
    tone: str = ""  # quiet, good, warn or bad


class Items(NamedTuple):
    title: str
    items: Sequence[str]
    tone: str = ""


class Tile(NamedTuple):
    label: str
    value: str
    detail: str = ""


class Tiles(NamedTuple):
    tiles: Sequence[Tile]


class Facts(NamedTuple):
    title: str
    pairs: Sequence[tuple[str, str]]


class Table(NamedTuple):
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    word_columns: Sequence[int] = ()  # The others hold numbers.
    note: str = ""
    bold_rows: Sequence[int] = ()


class Charts(NamedTuple):
    charts: Sequence[Chart]


class Sentence(NamedTuple):
    """A finding. Its chart is somewhere on the same page."""

    text: str
    chart: Chart | None
    lead: str = ""
    caveat: str = ""  # What is wrong with the figures that it rests on.


class Sentences(NamedTuple):
    title: str
    sentences: Sequence[Sentence]


class Listing(NamedTuple):
    """A file's text, folded away until it is asked for."""

    title: str
    text: str


Block = Text | Items | Tiles | Facts | Table | Charts | Sentences | Listing


class Section(NamedTuple):
    title: str
    blocks: list[Block]
    minor: bool = False  # Small, and left out of the contents.
    part: str = ""  # Neighbours with the same part stand under it as a heading.


class Page(NamedTuple):
    title: str
    subtitle: str
    opening: list[Block]
    sections: list[Section]

    def charts(self) -> list[Chart]:
        blocks = [*self.opening, *(block for section in self.sections for block in section.blocks)]
        return [chart for block in blocks if isinstance(block, Charts) for chart in block.charts]


def not_shown(title: str, reason: Exception) -> Text:
    return Text(f"“{title}” is not shown: {str(reason).rstrip('.')}.", tone="quiet")

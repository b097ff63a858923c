"""What the sections of attached results share."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ...charts import kinds, palette
from ...charts.model import Axis, Bar, BarGroup, Chart
from ...figures.run_view import Run
from ...vocabulary.quantities import Quantity
from .. import excerpt
from ..entrants import Entrant, sign
from ..page import Block, Text


class Standing(NamedTuple):
    """A drive's place in a ranking."""

    value: float | None
    bars: Sequence[Bar]
    # It comes after all that are not.
    flattered: bool = False


def colour(index: int) -> str:
    return palette.pen(index).colour


def pale(of: str) -> str:
    return palette.blend(of, palette.PAPER, 0.55)


def bars(run: Run, name: str, title: str, what: Quantity, subtitle: str, groups: Sequence[BarGroup]) -> Chart:
    return kinds.signed(Chart(f"attached-{name}", title, Axis(what), groups=list(groups), subtitle=subtitle), run)


def ranking(
    name: str, title: str, what: Quantity, subtitle: str, everyone: Sequence[Entrant], places: dict[Entrant, Standing]
) -> list[Chart]:
    """A chart of the drives that have a standing, best first; none, if no drive has a value."""
    if all(its.value is None for its in places.values()):
        return []
    way = 1 if what.higher_is_better is False else -1
    found = sorted(
        places.items(), key=lambda each: (each[1].flattered, each[1].value is None, way * (each[1].value or 0))
    )
    chart = Chart(f"attached-{name}", title, Axis(what), subtitle=subtitle)
    shown = excerpt.fill(chart, {each: BarGroup(each.label, its.bars, each.highlighted) for each, its in found})
    if absent := [entrant.name for entrant in everyone if entrant not in places]:
        chart.notes.append(
            f"No such result: {', '.join(absent) if len(absent) < 3 else f'{len(absent)} other drives'}."
        )
    return [sign(chart, shown, ())]


def absence(everyone: Sequence[Entrant], having: Collection[Entrant]) -> Iterator[Block]:
    if names := [entrant.name for entrant in everyone if entrant not in having]:
        yield Text(
            ", ".join(names) if len(names) <= 12 else f"{len(names)} drives",
            "Not attached, or not readable, for:",
            "quiet",
        )

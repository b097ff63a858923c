"""Which points a chart shows, in which groups, and the words for their workload."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..figures.run_view import Run
from ..result.summary import Point
from ..vocabulary.chart_kinds import CHART_KINDS
from ..vocabulary.metrics import matches
from ..vocabulary.schema import Spec, as_list
from ..vocabulary.units import describe as describe
from ..vocabulary.units import is_number, show
from . import palette
from .model import Pen

# A point, or anything else with a value of each axis, such as a workload.
_Keyed = TypeVar("_Keyed", bound=Mapping[str, object])

MOST_GROUPS = 24
NOT_MEASURED = "none of its points was measured"
NO_SUCH_FIGURE = "none of its points has this figure"
_DIRECTIONS: dict[tuple[float, ...], str] = {(): "", (0,): "writes", (100,): "reads", (0, 100): "reads and writes"}


class NothingToDraw(Exception):
    """The message stands in the report in place of the chart."""


@dataclass
class Group:
    """The points behind one line, or behind one bar of each category."""

    label: str
    run: Run
    phase: str
    points: list[Point]
    pen: Pen = palette.CONTEXT

    def words(self, text: str) -> str:
        """After its label, or as a sentence where it has none."""
        return f"{self.label}: {text}" if self.label else text[0].upper() + text[1:]


def sources(spec: Spec, phase: str | None) -> list[Spec]:
    """A phase's chart shows that phase and any `beside` it; an overview shows those that it is `from`."""
    if phase is None:
        return list(spec["from"])
    return [
        {"phase": phase, **{key: spec[key] for key in ("where", "except", "label") if key in spec}},
        *spec.get("beside", []),
    ]


def selected(run: Run, source: Spec, of: str = "points") -> list[Point]:
    return [
        point
        for point in run.points(source["phase"], of)
        if matches(point, source.get("where", {})) and not (source.get("except") and matches(point, source["except"]))
    ]


def varying(points: Sequence[Point], axes: Iterable[str]) -> list[str]:
    return [axis for axis in axes if len({str(point.get(axis)) for point in points}) > 1]


def split(points: Sequence[_Keyed], axes: Sequence[str], units: str) -> dict[str, list[_Keyed]]:
    parts: dict[str, list[_Keyed]] = {}
    for point in points:
        parts.setdefault(describe(point, axes, units), []).append(point)
    return parts


def series_axes(spec: Spec, run: Run, phase: str, points: Sequence[Point]) -> list[str]:
    """Those that the chart names, and any other that varies: unlike points are never joined into one line."""
    axes = varying(points, run.axes(phase))
    kind = CHART_KINDS[spec["kind"]]
    along = [key for key in (*as_list(spec.get("x")), spec.get("label_by"), kind.along) if key in run.axes(phase)]
    along = along or {"no_axis": [], "last_axis": axes[-1:], "every_axis": axes}[kind.series_spans]
    named = as_list(spec.get("series"))
    return [*named, *(axis for axis in axes if axis not in (*along, *named))]


def groups(run: Run, spec: Spec, phase: str | None) -> list[Group]:
    origins = sources(spec, phase)
    found = []
    for source in origins:
        points = selected(run, source, spec.get("of", "points"))
        name = source.get("label") or (run.title(source["phase"]) if len(origins) > 1 else "")
        for part, members in split(points, series_axes(spec, run, source["phase"], points), run.units).items():
            found.append(Group(", ".join(filter(None, (name, part))), run, source["phase"], members))
    if not found or (phase and found[0].phase != phase):
        raise NothingToDraw(NOT_MEASURED)
    if len(found) > MOST_GROUPS:
        raise NothingToDraw(f"it would have {len(found)} series. Narrow it to {MOST_GROUPS} with `where`")
    for group, pen in zip(found, palette.pens(len(found), ordered=len(origins) == 1)):
        group.pen = pen
    return found


def numbers(points: Iterable[Mapping[str, object]], key: str) -> list[float]:
    """Each number that the key has, from the lowest up."""
    return sorted({each for point in points if is_number(each := point.get(key))})


def span(values: Sequence[float], dimension: str, units: str = "MB") -> str:
    """From the first to the last: "4 KiB to 1 MiB"."""
    ends = dict.fromkeys(show(value, dimension, units) for value in (*values[:1], *values[-1:]))
    return ("–" if dimension == "count" else " to ").join(ends)


def workload(points: Sequence[Mapping[str, object]]) -> str:
    """What these points have in common, and the span of what they don't: "Random 4 KiB · 70% reads · QD1–256"."""
    patterns = split([point for point in points if point.get("pattern")], ["pattern"], "MB")
    sizes = {name: span(numbers(its, "block_bytes"), "size") or "mixed-size" for name, its in patterns.items()}
    access = " and ".join(f"{name} {size}" for name, size in sizes.items())
    if len(set(sizes.values())) == 1:
        access = f"{' and '.join(sizes)} {next(iter(sizes.values()))}"
    # Where one point mixes in ways that no share describes, the others don't speak for it.
    reads = tuple(numbers(points, "read_pct")) if all(point.get("read_pct") is not None for point in points) else ()
    mix = _DIRECTIONS.get(reads, f"I/O, {span(reads, 'percent')} reads")
    depth, threads = (span(numbers(points, key), "count") for key in ("qd", "threads"))
    parts = (
        f"{access[:1].upper()}{access[1:]} {mix}".strip(),
        f"QD{depth}" if depth else "",
        f"{threads} threads" if threads not in ("", "1") else "",
    )
    return " · ".join(filter(None, parts))

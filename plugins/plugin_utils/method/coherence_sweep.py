"""The checks of a sweep that a schema can't express."""

from collections.abc import Iterator
from typing import Any

from ..vocabulary import amounts
from ..vocabulary.schema import Spec
from . import sweep


def problems(typed: Spec) -> Iterator[tuple[str, str]]:
    """Each problem, with its key in the sweep."""
    for key, spec in typed.items():
        yield from ((key, problem) for problem in (_cases(spec, typed) if key == "cases" else _axis(key, spec)))


def extremes(typed: Spec) -> Iterator[Spec]:
    """A few points, in which each listed value and each end of a series occurs."""
    options = [
        [sweep.values_of(case) for case in spec] if key == "cases" else [{key: value} for value in _ends(spec)]
        for key, spec in typed.items()
    ]
    for number in range(max(map(len, options), default=1)):
        yield {axis: value for each in options for axis, value in each[number % len(each)].items()}


def of_point(point: Spec, typed: Spec) -> Iterator[str]:
    """Whether the sweep has this point."""
    if point.keys() != set(sweep.axes(typed)):
        yield f"track must give a value for each axis of the sweep: {', '.join(sweep.axes(typed)) or 'none'}."
    for key, spec in typed.items():
        axes = sweep.axes({key: spec})
        if {axis: sweep.nominal(axis, point[axis]) for axis in axes} not in sweep.choices(key, spec, sweep.nominal):
            named = ", ".join(f"{axis} {point[axis]}" for axis in axes)
            yield f"track names {named}, which is not in the sweep."


def _ends(spec: list[Any] | Spec) -> list[Any]:
    return spec if isinstance(spec, list) else [spec["from"], spec["to"]]


def _axis(axis: str, spec: list[Any] | Spec) -> Iterator[str]:
    values = spec if isinstance(spec, list) else [spec[key] for key in ("from", "to", "step") if key in spec]
    yield from _units(axis, values)
    numbers = [sweep.nominal(axis, value) for value in values]
    if isinstance(spec, list):
        if len(set(numbers)) < len(numbers):
            yield "a value is listed twice. To measure a point again, use `repeat` or `pass`."
    elif ("step" in spec) == ("times" in spec):
        yield "give either `step` or `times`."
    elif axis == "offset" and len({each.is_share for each in map(amounts.amount, values) if each.value}) > 1:
        yield "give `from`, `to` and `step` all as shares of the drive, or all as sizes."
    elif numbers[0] > numbers[1]:
        yield "`from` is above `to`. Swap them, or list the values."
    elif not numbers[2 if "step" in spec else 0]:
        yield "this series never grows: its `step` is 0, or it multiplies 0."
    elif axis == "bs" and any(choice[axis] % 512 for choice in sweep.choices(axis, spec, sweep.nominal)):
        yield "this series has a size that is no multiple of 512B. Make `times` a whole number, or list the sizes."


def _units(axis: str, values: list[Any]) -> Iterator[str]:
    if axis == "rate" and any(amounts.rate(value)[1] != "iops" for value in values):
        yield "a sweep over rate is in IOPS. Write plain numbers."


def _cases(cases: list[Spec], typed: Spec) -> Iterator[str]:
    axes = sweep.values_of(cases[0]).keys()
    if not axes or any(sweep.values_of(case).keys() != axes for case in cases):
        yield "give every case a value for the same axes."
    for axis in axes:
        if axis in typed:
            yield f"{axis} is also an axis of its own. Keep one of the two."
        yield from _units(axis, [case[axis] for case in cases])
    if len(sweep.choices("cases", cases, sweep.nominal)) < len(cases):
        yield "a case is listed twice. To measure a point again, use `repeat` or `pass`."

"""The values of a sweep's axes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..vocabulary import amounts
from ..vocabulary.schema import Spec

MOST_STEPS = 100_000


def series(spec: list[Any] | Spec, number: Callable[[Any], Any]) -> list[Any]:
    """An axis as numbers. A series always ends on `to`, and stops growing past the limit on steps."""
    if isinstance(spec, list):
        return [number(value) for value in spec]
    value, last = number(spec["from"]), number(spec["to"])
    step = number(spec["step"]) if "step" in spec else 0
    values: list[Any] = []
    while value < last and len(values) <= MOST_STEPS:
        values.append(value)
        grown = value + step if step else min(value * spec["times"], last)
        value = max(round(grown), value + 1) if isinstance(value, int) and isinstance(step, int) else grown
    return [*values, last]


def axes(sweep: Spec) -> list[str]:
    """The axes, outermost first. `cases` stands for those that its entries give."""
    return [axis for key, spec in sweep.items() for axis in (values_of(spec[0]) if key == "cases" else [key])]


def values_of(case: Spec) -> Spec:
    return {axis: value for axis, value in case.items() if axis != "only_if"}


def choices(key: str, spec: Any, number: Callable[[str, Any], Any]) -> list[Spec]:
    """What one key of a sweep gives each point in turn, as numbers."""
    if key == "cases":
        rows = [tuple((axis, number(axis, case[axis])) for axis in values_of(spec[0])) for case in spec]
    else:
        rows = [((key, value),) for value in series(spec, partial(number, key))]
    # On some drives two values are one, such as IU and 4KiB.
    return [dict(row) for row in dict.fromkeys(rows)]


def nominal(axis: str, typed: Any) -> Any:
    """A value as a number, before any drive is known. A share counts as that much of 1 TiB."""
    if axis == "range":
        amount = amounts.amount(typed)
        return int(amount.value * (2**40 if amount.is_share else 1))
    if axis == "offset":
        # Exact, so that a series of shares ends where it says.
        amount = amounts.amount(typed)
        return amount.value * (2**40 if amount.is_share else 1)
    if axis == "bs":
        return 2**14 if typed == "IU" else amounts.size(typed)
    if axis == "idle":
        return whole_if_possible(amounts.seconds(typed))
    return whole_if_possible(amounts.rate(typed)[0]) if axis == "rate" else typed


def whole_if_possible(number: float) -> float:
    return int(number) if number == int(number) else number

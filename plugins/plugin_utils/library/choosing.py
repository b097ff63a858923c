"""The drives and runs that the user's variables pick out."""

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from typing import TypeVar

from ...module_utils.errors import UserError
from ...module_utils.text import printable
from .drives import Drive, Unit, folded, grouped
from .shelf import ShelvedRun

_MOST_LISTED = 60
_Named = TypeVar("_Named", Unit, Drive)


def kept(units: Sequence[Unit], wanted: Iterable[str], latest: bool, baseline: ShelvedRun | None) -> list[Unit]:
    """As report_drives and report_latest ask. The baseline always stays."""
    chosen = {unit for name in wanted for unit in _matching(units, name, "report_drives")} or set(units)
    found = []
    for unit in units:
        runs = [run for run in unit.runs if run is not baseline and unit in chosen]
        if latest:
            complete = [run for run in runs if run.summary["status"] == "complete"]
            runs = [of_method[-1] for of_method in grouped(complete, lambda run: run.method_name)]
        found.append(Unit([run for run in unit.runs if run in runs or run is baseline], unit.aliases))
    if not any(run is not baseline for unit in found for run in unit.runs):
        why = (
            "report_latest keeps only complete runs, and none is" if latest else "report_drives keeps only the baseline"
        )
        raise UserError(f"No run is left to report on: {why}. Leave it out, or name other runs.")
    return [unit for unit in found if unit.runs]


def highlighted(drives: Sequence[Drive], wanted: str) -> list[Drive]:
    return _matching(drives, wanted, "report_highlight")


def _matching(everyone: Sequence[_Named], wanted: str, variable: str) -> list[_Named]:
    """An exact match wins. A part of a name will do where it can mean only one drive."""
    key = folded(wanted)

    def by_name(fits: Callable[[str], object]) -> list[_Named]:
        return [each for each in everyone if fits(folded(_name(each)))]

    exact = by_name(key.__eq__) or [each for each in everyone if any(key in _unit(each).aliases[r] for r in each.runs)]
    if found := exact or ("*" in key and by_name(lambda name: fnmatchcase(name, key.replace("[", "[[]")))):
        return found
    found = by_name(re.compile(rf"(?<!\w){re.escape(key)}(?!\w)").search) or by_name(lambda name: key in name)
    if len({_unit(each) for each in found}) == 1:
        return found
    names = [f"\n  {printable(_name(each), 200)}" for each in found or everyone]
    listed = "".join(names[:_MOST_LISTED]) + f"\n  and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)
    if found:
        raise UserError(f"{variable}: {wanted!r} fits {len(found)} drives. Which one? Give its whole name:{listed}")
    raise UserError(f"{variable}: no drive is named {wanted!r}. Give a model, a serial, a bench, or one of:{listed}")


def _unit(named: Unit | Drive) -> Unit:
    return named if isinstance(named, Unit) else named.unit


def _name(named: Unit | Drive) -> str:
    return named.runs[-1].name if isinstance(named, Unit) else named.name

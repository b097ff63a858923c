"""Which columns of power.csv give the time and the watts. Whatever is in doubt is asked, and power.yml answers."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ...module_utils.text import printable
from ..vocabulary.suggest import suggestion
from .power_columns import Column, Rail, known
from .power_settings import Names, Settings
from .source import key, quoted

Term = tuple[Column, ...]

_EXAMPLE_UNITS = {"time": "ms", "power": "mW", "voltage": "mV", "current": "mA"}
_BY_PRODUCT = "`voltage:` and `current:`"
# 3V and 3.3V may be one rail.
_SAME_RAIL_WITHIN = 0.15


class Formula(NamedTuple):
    time: Column
    terms: list[Term]  # The watts are the sum of each term's product.
    doubts: list[str]

    @property
    def used(self) -> list[Column]:
        return [self.time, *(column for term in self.terms for column in term)]

    def __str__(self) -> str:
        return " + ".join(" × ".join(column.title for column in term) for term in self.terms)


def places(head: list[str], name: str) -> list[int]:
    """Where a column is that power.yml names by its number, its title, or its title without the punctuation."""
    if name.isascii() and name.isdigit() and len(name) < 5:
        return [int(name) - 1] * (0 < int(name) <= len(head))
    exact = [place for place, title in enumerate(head) if " ".join(title.split()).casefold() == name.casefold()]
    return exact or [place for place, title in enumerate(head) if key(title) == key(name)]


def choose(head: list[str], settings: Settings) -> Formula:
    """Raises ValueError with the question."""
    columns, doubts = known(head), list[str]()
    named = {kind: [_named(head, kind, name) for name in names] for kind, names in settings.columns.items()}
    times = named.pop("time", None) or [column for column in columns if column.kind == "time"]
    # "Sample period us" is a time as well, but not the time.
    time = min(times, key=lambda column: (not column.size, "time" not in column.title.casefold()))
    if named:
        terms: list[Term] = [(column,) for column in named.get("power", ())]
        terms += zip(named.get("voltage", ()), named.get("current", ()))
    else:
        terms = _terms([column for column in columns if column.kind != "time" and column.place != time.place], doubts)
    used = Formula(time, terms, doubts).used
    for one, other in combinations(used, 2):
        if one.place == other.place and not one.kind == other.kind == "voltage":
            raise ValueError(f"power.yml names the column “{one.title}” twice. Name it once.")
    sized = _with_units(used, settings, doubts)
    return Formula(sized[time], [tuple(sized[column] for column in term) for term in terms], doubts)


def could_be_header(head: list[str], names: Names) -> int | None:
    """The place of the time, if this line has a time and something electrical."""
    columns = known(head)
    times = [each.place for each in sorted(columns, key=lambda each: not each.size) if each.kind == "time"]
    if "time" in names:
        times = places(head, names["time"][0]) or times
    electrical = [each.place for each in columns if each.kind != "time"] or [
        place for kind, its in names.items() for name in its if kind != "time" for place in places(head, name)
    ]
    return times[0] if times and electrical else None


def _named(head: list[str], kind: str, name: str) -> Column:
    found = places(head, name)
    if len(found) != 1:
        fix = "Give its number, counted from 1." if found else suggestion(name, [printable(each, 40) for each in head])
        raise ValueError(f"{'more than one' if found else 'no'} column is {quoted(name)}, as power.yml has it. {fix}")
    own = next((column for column in known(head) if column.place == found[0] and column.size), None)
    if own and own.kind != kind:
        raise ValueError(f"power.yml takes “{own.title}” for the {kind}, but its unit is that of a {own.kind}.")
    return Column(found[0], printable(head[found[0]], 40), kind, own.size if own else None)


def _with_units(used: list[Column], settings: Settings, doubts: list[str]) -> dict[Column, Column]:
    """A unit in power.yml is for the columns that have none. Only if all have one does it overrule theirs."""
    sized, lacking = {}, {column.kind: column for column in used if not column.size}
    if unanswered := [column for kind, column in lacking.items() if kind not in settings.units]:
        titles = " and ".join(f"“{column.title}”" for column in unanswered)
        lines = " and ".join(f"`{column.kind}_unit: {_EXAMPLE_UNITS[column.kind]}`" for column in unanswered)
        raise ValueError(
            f"{titles} {'end' if unanswered[1:] else 'ends'} in no unit that is known. "
            f"Which is it? Say so in power.yml, like {lines}."
        )
    for column in used:
        given = None if column.size and column.kind in lacking else settings.units.get(column.kind)
        if given and column.size and given != column.size:
            doubts.append(f"“{column.title}” is read in the {column.kind}_unit of power.yml, and not in its own.")
        sized[column] = column._replace(size=given or column.size)
    return sized


def _terms(columns: list[Column], doubts: list[str]) -> list[Term]:
    """The total if there is one. Otherwise each rail's power, or its voltage × current."""
    means = [column for column in columns if column.is_mean]
    if total := _total([column for column in means if column.kind == "power"]):
        return [(total,)]
    groups: dict[Rail | str, list[Column]] = {}
    for column in means:
        groups.setdefault(column.rail or column.rest, []).append(column)
    # The currents of several rails can be added, but have no one voltage.
    if len(groups) > 1 and all(each.is_total and each.kind == "current" for each in groups.get("", ())):
        groups.pop("", None)
    terms = [term for group in groups.values() if (term := _term(group))]
    if not terms:
        raise ValueError(
            f"no column gives a power or a current. In power.yml, name it under `power:`, or {_BY_PRODUCT}."
        )
    for one, other in combinations(terms, 2):
        if not _are_two_rails(one, other):
            raise _question(
                f"“{one[-1].title}” and “{other[-1].title}” may be two rails, or hold the same power.",
                [one[-1], other[-1]],
            )
    summed = {term[0].rail or term[0].rest for term in terms}
    for column in {each.rail or each.rest: each for each in columns}.values():
        if (column.rail or column.rest) not in summed and (
            column.rail or (column.kind == "voltage" and column.is_mean)
        ):
            lack = "has no current beside it" if column.is_mean else "is no mean"
            doubts.append(f"“{column.title}” {lack}, so the power of that rail is not counted.")
    return terms


def _total(powers: list[Column]) -> Column | None:
    """A power that names no rail is the total only if no other such column competes with it."""
    whole = [column for column in powers if not column.rail and (column.size or not column.rest)]
    plain = [column for column in whole if not column.rest]
    # "Total power" settles it, whatever else there is. "Power" or "Total system power" does not.
    rivals = plain if any(column.is_total for column in plain) else whole
    if plain and len(rivals) > 1:
        raise _question(f"“{rivals[0].title}” and “{rivals[1].title}” both look as if they are a total.", rivals)
    return plain[0] if plain else None


def _term(group: list[Column]) -> Term:
    """Of the columns of one rail."""
    powers, volts, amps = ([each for each in group if each.kind == kind] for kind in ("power", "voltage", "current"))
    for alike in [powers] if powers else [amps, volts] if amps else []:
        if len(alike) > 1:
            raise _question(
                f"one rail's {alike[0].kind} is there twice: “{alike[0].title}” and “{alike[1].title}”.", alike
            )
    if amps and not (powers or volts):
        raise ValueError(
            f"“{amps[0].title}” has no voltage of the same rail. "
            f"Export that, or pair them in power.yml under {_BY_PRODUCT}."
        )
    return (powers[0],) if powers else (volts[0], amps[0]) if amps else ()


def _are_two_rails(one: Term, other: Term) -> bool:
    """Only their voltages show it. A word that one has and the other lacks may be "input", or "total" in Korean."""
    first, second = one[-1].rail, other[-1].rail
    if not (first and second) or one[-1].rest != other[-1].rest:
        return False
    return first.standby != second.standby or abs(first.volts - second.volts) > _SAME_RAIL_WITHIN * max(
        first.volts, second.volts
    )


def _question(doubt: str, columns: Sequence[Column]) -> ValueError:
    one, other = (column.place + 1 for column in columns[:2])
    answer = f"`power: {one}` for one column, or `power: [{one}, {other}]` to add them"
    if any(column.kind != "power" for column in columns[:2]):
        answer = f"`power:`, or {_BY_PRODUCT}, each with a column or a list of those to add"
    return ValueError(f"{doubt} Which is the drive's? Say so in power.yml, by title or number: {answer}.")

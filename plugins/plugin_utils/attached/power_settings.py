"""power.yml: what the trace itself does not say. It is a file of its own, since a trace is too large to edit."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from ..vocabulary.unit_table import folded, size_of
from . import typed_yaml
from .power_columns import UNITS
from .power_start import EXAMPLE, unix_time
from .source import Source, quoted

# By quantity, the titles or numbers of its columns.
Names = Mapping[str, list[str]]

_SYMBOLS = {
    "time": "ns, us, ms, s, min or h",
    "power": "nW, uW, mW or W",
    "voltage": "nV, uV, mV or V",
    "current": "nA, uA, mA or A",
}
_KEYS = ("start", *_SYMBOLS, *(f"{kind}_unit" for kind in _SYMBOLS))
_UNITS = UNITS | {unit: ("time", float(size_of(unit))) for unit in ("min", "h")}
_MOST_COLUMNS = 32


class Settings(NamedTuple):
    start: float | None
    columns: Names
    units: Mapping[str, float]  # By quantity, the size.


NONE = Settings(None, {}, {})


def read(source: Source) -> Settings:
    """A key that is not known costs only itself. A bad value costs the trace, which it says how to read."""
    root = typed_yaml.read(source, _KEYS)
    fields = root.fields(_KEYS, source.remark)
    if not fields:
        raise root.error(f"it gives no start. Write a line such as `start: {EXAMPLE}`.")
    columns = {kind: [item.text() for item in fields[kind].items()] for kind in _SYMBOLS if kind in fields}
    for kind, names in columns.items():
        if not 0 < len(names) <= (most := 1 if kind == "time" else _MOST_COLUMNS):
            raise fields[kind].error(f"name {'one column' if most == 1 else f'1 to {most} columns'}.")
    if len(columns.get("voltage", ())) != len(columns.get("current", ())):
        raise (fields.get("current") or fields["voltage"]).error(
            "name a `voltage` for each `current`, in the same order."
        )
    units = {kind: entry.read(partial(_size, kind)) for kind in _SYMBOLS if (entry := fields.get(f"{kind}_unit"))}
    return Settings(fields["start"].read(unix_time) if "start" in fields else None, columns, units)


def _size(kind: str, typed: str) -> float:
    named, size = _UNITS.get(folded(typed), ("", 0))
    if named != kind:
        raise ValueError(f"{quoted(typed)} is no unit of {kind}. Write {_SYMBOLS[kind]}.")
    return size

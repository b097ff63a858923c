"""datasheet.yml: the maker's claims, and what follows from its endurance and capacitors."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial

from ...module_utils.errors import UserError
from ...module_utils.text import printable
from ..result.attached import Claim, Datasheet, Endurance, HoldUp
from ..vocabulary.quantities import PERCENTILES
from ..vocabulary.unit_table import DAYS_A_YEAR
from . import amounts, typed_yaml
from .numbers import for_json
from .source import Source
from .typed_yaml import Entry

_MOST_CLAIMS = 60
_WORKLOADS = {
    f"{pattern}_{name}": (pattern, read_pct)
    for pattern in ("seq", "rnd")
    for name, read_pct in (("read", 100), ("write", 0), ("mixed", None))
}
_FIGURES = {
    "speed": ("bw_bytes_s", amounts.SPEED),
    "iops": ("iops", amounts.IOPS),
    "latency": ("lat_mean_us", amounts.LATENCY),
    **{f"qos_{percentile}": (f"lat_us.{percentile}", amounts.LATENCY) for percentile in PERCENTILES},
}
_CLAIM_KEYS = (*_FIGURES, "qd", "threads", "block", "read_pct")
_ENDURANCE = {
    "capacity": amounts.CAPACITY,
    "endurance": amounts.ENDURANCE,
    "warranty": amounts.WARRANTY,
    "dwpd": amounts.DWPD,
}
_HOLD_UP = {"capacitance": amounts.CAPACITANCE, "voltage": amounts.VOLTAGE, "power": amounts.POWER}
_KEYS = ("source", *_WORKLOADS, *_ENDURANCE, "hold_up")


def read(source: Source, capacity_bytes: int) -> Datasheet:
    """A fault leaves out the entry that has it, and no other."""
    fields = typed_yaml.read(source, _KEYS).fields(_KEYS, source.remark)
    sheet: Datasheet = {"file": source.name, "source": None, "claims": [], "endurance": None, "hold_up": None}
    for name, entry in fields.items():
        for item in entry.items()[: _MOST_CLAIMS + 1] if name in _WORKLOADS else [entry]:
            with _left_out_if_bad(source):
                if name in _WORKLOADS and not item.is_blank:
                    sheet["claims"] += _claims(item, *_WORKLOADS[name])
                elif name == "source":
                    sheet["source"] = printable(item.text(), 300)
                elif name == "hold_up":
                    sheet["hold_up"] = _hold_up(item)
    sheet["endurance"] = _endurance({name: fields[name] for name in _ENDURANCE if name in fields}, capacity_bytes)
    if len(sheet["claims"]) > _MOST_CLAIMS:
        raise source.error(f"it has more than {_MOST_CLAIMS} claims, the most that are read.")
    if not (sheet["claims"] or sheet["endurance"] or sheet["hold_up"]):
        raise source.error("it has no claim that can be used. Type in the maker's figures, with their units.")
    return sheet


@contextmanager
def _left_out_if_bad(source: Source) -> Iterator[None]:
    try:
        yield
    except UserError as problem:
        source.remark(UserError(f"{problem} This entry is left out."))


def _amounts(fields: dict[str, Entry], kinds: dict[str, amounts.Kind]) -> dict[str, amounts.Amount]:
    """Those that can be read."""
    found = {}
    for name in filter(fields.__contains__, kinds):
        with _left_out_if_bad(fields[name].source):
            found[name] = fields[name].read(kinds[name])
    return found


def _claims(entry: Entry, pattern: str, read_pct: int | None) -> list[Claim]:
    """With no measurement yet. A bad figure costs itself, and a bad condition all the figures that it is for."""
    unknown: list[UserError] = []
    fields = (
        {entry.read(partial(_figure, pattern)): entry} if entry.is_text else entry.fields(_CLAIM_KEYS, unknown.append)
    )
    if unknown:
        # It may be a condition.
        raise unknown[0]
    if not fields.keys() & _FIGURES:
        return []
    if "read_pct" in fields:
        given = fields["read_pct"].read(lambda typed: amounts.whole(typed, 0, 100))
        if read_pct not in (None, given):
            raise fields["read_pct"].error(f"{given}% reads is a mix. Put it under {pattern}_mixed.")
        read_pct = given
    if read_pct is None:
        raise entry.error("a mix needs its share of reads, such as `read_pct: 70`.")
    if "threads" in fields and "qd" not in fields:
        raise fields["threads"].error("give `qd` too: the queue depth of each thread.")
    block = fields["block"].read(amounts.block_bytes) if "block" in fields else None
    qd = fields["qd"].read(amounts.whole) if "qd" in fields else None
    threads = fields["threads"].read(amounts.whole) if "threads" in fields else 1
    claimed = _amounts(fields, {name: kind for name, (_, kind) in _FIGURES.items()})
    return [
        {
            "pattern": pattern,
            "read_pct": read_pct,
            "block_bytes": block,
            "qd": qd,
            "threads": threads,
            "metric": _FIGURES[name][0],
            "claimed": for_json(value),
            "unit": unit,
            "unit_size": for_json(size),
            "measured": None,
            "measured_pct": None,
            "met": None,
            "measured_by": None,
            "reason": None,
        }
        for name, (value, unit, size) in claimed.items()
    ]


def _figure(pattern: str, typed: str) -> str:
    """Which figure a claim with no key is."""
    if pattern == "seq":
        return "iops" if "iops" in typed.casefold() else "speed"
    return "speed" if amounts.SPEED.is_unit_of(typed) else "iops"


def _endurance(fields: dict[str, Entry], drive_bytes: int) -> Endurance | None:
    given = {name: amount.value for name, amount in _amounts(fields, _ENDURANCE).items()}
    # The drive's own does not stand in for one that could not be read: the datasheet may mean another.
    capacity = given.get("capacity") if "capacity" in fields else Fraction(drive_bytes)
    written, years, claimed = (given.get(name) for name in ("endurance", "warranty", "dwpd"))
    if not (written or claimed or years):
        return None
    if written and "warranty" not in fields:
        entry = fields["endurance"]
        entry.source.remark(entry.error("DWPD follows only with the warranty, such as `warranty: 3 years`."))
    # What one drive write a day comes to over the warranty.
    one_a_day = capacity * years * DAYS_A_YEAR if capacity and years else None
    total = written or (claimed * one_a_day if claimed and one_a_day else None)
    return {
        "capacity_bytes": for_json(capacity) if capacity else None,
        "warranty_years": for_json(years) if years else None,
        "written_bytes": for_json(total) if total else None,
        "dwpd": for_json(written / one_a_day) if written and one_a_day else None,
        "claimed_dwpd": for_json(claimed) if claimed else None,
    }


def _hold_up(entry: Entry) -> HoldUp | None:
    fields = entry.fields(("capacitors", *_HOLD_UP), entry.source.remark)
    if not fields:
        return None
    if missing := [name for name in ("capacitors", *_HOLD_UP) if name not in fields]:
        raise entry.error(f"it needs {' and '.join(missing)} too.")
    count = fields["capacitors"].read(amounts.whole)
    farads, volts, watts = (fields[name].read(kind).value for name, kind in _HOLD_UP.items())
    joules = count * farads * volts**2 / 2
    return {
        "capacitors": count,
        "capacitance_f": for_json(farads),
        "voltage_v": for_json(volts),
        "power_w": for_json(watts),
        "energy_j": for_json(joules),
        "time_us": for_json(joules / watts * 10**6),
    }

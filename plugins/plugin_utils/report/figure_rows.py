"""figures.csv: every figure of one run or of many, in one long table."""

import csv
import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from ..figures.tables import cell
from ..figures.warning_kinds import WARNING_KINDS
from ..result.summary import Summary
from .figure_groups import PLACE, groups

COLUMNS = (
    *("run", "drive", "method", "phase", "source", *PLACE),
    *("figure", "value", "unit", "reason", "caveat", "warnings", "run_flags"),
)
# A cell keeps six decimals, too few for a capacitance in farads.
_SMALL = 1e-3


def write(runs: Sequence[tuple[str, str, Summary]], staging: Path) -> None:
    """Each run is its id, the drive's name as it is shown, and its summary."""
    with (staging / "figures.csv").open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(COLUMNS) + "\n")
        for run in runs:
            file.writelines(_lines(*run))


def _lines(run_id: str, drive: str, summary: Summary) -> Iterator[str]:
    """Most of a row is the same throughout its group, so that part is quoted once."""
    flags, warnings = _run_flags(summary), {phase: _warnings(summary, phase) for phase in (None, *summary["phases"])}
    for source, phase, place, figures in groups(summary):
        before = _cells(run_id, drive, summary["method"]["name"], phase, source, *map(place.get, PLACE))
        after = _cells(warnings[phase], flags)
        for name, value, unit, reason, caveat in figures:
            yield f"{before},{_text(name)},{_number(value)},{unit},{_text(reason)},{caveat},{after}\n"


def _run_flags(summary: Summary) -> str:
    flags = {
        "simulated": summary["drive"]["simulated"],
        "rehearsal": summary["drive"]["rehearsal"],
        "read_only": summary["drive"]["read_only"],
        "file_system": summary["drive"]["file_system"],
        "not_exact": not summary["exact"],
        "damaged": bool(summary["damage"]),
        summary["status"]: summary["status"] != "complete",
    }
    return " ".join(flag for flag, holds in flags.items() if holds)


def _warnings(summary: Summary, phase: str | None) -> str:
    """A phase has its own, and those about the whole run. A figure of no phase has those about attached files."""
    kinds = (
        each["kind"]
        for each in summary["warnings"]
        if each["phase"] in (phase, None) and (each["kind"] in WARNING_KINDS) == bool(phase)
    )
    return " ".join(dict.fromkeys(kinds))


def _cells(*values: object) -> str:
    return ",".join(
        "" if value is None else _text(value) if isinstance(value, str) else cell(value) for value in values
    )


def _number(value: float | None) -> str:
    if isinstance(value, int):
        return f"{value:d}"
    return repr(float(value)) if value and abs(value) < _SMALL else cell(value)


@lru_cache(maxsize=1024)
def _text(text: str) -> str:
    quoted = io.StringIO()
    csv.writer(quoted, lineterminator="").writerow([cell(text)] if text else [])
    return quoted.getvalue()

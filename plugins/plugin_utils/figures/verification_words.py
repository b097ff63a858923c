"""The verdict of a verification in sentences, for the report and the terminal alike."""

from collections.abc import Mapping

from ...module_utils.records.verification import CHANGED, LOST, MISPLACED, UNREADABLE, UNWRITABLE, BadRange
from ..result.summary import PhaseSummary
from ..result.verification import Verification
from ..vocabulary.units import show

_CAUSES = {
    LOST: "what was written is gone",
    MISPLACED: "another place's data came back",
    CHANGED: "the data came back changed",
    UNREADABLE: "reads ended in an I/O error",
    UNWRITABLE: "writes ended in an I/O error",
}
_NAMED_RANGES = 3


def cause(bad: BadRange) -> str:
    return _CAUSES.get(bad["cause"], bad["cause"])


def verdict(found: Verification, units: str) -> tuple[str, str]:
    """A few words, and the sentences after them."""

    def amount(count: int | None) -> str:
        return show(count, "bytes", units)

    size = amount(found["end_bytes"] - found["start_bytes"])
    origin = f"byte {found['start_bytes']:,}" if found["start_bytes"] else "the start"
    if found["passed"]:
        return "Verification passed.", f"All {size} from {origin} came back as written."
    bad = f"{amount(found['bad_bytes'])} of the {amount(found['checked_bytes'])} checked is bad: {_ranges(found)}."
    if found["passed"] is None:
        read = f"{amount(found['checked_bytes'])} of {size} was checked." if found["checked_bytes"] else ""
        return "Verification did not finish.", bad if found["bad_ranges"] else read or "Nothing was checked."
    return "Verification failed.", f"{bad} From {origin}, {amount(found['usable_bytes'])} is usable."


def failure(phases: Mapping[str, PhaseSummary], units: str) -> str | None:
    """Why a run is a failure though it may be complete."""
    said = [
        f"Verification failed in {name}. {verdict(phase['verification'], units)[1]}"
        for name, phase in phases.items()
        if "verification" in phase and phase["verification"]["passed"] is False
    ]
    return "\n".join(said) or None


def _ranges(found: Verification) -> str:
    ranges = found["bad_ranges"]
    named = [
        f"bytes {bad['start_bytes']:,} to {bad['end_bytes'] - 1:,} ({cause(bad)})" for bad in ranges[:_NAMED_RANGES]
    ]
    if (more := len(ranges) - len(named)) or found["bad_ranges_cut"]:
        named.append(f"and {'over ' * found['bad_ranges_cut']}{more} more range{'s' * (more != 1)}")
    return "; ".join(named)

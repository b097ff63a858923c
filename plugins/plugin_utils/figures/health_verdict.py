"""The drive's health in one word, by its own account. What it does not tell never counts as good."""

from collections.abc import Iterator
from contextlib import suppress

from ...module_utils.drive import health as smart
from ...module_utils.errors import UserError
from ...module_utils.records.manifest import Reading
from ..result.findings import Health
from ..result.folder import Result
from . import health

WORN_PCT = 90
# A SATA drive passes its own check with many of these. By smartctl's names, since makers reuse the numbers.
_BAD_SECTORS = {
    "Reallocated_Sector_Ct": "reallocated sectors",
    "Current_Pending_Sector": "sectors that it can't read",
    "Offline_Uncorrectable": "sectors that failed its self-test",
}


def of_result(result: Result) -> Health:
    before, after = health.ends(result)
    if signs := list(_failing(result)):
        return {"verdict": "failing", "reason": f"The drive reports that {_joined(signs)}. Back up its data."}
    if signs := list(_cautions(result, before, after)):
        return {"verdict": "caution", "reason": f"The drive reports that {_joined(signs)}."}
    if after.get("critical_warning") is None:
        return {"verdict": None, "reason": _why_unknown(before, after)}
    errors, used = after.get("media_errors"), after.get("used_pct")
    told = [
        "no fault",
        *["no media errors"] * (errors is not None),
        *[f"{used}% of its life used"] * (used is not None),
    ]
    untold = ["media errors"] * (errors is None) + ["wear"] * (used is None)
    lacking = f" It does not report its {' or '.join(untold)}." * bool(untold)
    return {"verdict": "good", "reason": f"The drive reports {_joined(told)}.{lacking}"}


def _failing(result: Result) -> Iterator[str]:
    yield from health.fault_words(result)
    if count := sum(rise for rise, _ in health.rises(result, "media_errors")):
        yield f"its count of media errors rose by {count:,.0f} during the run"


def _cautions(result: Result, before: Reading, after: Reading) -> Iterator[str]:
    if errors := max(each.get("media_errors") or 0 for each in (before, after)):
        yield f"it has had {errors:,} media error{'s' * (errors != 1)}"
    if (used := max(each.get("used_pct") or 0 for each in (before, after))) >= WORN_PCT:
        yield f"{used}% of its rated life is used"
    yield from (f"it has {words}" for words in dict.fromkeys(_bad_sectors(result)))
    if health.heat(result):
        yield "it was too hot during the run"


def _bad_sectors(result: Result) -> Iterator[str]:
    for when in ("before", "after") if result.manifest["drive"].get("kind") == "sata" else ():
        with suppress(UserError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            for row in health.dump(result, when, "smartctl.json")["ata_smart_attributes"]["table"]:
                # The raw value may have other counters in its upper bytes. Its text begins with the count.
                if row["name"] in _BAD_SECTORS and smart.whole_number(row["raw"]["string"].partition(" ")[0]):
                    yield _BAD_SECTORS[row["name"]]


def _why_unknown(before: Reading, after: Reading) -> str:
    if after:
        return "The drive's SMART data does not say whether it has a fault."
    if before:
        return "SMART was read before the run, and not after it."
    return "No SMART data was read. That takes root, and an NVMe or SATA drive."


def _joined(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))

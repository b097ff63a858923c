"""What the drive said about itself before, during and after a run."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import cast

from ...module_utils.drive import health as smart
from ...module_utils.errors import UserError
from ...module_utils.fio_output import MAX_OUTPUT_BYTES, chunks
from ...module_utils.records.files import Json
from ...module_utils.records.manifest import Reading
from ...module_utils.records.step_kinds import kind_of
from ..result import shapes
from ..result.folder import Result
from ..vocabulary import metrics
from ..vocabulary.schema import record

_HEAT_COUNTERS = {
    "throttle_events": "its count of throttle events rose",
    "throttle_seconds": "its time throttled rose",
    "warning_minutes": "its time over the warning temperature rose",
    "critical_minutes": "its time over the critical temperature rose",
}
# The bits of NVMe's critical_warning, other than that for heat.
_FAULTS = {
    0: "its spare flash is under its threshold",
    2: "its reliability is degraded",
    3: "it has become read-only",
    4: "its power-loss protection has failed",
    5: "its persistent memory is unreliable",
}


def temperatures(result: Result) -> list[tuple[float, float]]:
    """Unix time and °C of each reading that was taken in a rest or a ramp."""
    return [(time, celsius) for time, celsius in _known(result, "temperature_c") if math.isfinite(time)]


def ends(result: Result) -> list[Reading]:
    """The readings before and after the run."""
    recorded = result.manifest.get("smart", {})
    return [_completed(result, when, recorded.get(when) or {}) for when in ("before", "after")]


def rises(result: Result, counter: str) -> list[tuple[float, list[str]]]:
    """Each rise of a counter from one reading to the next, with the phases whose counted jobs ran in between."""
    known = _known(result, counter)
    return [
        (after - before, _worked(result, since, until))
        for (since, before), (until, after) in zip(known, known[1:])
        if after > before
    ]


def heat(result: Result) -> dict[str | None, str]:
    """For each phase that the drive may have slowed for heat, the signs. None stands for signs outside all jobs."""
    signs = [(words, phases) for counter, words in _HEAT_COUNTERS.items() for _, phases in rises(result, counter)]
    readings = _readings(result)
    limit = next((celsius for _, celsius in _known(result, "warning_limit_c") if celsius), math.inf)
    for (since, _), (until, reading) in zip([readings[0], *readings], readings):
        if (reading.get("temperature_c") or 0) >= limit:
            signs.append((f"it reached its own limit of {limit:g} °C", _worked(result, since, until)))
        if _flags(reading) & smart.TOO_HOT:
            signs.append(("it raised its temperature alarm", _worked(result, since, until)))

    def said(phase: str | None) -> str:
        return ", and ".join(dict.fromkeys(words for words, phases in signs if phase in (None, *phases)))

    found: dict[str | None, str] = {
        phase["name"]: f"The drive was too hot around this phase's work, and may have slowed: {said(phase['name'])}."
        for phase in result.plan["phases"]
        if said(phase["name"])
    }
    return found or ({None: f"The drive was too hot during the run, outside its jobs: {said(None)}."} if signs else {})


def fault_words(result: Result) -> list[str]:
    """What the drive itself warned of, other than heat."""
    words = [_FAULTS.get(bit, f"bit {bit} of its critical warning is set") for bit in _fault_bits(result)]
    return ["it fails its own SMART check"] if words and result.manifest["drive"].get("kind") == "sata" else words


def faults(result: Result) -> Iterator[str]:
    if words := fault_words(result):
        at_first = _flags(ends(result)[0])
        when = "Already before the run" if all(at_first >> bit & 1 for bit in _fault_bits(result)) else "During the run"
        yield f"{when}, the drive reported that {', and '.join(words)}. These may not be a sound drive's figures."


def dump(result: Result, when: str, name: str) -> Json:
    """A tool's own output, from `before` or `after` the run."""
    return dict(json.loads(b"".join(chunks(result.raw_file(f"raw/drive/{when}-{name}"), MAX_OUTPUT_BYTES))))


def link_rate(link: Mapping[str, object], prefix: str = "") -> str:
    """A link's speed, and its lanes where it has any. With `max_`, the most that the drive can do."""
    return " × ".join(str(link[prefix + key]) for key in ("speed", "width") if link.get(prefix + key)) or "unknown"


def _known(result: Result, key: str) -> list[tuple[float, float]]:
    return [(time, value) for time, reading in _readings(result) if (value := metrics.value(reading, key)) is not None]


def _flags(reading: Reading) -> int:
    return smart.whole_number(reading.get("critical_warning")) or 0


def _fault_bits(result: Result) -> list[int]:
    flags = [_flags(reading) & ~smart.TOO_HOT for _, reading in _readings(result)]
    return [bit for bit in range(8) if any(flag >> bit & 1 for flag in flags)]


def _worked(result: Result, since: float, until: float) -> list[str]:
    # A reading in a ramp comes before what that job measures.
    return [
        line["phase"]
        for line in result.steps.values()
        if kind_of(line).loads and (line.get("measured_start") or line["start"]) < until and line["end"] > since
    ]


def _readings(result: Result) -> list[tuple[float, Reading]]:
    before, after = ends(result)
    during = [(reading["time"], reading) for line in result.journal for reading in line.get("health", [])]
    during.sort(key=lambda pair: pair[0])
    return [(-math.inf, before), *during, (math.inf, after)]


def _completed(result: Result, when: str, reading: Reading) -> Reading:
    """An early manifest lacks the limits and the time spent over them, but the tools' own output has both."""
    if "warning_minutes" in reading:
        return reading
    with suppress(UserError, ValueError, TypeError, RecursionError):
        if result.manifest["drive"].get("kind") == "sata":
            fuller = smart.from_smartctl(dump(result, when, "smartctl.json"))
        else:
            fuller = smart.from_nvme_cli(dump(result, when, "smart-log.json"), dump(result, when, "id-ctrl.json"))
        if shapes.fault({"smart": fuller}, record({"smart": shapes.HEALTH})):
            return reading
        return cast(
            Reading, {**fuller, **{key: value for key, value in reading.items() if fuller.get(key) is not None}}
        )
    return reading

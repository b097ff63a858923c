"""The drive and its way to the CPU in full: for one run, and where the runs of a comparison differ."""

from collections.abc import Iterator, Sequence

from ...module_utils.records.hardware import Hardware, LbaFormat, PowerState
from ..figures.run_view import Run
from ..vocabulary.units import MISSING, digits, show
from .page import Block, Facts, Section, Table
from .setup_words import Words, words

_RANKS = {0: "best", 1: "better", 2: "good", 3: "degraded"}
_IOMMU = {"identity": "passthrough", "DMA": "translating (DMA)", "DMA-FQ": "translating, lazy flush (DMA-FQ)"}
_UNKNOWN = "not recorded"


def of_run(run: Run) -> Iterator[Section]:
    found = run.summary["hardware"]
    blocks: list[Block] = [*_format_table(found), *_state_table(found)]
    facts = _settings(found)
    # That a bench has no special option says too little for a section of its own.
    if blocks or facts.keys() - {"Kernel options"} or found["kernel_options"]:
        yield Section("Hardware", [Facts("Limits and settings", list(facts.items())), *blocks])


def of_comparison(runs: Sequence[tuple[str, Run]]) -> Iterator[Section]:
    """Each run has its drive's name."""
    facts = [described(run) for _, run in runs]
    if not (names := differing(facts)):
        return
    alike: dict[tuple[str, ...], list[str]] = {}
    for (drive, _), own in zip(runs, facts):
        alike.setdefault(tuple(own.get(name, _UNKNOWN) for name in names), []).append(drive)
    grid = [["", *names], *([", ".join(dict.fromkeys(labels)), *cells] for cells, labels in alike.items())]
    # Whichever way round is narrower.
    head, *rows = grid if len(names) < len(alike) else [list(column) for column in zip(*grid)]
    note = "These can explain a difference. No method prescribes them, so they mark no run as not like for like."
    yield Section("Hardware that differs", [Table("", head, rows, range(len(head)), note)])


def differing(facts: Sequence[Words]) -> list[str]:
    """What one run did not record is no difference."""
    names = dict.fromkeys(name for own in facts for name in own)
    return [name for name in names if len({own[name] for own in facts if name in own}) > 1]


def described(run: Run) -> Words:
    """Each known fact in a few words, for runs to be matched by."""
    found = run.summary["hardware"]
    formats, states = found["lba_formats"] or [], found["power_states"] or []
    lists = {
        "LBA format in use": ", ".join(_format(each) for each in formats if each["in_use"]),
        "LBA formats": ", ".join(map(_format, formats)),
        "Power states": "\n".join(map(_state, states)),
        "APST transitions": "\n".join(f"{state}: {step}" for state, step in _transitions(found).items()),
    }
    return {name: text for name, text in lists.items() if text} | _settings(found)


def _settings(found: Hardware) -> Words:
    def celsius(values: list[int] | None, between: str) -> str | None:
        return None if values is None else between.join(show(value, "celsius") for value in values) or "none"

    apst = None if found["apst_enabled"] is None else _on(found["apst_enabled"])
    features, options = found["sata_power_features"], found["kernel_options"]
    enabled = ", ".join(f"{name} {_on(is_on)}" for name, is_on in (features or {}).items())
    facts = {
        "Warning temperature": show(found["warning_limit_c"], "celsius"),
        "Critical temperature": show(found["critical_limit_c"], "celsius"),
        "Throttle thresholds set": celsius(found["throttle_thresholds_c"], " and "),
        "Throttle thresholds possible": celsius(found["throttle_range_c"], " to "),
        "APST supported": words(found["apst_supported"]),
        "APST": apst,
        "Max Payload Size in effect": _bytes(found["max_payload_bytes"]),
        "Max Payload Size the drive can do": _bytes(found["max_payload_supported_bytes"]),
        "Max Read Request Size": _bytes(found["max_read_request_bytes"]),
        "Largest request": show(found["max_request_bytes"], "size"),
        "IOMMU": _IOMMU.get(found["iommu"] or "", found["iommu"]),
        "SATA link power policy": found["sata_link_policy"],
        "SATA power saving": None if features is None else enabled or "not supported",
        "Kernel options": None if options is None else " ".join(options) or "none that bear on these",
    }
    return {name: text for name, text in facts.items() if text and text != MISSING}


def _format_table(found: Hardware) -> Iterator[Table]:
    if formats := found["lba_formats"]:
        rows = [
            [
                str(each["number"]),
                _bytes(each["data_bytes"]),
                _bytes(each["metadata_bytes"]),
                MISSING if (rank := each["relative_performance"]) is None else _RANKS.get(rank, MISSING),
                "" if each["in_use"] is False else words(each["in_use"]),
            ]
            for each in formats
        ]
        head = ["Format", "Data", "Metadata", "Speed, as the drive ranks it", "In use"]
        used = [index for index, each in enumerate(formats) if each["in_use"]]
        yield Table("LBA formats", head, rows, [0, 3, 4], bold_rows=used)


def _state_table(found: Hardware) -> Iterator[Table]:
    if states := found["power_states"]:
        transitions = _transitions(found)
        rows = [
            [
                str(each["number"]),
                _watts(each["max_power_w"]),
                words(each["operational"]),
                show(each["entry_latency_us"], "latency"),
                show(each["exit_latency_us"], "latency"),
                *([transitions.get(each["number"], "stays")] if transitions else []),
            ]
            for each in states
        ]
        head = ["State", "Max power", "Operational", "Entry latency", "Exit latency", *["APST"] * bool(transitions)]
        note = f"As the drive declares them, not measured. {MISSING} is a value that it does not give."
        yield Table("Power states", head, rows, [0, 2, 5], note)


def _transitions(found: Hardware) -> dict[int, str]:
    return {
        each["from_state"]: f"to {each['to_state']} after {each['idle_ms']:,} ms idle"
        for each in found["apst_transitions"] or []
    }


def _format(each: LbaFormat) -> str:
    return _bytes(each["data_bytes"]) + (f" + {_bytes(each['metadata_bytes'])}" if each["metadata_bytes"] else "")


def _state(each: PowerState) -> str:
    times = {"in": each["entry_latency_us"], "out": each["exit_latency_us"]}
    parts = [_watts(each["max_power_w"]), *["asleep"] * (each["operational"] is False)]
    parts += [f"{show(time, 'latency')} {way}" for way, time in times.items() if time]
    return f"{each['number']}: {', '.join(parts)}"


def _bytes(count: int | None) -> str:
    return MISSING if count is None else f"{count} B"


def _watts(power: float | None) -> str:
    return MISSING if power is None else f"{digits(power, trim=True)} W"


def _on(enabled: bool) -> str:
    return "on" if enabled else "off"

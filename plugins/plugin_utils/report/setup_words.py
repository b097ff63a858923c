"""The drive, the bench and the settings of a run, in words. Reports list them, and comparisons match them."""

from collections.abc import Mapping
from datetime import UTC, datetime

from ...module_utils.records.manifest import FileSystem, Link
from ..figures.health import link_rate
from ..figures.run_view import Run
from ..vocabulary.units import MISSING, is_number, show

Words = dict[str, str]

FINGERPRINTED = (
    "Method",
    "Time scale",
    "Size scale",
    "Only phases",
    "Skipped phases",
    "Spare area",
    "Extra fio options",
    # The fingerprint leaves this out, since a reproduction does not take it over. It changes the work all the same.
    "Spare share for sprandom",
)


def words(value: object) -> str:
    """Any value of a manifest, as text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ", ".join(f"{key}={words(item)}" for key, item in sorted(value.items())) or "none"
    if isinstance(value, list):
        return ", ".join(map(words, value)) or "none"
    return MISSING if value is None else str(value)


def date(value: object) -> str:
    if is_number(value) and 0 < value < 2**35:
        return datetime.fromtimestamp(value, UTC).strftime("%Y-%m-%d %H:%M UTC")
    return words(value)


def link(facts: Link | None) -> str | None:
    if facts is None:
        return None
    text = link_rate(facts)
    if facts.get("downgraded"):
        text += f", downgraded from {link_rate(facts, 'max_')}"
    if facts.get("cpu_attached") is None:
        return text
    return text + (", on the CPU" if facts["cpu_attached"] else ", behind the chipset")


def access(run: Run) -> Words:
    """How the drive was reached, unless the run had all of it to itself."""
    facts = run.manifest["drive"]
    if "file_system" in facts:
        size = show(facts["capacity_bytes"], "size")
        return {"Access": f"through a file system ({facts['file_system']['type']}, a file of {size})"}
    return {"Access": "read-only"} if facts.get("read_only") else {}


def drives_below(system: FileSystem, units: str) -> str:
    drives = [
        f"{each['model']} ({', '.join(filter(None, (show(each['capacity_bytes'], 'bytes', units), each['path'])))})"
        for each in system["drives"]
    ]
    return " and ".join(drives)


def _file_system(system: FileSystem, units: str) -> dict[str, object]:
    return {
        "Model": None,
        "Kind": "a new file in a folder",
        "File system": system["type"],
        "Mount options that bear on speed": system["options"],
        "Layers under it": system["layers"],
        "Drive under it": drives_below(system, units) or "not known",
        "Serial": ", ".join(filter(None, (each.get("serial") for each in system["drives"]))),
    }


def drive(run: Run) -> Words:
    facts = run.manifest["drive"]
    kinds = {"nvme": "NVMe", "sata": "SATA", "file": "file" if facts.get("read_only") else "scratch file"}
    # An early manifest has the drive's hint in place of an indirection unit that nobody gave.
    unit = facts.get("indirection_unit_bytes") if run.variable("drive_indirection_unit") else None
    hint = facts.get("preferred_write_bytes", None if unit else facts.get("indirection_unit_bytes"))
    return _known(
        {
            "Model": facts.get("model"),
            "Serial": facts.get("serial"),
            "Firmware": facts.get("firmware"),
            "Kind": kinds.get(kind := facts.get("kind", ""), kind),
            **(_file_system(facts["file_system"], run.units) if "file_system" in facts else {}),
            "File size" if "file_system" in facts else "Capacity": show(
                facts.get("capacity_bytes"), "bytes", run.units
            ),
            "Logical block": show(facts.get("logical_block_bytes"), "size"),
            "Indirection unit": show(unit, "size"),
            "Preferred write size (the drive's hint)": show(hint, "size"),
            "Link": link(facts.get("link")),
            "Queue tags": run.queue_tags,
            "Write cache": facts.get("write_cache"),
            "Power state": facts.get("power_state"),
            "NUMA node": facts.get("numa_node"),
        }
    )


def bench(run: Run) -> Words:
    facts = run.manifest["host"]["facts"]
    return _known(
        {
            "Bench": run.manifest.get("bench"),
            "CPU": facts.get("cpu_model"),
            "Logical CPUs": facts.get("cpus"),
            "SMT": facts.get("smt"),
            "RAM": show(facts.get("ram_bytes"), "size"),
            "Board": facts.get("board"),
            "BIOS": facts.get("bios"),
            "Distribution": facts.get("distribution"),
            "Kernel": facts.get("kernel"),
            "Architecture": facts.get("architecture"),
        }
    )


def method(run: Run) -> Words:
    """What decides the work that the drive was given."""
    return _known(
        {
            "Method": run.summary["method"]["name"],
            "Rehearsal": run.rehearsal,
            **access(run),
            "Time scale": run.variable("run_time_scale", 1),
            "Size scale": run.variable("run_size_scale", 1),
            "Only phases": run.variable("run_only") or "all",
            "Skipped phases": run.variable("run_skip", []),
            "Spare area": show(run.variable("drive_spare_pct", 0), "percent"),
            "Extra fio options": run.variable("run_fio_options", {}),
            "Spare share for sprandom": (share := run.variable("run_sprandom_spare_pct")) and f"{share}%",
            **{name: tool.get("version") for name, tool in run.manifest["tools"].items() if isinstance(tool, Mapping)},
            "Fingerprint": run.summary["method"]["fingerprint"],
        }
    )


def _known(facts: Mapping[str, object]) -> Words:
    return {name: words(value) for name, value in facts.items() if value not in (None, MISSING, "")}

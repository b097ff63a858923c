"""What became of a run that was collected earlier, and of a queue."""

from collections.abc import Mapping
from pathlib import Path

from ...module_utils.records.files import read_json
from ...module_utils.records.standing import Standing
from ..figures import verification_words
from ..vocabulary.settings import Settings
from . import lines
from .lines import Outcome


def kept(receipt: Standing, settings: Settings) -> Outcome:
    if "entries" in receipt:
        return of_queue(receipt, {}, settings)
    outcome: Outcome = {"status": "complete", "id": receipt["id"]}
    folder = Path(settings["results_dir"], Path((receipt["collection"] or {}).get("folder", receipt["id"])).name)
    phases = (read_json(folder / "summary.json") or {}).get("phases", {})
    if bad_data := verification_words.failure(phases, settings["report_units"]):
        outcome |= {"failure": bad_data, "ways": []}
    # Another controller may have collected it.
    report = folder / "report.html"
    return outcome | {"folder": str(folder), "report": str(report)} if report.exists() else outcome


def of_queue(queue: Standing, collected: Mapping[str, Outcome], settings: Settings) -> Outcome:
    """`collected` is what this command has made of its entries, by their ids."""
    entries = [_of_entry(entry, collected.get(entry["id"]), settings) for entry in queue["entries"]]
    faults = [(number, entry["failure"]) for number, entry in enumerate(entries, 1) if entry.get("failure")]
    is_done = all(entry["status"] == "complete" for entry in entries)
    outcome: Outcome = {
        "status": "complete" if is_done else "stopped" if queue["status"] == "stopped" else "failed",
        "id": queue["id"],
        "entries": entries,
        "ways": [] if is_done else ["run_resume"],
    }
    if faults:
        numbers = ", ".join(str(number) for number, _ in faults)
        count = f"{'Entry' if len(faults) == 1 else 'Entries'} {numbers} of {len(entries)} did not end well."
        outcome["failure"] = "\n".join([count, *(f"Entry {number}: {fault}" for number, fault in faults)])
    return outcome


def _of_entry(entry: Standing, collected: Outcome | None, settings: Settings) -> Outcome:
    if collected:
        return collected
    if entry["status"] == "collected":
        return kept(entry, settings)
    return {"status": entry["status"], "id": entry["id"], "failure": lines.state(entry)}

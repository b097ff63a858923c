"""What can be said of methods with no bench."""

from pathlib import Path

from ...module_utils.errors import UserError
from ...module_utils.records.manifest import Drive
from ...module_utils.records.standing import Resources
from ..method import load
from ..method.coherence_files import needs_file_system
from ..plan import describe, planner
from ..vocabulary.schema import Spec
from ..vocabulary.settings import Settings
from ..vocabulary.text_table import text_table
from . import work

_DRIVE: Drive = {"kind": "nvme", "rehearsal": False, "capacity_bytes": 1_000_204_886_016, "logical_block_bytes": 512}
_BENCH: Resources = {"cpus": 8, "memlock_bytes": None}


def of_all() -> tuple[list[Spec], list[str]]:
    methods = [_card(load.find(name).data) for name in load.built_in_names()]
    lines = text_table([], [[method["name"], f"{method['title']}\n  {_source(method)}"] for method in methods])
    return methods, [*lines, "", "To check a method or a file and see its plan, add -e run_method=NAME_OR_PATH."]


def of_one(settings: Settings) -> tuple[list[Spec], list[str]]:
    """Planning is part of the check, since some faults show only in exact numbers."""
    chosen = work.choose(settings, None, reproduce=False)
    method = _card(chosen["method"])
    drive = _DRIVE | {"indirection_unit_bytes": settings["drive_indirection_unit"]}
    drive["read_only"] = settings["drive_read_only"]
    in_a_file = needs_file_system(chosen["method"])
    drive["kind"] = "file" if in_a_file else drive["kind"]
    plan = planner.plan(chosen["method"], drive, _BENCH, chosen["settings"])
    return [method], [
        f"{method['name']} is a valid method: {method['title']}",
        f"  {_source(method)}",
        f"  Fingerprint: {chosen['fingerprint']}",
        f"{'In a file on' if in_a_file else 'On'} an example NVMe drive of 1 TB, with 512 B blocks: "
        f"{describe.total(plan.data)}.",
        *describe.table(plan.data),
        *describe.deviations(plan.deviations),
        *work.remarks(chosen),
        *([_saved(chosen["method"], Path(path))] if (path := settings["run_save_method"]) else []),
    ]


def _saved(method: Spec, path: Path) -> str:
    text = load.Method(method).as_yaml()
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UserError(f"run_save_method: {path} can't be made: {error.strerror}. Name a new file.") from None
    return f"Written out as a method file: {path}"


def _card(method: Spec) -> Spec:
    return {key: method.get(key) for key in ("name", "title", "source")}


def _source(method: Spec) -> str:
    parts = [(method["source"] or {}).get(key) for key in ("title", "author", "revision", "url")]
    return "Source: " + ("; ".join(filter(None, parts)) or "none given")

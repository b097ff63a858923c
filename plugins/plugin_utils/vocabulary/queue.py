"""Lays the entries of a queue over the host's variables."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...module_utils.errors import UserError
from . import settings
from .settings import Settings, VariableError, read_one

MOST_ENTRIES = 100
_NAMING = ("drive_serial", "drive_path", "drive_directory")
# These speak of one drive, so an entry that names another does not get the host's.
_OF_ONE_DRIVE = ("drive_name", "drive_indirection_unit", "run_sprandom_spare_pct")
_OF_THE_COMMAND = (
    "run_queue",
    "run_restart",
    "run_resume",
    "run_give_up",
    "run_state_dir",
    "run_from",
    "run_save_method",
)


def target_of(given: Mapping[str, Any]) -> dict[str, Any]:
    """As a bench is asked for the runs on it."""
    path = given["drive_path"] or given["drive_directory"]
    return {"serial": given["drive_serial"], "namespace": given["drive_namespace"], "path": path}


def read(given: Mapping[str, Any], method: str | None = None) -> Settings:
    """The host's settings, with those of each entry in `run_queue`. A playbook's own `method` replaces run_method."""
    settings.require_known(given)
    host = {name: read_one(name, value) for name, value in given.items()}
    methods = method or host.get("run_method")
    tables = host.get("run_queue") or ([{}] if isinstance(methods, list) else [])
    entries: list[Settings] = []
    for number, table in enumerate(tables, 1):
        try:
            for variables in _runs({**given, "run_method": methods, "run_queue": None}, table):
                entry = settings.read(variables) | {"entry": len(entries) + 1}
                # Consent is for a drive, so it also holds in that drive's later entries.
                earlier = [each["drive_allow_data_loss"] for each in entries if target_of(each) == target_of(entry)]
                if any(earlier) and "drive_allow_data_loss" not in table:
                    entry["drive_allow_data_loss"] = True
                entries.append(entry)
                if len(entries) > MOST_ENTRIES:
                    raise UserError(f"A queue takes up to {MOST_ENTRIES} runs. Give the rest afterwards.")
        except UserError as error:
            if not host.get("run_queue"):
                raise
            raise VariableError("run_queue", f"run_queue, entry {number}: {error}") from None
    listed = isinstance(host.get("run_method"), list)
    # With a queue, a size may be meant for the files of its entries alone.
    sized = {"drive_size": None} if entries and not (host.get("drive_path") or host.get("drive_directory")) else {}
    own = settings.read({**given, **sized, **({"run_method": None} if listed else {})})
    # One user keeps the whole queue.
    become = any(entry["become"] for entry in entries) if entries else own["become"]
    return own | {"run_queue": [entry | {"become": become} for entry in entries], "become": become}


def _runs(host: Mapping[str, Any], table: Mapping[Any, Any]) -> Iterator[dict[str, Any]]:
    """One for each of its methods."""
    settings.require_known(map(str, table))
    for name in table:
        if name in _OF_THE_COMMAND or not name.startswith(("drive_", "run_")):
            raise UserError(f"{name} is for the whole queue. Set it beside run_queue, and not in an entry.")
    variables = {**_inherited(host, table), **table}
    methods = read_one("run_method", variables["run_method"])
    for method in methods if isinstance(methods, list) else [methods]:
        yield variables | {"run_method": method}


def _inherited(host: Mapping[str, Any], table: Mapping[str, Any]) -> dict[str, Any]:
    def values(variables: Mapping[str, Any], names: tuple[str, ...]) -> list[object]:
        return [read_one(name, variables.get(name)) for name in names]

    target = (*_NAMING, "drive_namespace")
    dropped = [*target] if any(values(table, _NAMING)) and values(table, _NAMING) != values(host, _NAMING) else []
    merged = {**host, **dict.fromkeys(dropped), **table}
    if values(merged, target) != values(host, target):
        # A host that names no drive can only mean its entries. But consent is never for all of them.
        dropped += ["drive_allow_data_loss", *(_OF_ONE_DRIVE if any(values(host, _NAMING)) else ())]
    if any(values(merged, ("drive_serial", "drive_read_only"))):
        dropped.append("drive_size")
    return {name: value for name, value in host.items() if name not in dropped}

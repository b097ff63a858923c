"""What a run is to do: a checked method, and the settings that go with it. No bench is needed to tell."""

import base64
import hashlib
import json
import secrets
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TypedDict, cast

from ...module_utils.errors import UserError
from ...module_utils.records.step_kinds import kind_of
from ..method import document, fingerprint, fio_options, load, step_oltp, steps, validate
from ..plan import engine, selection
from ..result import archive, folder, stored_method
from ..vocabulary import settings as variables
from ..vocabulary.queue import target_of
from ..vocabulary.schema import Spec
from ..vocabulary.settings import Settings

ORIGINAL = "original.fio"


class Work(TypedDict):
    method: Spec
    # The fio job file that it was made from, in base64.
    original: str | None
    fingerprint: str
    settings: Settings
    seed_given: bool
    # Whether any job that is to run asks for poll queues, or any step for a purge or a database.
    polls: bool
    purges: bool
    database: bool


class QueueWork(TypedDict):
    # Named by its targets and methods, so that a bench can tell one queue from another.
    method: Spec
    fingerprint: str
    settings: Settings
    entries: list[Work]


def runs_of(work: Work | QueueWork) -> list[Work]:
    return cast(QueueWork, work)["entries"] if "entries" in work else [work]


def choose_queue(settings: Settings) -> QueueWork:
    entries = []
    for entry in settings["run_queue"]:
        try:
            entries.append(choose(entry, None, reproduce=False))
        except UserError as error:
            raise UserError(f"Entry {entry['entry']} of the queue: {error}") from None
    runs = [(target_of(entry["settings"]), entry["method"]["name"]) for entry in entries]
    return {
        "method": {"name": f"queue {_digest(runs)[:12]}"},
        "fingerprint": _digest([entry["fingerprint"] for entry in entries]),
        "settings": settings,
        "entries": entries,
    }


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()


def choose(settings: Settings, method_name: str | None, reproduce: bool) -> Work:
    if reproduce:
        found, settings = _recorded(settings)
    elif wanted := method_name or settings["run_method"]:
        found = load.find(wanted)
    else:
        raise UserError(
            f"Name a method with -e run_method=NAME: a file's path, or one of {', '.join(load.built_in_names())}."
        )
    if settings["host_state"] == "absent":
        raise UserError("host_state=absent is for provision.yml. To run without tuning the bench, set host_tune=false.")
    validate.check(document.Document("run_fio_options", settings["run_fio_options"]), fio_options.SCHEMA)
    method = found.data
    stored_method.require_storable(method)
    left_out = selection.left_out(method, settings["run_only"], settings["run_skip"])
    phases = [phase for phase in method["phases"] if phase["name"] not in left_out]
    return {
        "method": method,
        "original": base64.b64encode(found.original).decode() if found.original else None,
        "fingerprint": fingerprint.fingerprint(method, settings),
        "settings": settings
        | {"run_seed": secrets.randbelow(2**31) if settings["run_seed"] is None else settings["run_seed"]},
        "seed_given": settings["run_seed"] is not None,
        "polls": engine.polls(method, phases, settings["run_fio_options"]),
        "purges": any(kind_of({"kind": steps.split(step)[0]}).purges for phase in phases for step in phase["steps"]),
        "database": any(step_oltp.step_of(phase) for phase in phases),
    }


def remarks(work: Work) -> list[str]:
    """What was replaced in a job file, and what else its user may not expect."""
    return [f"  {remark}" for remark in work["method"].get("assumed", [])] if work.get("original") else []


def _recorded(settings: Settings) -> tuple[load.Method, Settings]:
    """A result's method, its seed, and the variables that shape the work. Never a drive or a consent."""
    if not settings["run_from"]:
        raise UserError("Name the result to reproduce with -e run_from=PATH: a result folder, or its .tar.gz.")
    source = Path(settings["run_from"])
    if not source.exists():
        raise UserError(f"run_from: {source} does not exist. Name a result folder, or its .tar.gz.")
    with tempfile.TemporaryDirectory() as scratch:
        result = folder.open_result(source if source.is_dir() else archive.unpack(source, Path(scratch)))
        stored = stored_method.read(result.path / "method.yml")
        original = _original(result)
    # Opening a result checks only what its report needs.
    method = load.checked(replace(stored, origin=f"{source}, method.yml")).data
    recorded = {name: result.manifest["variables"].get(name) for name in fingerprint.VARIABLES}
    recorded["run_seed"] = result.manifest.get("seed")
    taken = {name: variables.read_one(name, value, f"{source}, manifest.json: ") for name, value in recorded.items()}
    validate.check(
        document.Document(f"{source}, manifest.json: run_fio_options", taken["run_fio_options"]), fio_options.SCHEMA
    )
    if fingerprint.fingerprint(method, taken) != result.manifest["method"]["fingerprint"]:
        raise UserError(
            f"{source}: method.yml and the variables in manifest.json do not give the recorded fingerprint, so one was "
            "edited after the run. Ask for the original archive, or run the file as it is with run_method."
        )
    return load.Method(method, original), settings | cast(Settings, taken)


def _original(result: folder.Result) -> bytes | None:
    """It is only passed on, and never run."""
    if result.verdicts.get(ORIGINAL, "missing"):
        return None
    with (result.path / ORIGINAL).open("rb") as file:
        return file.read(document.TYPED.bytes)

"""Sets a run up on the bench and waits until its runner has taken it on."""

from __future__ import annotations

import io
import shutil
import tarfile
import time
from pathlib import Path

from ..errors import UserError
from ..records import access
from ..records.files import read_json, sync, write_json
from ..records.standing import Orders
from . import detach
from .store import Store

_TAKEN = "Another playbook has just started a run on this drive, so this one did not. status.yml shows it."


def start(store: Store, bundle: bytes, orders: Orders, resumes: str | None) -> None:
    """`bundle` holds code/, and for a new run result/. `resumes` is the id of the run to go on with."""
    with store.changing():
        manifest = read_json(store.manifest)
        if store.runner_pid() or (manifest and manifest["id"]) != resumes:
            raise UserError(_TAKEN)
        shutil.rmtree(store.path / "code" if resumes else store.path, ignore_errors=True)
        try:
            store.path.mkdir(exist_ok=True)
            for outdated in (store.answer, store.progress, store.stop):
                outdated.unlink(missing_ok=True)
            if not resumes:
                write_json(store.command, orders.get("command"))
            write_json(store.orders, orders)
            _unpack(bundle, store.path)
            if orders["drive"].get("read_only"):
                for phase in read_json(store.result / "plan.json")["phases"]:
                    access.require_only_reads(phase["name"], phase["nodes"])
            detach.start_runner(store)
            _await_answer(store)
        except (UserError, OSError):
            if not resumes and not store.runner_pid():
                shutil.rmtree(store.path, ignore_errors=True)
            raise


def try_out(store: Store, bundle: bytes, orders: Orders) -> None:
    """Every check of a start, beside the run that `store` holds, with orders that say `trial`. Nothing is erased."""
    # Too deep to be found as a run.
    trial = Store(store.path / "trial" / "run")
    try:
        shutil.rmtree(trial.path.parent, ignore_errors=True)
        start(trial, bundle, orders, None)
        _await_end(trial)
    finally:
        shutil.rmtree(trial.path.parent, ignore_errors=True)


def _await_end(store: Store) -> None:
    while store.runner_pid():
        time.sleep(0.05)


def _unpack(bundle: bytes, folder: Path) -> None:
    with tarfile.open(fileobj=io.BytesIO(bundle)) as archive:
        for member in archive:
            path = folder / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            content = archive.extractfile(member)
            path.write_bytes(content.read() if content else b"")
            if member.name.startswith("result/"):
                sync(path)


def _await_answer(store: Store) -> None:
    patience = time.monotonic() + 60
    seen = False
    while True:
        alive = store.runner_pid()
        if answer := read_json(store.answer):
            break
        seen = seen or bool(alive)
        if not alive and (seen or time.monotonic() > patience):
            said = store.log.read_text(errors="replace").strip().splitlines()[-1:] if store.log.exists() else []
            raise UserError(f"The runner did not start. It needs Python 3.9 or later on the bench. {' '.join(said)}")
        time.sleep(0.05)
    if answer["refusal"]:
        _await_end(store)
        raise UserError(answer["refusal"])

"""Sets a run up on the bench and waits until its runner has taken it on."""

from __future__ import annotations

import io
import shutil
import tarfile
import time
from contextlib import suppress
from pathlib import Path

from ..errors import UserError
from ..records import access
from ..records.files import read_json, sync, write_json
from ..records.standing import Orders
from . import detach, notice
from .store import Store

_TAKEN = "Another playbook has just started a run on this drive, so this one did not. status.yml shows it."


def start(store: Store, bundle: bytes, orders: Orders, resumes: str | None, notify_url: str | None = None) -> None:
    with store.changing():
        manifest = read_json(store.manifest)
        if store.runner_pid() or (manifest and manifest["id"]) != resumes:
            raise UserError(_TAKEN)
        try:
            set_up(store, bundle, orders, resumes, notify_url)
            launch(store)
        except (UserError, OSError):
            if not resumes and not store.runner_pid():
                shutil.rmtree(store.path, ignore_errors=True)
            raise


def set_up(store: Store, bundle: bytes, orders: Orders, resumes: str | None, notify_url: str | None) -> None:
    """`bundle` holds code/, and for a new run result/. `resumes` is the id of the run to go on with."""
    install(store, bundle, anew=not resumes)
    if not resumes:
        write_json(store.command, orders.get("command"))
    write_json(store.orders, orders)
    # A command that names a run has lost its secrets, so a resume without one keeps the run's own.
    if notify_url:
        notice.keep_address(store, notify_url)
    if orders["drive"].get("read_only"):
        for phase in read_json(store.result / "plan.json")["phases"]:
            access.require_only_reads(phase["name"], phase["nodes"])


def install(store: Store, bundle: bytes, anew: bool) -> None:
    shutil.rmtree(store.path if anew else store.path / "code", ignore_errors=True)
    store.path.mkdir(exist_ok=True)
    for outdated in (store.answer, store.progress, store.stop, store.notice):
        outdated.unlink(missing_ok=True)
    _unpack(bundle, store.path)


def launch(store: Store, program: str = "main") -> None:
    """Returns once the runner has taken its work on, and raises its refusal."""
    detach.start_runner(store, program)
    _await_answer(store)


def try_out(store: Store, bundle: bytes, orders: Orders) -> None:
    """Every check of a start, beside the run that `store` holds, with orders that say `trial`. Nothing is erased."""
    # Too deep to be found as a run.
    trial = Store(store.path / "trial" / "run")
    try:
        shutil.rmtree(trial.path.parent, ignore_errors=True)
        start(trial, bundle, orders, None)
        trial.await_runner()
    finally:
        shutil.rmtree(trial.path.parent, ignore_errors=True)
        with suppress(OSError):
            store.path.rmdir()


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
        store.await_runner()
        raise UserError(answer["refusal"])

"""Sets a queue up on the bench, or what is left of one, and starts it."""

from __future__ import annotations

import base64
from pathlib import Path

from ..drive import consent
from ..drive.target import Request
from ..errors import UserError
from ..records.files import read_json, sync, write_json
from ..records.standing import Handover
from . import handover
from .queue import Queue, Record
from .store import Store

_TAKEN = "Another playbook has just started a queue on this bench, so this one did not. status.yml shows it."


def start(queue: Queue, record: Record | None, resumes: str | None, code: bytes, entries: list[Handover]) -> None:
    """A new queue has a `record`. One that it `resumes` is sent only its unfinished entries."""
    with queue.store.changing():
        found = queue.report() or {}
        sent = {entry["folder"] for entry in entries}
        # An entry may have finished since the controller looked.
        unfinished = {
            each["folder"] for each in found.get("entries", []) if each["status"] not in ("complete", "collected")
        }
        if found.get("id") != resumes or found.get("status") == "running" or (resumes and sent != unfinished):
            raise UserError(_TAKEN)
        if not resumes:
            queue.clear()
        try:
            handover.install(queue.store, code, anew=False)
            queue.store.outcome.unlink(missing_ok=True)
            for entry in entries:
                _set_up(queue, entry)
            if record:
                write_json(queue.file, record)
            for folder in (queue.store.path, queue.root):
                sync(folder)
            handover.launch(queue.store, "queue_main")
        except (UserError, OSError):
            if not resumes and not queue.store.runner_pid():
                queue.clear()
            raise


def _set_up(queue: Queue, entry: Handover) -> None:
    store = Store(Path(entry["folder"]))
    if "refusal" in entry:
        store.path.mkdir(exist_ok=True)
        write_json(store.answer, {"refusal": entry["refusal"]})
        return
    url = entry["notify_url"]
    if not (url or entry["resumes"]) and store.notify_url.exists():
        url = store.notify_url.read_text(encoding="utf-8")
    with store.changing():
        handover.set_up(store, base64.b64decode(entry["bundle"]), entry["orders"], entry["resumes"], url)
    request, consents = Request.of(entry["orders"]["drive"]["request"]), read_json(queue.consents) or {}
    # The same command is given again to collect, so it can't stand for consent to what has come since.
    if request.allow_data_loss and store.path.name not in consents:
        write_json(queue.consents, consents | {store.path.name: consent.contents_mark(request)})

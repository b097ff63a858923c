"""The queue that a bench keeps. Each entry is a run in a folder of its own, and the queue knows only their order."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import TypedDict

from ..records.files import read_json, sync, write_json
from ..records.manifest import MethodId
from ..records.standing import ENTRY_PREFIX, QUEUE, Collection, Command, Standing
from . import signals
from .report import report
from .store import Store


class Record(TypedDict):
    id: str
    bench: str
    method: MethodId
    command: Command | None
    # What each was asked to be, which outlasts its folder.
    entries: list[Standing]


class Queue:
    def __init__(self, root: Path) -> None:
        self.root, self.store = root, Store(root / QUEUE)
        # Written last and removed first: without it there is no queue.
        self.file = self.store.path / "queue.json"
        # By the name of each entry's folder that has consent: what its drive held when that was given.
        self.consents = self.store.path / "consents.json"

    def read(self) -> Record | None:
        record: Record | None = read_json(self.file)
        return record

    def stores(self) -> list[Store]:
        return [Store(Path(entry["folder"])) for entry in (self.read() or {"entries": []})["entries"]]

    def report(self) -> Standing | None:
        # It writes its outcome before it ends, so ask in this order.
        running, record = self.store.runner_pid(), self.read()
        if not record:
            return None
        entries = [*map(_entry, record["entries"])]
        if running or any(entry["status"] == "running" for entry in entries):
            status = "running"
        elif all(entry["status"] in ("complete", "collected") for entry in entries):
            status = "complete"
        else:
            status = (read_json(self.store.outcome) or {"status": "interrupted"})["status"]
        return {**record, "folder": str(self.store.path), "status": status, "entries": entries}

    def ask_to_stop(self) -> bool:
        """The queue first, so that it starts nothing more."""
        asked = [signals.ask_to_stop(store) for store in (self.store, *self.stores())]
        return any(asked)

    def remove(self, queue_id: str, collection: Collection | None) -> bool:
        with self.store.changing():
            queue = self.report()
            if not queue or queue["id"] != queue_id or queue["status"] == "running":
                return False
            receipt = queue | {"status": "collected", "ended_as": queue["status"], "collection": collection}
            write_json(self.store.receipt("complete" if queue["status"] == "complete" else None), receipt)
            sync(self.root)
            self.file.unlink()
            self.clear()
            return True

    def clear(self) -> None:
        for path in (self.store.path, *self.root.glob(f"{ENTRY_PREFIX}*")):
            # A record of a write cache that is still to be put back is a file, and stays.
            shutil.rmtree(path, ignore_errors=True)
            if path.name.endswith(".lock") and not path.name.endswith(".write-cache.lock"):
                path.unlink()


def _entry(asked: Standing) -> Standing:
    store = Store(Path(asked["folder"]))
    # The answer comes before the run's end, so ask in this order.
    answer, run = read_json(store.answer), report(store)
    asked = asked | {"begun": False}
    if receipt := read_json(store.receipt(None)):
        return asked | {"status": "collected", "ended_as": receipt["ended_as"], "collection": receipt["collection"]}
    if not run:
        return asked | {"status": "refused", "reason": "Its folder on the bench was removed."}
    entry = asked | run | {"begun": has_begun(store)}
    if run["status"] == "running" or (answer and not answer["refusal"]):
        return entry
    return entry | {"status": "refused" if answer else "waiting", "reason": answer and answer["refusal"]}


def has_begun(store: Store) -> bool:
    manifest = read_json(store.manifest)
    return bool(manifest and manifest["run"]["started"]) or store.outcome.exists()

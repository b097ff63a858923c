"""Packs what a run has measured so far, beside its runner. It takes no lock, and changes nothing of the run."""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress

from ..errors import UserError
from ..records import journal
from ..records.files import CHECKSUMS, read_json, sha256
from ..records.standing import Packed
from . import collect
from .store import Store


def pack(store: Store) -> Packed:
    # It then gets only a CPU that nothing else wants, and the kernel gives its reads the idle class too.
    with suppress(OSError):
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    try:
        return _pack(store)
    except FileNotFoundError:
        # The runner was sealing the result, which renames its logs.
        raise UserError("The run has just ended, and its files moved while they were read. Ask again.") from None


def _pack(store: Store) -> Packed:
    running, manifest, lines = store.runner_pid(), read_json(store.manifest), journal.read(store.journal)
    if not manifest:
        raise UserError(collect.GONE)
    if running:
        manifest["run"] |= {"status": "running", "reason": None, "ended": None}
    elif not store.outcome.exists():
        manifest["run"] |= {"status": "failed", "reason": collect.CUT_OFF}
    # Only the files of a journalled step are whole.
    folders = ["jobs", "raw/drive", *(f"raw/{line['id']}" for line in lines)]
    files = [store.result / "plan.json", store.result / "method.yml"]
    files += [path for folder in folders for path in sorted((store.result / folder).rglob("*")) if path.is_file()]
    texts = {
        store.manifest.name: json.dumps(manifest).encode(),
        store.journal.name: "".join(map(journal.encoded, lines)).encode(),
    }
    sums = {str(path.relative_to(store.result)): sha256(path) for path in files}
    sums |= {name: hashlib.sha256(text).hexdigest() for name, text in texts.items()}
    texts[CHECKSUMS] = "".join(f"{digest}  {name}\n" for name, digest in sums.items()).encode()
    # In memory first: the bench's own disk may be the drive that is being read.
    return collect.archive_of(store, files, texts, collect.ARCHIVE_PLACES[::-1])

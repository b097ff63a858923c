"""Hands a run's result over, and then removes the run from the bench."""

from __future__ import annotations

import hashlib
import io
import os
import shutil
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..records.files import CHECKSUMS, free_bytes, read_json, sha256, sync, write_json
from ..records.manifest import identity
from ..records.standing import Collection, Packed
from . import seal
from .standing import receipts
from .store import Store

ARCHIVE_PLACES = (Path("/var/tmp"), Path("/tmp"), Path("/dev/shm"))
CUT_OFF = "The runner was cut off: it was killed, or the bench crashed or restarted."
GONE = "The run is no longer on the bench. Another playbook has collected it, or given it up."


def pack(store: Store) -> Packed:
    """One archive of the sealed result. A run that a crash cut off is sealed first."""
    with store.changing():
        if not store.manifest.exists():
            raise UserError(GONE)
        if store.runner_pid():
            raise UserError("Another playbook has resumed the run.")
        if not read_json(store.outcome):
            seal.seal(store, "failed", CUT_OFF)
        files = sorted(path for path in store.result.rglob("*") if path.is_file())
        return archive_of(store, files, {}, ARCHIVE_PLACES)


def archive_of(store: Store, files: list[Path], texts: dict[str, bytes], places: Sequence[Path]) -> Packed:
    """Of these files of the result, and of `texts` by their names in it, in the first place that has room."""
    needed = sum(path.stat().st_size + 1024 for path in files) + sum(map(len, texts.values())) + 2**20
    # Not beside the run: the login user must reach it, and the run may have failed because that disk is full.
    place = next((place for place in places if os.access(place, os.W_OK) and free_bytes(place) > needed), None)
    if place is None:
        raise UserError(f"The bench's own disk is full. Free {needed // 2**20} MiB in /var/tmp.")
    manifest = read_json(store.manifest)
    run_id = manifest["id"]
    descriptor, name = tempfile.mkstemp(prefix=f"ssdlab-{run_id}-", suffix=".tar.gz", dir=place)
    os.fchmod(descriptor, 0o644)
    try:
        with os.fdopen(descriptor, "wb") as file, tarfile.open(fileobj=file, mode="w:gz", compresslevel=1) as archive:
            for path in files:
                archive.add(path, f"{run_id}/{path.relative_to(store.result)}")
            for relative, text in texts.items():
                member = tarfile.TarInfo(f"{run_id}/{relative}")
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text))
    except OSError:
        os.unlink(name)
        raise
    checksums = texts.get(CHECKSUMS) or (store.result / CHECKSUMS).read_bytes()
    return {
        "id": run_id,
        "identity": identity(manifest),
        "path": name,
        "sha256": sha256(Path(name)),
        "checksums_sha256": hashlib.sha256(checksums).hexdigest(),
    }


def remove_archives(run_id: str, only: str | None = None) -> None:
    for place in ARCHIVE_PLACES:
        for archive in place.glob(f"ssdlab-{run_id}-*.tar.gz"):
            if only in (None, str(archive)):
                archive.unlink(missing_ok=True)


def remove(store: Store, run_id: str, collection: Collection | None = None) -> bool:
    """`collection` is what the controller wants remembered of it."""
    with store.changing():
        manifest = read_json(store.manifest)
        if not manifest or manifest["id"] != run_id or store.runner_pid():
            return False
        ended_as, method = manifest["run"]["status"], manifest["method"]
        receipt = {
            "id": run_id,
            "bench": manifest["bench"],
            "status": "collected",
            "ended_as": ended_as,
            "method": method,
        }
        receipt |= {"drive": {key: manifest["drive"][key] for key in ("serial", "namespace", "path")}}
        receipt |= {"command": read_json(store.command), "collection": collection}
        # First, so that no crash leaves a bench that looks as if it had never run.
        kept_in = store.receipt(method["name"] if ended_as == "complete" else None)
        write_json(kept_in, receipt)
        sync(kept_in.parent)
        # Without its manifest, a half-removed folder is no run.
        store.manifest.unlink()
        shutil.rmtree(store.path)
        remove_archives(run_id)
        return True


def note_compared(root: Path, run_id: str) -> bool:
    for path, receipt in receipts(root).items():
        if receipt["id"] == run_id and (receipt.get("collection") or {}).pop("to_compare", []):
            write_json(path, receipt)
            return True
    return False

"""Puts a fetched result in its place. It gets its name only once it is known to be what the bench sent."""

import fcntl
import itertools
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from ...module_utils.errors import UserError
from ...module_utils.records.files import CHECKSUMS, read_json, sha256, sync
from ...module_utils.records.manifest import identity
from ...module_utils.records.standing import Packed
from ..result import archive, folder


def store(fetched: Path, packed: Packed, results_dir: Path) -> tuple[Path, bool]:
    """The result's folder, and whether it is new. `packed` is what the bench said of its archive."""
    lock = os.open(results_dir, os.O_RDONLY)
    try:
        # Two playbooks can collect one run: the one that follows it, and stop.yml.
        fcntl.flock(lock, fcntl.LOCK_EX)
        final = _place(results_dir, packed)
        new = not _holds(final, packed["checksums_sha256"])
        if new:
            _replace(final, checked(fetched, packed))
        shutil.rmtree(fetched.parent, ignore_errors=True)
        _remove_live_report(live_folder(results_dir, packed["id"]))
        return final, new
    finally:
        os.close(lock)


def live_folder(results_dir: Path, run_id: str) -> Path:
    return results_dir / f"{run_id}-live"


def _remove_live_report(live: Path) -> None:
    """The result supersedes it. What the user has put there stays."""
    with suppress(OSError):
        for path in (live / name for name in folder.DERIVED):
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
        live.rmdir()


def _place(results_dir: Path, packed: Packed) -> Path:
    """Two runs can get one id, as when two commands start in the same second on two targets of a bench."""
    for number in itertools.count(1):
        place = results_dir / (packed["id"] if number == 1 else f"{packed['id']}-{number}")
        held = read_json(place / "manifest.json")
        if not held or packed.get("identity") in (None, identity(held)):
            break
    return place


def _holds(final: Path, checksums_sha256: str) -> bool:
    try:
        return sha256(final / CHECKSUMS) == checksums_sha256 and not folder.open_result(final).damage
    except (OSError, UserError):
        return False


def checked(fetched: Path, packed: Packed) -> Path:
    if not fetched.is_file() or sha256(fetched) != packed["sha256"]:
        raise UserError("The result was damaged on its way from the bench, which still has it.")
    # What is wrong on the bench already can't be fetched away, so nothing is refused for it. The report names it.
    unpacked = archive.unpack(fetched, Path(tempfile.mkdtemp(dir=fetched.parent)), ours=True)
    for path in [*unpacked.rglob("*"), unpacked]:
        sync(path)
    return unpacked


def _replace(final: Path, unpacked: Path) -> None:
    """A resumed run supersedes what was collected when it failed. The user's own files stay."""
    if (final / "attached").is_dir():
        shutil.copytree(final / "attached", unpacked / "attached", symlinks=True)
    (unpacked / "attached").mkdir(exist_ok=True)
    if final.exists():
        final.rename(unpacked.with_name("superseded"))
    unpacked.rename(final)
    sync(final.parent)

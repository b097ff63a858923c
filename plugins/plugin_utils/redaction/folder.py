"""A sealed copy of a result folder, without identifiers. The original is only read."""

import itertools
import json
import os
from contextlib import suppress
from pathlib import Path

from ...module_utils.errors import UserError
from ...module_utils.records import journal
from ...module_utils.records.files import CHECKSUMS, read_json, sha256, write_json
from ...module_utils.records.manifest import Manifest
from ...module_utils.text import printable
from ..method.load import Method
from ..result import scratch
from ..result.folder import DERIVED, Result, files
from . import attachments, identifiers, raw_files
from .redactor import Redactor

_RECORDS = ("manifest.json", "method.yml", "plan.json", "journal.jsonl", CHECKSUMS)


def copy(result: Result, parent: Path) -> Path:
    """Write the copy under `parent`, whole or not at all, and return its folder."""
    parent = parent.absolute()
    redactor = Redactor([identifiers.of_result(result)])
    _require_fit(result, parent, redactor)
    manifest = redactor.manifest(result.manifest)
    try:
        parent.mkdir(parents=True, exist_ok=True)
        target = _place(result, parent, manifest)
        with scratch.folder(parent, scratch.REDACTING) as room:
            draft = room / "draft"
            draft.mkdir()
            _write(result, {**manifest, "id": target.name}, draft, redactor)
            _replace(target, draft, room / "earlier")
    except OSError as error:
        raise UserError(
            f"The redacted copy can't be written to {parent}: {error.strerror or error}. "
            "Set report_dir to a folder that you may write to, with room for the result."
        ) from None
    return target


def _require_fit(result: Result, parent: Path, redactor: Redactor) -> None:
    if result.damage:
        raise UserError(
            f"{result.path} is not redacted, since the copy's new checksums would hide this: {result.damage[0]} "
            "Restore the folder from the result's archive."
        )
    if parent.resolve().is_relative_to(result.path.resolve()):
        raise UserError(f"{parent} is inside the result, which redaction never changes. Set report_dir elsewhere.")
    if redactor.scrubber.names.has_drive(json.dumps(redactor.method(result.method), default=str)):
        raise UserError(
            f"{result.path} can't be redacted: a phase, job, score or chart of its method is named after the drive's "
            "serial or WWN. Rename that in the method, and run it again."
        )


def _place(result: Result, parent: Path, manifest: Manifest) -> Path:
    """Benches that start in the same second differ in no part of a redacted id, so later ones get a number."""
    numbered = (f"{manifest['id']}-{number}" for number in itertools.count(2))
    places = (parent / name for name in itertools.chain([manifest["id"]], numbered))
    return next(place for place in places if _is_free(place) or _is_earlier_copy(place, result))


def _is_free(place: Path) -> bool:
    # The copy's archive will be written beside it.
    return not (os.path.lexists(place) or os.path.lexists(f"{place}.tar.gz"))


def _is_earlier_copy(place: Path, result: Result) -> bool:
    def marks(manifest: Manifest) -> list[object]:
        run = manifest["run"]
        return [manifest.get("seed"), manifest["method"]["fingerprint"], run.get("started"), run.get("ended")]

    with suppress(OSError, TypeError, KeyError, AttributeError, RecursionError):
        if not (place.is_symlink() or result.path.resolve().is_relative_to(place.resolve())):
            earlier = read_json(place / "manifest.json")
            return earlier.get("redacted") is True and marks(earlier) == marks(result.manifest)
    return False


def _write(result: Result, manifest: Manifest, draft: Path, redactor: Redactor) -> None:
    left_out = attachments.copy(result, draft, redactor)
    for name in files(result.path):
        top = name.partition("/")[0]
        if top in (*_RECORDS, *DERIVED, "attached"):
            continue
        if name not in result.verdicts:
            left_out.append(_shown(name if top in ("raw", "jobs") else top, redactor))
        elif not raw_files.copy(name, result.path / name, draft / name, redactor):
            left_out.append(_shown(name, redactor))
    manifest["left_out"] = sorted({*manifest.get("left_out", []), *left_out})
    write_json(draft / "manifest.json", manifest, durable=False)
    write_json(draft / "plan.json", redactor.record(result.plan), durable=False)
    (draft / "method.yml").write_text(Method(redactor.method(result.method)).as_yaml(), encoding="utf-8")
    with (draft / "journal.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(journal.encoded(redactor.record(line)) for line in result.journal)
    sealed = [name for name in files(draft) if not name.startswith("attached/")]
    (draft / CHECKSUMS).write_text("".join(f"{sha256(draft / name)}  {name}\n" for name in sealed), encoding="utf-8")


def _shown(name: str, redactor: Redactor) -> str:
    folder, slash, own = printable(name, 300).rpartition("/")
    return redactor.text(folder) + slash + redactor.file_name(own)


def _replace(target: Path, draft: Path, aside: Path) -> None:
    if target.exists():
        target.rename(aside)
    try:
        draft.rename(target)
    except OSError:
        if aside.exists():
            aside.rename(target)
        raise

"""Opens a result folder. It may come from a stranger, so everything in it is checked before it is used."""

import json
import os
import re
import stat
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...module_utils.errors import UserError
from ...module_utils.records import journal
from ...module_utils.records.files import CHECKSUMS, sha256
from ...module_utils.records.journal import Line
from ...module_utils.records.manifest import FORMAT_VERSION, Manifest
from ...module_utils.records.plan import Plan
from ...module_utils.records.step_kinds import kind_of
from ...module_utils.text import printable
from ..vocabulary.schema import Schema, Spec
from . import limits, scratch, shapes, stored_method
from .limits import MAX_FILES, MAX_RECORD_BYTES

SATA_TAGS = 32
# Each rebuild makes these anew, and no figure is read from them.
DERIVED = ("summary.json", "figures.csv", "tables", "charts", "report.html", "report.md")

_RECORDS = ("manifest.json", "method.yml", "plan.json", "journal.jsonl")
_CHECKSUM_LINE = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?([^\x00-\x1f]+)")


@dataclass(frozen=True)
class Result:
    path: Path
    manifest: Manifest
    method: Spec
    plan: Plan
    journal: list[Line]
    damage: list[str]
    # By relative path: what is wrong with each file, or None where it is sound.
    verdicts: dict[str, str | None]

    @cached_property
    def steps(self) -> dict[str, Line]:
        """The journal lines that count, by id, in order."""
        return {line["id"]: line for line in journal.counted(self.journal)}

    @property
    def queue_tags(self) -> int | None:
        """The most commands that a SATA drive takes at once. The rest wait in the kernel."""
        drive = self.manifest["drive"]
        return int(drive.get("queue_tags") or SATA_TAGS) if drive.get("kind") == "sata" else None

    def raw_file(self, name: str) -> Path:
        """The sound file of this name, gzipped or, as in a running run, not yet. Otherwise a UserError says why not."""
        forms = (name, f"{name}.gz", name.removesuffix(".gz"))
        found = next((each for each in forms if each in self.verdicts), None)
        if found is None:
            raise UserError(f"{name} is missing.")
        if fault := self.verdicts[found]:
            raise UserError(fault)
        return self.path / found


def open_result(path: Path | str) -> Result:
    folder = Path(path).expanduser().absolute()
    try:
        return _open(folder)
    except OSError as error:
        raise UserError(f"{error.filename or folder} can't be read: {error.strerror}.") from None
    except RecursionError:
        raise UserError(f"{folder} is damaged: something in it is nested too deeply.") from None


def files(folder: Path) -> dict[str, int]:
    """The size of each plain file, by relative path, in order, without our scratch folders. No link is followed."""
    sizes = {}
    for number, (name, status) in enumerate(_entries(folder, "")):
        if number >= MAX_FILES:
            raise UserError(f"{folder} holds more than {MAX_FILES:,} files, the most that a result may have.")
        if stat.S_ISREG(status.st_mode):
            sizes[name] = status.st_size
        elif not stat.S_ISDIR(status.st_mode) and name.partition("/")[0] != "attached":
            raise UserError(
                f"{folder}: {printable(name, 300)} is a link or a special file. A result holds only plain files: "
                "replace it with a copy, or remove it."
            )
    return dict(sorted(sizes.items()))


def _entries(folder: Path, prefix: str) -> Iterator[tuple[str, os.stat_result]]:
    for child in folder.iterdir():
        try:
            status = child.lstat()
        except FileNotFoundError:
            # A rebuild beside this one has just removed its scratch folder.
            continue
        if stat.S_ISDIR(status.st_mode) and child.name.startswith(scratch.PREFIXES):
            continue
        # An attachment that can't be read is a warning in the report, and must cost neither that nor the archive.
        needs = os.R_OK | (os.X_OK if stat.S_ISDIR(status.st_mode) else 0)
        if (prefix + child.name).partition("/")[0] == "attached" and not os.access(child, needs, effective_ids=True):
            continue
        yield prefix + child.name, status
        if stat.S_ISDIR(status.st_mode):
            yield from _entries(child, f"{prefix}{child.name}/")


def _open(folder: Path) -> Result:
    if not os.path.lexists(folder / "manifest.json"):
        raise UserError(f"{folder} is not a result: there is no manifest.json in it. Name the folder of one run.")
    with scratch.locked(folder, shared=True):
        sizes = files(folder)
    _refuse_holes(folder, {name: size for name, size in sizes.items() if not name.startswith("attached/")})

    def record(name: str) -> Path:
        if name not in sizes:
            raise UserError(f"{folder} has no {name}. Restore it from the result's archive.")
        if sizes[name] > MAX_RECORD_BYTES:
            raise UserError(f"{folder / name} is over {MAX_RECORD_BYTES // 2**20} MiB, the most that is read.")
        return folder / name

    manifest = _read_json(record("manifest.json"), shapes.MANIFEST)
    plan = _read_json(record("plan.json"), shapes.PLAN)
    method = stored_method.read(record("method.yml")).data
    lines = _read_journal(record("journal.jsonl"))
    _check_phases(folder, method, plan, lines)
    if CHECKSUMS in sizes:
        verdicts = _verify(folder, sizes, record(CHECKSUMS).read_text("utf-8", "replace"))
        damage = [fault for fault in verdicts.values() if fault]
    else:
        verdicts = dict.fromkeys(sizes)
        damage = [f"{CHECKSUMS} is missing, so no file could be checked for damage."]
    return Result(folder, manifest, method, plan, lines, damage, verdicts)


def _refuse_holes(folder: Path, sizes: dict[str, int]) -> None:
    """A sparse file costs its maker nothing, and could take days to read."""
    total = sum(sizes.values())
    if total <= limits.SLACK_BYTES:
        return
    most = limits.most_content(sum(512 * (folder / name).lstat().st_blocks for name in sizes))
    if total > most:
        raise UserError(
            f"{folder} claims to hold over {most // 2**30:,} GiB, the most that is read for the room that it takes on "
            "the disk. A run writes no sparse file: restore the folder from the result's archive."
        )


def _read_json(path: Path, schema: Schema) -> Any:
    try:
        data = json.loads(path.read_bytes())
    except ValueError:
        raise UserError(f"{path} is damaged: it is not JSON. Restore the file from a copy of the result.") from None
    version = data.get("format_version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        writer = data.get("collection_version")
        release = f"{writer} or later" if re.fullmatch(r"[\w.+-]{1,30}", str(writer or ""), re.ASCII) else "a newer one"
        raise UserError(
            f"{path} has format_version {version!s:.20}, and this release of ssdlab.bench reads up to "
            f"{FORMAT_VERSION}. It needs a release that reads format {version!s:.20}: upgrade to {release}."
        )
    shapes.check(data, schema, str(path))
    return data


def _read_journal(path: Path) -> list[Line]:
    try:
        lines = journal.read(path)
    except UserError as error:
        raise UserError(f"{path.parent}: {error}") from None
    for number, line in enumerate(lines, 1):
        shapes.check(line, shapes.JOURNAL_LINE, f"{path}, line {number},")
    done = [line for line in lines if kind_of(line).tool and line["status"] == "ok"]
    names = Counter(line["id"] for line in lines)
    names.update(line["output"] for line in done)
    for line in done:
        names.update(name for kind in ("bw", "iops", "clat") for name in (line.get("logs") or {}).get(kind, []))
    for name, count in names.most_common(1):
        if count > 1:
            raise UserError(f"{path} is damaged: {name!r:.200} is in it twice. Restore it from a copy of the result.")
    return lines


def _check_phases(folder: Path, method: Spec, plan: Plan, lines: list[Line]) -> None:
    planned = [phase["name"] for phase in plan["phases"]]
    in_journal = {line["phase"] for line in journal.counted(lines)}
    in_method = {phase["name"] for phase in method["phases"]}
    if len(set(planned)) < len(planned) or not in_journal <= set(planned) <= in_method:
        raise UserError(
            f"{folder} is damaged: method.yml, plan.json and journal.jsonl don't name the same phases. "
            "Restore them from a copy of the result."
        )


def _verify(folder: Path, sizes: dict[str, int], listing: str) -> dict[str, str | None]:
    listed = {match[2]: match[1] for match in map(_CHECKSUM_LINE.fullmatch, listing.splitlines()) if match}
    covered = {name for name in sizes if name in _RECORDS or name.startswith(("raw/", "jobs/"))}
    verdicts: dict[str, str | None] = {}
    # Only names that the walk of the folder found are opened, so the list can't point outside it.
    for name in sorted(covered | listed.keys()):
        if name not in sizes:
            verdicts[name] = f"{printable(name, 300)} is missing."
        elif name not in listed:
            # File managers leave hidden files behind, and no step reads those.
            if not Path(name).name.startswith("."):
                verdicts[name] = f"{printable(name, 300)} is not listed in {CHECKSUMS}, so it is not from the run."
        elif sha256(folder / name) != listed[name]:
            verdicts[name] = f"{printable(name, 300)} is damaged or was edited: it does not match its checksum."
        else:
            verdicts[name] = None
    return verdicts

"""What users may name as runs: result folders, their archives, folders that hold either, and patterns."""

import filecmp
import glob
import os
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...module_utils.errors import UserError
from ...module_utils.records.files import CHECKSUMS
from ..result import archive, scratch
from ..result.folder import DERIVED

SUFFIX = ".tar.gz"
MOST_RUNS = 2000


class Found(NamedTuple):
    # Each run once, as a folder or an archive. A damaged one shows only when it is opened.
    runs: list[Path]
    # What lies among them and is neither a run nor something that we wrote.
    foreign: list[Path]
    # A folder of runs or a pattern was given, and not only runs.
    searched: bool = False


def find(paths: Iterable[Path | str]) -> Found:
    given, found = [*map(Path, paths)], Found([], [])
    for path in given:
        before = len(found.runs)
        if path.is_file() or _is_run(path):
            found.runs.append(path)
        elif path.is_dir():
            _sort_out(_entries(path), found)
        else:
            for match in _matches(path):
                may_hold = os.path.isdir(match) and os.access(match, os.R_OK) and not _is_run(match)
                inside = _entries(match) if may_hold else []
                _sort_out(inside if any(map(_is_run, inside)) else [match], found)
        if len(found.runs) == before:
            lacks = "has no manifest.json, and holds" if path.exists() else "matches"
            raise UserError(f"report_runs: {path} {lacks} no result folder or {SUFFIX} archive.")
    if not found.runs:
        raise UserError("Name the runs to report on: -e report_runs=DIR, or several separated by commas.")
    unique = dict.fromkeys(Path(os.path.realpath(path)) for path in found.runs)
    # An archive beside its own folder is the same run.
    runs = [path for path in unique if not (path.name.endswith(SUFFIX) and _beside(path) in unique)]
    if len(runs) > MOST_RUNS:
        raise UserError(f"report_runs names {len(runs):,} runs, and one report takes {MOST_RUNS:,}. Name fewer.")
    holders = {parent for path in found.runs for parent in path.parents}
    return Found(runs, [path for path in dict.fromkeys(found.foreign) if path not in holders], found.runs != given)


def _matches(pattern: Path) -> list[Path]:
    # The part that exists is no pattern, whatever signs are in its name.
    root = next(parent for parent in pattern.absolute().parents if parent.exists())
    rest = str(pattern.absolute().relative_to(root))
    if glob.escape(rest) == rest:
        raise UserError(
            f"report_runs: {pattern} does not exist. Name a result folder, its archive, or a folder of runs."
        )
    matches = [root / name for name in sorted(glob.glob(rest, root_dir=root, recursive=True))]
    # ** also reaches what is inside a result.
    closed = cache(lambda folder: folder != root and (_is_run(folder) or closed(folder.parent)))
    return [match for match in matches if match == root or not closed(match.parent)]


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))


def _sort_out(entries: Iterable[Path], found: Found) -> None:
    for entry in entries:
        if _is_run(entry):
            found.runs.append(entry)
        elif not _is_ours(entry):
            found.foreign.append(entry)


def _is_run(path: Path) -> bool:
    """Or what is left of one. A plan has no journal, no raw files and no manifest."""
    if not os.path.isdir(path):
        return path.name.endswith(SUFFIX)
    return any(os.path.lexists(path / name) for name in ("manifest.json", "journal.jsonl", "raw"))


def _is_ours(path: Path) -> bool:
    """A plan, a comparison, or a part of one."""
    in_a_plan = any(os.path.exists(each / "plan.json") for each in (path, *path.parents[:2]))
    if in_a_plan or os.path.exists(path / "report.html"):
        return True
    return any(each.name in DERIVED and os.path.exists(each.with_name("report.html")) for each in (path, path.parent))


def same_run(one: Path, other: Path) -> bool:
    return _beside(one) == _beside(other)


def _beside(path: Path) -> Path:
    return path.with_name(path.name.removesuffix(SUFFIX))


def as_folder(path: Path, room: Path) -> Path:
    return archive.unpack(path, Path(tempfile.mkdtemp(dir=room))) if path.is_file() else path


def unpack_to_keep(path: Path, parent: Path) -> Path:
    """The archive's folder under `parent`. One that is there already is used if it holds the same run."""
    parent.mkdir(parents=True, exist_ok=True)
    with scratch.folder(parent, scratch.UNPACKING) as draft:
        unpacked = archive.unpack(path, draft)
        # The archive's own file name is the user's choice, while the folder's name in it is a stranger's.
        folder = parent / (path.name.removesuffix(SUFFIX) if path.name.endswith(SUFFIX) else path.stem)
        if not os.path.lexists(folder):
            return unpacked.rename(folder)
        sums = [each / CHECKSUMS for each in (unpacked, folder)]
        if all(each.is_file() for each in sums) and filecmp.cmp(sums[0], sums[1], shallow=False):
            return folder
    raise UserError(f"{path} would unpack to {folder}, which holds something else. Move that, or set report_dir.")

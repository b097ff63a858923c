"""Reads a run's attached/ folder into the `attached` part of summary.json. Each file is read, or said not to be."""

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from ...module_utils.errors import UserError
from ..result.attached import Attached, Datasheet, Power
from ..result.folder import Result
from ..result.summary import PhaseSummary, RunWarning
from . import claims, crystaldiskmark, datasheet, power, power_settings, scores
from .diskmark_programs import CRYSTALDISKMARK
from .source import Source

MOST_FILES = 100
MOST_SAVED_TEXTS = 12

_NAMES = {
    "scores.csv": "scores",
    "power.csv": "power",
    "power.yml": "power_start",
    "datasheet.yml": "datasheet",
}

Value = TypeVar("Value")


def summarise(result: Result, phases: dict[str, PhaseSummary]) -> Attached:
    files = _sources(result.path / "attached")
    saved = sorted(_read("crystaldiskmark", files, crystaldiskmark.read), key=_precedence)
    results = [row for each in saved for row in each.results]
    typed = next(_read("scores", files, scores.read), [])

    def read_datasheet(source: Source) -> Datasheet:
        sheet = datasheet.read(source, result.manifest["drive"]["capacity_bytes"])
        measured = [*claims.of_fio(claims.quotable(result, phases), phases), *claims.of_saved_texts(results)]
        return {**sheet, "claims": claims.judge(sheet["claims"], measured)}

    return {
        "crystaldiskmark": results,
        "crystaldiskmark_files": [each.about for each in saved],
        "scores": typed,
        "scores_shown": scores.shown(typed),
        "power": _power(files, result, phases),
        "datasheet": next(_read("datasheet", files, read_datasheet), None),
        "files": [
            {
                "file": its.name,
                "kind": its.kind,
                "read": its.was_read,
                "encoding": its.encoding,
                "problems": its.problems,
            }
            for its in files
        ],
    }


def problems(attached: Attached) -> list[str]:
    return [problem for file in attached["files"] for problem in file["problems"]]


def warnings(attached: Attached) -> list[RunWarning]:
    return [{"kind": "attachment", "phase": None, "message": problem} for problem in problems(attached)]


def _precedence(saved: crystaldiskmark.Saved) -> tuple[bool, bool, float]:
    """The method runs CrystalDiskMark with random data on an empty drive. The nearest to that stands for the run."""
    return bool(saved.about["zeros"]), saved.about["tool"] != CRYSTALDISKMARK, saved.about["used_pct"] or 0


def _power(files: list[Source], result: Result, phases: dict[str, PhaseSummary]) -> Power | None:
    settings = next(_read("power_start", files, power_settings.read), None)
    for source in _of("power_start", files) if not _of("power", files) else ():
        source.warn("there is no power.csv for it to give the start of.")

    def read(source: Source) -> Power:
        if settings is None and _of("power_start", files):
            raise source.error("it is left out until power.yml is mended.")
        return power.figures(source, settings or power_settings.NONE, result, phases)

    return next(_read("power", files, read), None)


def _sources(folder: Path) -> list[Source]:
    found: list[Source] = []
    whole = Source(folder)
    try:
        if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
            raise UserError("attached is a link or a file. Make it a folder, and copy the files into it.")
        paths = sorted(folder.iterdir()) if folder.exists() else []
        # Those with a known name come first, so that no crowd of others can push them out.
        for path in sorted(paths, key=lambda path: _kind(path.name) not in _NAMES.values())[:MOST_FILES]:
            found.append(_source(path, found))
        if len(paths) > MOST_FILES:
            raise UserError(f"attached/ has {len(paths):,} files, and only {MOST_FILES} were looked at.")
    except (UserError, OSError) as error:
        whole.remark(error if isinstance(error, UserError) else UserError(f"attached/: {error.strerror}."))
        found.append(whole)
    return found


def _source(path: Path, earlier: list[Source]) -> Source:
    source, kind, mode = Source(path), _kind(path.name), path.lstat().st_mode
    alike = _of(kind, earlier)
    if stat.S_ISDIR(mode):
        source.warn("it is a folder, and is not looked into. Put its files straight into attached/.")
    elif not stat.S_ISREG(mode):
        source.warn("it is a link or a special file, and is not followed. Put a copy there.")
    elif not kind:
        source.warn(f"it is not read. The known names are *.txt for CrystalDiskMark or KDiskMark, {', '.join(_NAMES)}.")
    elif kind == "crystaldiskmark" and len(alike) == MOST_SAVED_TEXTS:
        source.warn(f"it is not read: a run takes {MOST_SAVED_TEXTS} text files at most.")
    elif kind != "crystaldiskmark" and alike:
        source.warn(f"it is not read, since {alike[0].name} is. Keep one of the two.")
    else:
        source.kind = kind
    return source


def _of(kind: str | None, files: list[Source]) -> list[Source]:
    return [source for source in files if source.kind == kind]


def _read(kind: str, files: list[Source], reader: Callable[[Source], Value]) -> Iterator[Value]:
    for source in _of(kind, files):
        try:
            value = reader(source)
        except UserError as problem:
            source.remark(problem)
        except OSError as error:
            source.warn(f"it can't be read: {error.strerror}.")
        except Exception as error:  # Not even a fault of ours in a reader may cost the rest of the report.
            source.warn(f"ssdlab.bench failed on it ({error!r:.200}). Please report this.")
        else:
            source.was_read = True
            yield value


def _kind(name: str) -> str | None:
    name = name.lower().replace(".yaml", ".yml")
    # Windows hides a name's ending, so Notepad and Excel often add a second one.
    for known, kind in _NAMES.items():
        if name in (known, f"{known}.txt", known + os.path.splitext(known)[1]):
            return kind
    return "crystaldiskmark" if name.endswith(".txt") and not name.startswith(".") else None

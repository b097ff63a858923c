"""Many results at once. Each is held as its figures, and is opened only when a chart needs its raw files."""

import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, TypedDict

from ...module_utils.errors import UserError
from ...module_utils.records.manifest import Manifest
from ..attached import claims
from ..attached.claims import Quotable
from ..figures.run_view import Outline, Run
from ..method import fingerprint
from ..method.fingerprint import PhaseWork
from ..redaction import identifiers
from ..redaction.identifiers import Identifiers
from ..redaction.redactor import Redactor
from ..result.folder import Result, open_result
from ..result.summary import Summary
from ..vocabulary.schema import Spec
from . import figure_cache, loading, sources

# Each takes a few MB.
_MOST_OPEN = 36


class _Entry(TypedDict):
    manifest: Manifest
    # As JSON text, by which the runs of one method share one copy.
    method: str
    axes: dict[str, list[str]]
    queue_tags: int | None
    work: dict[str, PhaseWork]
    quotable: Quotable
    identifiers: Identifiers
    summary: Summary


class ShelvedRun(Run):
    def __init__(self, path: Path, entry: _Entry, method: Spec, units: str, opened: Callable[[], Result]) -> None:
        super().__init__(
            Outline(entry["manifest"], method, entry["axes"], entry["queue_tags"]), entry["summary"], units, opened
        )
        self.path, self.work = path, entry["work"]
        self.quotable, self.identifiers = entry["quotable"], entry["identifiers"]
        self.method_name = self.summary["method"]["name"]
        self.started = self.manifest["run"].get("started") or 0
        self.firmware = self.manifest["drive"].get("firmware")

    def redact(self, redactor: Redactor, method: Spec) -> None:
        """`method` is its own, redacted. Charts take only numbers from the result itself, which stays as it is."""
        given = self.name if self.name != self.summary["drive"]["name"] else ""
        about = self.outline._replace(manifest=redactor.manifest(self.manifest), method=method)
        super().__init__(about, redactor.summary(self.summary), self.units, self._opened)
        self.name, self.method_name = redactor.typed(given) or self.name, self.summary["method"]["name"]


def redact(runs: Sequence[ShelvedRun]) -> Redactor:
    """Each of the runs, in place."""
    redactor = Redactor([run.identifiers for run in runs])
    methods = {key: redactor.method(each) for key, each in {id(run.method): run.method for run in runs}.items()}
    for run, method in [(run, methods[id(run.method)]) for run in runs]:
        run.redact(redactor, method)
    return redactor


def make_ids_distinct(runs: Sequence[ShelvedRun]) -> None:
    """Two runs that start in one second on one bench have the same id. A copy of a result keeps it."""
    seen: dict[str, list[Manifest]] = {}
    for run in runs:
        manifests = seen.setdefault(run.id, [])
        if run.manifest not in manifests:
            manifests.append(run.manifest)
        if number := manifests.index(run.manifest):
            run.id += f"-{number + 1}"


class LeftOut(NamedTuple):
    path: Path
    reason: str

    @property
    def in_short(self) -> str:
        """For a page that is published: from the entry's own name on."""
        reason = self.reason.replace(f"{self.path.parent}{os.sep}", "")
        return reason if reason.startswith(self.path.name) else f"{self.path.name}: {reason}"


class Shelf:
    def __init__(self, units: str, scratch: Path) -> None:
        """Archives are unpacked in `scratch`, which must outlast the runs."""
        self._units, self._scratch, self._fresh = units, scratch, dict[Path, Result]()
        self._method = cache(json.loads)
        self._folder = cache(lambda path: sources.as_folder(path, scratch))
        self._open = lru_cache(_MOST_OPEN)(lambda path: self._fresh.pop(path, None) or open_result(self._folder(path)))
        figure_cache.forget_unused()

    def one(self, path: Path) -> ShelvedRun:
        try:
            entry: _Entry = figure_cache.kept(path, lambda: self._computed(path))
        except OSError as error:
            raise UserError(f"{error.filename or path} can't be read: {error.strerror}.") from None
        return ShelvedRun(path, entry, self._method(entry["method"]), self._units, lambda: self._open(path))

    def baseline(self, path: Path | str, variable: str) -> ShelvedRun:
        try:
            return self.one(Path(os.path.realpath(path)))
        except UserError as error:
            raise UserError(f"{variable}: {error}") from None

    def all(self, paths: Iterable[Path]) -> tuple[list[ShelvedRun], list[LeftOut]]:
        runs, left_out = [], []
        for path in paths:
            try:
                runs.append(self.one(path))
            except UserError as error:
                left_out.append(LeftOut(path, re.sub(f"{re.escape(str(self._scratch))}/[^/]+/", "", str(error))))
            except Exception as error:  # Not even a fault of ours on one result may cost the others.
                left_out.append(LeftOut(path, f"ssdlab.bench failed on {path} ({error!r:.200}). Please report this."))
        return runs, left_out

    def _computed(self, path: Path) -> _Entry:
        run = loading.load(self._folder(path))
        self._fresh[path] = run.result
        self._open(path)
        return {
            "manifest": run.manifest,
            "method": json.dumps(run.method, default=str),
            "axes": run.outline.axes,
            "queue_tags": run.queue_tags,
            "work": fingerprint.of_phases(run.method),
            "quotable": claims.quotable(run.result, run.summary["phases"]),
            "identifiers": identifiers.of_result(run.result),
            "summary": run.summary,
        }

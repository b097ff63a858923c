"""Which runs a bench has or remembers."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from ..records.files import read_json
from ..records.manifest import Drive
from ..records.standing import Standing
from .queue import Queue
from .report import report
from .store import RECEIPT_SUFFIX, Store


@dataclass(frozen=True)
class Wanted:
    """A target, or with nothing named, any. Runs are matched by their records, since the drive may be gone."""

    serial: str | None
    namespace: int | None
    path: str | None

    @classmethod
    def of(cls, drive: Drive) -> Wanted:
        return cls(drive["serial"], drive["namespace"], drive["path"])

    @property
    def is_named(self) -> bool:
        return bool(self.serial or self.path)

    def matches(self, record: Standing) -> bool:
        if "entries" in record:
            return any(map(self.matches, record["entries"]))
        drive = record["drive"]
        if self.serial:
            return drive["serial"] == self.serial and self.namespace in (None, drive["namespace"])
        return not self.path or os.path.realpath(drive["path"]) == os.path.realpath(self.path)


def runs(root: Path, *wanted: Wanted) -> list[Standing]:
    """Those that are in no queue."""
    stores = (Store(path.parents[1]) for path in sorted(root.glob("*/result/manifest.json")))
    found = (report(store) for store in stores if not store.is_entry)
    return [run for run in found if run and any(each.matches(run) for each in wanted)]


def queue(root: Path, *wanted: Wanted) -> Standing | None:
    found = Queue(root).report()
    return found and found | {"here": _is_here(found, wanted)}


def last_collected(root: Path, *wanted: Wanted) -> list[Standing]:
    found = [receipt for receipt in receipts(root).values() if any(each.matches(receipt) for each in wanted)]
    return sorted(found, key=lambda receipt: receipt["id"])[-1:]


def history(root: Path, *wanted: Wanted) -> list[Standing]:
    """In brief, every run and queue that the bench has or remembers. `here` marks those of a wanted target."""
    records = [*runs(root, Wanted(None, None, None)), *filter(None, [Queue(root).report()]), *receipts(root).values()]
    return [_brief(record) | {"here": _is_here(record, wanted)} for record in records]


def _is_here(record: Standing, wanted: Sequence[Wanted]) -> bool:
    return any(each.is_named and each.matches(record) for each in wanted)


def _brief(record: Standing) -> Standing:
    keys = ("id", "bench", "status", "ended_as", "method", "command", "collection")
    brief = cast(Standing, {key: record.get(key) for key in keys})
    return brief | {"entries": [*map(_brief, record["entries"])]} if "entries" in record else brief


def receipts(root: Path) -> dict[Path, Standing]:
    return {path: receipt for path in sorted(root.glob(f"*{RECEIPT_SUFFIX}")) if (receipt := read_json(path))}

"""The record of a write cache that a run has switched, and putting that cache back.

The record is on the bench's disk before the first change, and goes only when the drive reads back as it was. It lies
beside the run's folder, so it outlasts a run that is given up.
"""

from __future__ import annotations

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

from ..drive import locks, system, write_cache
from ..drive.target import Request, Target, find
from ..errors import UserError
from ..records.files import read_json, sync, write_json
from ..records.manifest import Drive
from .standing import Wanted
from .store import Store

_SUFFIX = ".write-cache"


class Record(TypedDict):
    drive: Drive
    original: str


class Loan:
    def __init__(self, store: Store) -> None:
        self.store, self.file = store, store.path.with_name(store.path.name + _SUFFIX)

    def read(self) -> Record | None:
        record: Record | None = read_json(self.file)
        return record

    def switch(self, record: Record, target: Target, setting: str) -> None:
        with self._alone() as lock:
            write_json(self.file, record)
            sync(self.file.parent)
            # The command inherits the lock. If it outlives a killed runner, the cache is put back after it.
            write_cache.switch(target, setting, lambda command: system.run_to_the_end(command, [lock]))

    def put_back(self, may: Callable[[Target], bool] = lambda target: True) -> Target | None:
        """The drive, if it was put back. `may` is asked at a moment when no runner can switch it."""
        if not (record := self.read()):
            return None
        try:
            with self._alone():
                # Another process may have put it back meanwhile.
                if self.read() != record:
                    return None
                target = same_drive(record["drive"])
                if not may(target):
                    return None
                write_cache.switch(target, record["original"], system.query)
                self.file.unlink()
                sync(self.file.parent)
                return target
        except (UserError, OSError) as error:
            raise UserError(f"{self.complaint(record)} {str(error).splitlines()[0]}") from error

    def complaint(self, record: Record) -> str:
        drive = record["drive"]
        return (
            f"The write cache of {drive['serial'] or drive['path']} was {record['original']} before the run, and could "
            f"not be put back. status.yml tries again, until {self.file.name} is deleted from run_state_dir."
        )

    @contextmanager
    def _alone(self) -> Iterator[int]:
        with self.file.with_name(self.file.name + ".lock").open("a") as lock:

            def taken() -> bool:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    return False
                return True

            if not system.within(2 * system.QUERY_TIMEOUT_S, taken, 0.02):
                raise UserError("An earlier try still waits for the drive.")
            yield lock.fileno()


def same_drive(drive: Drive) -> Target:
    """Found afresh, since kernel names move."""
    try:
        target = find(Request.of(drive["request"]))
    except UserError as error:
        # Its own words would list the bench's other drives, and ask which to erase.
        raise UserError("The drive is not on the bench.") from error
    if target.key != drive["key"]:
        raise UserError(f"{target.label} is now another drive.")
    return target


def put_back_abandoned(root: Path, wanted: Wanted) -> tuple[bool, list[str]]:
    """For each loan that no runner looks after: whether any was put back, and a sentence for each that can't be."""
    changed, faults = False, []
    for file in sorted(root.glob(f"*{_SUFFIX}")):
        loan = Loan(Store(file.with_suffix("")))
        record = loan.read()
        if record and wanted.matches({"drive": record["drive"]}) and not loan.store.runner_pid():
            try:
                changed |= _put_back_if_idle(loan)
            except UserError as error:
                faults.append(str(error))
    return changed, faults


def _put_back_if_idle(loan: Loan) -> bool:
    return bool(loan.put_back(lambda target: not (loan.store.runner_pid() or locks.run_holds(target.path))))

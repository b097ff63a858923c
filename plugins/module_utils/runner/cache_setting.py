"""The drive's write cache during one attempt at a run."""

from __future__ import annotations

import os

from ..drive import write_cache
from ..errors import UserError
from ..records.manifest import Drive
from ..records.write_cache import UNCHANGED
from .cache_keeper import Keeper
from .cache_loan import Loan, same_drive
from .store import Store

# How long the result of a hung run waits to learn whether the cache is back.
KEEPER_PATIENCE_S = 5


class CacheSetting:
    def __init__(self, store: Store, drive: Drive) -> None:
        self._store, self._drive, self._loan = store, drive, Loan(store)
        self._keeper: Keeper | None = None
        self._in_effect: str | None = None

    def recover(self) -> Drive:
        """Puts back what an earlier attempt left, and returns the facts of the drive that this changes."""
        target = self._loan.put_back()
        return {"write_cache": write_cache.kernel_view(target)} if target else {}

    def set(self, setting: str) -> str:
        """Returns the setting that the drive now reports."""
        target = same_drive(self._drive)
        now = write_cache.read(target)
        if self._in_effect not in (None, now):
            raise UserError(
                f"the drive's write cache went from {self._in_effect} to {now} by itself, as after a reset, so the "
                "last point may not have had its setting. Check dmesg"
            )
        record = self._loan.read()
        original = record["original"] if record else now
        wanted = original if setting == UNCHANGED else setting
        if wanted != now:
            self._keeper = self._keeper or Keeper(self._store, os.getpid())
            self._loan.switch({"drive": self._drive, "original": original}, target, wanted)
        if setting == UNCHANGED:
            self._loan.put_back()
        else:
            write_cache.require_flushes(target, wanted)
        self._in_effect = None if setting == UNCHANGED else wanted
        return wanted

    def put_back(self) -> str | None:
        """At the attempt's end. Returns why that failed, if it did."""
        try:
            self._loan.put_back()
        except UserError as error:
            return str(error)
        return None

    def leave_to_keeper(self) -> str | None:
        """The same for a runner that is stuck, and may send the drive nothing."""
        if self._keeper:
            self._keeper.wake(KEEPER_PATIENCE_S)
        record = self._loan.read()
        return self._loan.complaint(record) if record else None

"""Writes the parts of a new test file that a run would otherwise read as holes, which never reach the drive."""

from __future__ import annotations

import os

from ..drive.claim import Claim
from ..records import access
from .resume import Stretch
from .signals import StopRequest
from .watchdog import Watchdog

_PIECE_BYTES = 16 * 2**20


def write_first(claim: Claim, stretches: list[Stretch], stop: StopRequest, watchdog: Watchdog) -> None:
    if not claim.is_new_file:
        return
    phases = [stretch.phase | {"nodes": stretch.phase["nodes"][stretch.first_node :]} for stretch in stretches]
    for start, end in access.to_write_first(phases):
        for offset in range(start, end, _PIECE_BYTES):
            stop.check()
            with watchdog.waiting(watchdog.over("the test file took no data for {}")):
                # Random, so that neither the file system nor the drive can compress it or find it twice.
                claim.lay_out(offset, os.urandom(min(_PIECE_BYTES, end - offset)))

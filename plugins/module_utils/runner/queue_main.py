"""Runs a queue's waiting entries in turn: `python3 -m bench.runner.queue_main FOLDER`. Nothing starts it at a boot."""

from __future__ import annotations

import os
import select
import sys
import time
from contextlib import suppress
from pathlib import Path

from ..drive import advice, consent, facts, locks
from ..drive.target import Request
from ..errors import UserError
from ..records.files import read_json, write_json
from ..records.manifest import Drive, Manifest
from ..records.standing import Orders
from . import cache_loan, handover, notice, signals
from .queue import Queue, has_begun
from .signals import StoppedError, StopRequest
from .standing import Wanted
from .store import Store
from .waits import ERASE_PATIENCE

_LOOK_S = 2
# The plan was made for these, so the runner must still compare them with the drive.
_PLANNED = ("key", "capacity_bytes", "logical_block_bytes")
_STALE_CONSENT = (
    "What it holds has changed since consent was given, so that consent has lapsed. "
    "If all of it may be erased, remove its signatures with wipefs, and go on with the queue."
)


def main(queue: Queue) -> None:
    stop = StopRequest()
    with queue.store.held_by_runner():
        # Also between two entries, no playbook may tune the bench.
        locks.announce(os.open(queue.file, os.O_RDONLY), "the queue")
        write_json(queue.store.answer, {"refusal": None})
        try:
            for store in queue.stores():
                if store.manifest.exists() and not store.answer.exists():
                    _take_turn(queue, store, stop)
        except StoppedError:
            write_json(queue.store.outcome, {"status": "stopped"})
        else:
            # It counts only if an entry is not complete.
            write_json(queue.store.outcome, {"status": "failed"})


def _take_turn(queue: Queue, store: Store, stop: StopRequest) -> None:
    orders: Orders = read_json(store.orders)
    try:
        orders["drive"]["request"] = _request(queue, store, orders["drive"])
        found = _guarded(queue, orders, stop)
        with store.changing():
            _bring_up_to_date(store, orders, found)
            stop.check()
            handover.launch(store)
    except (UserError, OSError) as error:
        lapsed = store.path.name in (read_json(queue.consents) or {})
        with suppress(OSError):
            write_json(store.answer, {"refusal": _for_an_entry(str(error), lapsed)})
        notice.arrange(store)
    else:
        # A request that came while the runner was starting did not reach it.
        if queue.store.stop.exists():
            signals.ask_to_stop(store)
        store.await_runner()
        _renew_consents(queue, orders["drive"])
    notice.await_posted(store)
    stop.check()
    # As at a shutdown, which may reach the runner first.
    if (read_json(store.outcome) or {}).get("status") == "stopped" and read_json(store.answer) == {"refusal": None}:
        raise StoppedError


def _request(queue: Queue, store: Store, drive: Drive) -> dict[str, object]:
    """With consent only while the drive holds what it was given for, and with what an earlier entry left there."""
    request = Request.of(drive["request"])
    given_for = (read_json(queue.consents) or {}).get(store.path.name)
    holds = bool(request.allow_data_loss and given_for and given_for == consent.contents_mark(request))
    manifests = (read_json(each.manifest) for each in _on_drive(queue, drive))
    left = [uuid for manifest in manifests if (uuid := manifest["drive"].get("file_system_uuid"))]
    return drive["request"] | {"allow_data_loss": holds, "leftover_uuid": left[-1] if left else request.leftover_uuid}


def _on_drive(queue: Queue, drive: Drive) -> list[Store]:
    manifests = ((store, read_json(store.manifest)) for store in queue.stores())
    return [store for store, manifest in manifests if manifest and manifest["drive"]["key"] == drive["key"]]


def _renew_consents(queue: Queue, drive: Drive) -> None:
    """What our own run wrote is no new data."""
    if drive["request"]["allow_data_loss"]:
        mark, consents = consent.contents_mark(Request.of(drive["request"])), read_json(queue.consents)
        renewed = {store.path.name: mark for store in _on_drive(queue, drive) if store.path.name in consents}
        with suppress(OSError):
            write_json(queue.consents, consents | renewed)


def _guarded(queue: Queue, orders: Orders, stop: StopRequest) -> Drive:
    """The drive as it is now. An erase that a failed entry left going is waited for."""
    drive = orders["drive"]
    deadline = time.monotonic() + ERASE_PATIENCE * orders["hang_timeout_s"]
    while True:
        stop.check()
        try:
            for fault in cache_loan.put_back_abandoned(queue.root, Wanted.of(drive))[1]:
                raise UserError(fault)
            found = facts.describe(drive["request"])
            if found["busy"]:
                raise locks.target_is_busy(found["path"])
            return found
        except locks.Busy:
            if time.monotonic() > deadline:
                raise
        select.select([stop], [], [], _LOOK_S)


def _bring_up_to_date(store: Store, orders: Orders, found: Drive) -> None:
    """Days may have passed since the drive was described."""
    del found["warnings"]
    if all(found.get(key) == orders["drive"].get(key) for key in _PLANNED):
        if orders["setup"]:
            orders["setup"]["drive"] = found
        elif not has_begun(store):
            manifest: Manifest = read_json(store.manifest)
            manifest["drive"] = orders["drive"] = found
            write_json(store.manifest, manifest)
    write_json(store.orders, orders)


def _for_an_entry(refusal: str, lapsed: bool) -> str:
    return refusal.replace(advice.CONSENT, _STALE_CONSENT if lapsed else advice.CONSENT_IN_A_QUEUE)


if __name__ == "__main__":
    main(Queue(Path(sys.argv[1]).parent))

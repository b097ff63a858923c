"""Follows a run for a while, without disturbing it."""

from __future__ import annotations

import math
import os
import time
from pathlib import Path

from ..kernel import block
from ..records.files import read_json
from ..records.standing import Progress, Standing
from .queue import Queue
from .report import report
from .store import Store

LOOK_S = 1.5
MEASURING_WATCH_S = 120


def watch(store: Store, seconds: float) -> Standing | None:
    """The run after this long, or sooner if it ends or enters another phase; with the drive's speed right now.

    The next look starts a Python on the bench, so in a measured window this one lasts longer, up to a limit.
    """
    began = time.monotonic()

    def due() -> bool:
        measuring = time.monotonic() + LOOK_S > latest.get("unmeasured_until", math.inf)
        return time.monotonic() - began >= (max(seconds, MEASURING_WATCH_S) if seconds and measuring else seconds)

    first = latest = read_json(store.progress) or Progress()
    marks = [(time.monotonic(), _moved_bytes(first))]
    while store.runner_pid() and not due() and latest.get("phase") == first.get("phase"):
        time.sleep(0.25)
        previous, latest = latest, read_json(store.progress) or Progress()
        marks = [*(marks[-8:] if latest == previous else []), (time.monotonic(), _moved_bytes(latest))]
    run = report(store)
    (since, before), (until, after) = marks[0], marks[-1]
    if run and run["progress"] and before is not None and after is not None and until > since:
        run["progress"]["bytes_s"] = (after - before) / (until - since)
    return run


def watch_queue(queue: Queue, seconds: float) -> Standing | None:
    """The same of the entry that is running. Between two entries, it waits for the next."""
    deadline = time.monotonic() + seconds
    while not (running := [store for store in queue.stores() if store.runner_pid()]):
        if not queue.store.runner_pid() or time.monotonic() >= deadline:
            return queue.report()
        time.sleep(0.25)
    run, found = watch(running[0], seconds), queue.report()
    for entry in found["entries"] if found and run else []:
        if run and (entry["id"], entry["status"]) == (run["id"], run["status"]):
            entry["progress"] = run["progress"]
    return found


def _moved_bytes(progress: Progress) -> int | None:
    try:
        device = os.stat(progress.get("device") or "").st_rdev
        moved = block.moved_bytes([Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}")])
        return moved["read_bytes"] + moved["write_bytes"] if moved else None
    except OSError:
        return None

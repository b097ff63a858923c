"""How one run stands."""

from __future__ import annotations

import time
from typing import cast

from ..records.files import read_json
from ..records.standing import Standing
from .progress import time_left
from .store import Store


def report(store: Store) -> Standing | None:
    # The runner writes its outcome before it ends, so ask in this order.
    running = store.runner_pid()
    outcome = None if running else read_json(store.outcome)
    manifest = read_json(store.manifest)
    if not manifest:
        return None
    progress = read_json(store.progress)
    return {
        "id": manifest["id"],
        "folder": str(store.path),
        "status": "running" if running else outcome["status"] if outcome else "interrupted",
        "reason": outcome and outcome["reason"],
        "notice_fault": (read_json(store.notice) or {}).get("fault"),
        "command": read_json(store.command),
        "progress": progress and progress | time_left(progress, time.time()),
        **cast(Standing, {key: manifest[key] for key in ("bench", "method", "variables", "seed", "drive")}),
    }

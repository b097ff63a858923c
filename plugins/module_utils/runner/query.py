"""All that a command first asks a bench about its runs."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ..host import resources
from ..records.files import Json
from . import cache_loan, standing
from .standing import Wanted
from .store import default_root

ARGUMENTS: dict[str, dict[str, object]] = {
    **{name: {"type": "str"} for name in ("state_dir", "serial", "path")},
    "namespace": {"type": "int"},
    "targets": {"type": "list", "elements": "dict"},
}
UNUSABLE = "The bench's copy of the run can't be used: {}. Check that disk, and run_state_dir."


def root(params: Json) -> Path:
    return Path(params["state_dir"] or default_root())


def answer(params: Json, check_mode: bool, warn: Callable[[str], None]) -> Json:
    kept_in, changed = root(params), False
    wanted = [Wanted(each["serial"], each["namespace"], each["path"]) for each in params["targets"] or [params]]
    for target in [] if check_mode else dict.fromkeys(wanted):
        put_back, faults = cache_loan.put_back_abandoned(kept_in, target)
        changed |= put_back
        for fault in faults:
            warn(fault)
    return {
        "changed": changed,
        "runs": standing.runs(kept_in, *wanted),
        "queue": standing.queue(kept_in, *wanted),
        "collected": standing.last_collected(kept_in, *wanted),
        "history": standing.history(kept_in, *wanted),
        "bench": resources.describe(kept_in),
    }

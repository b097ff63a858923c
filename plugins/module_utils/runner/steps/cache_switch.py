"""The step that sets the drive's write cache for a point."""

from __future__ import annotations

from ...records.write_cache import AXIS
from ..step import Step
from .bench import Bench


def write_cache(bench: Bench, step: Step) -> None:
    bench.claim.require_writable()
    with bench.watchdog.waiting(bench.waits.drive(step)):
        setting = bench.cache.set(step.node["point"][AXIS])
    step.line["message"] = f"The write cache reads back as {setting}."

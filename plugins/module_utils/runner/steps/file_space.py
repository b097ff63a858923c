"""The step that makes a region of a file new."""

from __future__ import annotations

import os

from ...drive import system
from ...errors import UserError
from ..step import Step
from .bench import Bench


def allocate(bench: Bench, step: Step) -> None:
    """A sync costs one thing over a hole, another over reserved space, and least over old data."""
    claim, region = bench.claim, (step.node["offset_bytes"], step.node["length_bytes"])
    with bench.watchdog.waiting(bench.waits.drive(step)):
        if not os.path.isfile(claim.io_path):
            raise UserError(f"{claim.path} is no file, so no space can be allocated in it. Set drive_directory")
        claim.trim(*region)
        with system.explained(f"Cannot allocate space in {claim.path}"), open(claim.io_path, "r+b") as file:
            os.posix_fallocate(file.fileno(), *region)
            os.fsync(file.fileno())

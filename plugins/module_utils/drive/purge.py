"""Which purge a target gets, and running it with proof. There is never a fallback."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Sequence
from contextlib import suppress

from ..errors import UserError
from ..records.manifest import Deviation
from . import ata, discard, nvme, system
from .markers import Markers
from .target import Target

# By kind of drive, then by drive_purge.
_COMMANDS = {
    "nvme": {"auto": "format", "secure_erase": "secure_erase", "sanitize": "sanitize"},
    "sata": {"auto": "ata_erase", "secure_erase": "ata_erase", "sanitize": "sanitize"},
}
_BLKRRPART = 0x125F


def choose(target: Target, asked: str) -> str:
    if asked == "discard" or (asked == "auto" and (target.rehearsal or target.mount)):
        return "discard"
    if target.rehearsal or target.kind not in _COMMANDS:
        raise UserError(
            f"drive_purge={asked} needs an NVMe or SATA drive, named by drive_serial, and {target.label} is not one. "
            "Set drive_purge=discard."
        )
    return _COMMANDS[target.kind][asked]


def deviations(target: Target, purge: str) -> list[Deviation]:
    expected = _COMMANDS[target.kind]["auto"] if target.kind in _COMMANDS else "format or ata_erase"
    return [] if purge == expected else [{"what": "drive_purge", "expected": expected, "actual": purge}]


def require_possible(target: Target, purge: str) -> None:
    if purge != "discard":
        (nvme if target.kind == "nvme" else ata).require_possible(target, purge)
    elif not discard.supported(target):
        fix = "Use a scratch file or a loop device" if target.rehearsal else "Choose another drive_purge"
        raise UserError(f"{target.label} does not support discard, so it cannot be purged that way. {fix}.")


def run(target: Target, purge: str, fd: int, locks: Sequence[int]) -> dict[str, object]:
    """Erases the target, which the caller holds exclusively through `fd`."""
    require_possible(target, purge)
    granule = discard.granule_bytes(target) if purge == "discard" else target.block_bytes
    span_bytes = target.capacity_bytes - target.capacity_bytes % granule or target.capacity_bytes
    with system.explained(f"The purge of {target.label} failed"):
        # The page cache knows nothing of an erase, so a disk is read around it.
        direct = os.open(f"/proc/self/fd/{fd}", os.O_RDWR | (os.O_DIRECT if target.disk else 0))
        try:
            markers = Markers(direct, span_bytes, target.block_bytes)
            command = _erase_with_proof(target, purge, fd, locks, markers)
        finally:
            os.close(direct)
        os.posix_fadvise(fd, 0, 0, os.POSIX_FADV_DONTNEED)
    if target.disk and target.disk.partitions():
        # Not every kind of disk can reread its table; the partitions left are then only names.
        with suppress(OSError):
            fcntl.ioctl(fd, _BLKRRPART)
    return {"purge": purge, "command": " ".join(command) or None, "markers_gone": len(markers)}


def _erase_with_proof(target: Target, purge: str, fd: int, locks: Sequence[int], markers: Markers) -> list[str]:
    try:
        markers.plant()
        if len(markers.surviving()) < len(markers):
            raise UserError(f"{target.label} does not keep what is written to it. Check the drive.")
        command = _erase(target, purge, fd, locks)
        left = markers.surviving()
        if left:
            raise UserError(
                f"The purge ({purge}) of {target.label} reported success, but old data is still there: "
                f"{len(left)} of {len(markers)} marked blocks, the first at byte {left[0]:,}. "
                + ("Use a target that honours discard." if target.rehearsal else "Choose another drive_purge.")
            )
    except (UserError, OSError):
        with suppress(OSError):
            markers.withdraw()
        raise
    return command


def _erase(target: Target, purge: str, fd: int, locks: Sequence[int]) -> list[str]:
    """Returns the command that was run, if one was."""
    if purge == "discard":
        discard.discard(target, fd, 0, target.capacity_bytes)
        return []
    if purge == "sanitize":
        return (nvme if target.kind == "nvme" else ata).sanitize(target, locks)
    if purge == "ata_erase":
        return ata.security_erase(target, locks)
    return nvme.format_namespace(target, purge == "secure_erase", locks)

"""The refusals that stand between a target and its erasure. Nothing here writes."""

from __future__ import annotations

import os

from ..errors import UserError
from ..kernel import sysfs
from ..text import printable
from . import advice, apart, contents, locks, scratch, superblock, system, usage
from .target import Request, Target
from .usage import Use


def _in_use(target: Target, uses: list[Use]) -> UserError:
    causes = printable("; ".join(use.cause for use in uses))
    steps = dict.fromkeys(use.fix for use in uses)
    fixes = (
        usage.OTHER_DRIVE if usage.OTHER_DRIVE in steps else f"{'. '.join(steps)}, if this is the target that you mean"
    )
    return UserError(f"Refusing {target.label}, which is in use: {causes}. {fixes}. No variable overrides this.")


def require_unused(target: Target) -> None:
    uses = [use for disk in target.disks for use in usage.of_disk(disk)] if target.disk else usage.of_file(target.path)
    if uses:
        raise _in_use(target, uses)


def open_exclusively(target: Target, path: str, mode: int) -> int:
    """While this is open the kernel lets nobody mount, assemble or swap on the disk or a partition.

    It fails on every such use that exists already, even one hidden from us in a container.
    """
    fd = locks.patiently(lambda: os.open(path, mode | os.O_EXCL))
    if fd is None:
        require_unused(target)
        cause = "another program or the kernel has it open exclusively"
        raise _in_use(target, [Use(cause, "Find the holder with fuser or lsblk, and end it")])
    return fd


def require_unheld(target: Target) -> None:
    """Tries, and lets go of, what a claim would hold."""
    for disk in target.disks:
        os.close(open_exclusively(target, target.path if disk is target.disk else disk.path, os.O_RDONLY))
    if os.path.exists(target.path) and locks.stranger_holds(target.path):
        raise _in_use(target, [Use("another program has locked it", "End that program")])


def require_writable(target: Target) -> None:
    exists = os.path.exists(target.path)
    if not exists and target.disk:
        raise UserError(f"{target.label} has no device node at {target.path}. Check that udev is running.")
    if not exists and not target.capacity_bytes:
        raise UserError(
            f"drive_path {target.path} does not exist. Correct the path, "
            "or set drive_size (such as 256MiB) to have a scratch file created there."
        )
    if target.disk and not target.capacity_bytes:
        raise UserError(f"{target.label} is empty: it has a size of 0. Attach a file or a medium to it.")
    if target.disk and sysfs.number(target.disk.folder / "ro"):
        raise UserError(f"{target.label} is read-only. Make it writable, or choose another target.")
    place = target.path if exists else os.path.dirname(target.path)
    if not os.access(place, os.R_OK | os.W_OK):
        raise UserError(
            f"{place} is read-only for this user. Choose another target, or connect as a user who may write there."
        )


def require_readable(target: Target) -> None:
    """All that is asked of a target that is only read."""
    if not target.capacity_bytes:
        raise UserError(f"{target.label} has not one whole block to read. Choose another target.")
    if not os.access(target.path, os.R_OK):
        raise UserError(f"This user may not read {target.path}. Connect as one who may, or set ansible_become=true.")


def require_no_data(target: Target, request: Request) -> None:
    if request.allow_data_loss or not os.path.exists(target.path):
        return
    found = signatures(target)
    if found and not _is_leftover(found, target, request):
        raise UserError(f"Refusing {target.label}, which holds data: {', '.join(found)}. {advice.CONSENT}")
    if not target.disk and not scratch.is_ours(target.path):
        what = "that has been changed since our last run" if scratch.was_marked(target.path) else "that is not ours"
        raise UserError(
            f"Refusing {target.label}: it is an existing file {what}. Name a path that does not exist yet. "
            f"{advice.CONSENT}"
        )


def _is_leftover(found: list[str], target: Target, request: Request) -> bool:
    """Whether the only signature is that of the file system which the interrupted run itself made."""
    alone = found == [_in_words("ext4", superblock.LABEL, None)]
    return alone and superblock.is_leftover(target.path, request.leftover_uuid)


def signatures(target: Target) -> list[str]:
    """The partition tables, file systems and the like on the target and its partitions."""
    # wipefs finds nothing on a disk that it cannot read, and calls that success.
    try:
        apart.one(contents.ends, target.path, system.QUERY_TIMEOUT_S)
    except OSError as error:
        raise UserError(
            f"Cannot read {target.label} to see whether it holds data: {error.strerror or error}. "
            "Unlock it if it has a password, or look for its errors in the kernel's log."
        ) from error
    partitions = [system.DEV / folder.name for folder in target.disk.partitions()] if target.disk else []
    found = []
    for path in [target.path, *(str(partition) for partition in partitions if partition.exists())]:
        found += [_in_words(*each, None if path == target.path else path) for each in contents.signatures(path)]
    return list(dict.fromkeys(found))


def _in_words(kind: str, label: str | None, partition: str | None) -> str:
    words = f"a partition table ({kind})" if kind in contents.TABLES else f"a signature of {kind}"
    return words + (f" labelled {label!r}" if label else "") + (f" in {partition}" if partition else "")

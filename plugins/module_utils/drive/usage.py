"""What is using a disk or a file, each cause with its way out."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..kernel.sysfs import text
from . import apart, disks, locks, loops, system
from .disks import Disk
from .loops import Identity

_SYSTEM_FOLDERS = ("/", "/boot", "/boot/efi", "/usr", "/var")
OTHER_DRIVE = "Choose another drive"


class Use(NamedTuple):
    cause: str
    fix: str


def of_disk(disk: Disk) -> list[Use]:
    """Uses of the disk and of each partition, as far as the kernel's tables show them."""
    uses = []
    mounts, attached = list(_mounts()), loops.attached()
    for folder in [disk.folder, *disk.partitions()]:
        subject = "it" if folder == disk.folder else f"its partition {folder.name}"
        device = disks.device_number(folder)
        points = [point for point, devices in mounts if device in devices]
        if any(point in _SYSTEM_FOLDERS for point in points):
            uses.append(Use(f"{subject} is mounted at {points[0]} (the system disk)", OTHER_DRIVE))
        elif points:
            uses.append(Use(f"{subject} is mounted at {', '.join(points[:3])}", "Unmount it"))
        for holder in sorted(folder.glob("holders/*")):
            use = _holder(subject, holder.name)
            system_disk = _carries_the_system(holder.name, mounts)
            uses.append(Use(f"{use.cause} (the system disk)", OTHER_DRIVE) if system_disk else use)
        if device is not None:
            uses += _swap_and_loops(subject, Identity(device), attached)
    if disk.backing_file:
        uses += _of_backing_file(disk.backing_file, attached.pop(disk.name, None), attached)
    return uses


def _of_backing_file(name: str, known: Identity | None, other_loops: Mapping[str, Identity]) -> list[Use]:
    subject = f"its backing file {name}"

    def look(file: Identity | None) -> list[Use]:
        if not (file := file or loops.identity(name)):
            return []
        locked = [Use(f"another program has locked {subject}", "End that program")] if _is_locked(name, file) else []
        return _swap_and_loops(subject, file, other_loops) + locked

    try:
        return apart.one(look, known, system.QUERY_TIMEOUT_S)
    except OSError as error:
        return [Use(f"{subject} can't be checked ({error.strerror or error})", "Check that file's file system")]


def of_file(path: str) -> list[Use]:
    identity = loops.identity(path)
    return _swap_and_loops("it", identity, loops.attached()) if identity else []


def _swap_and_loops(subject: str, identity: Identity, attached: Mapping[str, Identity]) -> list[Use]:
    uses = []
    for fields in table(system.PROC / "swaps")[1:]:
        if loops.identity(fields[0]) == identity:
            uses.append(Use(f"{subject} is active swap", "Turn that off with swapoff"))
    for name, backing in attached.items():
        if backing == identity:
            uses.append(Use(f"{subject} backs the loop device {system.DEV / name}", "Detach that with losetup"))
    return uses


def _is_locked(name: str, file: Identity) -> bool:
    if file.inode is None:
        return False
    if loops.identity(name) == file:
        with suppress(OSError):
            return locks.stranger_holds(name)
    # With no name that leads to the file, only the kernel's table of locks is left.
    wanted = f"{os.major(file.device):02x}:{os.minor(file.device):02x}:{file.inode}"
    return any(wanted in fields for fields in table(system.PROC / "locks"))


def _carries_the_system(name: str, mounts: list[tuple[str, set[int]]]) -> bool:
    folder = system.SYS / "block" / name
    device = disks.device_number(folder)
    return any(point in _SYSTEM_FOLDERS and device in devices for point, devices in mounts) or any(
        _carries_the_system(holder.name, mounts) for holder in folder.glob("holders/*")
    )


def _holder(subject: str, name: str) -> Use:
    folder = system.SYS / "block" / name
    mapped = text(folder / "dm/name") or name
    if name.startswith("md"):
        return Use(f"{subject} is held by the RAID array {name}", "Stop that array with mdadm")
    if (text(folder / "dm/uuid") or "").startswith("LVM-"):
        return Use(f"{subject} is held by the LVM volume {mapped}", "Deactivate that volume's group with vgchange")
    if name.startswith("dm-"):
        return Use(f"{subject} is held by the device-mapper device {mapped}", "Remove that with dmsetup")
    return Use(f"{subject} is held by {name}", "Stop that device")


def table(path: Path) -> list[list[str]]:
    """The rows of a table in /proc, where a space in a name is written \\040."""
    return [
        [
            os.fsdecode(re.sub(rb"\\([0-3][0-7]{2})", lambda escape: bytes([int(escape[1], 8)]), field))
            for field in re.findall(rb"[^ \t]+", line)
        ]
        # The kernel leaves a carriage return in a name as it is.
        for line in (re.findall(rb"[^\n]+", path.read_bytes()) if path.exists() else [])
    ]


def _mounts() -> Iterator[tuple[str, set[int]]]:
    for fields in table(system.PROC / "self/mountinfo"):
        major, minor = fields[2].split(":")
        devices = {os.makedev(int(major), int(minor))}
        # Btrfs and FUSE give a made-up number, so the source counts too.
        source = fields[-2]
        identity = loops.identity(source) if source.startswith("/dev/") else None
        if identity and identity.inode is None:
            devices.add(identity.device)
        yield fields[4], devices

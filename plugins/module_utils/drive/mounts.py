"""The file system that a folder is on, and the disks under that. It is read from /proc and sysfs, with no root."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import UserError
from ..kernel.sysfs import text
from . import disks, loops, system, usage
from .disks import Disk

_IN_MEMORY = ("tmpfs", "ramfs", "devtmpfs", "hugetlbfs")
# Those that bear on speed. The others may name a user, a server or a folder.
_TELLING_OPTION = re.compile(
    r"(no)?(barrier|discard|datacow|datasum|delalloc|atime)|sync|dirsync|dax|lazytime|flush"
    r"|(barrier|discard|data|commit|compress|compress-force|dax)=[\w:-]+"
)
_MAPPERS = {"LVM": "LVM", "CRYPT": "dm-crypt", "mpath": "multipath"}


class Mount(NamedTuple):
    type: str
    options: tuple[str, ...]
    # What lies between the file system and the disks, from the top down.
    layers: tuple[str, ...]
    # None are known under a file system in memory or on a network.
    disks: tuple[Disk, ...]

    @property
    def in_memory(self) -> bool:
        return self.type in _IN_MEMORY


def of_folder(folder: str) -> Mount:
    fields = _entry(folder)
    kind, source, own_options = fields[-3:]
    options = [*fields[5].split(","), *own_options.split(",")]
    below = [each for device in _devices(folder, kind, source, options) for each in _stack(device)]
    return Mount(
        kind,
        tuple(dict.fromkeys(filter(_TELLING_OPTION.fullmatch, options))),
        tuple(dict.fromkeys(each for each in below if isinstance(each, str))),
        tuple(dict.fromkeys(each for each in below if isinstance(each, Disk))),
    )


def _entry(folder: str) -> list[str]:
    """By the mount's id, since a name may be covered by a later mount."""
    fd = os.open(folder, os.O_PATH)
    try:
        ids = re.findall(r"mnt_id:\s*(\d+)", Path(f"/proc/self/fdinfo/{fd}").read_text())
    finally:
        os.close(fd)
    for fields in usage.table(system.PROC / "self/mountinfo"):
        if fields[0] in ids:
            return fields
    raise UserError(f"The kernel lists no file system for {folder}, as in a chroot. Choose another folder.")


def _devices(folder: str, kind: str, source: str, options: list[str]) -> list[Path]:
    """The sysfs folders of the block devices that the file system itself has open."""
    numbers = [os.stat(folder).st_dev]
    # Btrfs, FUSE and overlays give a made-up number.
    if source.startswith("/dev/") and (named := loops.identity(source)) and named.inode is None:
        numbers.append(named.device)
    for upper in (option.partition("=")[2] for option in options if option.startswith("upperdir=")):
        with suppress(OSError):
            numbers.append(os.stat(upper).st_dev)
    links = (system.SYS / f"dev/block/{os.major(number)}:{os.minor(number)}" for number in numbers)
    first = next((link.resolve() for link in links if link.exists()), None)
    if first and kind == "btrfs":
        for member in system.SYS.glob(f"fs/btrfs/*/devices/{first.name}"):
            return sorted(other.resolve() for other in member.parent.iterdir())
    return [first] if first else []


def _stack(device: Path) -> Iterator[str | Disk]:
    if (device / "partition").exists():
        yield "partition"
        yield from _stack(device.parent)
    # With native multipath, an NVMe disk is the whole drive, whatever it lists.
    elif (lower := sorted(device.glob("slaves/*"))) and not device.name.startswith("nvme"):
        yield _layer(device)
        for each in lower:
            yield from _stack(each.resolve())
    elif disk := disks.read(device.name):
        yield disk


def _layer(device: Path) -> str:
    if (device / "dm").exists():
        return _MAPPERS.get((text(device / "dm/uuid") or "").partition("-")[0], "device-mapper")
    level = text(device / "md/level")
    return f"md {level}" if level else device.name.rstrip("0123456789")

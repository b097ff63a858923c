"""The test file of drive_directory. It has no name, so the kernel removes it however its run ends."""

from __future__ import annotations

import errno
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import UserError
from ..kernel import meminfo
from ..records.manifest import DriveBelow, FileSystem
from ..text import capacity
from . import discard, system
from .disks import Disk
from .mounts import Mount
from .target import Target

# Other programs go on using the file system, so the file leaves them this share of it, up to this much.
_LEFT_SHARE, _MOST_LEFT_BYTES = 0.05, 2**30


def require_usable(target: Target) -> None:
    if not os.access(target.path, os.R_OK | os.W_OK | os.X_OK):
        raise UserError(
            f"This user may not create a file in drive_directory {target.path}, or it is mounted read-only. "
            "Choose another folder, or connect as a user who may write there."
        )
    if not target.capacity_bytes:
        raise UserError(f"The test file needs at least one block of {target.block_bytes} B. Raise drive_size.")


def require_room(target: Target) -> None:
    space = os.statvfs(target.path)
    # Some file systems give no size. There, only reserving the file can tell.
    free = space.f_bavail * space.f_frsize if space.f_blocks else sys.maxsize
    if target.mount and target.mount.in_memory:
        free = min(free, meminfo.read(system.PROC).get("MemAvailable", free))
    left = min(int(space.f_blocks * space.f_frsize * _LEFT_SHARE), _MOST_LEFT_BYTES)
    if target.capacity_bytes + left > free:
        raise UserError(
            f"The test file needs {target.capacity_bytes:,} bytes and leaves {left:,} to other programs, and "
            f"{target.path} has {free:,} free. Free some space, lower drive_size, or choose another drive_directory."
        )


@contextmanager
def _unnamed_file(folder: str) -> Iterator[int]:
    """With O_TMPFILE. On a file system that lacks it, the file has a name of ours for an instant."""
    with (
        system.explained(f"Cannot create the test file in {folder}"),
        tempfile.TemporaryFile(buffering=0, prefix=".ssdlab-", dir=folder) as file,
    ):
        yield file.fileno()


def create(target: Target) -> int:
    """The file lasts until the returned descriptor, and any that fio opens through it, is closed."""
    require_room(target)
    with _unnamed_file(target.path) as fd:
        os.ftruncate(fd, target.capacity_bytes)
        reserve(target, fd)
        return os.dup(fd)


def reserve(target: Target, fd: int) -> None:
    """As fio does with a file of its own, where the file system can."""
    try:
        discard.fallocate(fd, 0, 0, target.capacity_bytes)
    except OSError as error:
        if error.errno != errno.EOPNOTSUPP:
            raise UserError(
                f"Cannot reserve {target.capacity_bytes:,} bytes in {target.path}: {error.strerror}. "
                "Lower drive_size, or choose another drive_directory."
            ) from error


def has_direct_io(target: Target) -> bool:
    # With this option ext4 takes the flag, and uses the page cache all the same.
    if target.mount and "data=journal" in target.mount.options:
        return False
    with _unnamed_file(target.path) as fd:
        try:
            os.close(os.open(f"/proc/self/fd/{fd}", os.O_RDWR | os.O_DIRECT))
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            return False
    return True


def record(mount: Mount, direct_io: bool | None) -> FileSystem:
    return {
        "type": mount.type,
        "options": list(mount.options),
        "layers": list(mount.layers),
        "drives": [_below(disk) for disk in mount.disks],
        "direct_io": direct_io,
    }


def name(mount: Mount) -> str:
    """What stands for a drive's model."""
    models = [f"{each['model']} {capacity(each['capacity_bytes'])}" for each in map(_below, mount.disks)]
    counted = [f"{models.count(model)} × " * (models.count(model) > 1) + model for model in dict.fromkeys(models)]
    return f"{mount.type} on {' and '.join(counted) or ('memory' if mount.in_memory else 'an unknown drive')}"


def _below(disk: Disk) -> DriveBelow:
    model = disk.model or ("Loop device" if disk.backing_file else "Virtual device")
    return {"path": disk.path, "model": model, "serial": disk.serial, "capacity_bytes": disk.capacity_bytes}

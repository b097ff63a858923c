"""The table of a bench's drives, and of what they hold, that helps a user to name the right one."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..errors import UserError
from ..text import capacity, printable
from . import apart, contents, disks, locks, loops, system, usage, wording
from .contents import Contents
from .disks import Disk

# For all disks together. A sleeping hard disk takes about ten seconds.
ANSWER_S = 30.0


def table(drives: Sequence[Disk] | None = None) -> str:
    """A row for each of `drives`, with its contents below it; by default for each disk that is hardware."""
    if drives is None:
        drives = [disk for disk in disks.read_all() if (disk.folder / "device").exists() and disk.capacity_bytes]
    if not drives:
        return "This bench shows no drives."
    found = _look([(disk.path, disk) for disk in drives])
    titles = ("SERIAL", "NAMESPACE", "MODEL", "SIZE", "NOW AT", "STATE")
    heading, *rows = wording.aligned([titles, *(_row(disk, held is None) for disk, held in zip(drives, found))])
    lines = [heading]
    for row, held in zip(rows, found):
        lines += [row, *(f"    {line}" for line in _in_words(held))]
    return "\n".join(f"  {line}" for line in lines)


@contextmanager
def with_contents(path: str, disk: Disk | None) -> Iterator[None]:
    """Adds what the target holds to a refusal of it."""
    try:
        yield
    except (locks.Busy, system.MissingTools):
        raise
    except UserError as error:
        if not (disk.capacity_bytes if disk else os.path.isfile(path)):
            raise
        (held,) = _look([(path, disk)])
        raise UserError("\n  ".join([str(error), *_in_words(held)])) from error


def _row(disk: Disk, under_test: bool) -> tuple[str, ...]:
    causes = [use.cause for use in usage.of_disk(disk)] or ["a run is testing this drive"] * under_test
    state = f"IN USE: {'; '.join(causes)}" if causes else "not in use"
    size = capacity(disk.capacity_bytes)
    return (disk.serial or "(none)", str(disk.namespace or "-"), disk.model or "-", size, disk.path, state)


def _look(targets: Sequence[tuple[str, Disk | None]]) -> list[Contents | OSError | UserError | None]:
    """None for what a run is testing."""
    everything, attached = disks.read_all(), loops.attached()

    def look(target: tuple[str, Disk | None]) -> Contents | None:
        path, disk = target
        # A read through another namespace, port or loop device reaches the same flash.
        names = [path, *(other.path for other in everything if disk and other.drive_id == disk.drive_id)]
        names += [disk.backing_file] if disk and disk.backing_file else []
        same = (loops.identity(path), disk and attached.get(disk.name))
        names += [str(system.DEV / name) for name, backing in attached.items() if backing in same]
        return None if any(map(locks.run_holds, names)) else contents.read(path, disk)

    return apart.each(look, targets, ANSWER_S)


def _in_words(held: Contents | OSError | UserError | None) -> list[str]:
    if held is None:
        return ["Not read, so as not to disturb the run."]
    if isinstance(held, Contents):
        return wording.lines(held)
    reason = (held.strerror if isinstance(held, OSError) else None) or str(held).rstrip(".")
    if isinstance(held, PermissionError):
        reason = "reading it needs root"
    elif isinstance(held, OSError) and held.errno in (errno.EIO, errno.ENODATA, errno.EREMOTEIO):
        reason += ", as from a locked or failing drive"
    return [printable(f"CANNOT BE READ, so it may hold anything: {reason}.")]

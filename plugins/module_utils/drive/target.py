"""From what the user asked for to the one disk or file that it means, now."""

from __future__ import annotations

import hashlib
import os
import re
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import UserError
from ..kernel.sysfs import text
from ..text import printable
from . import disks, listing, loops, mounts, scratch, system
from .disks import Disk
from .mounts import Mount

_UNDER_DEV = re.compile("/dev(/(?!shm(/|$))|$)")


@dataclass(frozen=True)
class Request:
    serial: str | None = None
    namespace: int | None = None
    path: str | None = None
    size_bytes: int | None = None
    allow_data_loss: bool = False
    purge: str = "auto"
    indirection_unit_bytes: int | None = None
    # The file system that an unfinished run recorded as its own.
    leftover_uuid: str | None = None
    read_only: bool = False
    directory: str | None = None
    # False where the method has no purge, so that the drive need not be able to do one.
    purges: bool = True

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Request:
        values = {key: value for key, value in given.items() if value is not None and value != ""}
        if not isinstance(values.get("serial", ""), str):
            raise UserError(f"drive_serial was read as {values['serial']!r}, not as text. Put it in quotes.")
        if "serial" in values and "path" in values:
            raise UserError("Both drive_serial and drive_path are set. Keep the one that names the target.")
        if "directory" in values and any(map(values.get, ("serial", "namespace", "path", "read_only"))):
            raise UserError(
                "drive_directory is a target of its own, so it does not go with drive_serial, drive_namespace, "
                "drive_path or drive_read_only. Remove one."
            )
        for name in {"path", "directory"} & values.keys():
            # The runner has another working directory.
            values[name] = os.path.join(os.getcwd(), os.path.expanduser(values[name]))
        if values.get("read_only") or "directory" in values:
            # Nothing that exists is erased, so no consent is kept.
            values |= {"allow_data_loss": False, "leftover_uuid": None}
        if values.get("read_only"):
            values |= {"size_bytes": None, "purge": "auto", "purges": False}
        return cls(**values)

    @property
    def purpose(self) -> str:
        return "read" if self.read_only else "test and erase"


@dataclass(frozen=True)
class Target:
    path: str
    # How messages name it.
    label: str
    key: str
    capacity_bytes: int
    block_bytes: int
    # None for a file.
    disk: Disk | None = None
    # The same namespace through the drive's other ports, where the kernel does not merge them.
    aliases: tuple[Disk, ...] = ()
    other_namespaces: tuple[int, ...] = ()
    # Only for a new file in the folder `path`.
    mount: Mount | None = None

    @property
    def kind(self) -> str:
        return self.disk.kind if self.disk else "file"

    @property
    def disks(self) -> tuple[Disk, ...]:
        return (self.disk, *self.aliases) if self.disk else ()

    @property
    def rehearsal(self) -> bool:
        return self.mount.in_memory if self.mount else not (self.disk and self.disk.serial)

    @property
    def drive(self) -> Target:
        """What is asked for its health and its link: for a folder, the drive under it, if there is just one."""
        if not (self.mount and len(self.mount.disks) == 1):
            return self
        disk = self.mount.disks[0]
        return Target(disk.path, disk.path, self.key, disk.capacity_bytes, disk.block_bytes, disk)


def find(request: Request) -> Target:
    if request.serial:
        return _by_serial(request.serial.strip(), request)
    if request.directory:
        with system.explained(f"Cannot look at drive_directory {request.directory}"):
            return _in_folder(request.directory, request.size_bytes or 0)
    if not request.path and request.read_only:
        raise UserError(f"No drive is named. Set drive_serial to the drive to read.\n{listing.table()}")
    if not request.path:
        raise UserError(
            "No drive is named. Set drive_serial to the drive to test and ERASE, "
            "or drive_path to a scratch file for a rehearsal. To keep a drive's data, add drive_read_only=true to its "
            f"serial, or name only a folder on it, in drive_directory.\n{listing.table()}"
        )
    if request.namespace is not None:
        raise UserError("drive_namespace goes with drive_serial, not with drive_path. Remove it.")
    with system.explained(f"Cannot look at drive_path {request.path}"):
        return _by_path(request.path, request)


def _key(kind: str, name: str, *identity: object) -> str:
    digest = hashlib.sha256(ascii(identity).encode()).hexdigest()[:10]
    return f"{kind}-{re.sub(r'[^A-Za-z0-9_.-]+', '_', name)[:40]}-{digest}"


def _by_serial(serial: str, request: Request) -> Target:
    matches = [disk for disk in disks.read_all() if disk.serial and disk.serial == serial]
    if not matches:
        purpose = request.purpose.replace("erase", "ERASE")
        raise UserError(
            f"No drive has the serial {serial!r}. Set drive_serial to the one to {purpose}.\n{listing.table()}"
        )
    chosen = _one_namespace(matches, serial, request.namespace, request.purpose)
    disk = chosen[0]
    others = sorted({other.namespace for other in matches if other.namespace and other.namespace != disk.namespace})
    return Target(
        path=disk.path,
        label=f"drive {serial}{f' namespace {disk.namespace}' if others else ''} ({disk.path})",
        key=_key(disk.kind, serial, serial, disk.namespace),
        capacity_bytes=disk.capacity_bytes,
        block_bytes=disk.block_bytes,
        disk=disk,
        aliases=tuple(chosen[1:]),
        other_namespaces=tuple(others),
    )


def _one_namespace(matches: list[Disk], serial: str, namespace: int | None, purpose: str) -> list[Disk]:
    """Every kernel name of the one namespace that is meant."""
    contents = {(disk.namespace, text(disk.folder / "wwid")) for disk in matches}
    numbers = sorted({disk.namespace or 0 for disk in matches})
    if len({disk.drive_id for disk in matches}) > 1 or len(contents) > len(numbers):
        raise UserError(
            f"Different drives share the serial {serial!r}, so it does not say which one to {purpose.split()[-1]}. "
            f"Take all but one out of the bench.\n{listing.table(matches)}"
        )
    if namespace is None:
        if len(numbers) > 1:
            raise UserError(
                f"Drive {serial} has {len(numbers)} namespaces. Set drive_namespace to the one to {purpose}."
                f"\n{listing.table(matches)}"
            )
        return matches
    if matches[0].kind != "nvme":
        raise UserError(f"Drive {serial} is not NVMe, so it has no namespaces. Remove drive_namespace.")
    if namespace not in numbers:
        raise UserError(
            f"Drive {serial} has no namespace {namespace}. Set drive_namespace to the one to {purpose}."
            f"\n{listing.table(matches)}"
        )
    return [disk for disk in matches if disk.namespace == namespace]


def _in_folder(given: str, size_bytes: int) -> Target:
    path = os.path.realpath(given)
    if not os.path.lexists(given):
        raise UserError(f"drive_directory {given} does not exist. Correct the path, or create the folder.")
    if not stat.S_ISDIR(os.stat(given).st_mode) or _UNDER_DEV.match(path):
        raise UserError(f"drive_directory {given} is no folder for files. Name one on the file system to test.")
    mount, block_bytes = mounts.of_folder(path), scratch.block_bytes(os.path.join(path, ""))
    # Another drive may be mounted in the same place later.
    drives = sorted((disk.serial or disk.backing_file or "", disk.capacity_bytes) for disk in mount.disks)
    return Target(
        path=path,
        label=f"the folder {path}",
        key=_key("directory", os.path.basename(path), path, mount.type, drives),
        capacity_bytes=size_bytes - size_bytes % block_bytes,
        block_bytes=block_bytes,
        mount=mount,
    )


def _by_path(given: str, request: Request) -> Target:
    path, size_bytes = os.path.realpath(given), request.size_bytes
    try:
        status = os.stat(given)
    except (FileNotFoundError, NotADirectoryError):
        if request.read_only:
            raise UserError(f"drive_path {given} does not exist, so there is nothing to read. Correct it.") from None
        _require_creatable(given, path)
        return _file(path, size_bytes or 0)
    if stat.S_ISBLK(status.st_mode):
        return _device(given, status.st_rdev, request)
    if not stat.S_ISREG(status.st_mode):
        raise UserError(
            f"drive_path {given} is not a disk or a file. Name a loop or virtual device, or a scratch file."
            + " A folder goes in drive_directory." * stat.S_ISDIR(status.st_mode)
        )
    return _file(path, size_bytes or status.st_size)


def _require_creatable(given: str, path: str) -> None:
    if any(_UNDER_DEV.match(name) for name in (path, os.path.abspath(given))):
        raise UserError(
            f"drive_path {given} does not exist, and no scratch file is ever created under /dev. "
            "Check the device's name with lsblk."
        )
    if os.path.islink(given):
        raise UserError(f"drive_path {given} is a link to {path}, which does not exist. Name the target itself.")
    if given.endswith("/") or not os.path.isdir(os.path.dirname(given)):
        raise UserError(
            f"drive_path {given} does not exist, nor does the folder {os.path.dirname(given)}. "
            "Correct the path, or create the folder."
        )


def _file(path: str, size_bytes: int) -> Target:
    block_bytes = scratch.block_bytes(path)
    return Target(
        path=path,
        label=path,
        key=_key("file", os.path.basename(path), path),
        capacity_bytes=size_bytes - size_bytes % block_bytes,
        block_bytes=block_bytes,
    )


def _set_serial(serial: str) -> str:
    return f"set drive_serial: {serial!r}"


def _lies_over_a_device(loop: str, backing_file: str) -> bool:
    backing = loops.attached().get(loop)
    return backing.inode is None if backing else backing_file.startswith("/dev/")


def _device(given: str, device: int, request: Request) -> Target:
    everything = disks.read_all()
    disk = next((disk for disk in everything if disk.device_number == device), None)
    if disk is None:
        for whole in everything:
            if device in map(disks.device_number, whole.partitions()):
                fix = _set_serial(whole.serial) if whole.serial else "name the whole device"
                raise UserError(
                    f"drive_path {given} is a partition of {whole.path}, and only whole disks are tested. "
                    f"If you mean to {request.purpose} all of this disk, {fix}.\n{listing.table([whole])}"
                )
        raise UserError(f"drive_path {given} leads to no disk that the kernel knows. Check the name with lsblk.")
    if disk.serial:
        raise UserError(
            f"drive_path {given} is a drive with a serial, and kernel names move. "
            f"If this is the drive to {request.purpose}, {_set_serial(disk.serial)} instead.\n{listing.table([disk])}"
        )
    if disk.backing_file and not request.read_only and _lies_over_a_device(disk.name, disk.backing_file):
        raise UserError(
            f"drive_path {given} is a loop device over the device {printable(disk.backing_file)}, "
            "which would be erased unchecked. Name the target itself, not a loop device over it."
            f"\n{listing.table([disk])}"
        )
    name = disk.backing_file or text(disk.folder / "dm/name") or disk.name
    return Target(
        # Locks hold on a device node, so everyone must use the kernel's own.
        path=disk.path if os.path.exists(disk.path) else given,
        label=given,
        key=_key("device", os.path.basename(name), name, text(disk.folder / "loop/offset")),
        capacity_bytes=disk.capacity_bytes,
        block_bytes=disk.block_bytes,
        disk=disk,
    )

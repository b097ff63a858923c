"""What a disk or an image holds, as util-linux reads it. A dead disk blocks these functions: see apart.py."""

from __future__ import annotations

import json
import mmap
import os
import re
import stat
from typing import NamedTuple

from ..kernel import sysfs
from ..kernel.block import SECTOR_BYTES
from . import system
from .disks import Disk

TABLES = ("gpt", "dos", "PMBR")
# Random bytes, which is what a run leaves, often pass for this kind of partition table.
_CHANCE_SIGNATURE = "atari"
_END_BYTES = 65536
# blkid's statuses for a match, for none, and for several.
_BLKID_ANSWERS = (0, 2, 8)


class Signature(NamedTuple):
    kind: str
    label: str | None


class Partition(NamedTuple):
    number: int
    size_bytes: int
    # As the table has them; empty for a partition that only the kernel knows.
    type: str
    flags: int
    name: str
    holds: Signature | None


class Contents(NamedTuple):
    signatures: list[Signature]
    partitions: list[Partition]
    # Whether both ends are one byte repeated, as on a new or erased drive.
    erased: bool


def read(path: str, disk: Disk | None) -> Contents:
    # First, because the tools find nothing on a disk that they cannot read, and call that success.
    erased = len(set(ends(path))) <= 1
    found = signatures(path)
    return Contents(found, _partitions(path, disk, any(each.kind in ("gpt", "dos") for each in found)), erased)


def ends(path: str, size_bytes: int = _END_BYTES) -> bytes:
    """The first and last blocks. Of a disk they are read directly: a cache proves nothing, and read-ahead lingers."""
    direct = os.O_DIRECT if stat.S_ISBLK(os.stat(path).st_mode) else 0
    # Without O_NONBLOCK, opening an optical drive closes its tray.
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK | direct), "rb", buffering=0) as target:
        os.posix_fadvise(target.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
        last = max(target.seek(0, os.SEEK_END) - size_bytes, 0)
        with mmap.mmap(-1, size_bytes) as buffer:
            return b"".join(buffer[: os.preadv(target.fileno(), [buffer], offset)] for offset in (0, last))


def signatures(path: str) -> list[Signature]:
    listed = system.query(["wipefs", "--no-act", "--json", "--output", "TYPE,LABEL", path])
    entries = json.loads(listed.decode(errors="replace").strip() or "{}", strict=False).get("signatures", [])
    found = (Signature(entry["type"], entry["label"]) for entry in entries if entry["type"] != _CHANCE_SIGNATURE)
    return list(dict.fromkeys(found))


def _partitions(path: str, disk: Disk | None, has_table: bool) -> list[Partition]:
    """Those of the table, which the kernel may not have read, and those that only the kernel knows."""
    known = {sysfs.number(folder / "start"): folder for folder in (disk.partitions() if disk else [])}
    found = []
    for number, start, sectors, kind, flags, name in _table(path) if has_table else []:
        size_bytes = int(sectors) * SECTOR_BYTES
        folder = known.pop(int(start), None)
        # The whole disk's cache can be stale where a partition's own node was written to.
        if folder and (system.DEV / folder.name).exists():
            holds = _probe(str(system.DEV / folder.name))
        else:
            holds = _probe(path, f"--offset={int(start) * SECTOR_BYTES}", f"--size={size_bytes}")
        found.append(Partition(int(number), size_bytes, kind.lower(), int(flags or "0", 16), name, holds))
    for folder in known.values():
        size_bytes = (sysfs.number(folder / "size") or 0) * SECTOR_BYTES
        holds = _probe(str(system.DEV / folder.name))
        found.append(Partition(sysfs.number(folder / "partition") or 0, size_bytes, "", 0, "", holds))
    return found


def _table(path: str) -> list[list[str]]:
    columns = "--output=NR,START,SECTORS,TYPE,FLAGS,NAME"
    # The dash says that the path is a whole disk. Some versions give status 1 for a table with no partition.
    listed = system.query(["partx", "--raw", "--noheadings", columns, "-", path], fine=(0, 1))
    return [[_unescaped(field) for field in line.split(b" ")] for line in listed.splitlines()]


def _probe(path: str, *where: str) -> Signature | None:
    listed = system.query(["blkid", "--probe", "--output=udev", *where, path], fine=_BLKID_ANSWERS)
    values = {key: _unescaped(value) for key, value in re.findall(rb"(?m)^ID_FS_(\w+)=(.*)$", listed)}
    if b"AMBIVALENT" in values:
        return Signature("several file systems", None)
    return Signature(values[b"TYPE"], values.get(b"LABEL_ENC")) if b"TYPE" in values else None


def _unescaped(field: bytes) -> str:
    return re.sub(rb"\\x([0-9a-f]{2})", lambda escape: bytes([int(escape[1], 16)]), field).decode(errors="replace")

"""Consent to erase data is for the data that was there when it was given. This tells whether it still is."""

from __future__ import annotations

import hashlib
import os

from ..errors import UserError
from . import apart, contents, system
from .target import Request, find


def contents_mark(request: Request) -> str | None:
    """It changes with a new partition table or file system, and with a mount for writing, which marks the superblock.

    None where the target can't be read.
    """
    try:
        target = find(request)
        partitions = [str(system.DEV / folder.name) for folder in target.disk.partitions()] if target.disk else []
        digest = hashlib.sha256(b"" if target.disk else str(os.stat(target.path).st_mtime_ns).encode())
        for path in [target.path, *partitions]:
            digest.update(apart.one(_marked_parts, path, system.QUERY_TIMEOUT_S))
    except (UserError, OSError):
        return None
    return digest.hexdigest()


def _marked_parts(path: str) -> bytes:
    # Btrfs has its superblock at 64 KiB, and ZFS its labels in the first and last 512 KiB.
    return hashlib.sha256(contents.ends(path, 2**20)).digest()

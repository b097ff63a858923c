"""Hidden folders for work in progress. Each is locked while it is in use, so what a killed process left is known."""

import fcntl
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

REPORT, PACKING, UNPACKING, REDACTING = PREFIXES = (".report-", ".packing-", ".unpacking-", ".redacting-")
_MKDTEMP_ENDING = re.compile(r"[a-z0-9_]{8}")


@contextmanager
def folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A new folder in `parent`, which is removed afterwards. Abandoned ones of its kind are removed first."""
    for other in parent.glob(f"{prefix}*"):
        if _MKDTEMP_ENDING.fullmatch(other.name.removeprefix(prefix)):
            _remove_if_abandoned(other)
    while True:
        path = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
        with locked(path):
            # Until it was locked, another process could take it for abandoned.
            if path.exists():
                try:
                    yield path
                finally:
                    shutil.rmtree(path, ignore_errors=True)
                return


@contextmanager
def locked(path: Path, shared: bool = False) -> Iterator[None]:
    """Hold the kernel's lock on a folder. Where there is none to be had, as on some network shares, work goes on."""
    descriptor = None
    try:
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
            fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _remove_if_abandoned(path: Path) -> None:
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(path, ignore_errors=True)
        finally:
            os.close(descriptor)

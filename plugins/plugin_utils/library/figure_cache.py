"""Keeps what was computed from each result in the user's cache, until the result or this code changes."""

import gzip
import hashlib
import json
import os
import tempfile
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..result.folder import DERIVED
from ..vocabulary.cache_folder import cache_folder

_PLUGINS = Path(__file__).resolve().parents[2]
_UNUSED_S = 90 * 86_400


def kept(path: Path, compute: Callable[[], Mapping[str, object]]) -> Any:
    """What `compute` gives for this result, through JSON both ways. A cache that can't be used only costs time."""
    entry = _folder() / f"{hashlib.sha256(os.fsencode(path)).hexdigest()}.json.gz"
    stamp = _stamp(path)
    with suppress(OSError, EOFError, ValueError, zlib.error):
        found_stamp, _, content = gzip.decompress(entry.read_bytes()).partition(b"\n")
        if found_stamp == stamp:
            with suppress(OSError):
                entry.touch()
            return json.loads(content)
    content = json.dumps(compute()).encode()
    with suppress(OSError):
        # Entries hold serials, so they are the user's alone.
        entry.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
            Path(scratch, "draft").write_bytes(gzip.compress(stamp + b"\n" + content, 1))
            Path(scratch, "draft").replace(entry)
    return json.loads(content)


def forget_unused() -> None:
    for entry in _folder().glob("*.json.gz"):
        with suppress(OSError):
            if entry.stat().st_mtime < time.time() - _UNUSED_S:
                entry.unlink()


def _folder() -> Path:
    return cache_folder() / "figures"


def _stamp(path: Path) -> bytes:
    files = sorted(_files(str(path), DERIVED)) if path.is_dir() else [_state(path.name, path.stat())]
    return hashlib.sha256(ascii([_version(), files]).encode()).hexdigest().encode()


def _files(folder: str, but: Collection[str]) -> Iterator[tuple[object, ...]]:
    with os.scandir(folder) as entries:
        for entry in (each for each in entries if each.name not in but):
            yield _state(entry.path, entry.stat(follow_symlinks=False))
            if entry.is_dir(follow_symlinks=False) and os.access(entry.path, os.R_OK | os.X_OK):
                yield from _files(entry.path, ())


def _state(name: str, status: os.stat_result) -> tuple[object, ...]:
    # An editor can put a file's mtime back, but not its ctime.
    return name, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@cache
def _version() -> str:
    """The code itself, since a checkout changes while its version number stays."""
    digest = hashlib.sha256(np.__version__.encode())
    for source in sorted(_PLUGINS.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()

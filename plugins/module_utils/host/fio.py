"""Finds fio on the bench."""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path


def prefix(build: str) -> Path:
    """Where the pinned build goes."""
    home = Path("/opt") if os.geteuid() == 0 else Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return home / "ssdlab" / build


def find(own: str | None, build: str) -> dict[str, str | None]:
    """The user's `own`, or the pinned one. Its version is None unless it is there and runs."""
    fio = shutil.which(own) if own else str(prefix(build) / "bin/fio")
    return {"fio": fio and os.path.abspath(fio), "version": fio and _version(fio), "architecture": platform.machine()}


def _version(fio: str) -> str | None:
    try:
        output = subprocess.run([fio, "--version"], stdin=subprocess.DEVNULL, capture_output=True).stdout
    except OSError:
        return None
    found = re.match(r"fio-(\d+\.\d+\S*)", output.decode(errors="replace"))
    return found[1] if found else None

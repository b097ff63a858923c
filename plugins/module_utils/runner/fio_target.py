"""How every fio of a run is told its target."""

from __future__ import annotations

import os
import stat


def arguments(io_path: str, buffered: bool = False) -> list[str]:
    """fio opens the target anew, so it is held to what the runner's own descriptor allows."""
    # A link in /proc/PID/fd has the mode that its file was opened with.
    if os.lstat(io_path).st_mode & stat.S_IWUSR:
        return [f"--filename={io_path}"]
    # To empty a disk's page cache, the kernel first makes a file system on it write. Direct reads have no need of it.
    return ["--readonly", *([] if buffered else ["--invalidate=0"]), f"--filename={io_path}"]

"""The advice that could do harm if it were followed on another drive, or later."""

from __future__ import annotations

import os
import re

from . import system
from .disks import Disk

# A variable on the command line counts for every bench and drive that the command covers.
HERE_ALONE = "in a command for this bench (--limit) and this drive alone"
CONSENT = f"If all of it may be erased, pass drive_allow_data_loss=true once, {HERE_ALONE}."
CONSENT_IN_A_QUEUE = (
    "If all of it may be erased, put drive_allow_data_loss: true into that entry of run_queue, "
    "for one command on this bench (--limit) alone."
)
RESTART = f"To give up that run and erase this target instead, pass run_restart=true once, {HERE_ALONE}."
SLEEP = "While no run is going on the bench, suspend and wake it (there, as root: `rtcwake -m mem -s 10`)"


def lasting_path(disk: Disk | None) -> str | None:
    """udev's link that has the drive's serial in its name, so it leads to this drive or to nothing."""
    if not (disk and disk.serial):
        return None
    for link in sorted((system.DEV / "disk/by-id").glob("*")):
        plain = re.fullmatch(r"[A-Za-z0-9_.:+=@-]+", link.name)
        if plain and link.name.endswith(f"_{disk.serial}") and os.path.realpath(link) == os.path.realpath(disk.path):
            return str(link)
    return None


def unlock(disk: Disk | None, password: str) -> str:
    # This one option of hdparm unlocks first.
    if path := lasting_path(disk):
        step = f"run `hdparm --user-master u --security-disable {password} {path}`"
    else:
        step = "find the drive by its serial, and give that password to hdparm's option --security-disable"
    return f"If an erase of ours was cut short, the password is {password}. To remove it, as root on the bench, {step}."

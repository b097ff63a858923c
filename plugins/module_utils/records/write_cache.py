"""The settings of a drive's volatile write cache, as methods, plans and results name them."""

from __future__ import annotations

from typing import TypedDict

AXIS = "write_cache"
# Not `on` and `off`, which YAML reads as true and false.
ENABLED, DISABLED, UNCHANGED = "enabled", "disabled", "unchanged"


class CacheSwitch(TypedDict):
    # Why the cache can't be switched, as a sentence; None if it can.
    absent: str | None
    # Only the kernel's view changes, and with it whether flushes are sent.
    stand_in: bool

"""What the function of a kind of step is given. Its step has begun, so the drive has just been verified."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...drive.claim import Claim
from ..cache_setting import CacheSetting
from ..oltp import Database
from ..verifier import Verifier
from ..waits import Waits
from ..watchdog import Watchdog


class Bench(NamedTuple):
    claim: Claim
    # Any call that may hang goes inside `watchdog.waiting`, with a limit from `waits`.
    watchdog: Watchdog
    waits: Waits
    database: Database
    is_at_last_step: Callable[[], bool]
    verifier: Verifier
    cache: CacheSetting

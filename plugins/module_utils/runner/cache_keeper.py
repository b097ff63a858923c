"""A process that puts a write cache back when its runner can't: `python3 -m bench.runner.cache_keeper FOLDER PID`.

It sleeps until its standard input is closed, which the kernel does however the runner ends.
"""

from __future__ import annotations

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from ..errors import UserError
from . import detach
from .cache_loan import Loan
from .store import Store


class Keeper:
    def __init__(self, store: Store, runner_pid: int) -> None:
        command = [*detach.python("cache_keeper", store), str(runner_pid)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        assert self._process.stdout
        # So that Python does not start beside a measurement.
        with self._process.stdout as ready:
            if not ready.read(1):
                raise UserError(f"The process that guards the write cache did not start. See {store.log} on the bench")

    def wake(self, patience_s: float) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience_s)


def keep(store: Store, runner_pid: int) -> None:
    print(flush=True)
    sys.stdin.buffer.read()
    # The record stays, for whatever looks at the run next.
    with suppress(UserError):
        Loan(store).put_back(lambda target: store.runner_pid() in (None, runner_pid))


if __name__ == "__main__":
    keep(Store(Path(sys.argv[1])), int(sys.argv[2]))

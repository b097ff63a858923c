"""The folder in which a bench keeps one target's run, one entry of its queue, or that queue."""

from __future__ import annotations

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..records.files import free_bytes
from ..records.standing import ENTRY_PREFIX, QUEUE

FULL_UNDER_BYTES = 2**18
RECEIPT_SUFFIX = ".collected"


def default_root() -> Path:
    if os.geteuid() == 0:
        return Path("/var/lib/ssdlab/runs")
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "ssdlab/runs"


class Store:
    def __init__(self, path: Path) -> None:
        self.path, self.result = path, path / "result"
        self.manifest, self.journal = self.result / "manifest.json", self.result / "journal.jsonl"
        # What this attempt was told, and whether the runner took the run on, or why not.
        self.orders, self.answer = path / "orders.json", path / "answer.json"
        # Which command started the run, and on which other benches.
        self.command = path / "command.json"
        self.progress, self.stop = path / "progress.json", path / "stop"
        # Written last: while it exists, the result is sealed.
        self.outcome = path / "outcome.json"
        self.ballast, self.log, self._lock = path / "ballast", path / "runner.log", path / "runner.lock"
        # The secret address to post to, and what became of the post.
        self.notify_url, self.notice = path / "notify-url", path / "notice.json"
        self._held: list[IO[str]] = []

    @property
    def is_entry(self) -> bool:
        return self.path.name.startswith(ENTRY_PREFIX)

    def receipt(self, completed_method: str | None) -> Path:
        """All that stays of a collected run. The last complete one of each method is kept, and the last other one."""
        if self.is_entry:
            return self.path.with_name(QUEUE) / (self.path.name + RECEIPT_SUFFIX)
        return self.path.with_name(".".join(filter(None, [self.path.name, completed_method])) + RECEIPT_SUFFIX)

    def is_full(self) -> bool:
        return free_bytes(self.path) < FULL_UNDER_BYTES

    @contextmanager
    def held_by_runner(self) -> Iterator[None]:
        """The kernel drops this lock with the process, so neither a crash nor a reused pid looks like a run."""
        with self._lock.open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.truncate(0)
            file.write(str(os.getpid()))
            file.flush()
            self._held.append(file)
            yield

    def release_runner(self) -> None:
        """For a runner whose process must, or can only, outlast its run."""
        fcntl.flock(self._held.pop(), fcntl.LOCK_UN)

    def await_runner(self) -> None:
        """Sleeps in the kernel until there is no runner, so that waiting costs a measurement nothing."""
        with suppress(FileNotFoundError), self._lock.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH)

    def runner_pid(self) -> int | None:
        try:
            with self._lock.open() as file:
                for _ in range(100):
                    try:
                        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                        return None
                    except BlockingIOError:
                        if pid := self._lock.read_text():
                            return int(pid)
                    time.sleep(0.01)
        except FileNotFoundError:
            pass
        return None

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One playbook at a time starts, packs or removes a run."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.with_name(self.path.name + ".lock").open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

"""One fio process, started early and held just before its first I/O.

fio takes about 300 ms to start, and a drive recovers in that time. So each thread reports on a pipe when it is
ready, waits for a line on its standard input, and reports again when its I/O is over.
"""

from __future__ import annotations

import ctypes
import os
import re
import signal
import subprocess
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from ..kernel.sysfs import text
from ..records.files import sync_folder

_PR_SET_PDEATHSIG = 1
LIBC = ctypes.CDLL(None)
_JSON_START = re.compile(rb'^\{\s*"fio version"', re.MULTILINE)
_INTERIM_JSON = re.compile(_JSON_START.pattern + rb".*?^\}\n?", re.MULTILINE | re.DOTALL)
GRACE_SECONDS = 4


def die_with_parent() -> None:
    """A killed runner must leave nothing that writes to the drive."""
    LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


class FioProcess:
    def __init__(self, command: list[str], job: list[str], folder: Path, threads: int, late_threads: int = 0) -> None:
        self.folder = folder
        self.released = False
        self.exited = False
        # Bytes that the kernel charged to the process, known once it has exited.
        self.charged = {"read_bytes": 0, "write_bytes": 0}
        # Those whose I/O is over, as a LogWatch has seen.
        self.threads_logging = 0
        self._threads = threads
        # The others start later, and find their line waiting.
        self._held = threads - late_threads
        self._reports = b""
        self._reading, writing = os.pipe()
        folder.mkdir(parents=True)
        try:
            with (folder / "fio.txt").open("wb") as messages:
                self._process = subprocess.Popen(
                    [
                        *command,
                        "--output-format=json+",
                        "--output=fio.json",
                        "--eta=never",
                        # If the runner dies, `read` fails, and fio gives the job up.
                        f"--exec_prerun=printf r >/proc/self/fd/{writing} && read go",
                        f"--exec_postrun=printf d >/proc/self/fd/{writing} && true",
                        *job,
                    ],
                    cwd=folder,
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=messages,
                    stderr=messages,
                    pass_fds=[writing],
                    preexec_fn=die_with_parent,
                )
        finally:
            os.close(writing)

    def fileno(self) -> int:
        return self._reading

    @property
    def ready(self) -> bool:
        return self.exited or self.has_all_threads

    @property
    def has_all_threads(self) -> bool:
        return self._reports.count(b"r") >= self._held

    @property
    def done(self) -> bool:
        return self.exited or max(self._reports.count(b"d"), self.threads_logging) >= self._threads

    def listen(self, waiting: AbstractContextManager[None]) -> None:
        """Take what the pipe has. It ends just before the process does, which a dead drive can hold up."""
        reports = os.read(self._reading, 4096)
        self._reports += reports
        if not reports:
            with waiting:
                os.waitid(os.P_PID, self._process.pid, os.WEXITED | os.WNOWAIT)
            self._reap(0)

    def workers(self) -> list[Path] | None:
        """Its jobs' threads in /proc. None if `tools_fio` is a script that runs fio as a child."""
        if self.exited:
            return []
        tasks = Path(f"/proc/{self._process.pid}/task")
        # They are listed in the order of their birth, after fio's main thread and its timekeeper.
        names = os.listdir(tasks)
        if len(names) == 1 and text(tasks / names[0] / "children"):
            return None
        return [tasks / name for name in names[2:] if not (text(tasks / name / "comm") or "").startswith("iou-")]

    def give_up_if_short_of_threads(self) -> None:
        """A thread that can't start ends in silence, and the others would be held for ever.

        fio creates them all before any reports. Once the held ones give up too, it ends, and says why. If it has
        crashed instead, the shells that held its threads are left, and keep the pipe open.
        """
        workers = self.workers()
        if self._reports and not self.ready and workers is not None and len(workers) < self._held:
            assert self._process.stdin
            self._process.stdin.close()

    def release(self) -> None:
        self.released = True
        assert self._process.stdin
        if self._process.stdin.closed:
            return
        with suppress(BrokenPipeError):
            self._process.stdin.write(b"\n" * self._threads)

    def end(self) -> None:
        """SIGTERM lets fio write its logs. One that is stuck on a dead drive is killed, and then left to the kernel."""
        for number in (signal.SIGTERM, signal.SIGKILL) if self.released else (signal.SIGKILL,):
            if self.exited:
                return
            os.kill(self._process.pid, number)
            deadline = time.monotonic() + GRACE_SECONDS
            while not self._reap(os.WNOHANG) and time.monotonic() < deadline:
                time.sleep(0.005)

    def _reap(self, flags: int) -> bool:
        pid, status, usage = os.wait4(self._process.pid, flags)
        if pid:
            self.exited = True
            self._process.returncode = os.waitstatus_to_exitcode(status)
            self.charged = {"read_bytes": usage.ru_inblock * 512, "write_bytes": usage.ru_oublock * 512}
            assert self._process.stdin
            self._process.stdin.close()
            os.close(self._reading)
        return self.exited

    def tidy(self) -> str:
        """Move all that fio puts before its last JSON to fio.txt, save all to disk, and return fio's messages."""
        for hook_output in self.folder.glob("*.p*run.txt"):
            hook_output.unlink()
        output, messages = self.folder / "fio.json", self.folder / "fio.txt"
        content = output.read_bytes() if output.exists() else b""
        # SIGUSR1, or a file /tmp/fio-dump-status, makes fio print its figures so far as well.
        split = max((start.start() for start in _JSON_START.finditer(content)), default=len(content))
        said = messages.read_bytes() + content[:split]
        if split:
            messages.write_bytes(said)
            output.write_bytes(content[split:])
        sync_folder(self.folder)
        lines = _INTERIM_JSON.sub(b"", said).decode(errors="replace").splitlines()
        return "\n".join(line for line in lines if "Saving output of" not in line)

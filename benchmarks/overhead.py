"""What the runner costs a job that is bound by its CPU.

A virtual machine's speed drifts by tens of percent from one second to the next, which hides 2% from any number of
runs in turn. So both sides run at once, each in a control group with half of one core. They meet the same drift, and
whatever the runner uses comes out of its own side's half.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ansible_collections.ssdlab.bench.plugins.module_utils import fio_output
from support.ansible import Lab, eventually
from support.direct import DirectRun
from support.runs import FILL, MIB, small_file_system

ROUNDS = 21
READ = {"pattern": "rnd", "bs": "4KiB", "qd": 32, "read_pct": 100, "log": True, "ramp": "2s", "time": "2s"}
CORE = {max(os.sched_getaffinity(0))}
# 1 ms in each 100 ms is 2% of half a core.
PLANTED_COST = """
import itertools, time
start, used = time.monotonic(), time.process_time()
for tick in itertools.count(1):
    while time.process_time() - used < tick / 1000:
        pass
    time.sleep(max(start + tick / 10 - time.monotonic(), 0))
"""


class Ratio(NamedTuple):
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, ratios: list[float]) -> Ratio:
        # The ranks that hold the true median 95 times in 100.
        rank = round(len(ratios) / 2 - 0.98 * len(ratios) ** 0.5)
        return cls(statistics.median(ratios), sorted(ratios)[rank - 1], sorted(ratios)[-rank])

    def __str__(self) -> str:
        return f"{ROUNDS} pairs; 95% interval {self.low:.3f} to {self.high:.3f}"


class Side:
    """A control group of our own, on the one core."""

    def __init__(self, lab: Lab, name: str) -> None:
        root = Path("/sys/fs/cgroup")
        if (root / "cgroup.subtree_control").exists():
            (root / "cgroup.subtree_control").write_text("+cpu")
        else:
            root /= "cpu"
        self._group = root / f"ssdlab-bench-{os.getpid()}-{name}"
        self._group.mkdir()
        lab.callback(self._remove)

    def take(self, pid: int) -> None:
        (self._group / "cgroup.procs").write_text(str(pid))
        os.sched_setaffinity(pid, CORE)

    def start(self, *command: object, **options: object) -> subprocess.Popen:
        return subprocess.Popen(list(map(str, command)), preexec_fn=lambda: self.take(os.getpid()), **options)

    def _remove(self) -> None:
        eventually(lambda: not (self._group / "cgroup.procs").read_text(), "an empty control group")
        self._group.rmdir()


class Bare:
    """Bare fio on the planned job. It waits before its ramp, so that both sides measure the same two seconds."""

    def __init__(self, lab: Lab, side: Side, job: Path, target: Path) -> None:
        self._folder = Path(tempfile.mkdtemp(dir=lab.folder))
        options = [f"--filename={target}", "--output-format=json+", "--output=fio.json", "--exec_prerun=read go"]
        self._process = side.start(lab.fio, *options, job, "--section=pass1", cwd=self._folder, stdin=subprocess.PIPE)
        lab.callback(self._process.kill)
        eventually(lambda: list(self._folder.glob("*.prerun.txt")), "fio's start")

    def release(self) -> Bare:
        os.write(self._process.stdin.fileno(), b"\n")
        return self

    def iops(self) -> float:
        assert self._process.wait() == 0
        return _iops(self._folder / "fio.json")


def _iops(output: Path) -> float:
    return fio_output.job(fio_output.read(output)).iops


@contextmanager
def _planted(side: Side) -> Iterator[None]:
    with side.start(sys.executable, "-c", PLANTED_COST) as process:
        try:
            yield
        finally:
            process.kill()


def against_bare(lab: Lab, ours: Side, theirs: Side, target: Path) -> tuple[Ratio, Path]:
    """The runner's IOPS ÷ bare fio's, and the job file of both."""
    fill = FILL | {"needs": [], "steps": [{"rest": "2s"}, *FILL["steps"]], "rest_after": "2s"}
    read = {"name": "read", "sweep": {"pass": {"from": 1, "to": ROUNDS, "step": 1}}, "steps": [{"measure": READ}]}
    # libaio reads a file in RAM within the call, so one thread does all the work.
    run = DirectRun(lab, target, lab.method(fill, read, fio={"ioengine": "libaio"}), 4 * MIB)
    ours.take(run.store.runner_pid())
    job, rivals = run.store.result / "jobs/read.fio", []
    for number in range(1, ROUNDS + 1):
        rival = Bare(lab, theirs, job, target)
        lab.await_step(phase="read", step_number=number)
        rivals.append(rival.release())
    result = run.wait()
    outputs = [result.path / line["output"] for line in result.journal if line["phase"] == "read" and line["measured"]]
    return Ratio.of([_iops(output) / rival.iops() for output, rival in zip(outputs, rivals)]), job


def measure(lab: Lab) -> dict[str, Ratio]:
    """Against bare fio: the runner, bare fio itself, and bare fio with a known cost."""
    ours, theirs = Side(lab, "ours"), Side(lab, "theirs")
    target = small_file_system(lab, "ram", "20m") / "scratch.img"
    runner, job = against_bare(lab, ours, theirs, target)

    def pair() -> float:
        own, rival = map(Bare.release, [Bare(lab, side, job, target) for side in (ours, theirs)])
        return own.iops() / rival.iops()

    control = [pair() for _ in range(ROUNDS)]
    with _planted(ours):
        planted = [pair() for _ in range(ROUNDS)]
    return {"runner": runner, "control": Ratio.of(control), "planted": Ratio.of(planted)}

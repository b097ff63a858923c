"""What a live report costs the run that it is about. The playbook goes over SSH, as it would to any bench."""

from __future__ import annotations

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import overhead
from overhead import Ratio, Side
from running import fio_job

from ansible_collections.ssdlab.bench.plugins.module_utils.runner import signals
from support.ansible import BIN, ROOT, Lab
from support.direct import DirectRun
from support.runs import FILL, MIB, small_file_system
from support.sshd import Sshd

ROUNDS = 8
QUIET_S = 5
READ = {"pattern": "rnd", "bs": "4KiB", "qd": 32, "read_pct": 100, "log": True, "time": "1s"}
OTHER_CORES = os.sched_getaffinity(0) - overhead.CORE


class Reporter:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.server = Sshd(tempfile.mkdtemp(prefix="ssdlab-sshd-")).create()
        lab.callback(self.server.destroy)
        self.server.start()
        self.target = small_file_system(lab, "ram", "20m") / "scratch.img"
        lab.bench(drive_path=self.target, ansible_become=True, **self.server.variables())

    def report(self) -> bool:
        """Whether there was a run to report. The controller stands for another machine, and keeps off fio's core."""
        playbook = f"{BIN}/ansible-playbook -i {self._lab.inventory} {ROOT}/playbooks/status.yml"
        cores = ",".join(map(str, OTHER_CORES))
        return "Live report" in self._lab.paste(f"taskset -c {cores} {playbook} -e report_live=true").output


def speed(lab: Lab) -> tuple[Ratio, int]:
    """As `overhead`, with one report after another on a spare core; and how many there were."""
    reporter = Reporter(lab)
    os.sched_setaffinity(reporter.server.pid, OTHER_CORES)
    ours, theirs = Side(lab, "ours"), Side(lab, "theirs")
    with ThreadPoolExecutor() as pool:
        measured = pool.submit(overhead.against_bare, lab, ours, theirs, reporter.target)
        reports = sum(reporter.report() for _ in iter(measured.done, True))
    assert reports
    return measured.result()[0], reports


def gaps(lab: Lab) -> tuple[list[float], list[float], float]:
    """The idle gaps in ms during reports, and between them; and the bench's CPU seconds for one report."""
    reporter = Reporter(lab)
    read = {"name": "read", "sweep": {"pass": {"from": 1, "to": 1000, "step": 1}}, "steps": [{"measure": READ}]}
    run = DirectRun(lab, reporter.target, lab.method(FILL | {"needs": []}, read, fio={"ioengine": "libaio"}), 4 * MIB)
    lab.await_step(phase="read")
    borders, used = [time.time()], reporter.server.cpu_seconds()
    for _ in range(ROUNDS):
        assert reporter.report()
        borders.append(time.time())
        time.sleep(QUIET_S)
        borders.append(time.time())
    used = reporter.server.cpu_seconds() - used
    signals.ask_to_stop(run.store)
    result = run.wait()
    lines = [line for line in result.journal if line["phase"] == "read" and line["status"] == "ok"]
    jobs = [fio_job(result.path, line) for line in lines]
    idle = [(one["job_start"] + one["read"]["runtime"], two["job_start"]) for one, two in pairwise(jobs)]
    stretches = list(pairwise(borders))
    during, between = (
        [until - since for start, end in stretches[first::2] for since, until in idle if start <= since / 1000 < end]
        for first in (0, 1)
    )
    return during, between, used / ROUNDS

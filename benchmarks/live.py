"""What a live report costs the run that it is about.

Stretches with and without a report take turns in one run. The playbook goes over SSH, so that its work on the bench
competes with fio as it would on any bench. The controller stands for another machine, and gets only idle CPU time.
"""

from __future__ import annotations

import json
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from overhead import Ratio

from ansible_collections.ssdlab.bench.plugins.module_utils.runner import signals
from support.ansible import BIN, ROOT, Lab
from support.direct import DirectRun
from support.runs import FILL, MIB, small_file_system
from support.sshd import Sshd

ROUNDS = 15
QUIET_S = 8
READ = {"pattern": "rnd", "bs": "4KiB", "qd": 32, "read_pct": 100, "log": True, "time": "1s"}


class Job(NamedTuple):
    start: float
    end: float
    iops: float


class Found(NamedTuple):
    # A stretch with a report ÷ the quiet ones around it; a quiet one ÷ the next.
    iops: Ratio
    control: Ratio
    gaps_ms: list[float]
    quiet_gaps_ms: list[float]


def measure(lab: Lab) -> Found:
    server = Sshd(tempfile.mkdtemp(prefix="ssdlab-sshd-")).create()
    lab.callback(server.destroy)
    server.start()
    target = small_file_system(lab, "ram", "20m") / "scratch.img"
    lab.bench(drive_path=target, ansible_become=True, **server.variables())
    read = {"name": "read", "sweep": {"pass": {"from": 1, "to": 1000, "step": 1}}, "steps": [{"measure": READ}]}
    chart = {"name": "speed", "kind": "timeline", "title": "Speed", "x": "time", "y": "iops"}
    early = {"name": "early", "steps": [{"measure": READ | {"time": "10s"}}], "charts": [chart]}
    run = DirectRun(lab, target, lab.method(FILL | {"needs": []}, early, read, fio={"ioengine": "libaio"}), 4 * MIB)
    lab.await_step(phase="read")
    command = f"chrt --idle 0 {BIN}/ansible-playbook -i {lab.inventory} {ROOT}/playbooks/status.yml -e report_live=true"
    borders = [time.time()]
    for number in range(2 * ROUNDS + 1):
        if number % 2:
            assert "Live report" in lab.paste(command).ok().output
        else:
            time.sleep(QUIET_S)
        borders.append(time.time())
    signals.ask_to_stop(run.store)
    result = run.wait()
    lines = [line for line in result.journal if line["phase"] == "read" and line["status"] == "ok"]
    jobs = [_job(result.path / line["output"]) for line in lines]
    stretches = list(pairwise(borders))
    speeds = [statistics.mean(job.iops for job in jobs if a <= (job.start + job.end) / 2 < b) for a, b in stretches]
    gaps = [[1000 * (two.start - one.end) for one, two in pairwise(jobs) if a <= one.end < b] for a, b in stretches]
    quiet = list(pairwise(speeds[::2]))
    return Found(
        Ratio.of([during / statistics.mean(around) for during, around in zip(speeds[1::2], quiet)]),
        Ratio.of([one / two for one, two in quiet]),
        [gap for each in gaps[1::2] for gap in each],
        [gap for each in gaps[::2] for gap in each],
    )


def _job(output: Path) -> Job:
    """By fio's own clock."""
    job = json.loads(output.read_text())["jobs"][0]
    return Job(job["job_start"] / 1000, (job["job_start"] + job["read"]["runtime"]) / 1000, job["read"]["iops"])

"""What the runner and the controller cost, against bare fio and against one bench."""

from __future__ import annotations

import gzip
import json
import resource
import statistics
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

from ansible_collections.ssdlab.bench.plugins.plugin_utils.plan import workload
from support.ansible import QUICK, Lab, eventually
from support.direct import DirectRun
from support.drive_targets import sh
from support.runs import MIB, loop_device, small_file_system
from support.sshd import Sshd

THREE_HOURS_ROWS = 3 * 3600 * 10
READ = {"pattern": "rnd", "bs": "4KiB", "qd": 32, "read_pct": 100, "log": True}


def _memory_device(lab: Lab) -> str:
    """Backed by RAM, so that the CPU is the limit and any overhead shows."""
    return loop_device(lab, 256 * MIB, folder=small_file_system(lab, "ram", "300m"))


def _bare(fio: Path, device: str, result: Path, line: dict[str, Any], folder: Path) -> dict[str, Any]:
    options = [f"--filename={device}", "--output-format=json+", f"--section={line['section']}"]
    return json.loads(sh(fio, *options, result / line["job"], cwd=folder))["jobs"][0]


def fio_job(result: Path, line: dict[str, Any]) -> dict[str, Any]:
    return json.loads((result / line["output"]).read_text())["jobs"][0]


def _median_gap_ms(jobs: list[dict[str, Any]]) -> float:
    """By fio's own clock, so that both sides are measured alike."""
    return statistics.median(b["job_start"] - a["job_start"] - a["read"]["runtime"] for a, b in zip(jobs, jobs[1:]))


def gap(lab: Lab, fio: Path) -> tuple[float, str]:
    device = _memory_device(lab)
    lab.bench(drive_path=device)
    read = {
        "name": "read",
        "sweep": {"pass": {"from": 1, "to": 20, "step": 1}},
        "steps": [{"measure": READ | {"time": "1s"}}],
    }
    lab.play("run", run_method=lab.method(read)).ok()
    result = lab.result()
    lines = [line for line in result.journal if line["measured"]]
    ours = _median_gap_ms([fio_job(result.path, line) for line in lines])
    bare = _median_gap_ms([_bare(fio, device, result.path, line, lab.folder) for line in lines])
    return ours / bare, f"medians of 19 gaps: {ours:g} ms and {bare:g} ms"


def gap_after_long_logs(lab: Lab) -> tuple[float, str]:
    """A sample each millisecond fills in minutes the logs that 3 hours would."""
    steps = [{"measure": READ | {"read_pct": 0, "time": time}} for time in ("140s", "1s")]
    with mock.patch.object(workload, "SAMPLE_MS", 1):
        run = DirectRun(lab, _memory_device(lab), lab.method({"name": "write", "steps": steps}))
    lab.await_step(step_number=2)
    folder = run.store.result / "raw/0001-write"
    eventually(lambda: list(folder.glob("*_bw.1.log")), "the last of the logs")
    written_ms = 1000 * max(path.stat().st_mtime for path in folder.glob("*lat.1.log"))
    result = run.wait()
    first, second = (fio_job(result.path, line) for line in result.journal)
    rows = gzip.decompress((result.path / result.journal[0]["logs"]["clat"][0]).read_bytes()).count(b"\n")
    assert rows >= THREE_HOURS_ROWS, f"only {rows:,} rows were logged"
    ended_ms = first["job_start"] + first["write"]["runtime"]
    return second["job_start"] - ended_ms, f"{rows:,} rows a log; fio took {written_ms - ended_ms:.0f} ms to write them"


def controller(lab: Lab, _: Path) -> tuple[float, str]:
    """Over SSH, so that the benches' own work is not among the playbook's children."""
    server = Sshd(tempfile.mkdtemp(prefix="ssdlab-sshd-")).create()
    lab.callback(server.destroy)
    server.start()
    for number in range(16):
        lab.bench(f"bench{number}", ansible_become=True, run_only="sync_write", **QUICK, **server.variables())

    def seconds_per_bench(count: int) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        lab.play("cssd", "-l", ",".join(f"bench{number}" for number in range(count))).ok()
        return (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / count

    one, sixteen = seconds_per_bench(1), seconds_per_bench(16)
    return sixteen / one, f"{sixteen:.1f} s and {one:.1f} s"

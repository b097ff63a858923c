"""The real runner and fio on a loop device, with simulated firmware that counts its flash writes."""

import json
import subprocess
import sys

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.runner import detach
from support import drive_counting
from support.direct import DirectRun
from support.runs import FILL, MIB, PURGE, loop_device, timed

WRITES = {"pattern": "seq", "bs": "128KiB", "qd": 4, "read_pct": 0}


@pytest.fixture
def run(lab, monkeypatch):
    def start(*phases, quick_s=60, firmware=None, **variables):
        def start_runner(store, _):
            options = json.dumps({"quick_s": quick_s, **(firmware or {})})
            with store.log.open("ab") as log:
                command = [sys.executable, "-I", "-B", drive_counting.__file__, store.path, options]
                subprocess.Popen(command, cwd=store.path, stdout=log, stderr=log, start_new_session=True)

        monkeypatch.setattr(detach, "start_runner", start_runner)
        return DirectRun(lab, loop_device(lab), lab.method(*phases), **variables).summarised()

    return start


def counted_while_running(line):
    return [count for count in line.get("flash", []) if count["time"] > line["start"]]


def test_phases_that_follow_at_once_are_told_apart_with_no_count_inside_a_job(run):
    again = {"name": "again", "needs": ["fill"], "steps": [{"measure": WRITES | {"bytes": "200%"}}] * 2}
    result = run(PURGE, FILL, again, timed("read", 0.2))
    purge, *jobs = result.journal
    assert [len(line.get("flash", [])) for line in result.journal] == [2, 0, 1, 0, 1]
    assert [line["sent_bytes"] for line in jobs] == [32 * MIB, 64 * MIB, 64 * MIB, 0]
    assert not any(map(counted_while_running, jobs))
    edges = [purge["flash"][1], jobs[1]["flash"][0], jobs[3]["flash"][0], result.manifest["flash_log"]["last"]]
    assert [count["flash_bytes"] - edges[0]["flash_bytes"] for count in edges] == [0, 96 * MIB, 480 * MIB, 480 * MIB]
    assert sorted(path.name for path in result.path.glob("raw/drive/*")) == ["after-ocp-c0.hex", "before-ocp-c0.hex"]
    assert "write_amplification" not in result.summary["phases"]["read"]


@pytest.mark.full
def test_a_slow_drive_is_not_asked_between_jobs(run):
    result = run(PURGE, FILL, timed("read", 0.2), quick_s=0)
    assert [len(line.get("flash", [])) for line in result.journal] == [2, 0, 0]


@pytest.mark.full
def test_a_drive_without_the_log_says_so(run):
    result = run(PURGE, FILL, firmware={"c0": "maker"})
    assert not any("flash" in line for line in result.journal)
    assert "its log 0xC0 is not OCP's" in result.summary["phases"]["fill"]["write_amplification_reason"]


@pytest.mark.full
@pytest.mark.rate
def test_the_ramps_writes_count_and_the_ramp_shows_that_the_counts_are_prompt(run):
    paced = {"name": "paced", "needs": ["fill"], "steps": [{"measure": WRITES | {"ramp": "4s", "time": "20s"}}]}
    paced["steps"][0]["measure"]["rate"] = 400
    result = run(PURGE, FILL, timed("read", 1), paced)
    phase, line = result.summary["phases"]["paced"], result.journal[-1]
    assert phase["write_amplification"] == pytest.approx(3, rel=0.01), phase["write_amplification_reason"]
    assert phase["host_written_bytes"] == pytest.approx(24 * 400 * 2**17, rel=0.03)
    assert [count["time"] < line["measured_start"] for count in counted_while_running(line)] == [True] * 5


@pytest.mark.full
def test_a_drive_that_hangs_on_the_log_does_not_hang_the_runner(run):
    result = run(PURGE, FILL, timed("read", 1), firmware={"hangs_from": 5}, run_hang_timeout="8s")
    assert result.summary["status"] == "failed"
    assert "gave no answer for 8 s (in read)" in result.summary["reason"]

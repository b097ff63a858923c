"""ceph on the model SSD. The kernel's view of a loop device stands in for the cache: disabled, it sends no flush."""

import csv
import os
import signal
from collections import Counter
from pathlib import Path

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.runner import signals
from support.ansible import eventually, kill_and_await
from support.direct import DirectRun
from support.drive_targets import MIB
from support.runs import processes_in

WRITES = {"pattern": "seq", "bs": "4KiB", "read_pct": 0, "rate": 200, "fio": {"ioengine": "psync", "fdatasync": 1}}


@pytest.fixture
def view(lab, ssd):
    """The setting outlasts a loop device's file, so no failure may leave it to the next test."""
    path = Path("/sys/block", Path(ssd.path).name, "queue/write_cache")
    assert path.read_text() == "write back\n"
    lab.callback(path.write_text, "write back")
    lab.callback(ssd.set, hangs=False, fails=[])
    return path


def method(lab, seconds=3000):
    sweep = {"write_cache": ["disabled"]}
    return lab.method({"name": "off", "sweep": sweep, "steps": [{"measure": WRITES | {"time": f"{seconds}s"}}]})


def under_way(lab, view):
    store = lab.await_step(kind="fio")
    assert view.read_text() == "write through\n"
    return store


def is_back(lab, view):
    return view.read_text() == "write back\n" and not list(lab.state.glob("*.write-cache"))


def kill_with_its_keeper(store):
    runner = store.runner_pid()
    children = Path(f"/proc/{runner}/task/{runner}/children").read_text().split()
    (keeper,) = [int(pid) for pid in children if "cache_keeper" in Path(f"/proc/{pid}/cmdline").read_text()]
    kill_and_await(keeper)
    kill_and_await(runner)
    eventually(lambda: not processes_in(store.path), "the end of fio")


@pytest.mark.full
def test_each_point_has_its_setting_and_every_thread_starts_at_the_first_block(lab, ssd, view):
    ssd.set(flush_s=0.01)
    lab.bench(drive_path=ssd.path)
    lab.play("run", run_method="ceph", run_time_scale=0.02).ok()
    result, seen = lab.result(), ssd.seen()
    points = {(point["write_cache"], point["threads"]): point for point in result.points("sync_write")}
    assert list(points) == [(cache, 2**power) for cache in ("enabled", "disabled") for power in range(6)]
    assert points["enabled", 1]["iops"] < 100 < points["disabled", 1]["iops"]
    assert points["disabled", 1]["sync_mean_us"] < 10_000 < points["enabled", 1]["sync_mean_us"]
    assert result.summary["phases"]["sync_write"]["scores"]["one_thread_iops"] == points["disabled", 1]["iops"]
    assert Counter(seen)["write", 0, 4096] >= 2 * (1 + 2 + 4 + 8 + 16 + 32)
    assert "the kernel's stand-in" in [each["actual"] for each in result.summary["deviations"]]
    assert {path.stem for path in result.path.glob("charts/*.png")} == {"sync_write-iops", "sync_write-sync"}
    with (result.path / "figures.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if (row["source"], row["figure"]) == ("point", "iops")]
    assert [(row["write_cache"], int(row["threads"])) for row in rows] == list(points)
    assert is_back(lab, view)


@pytest.mark.full
def test_a_file_is_measured_as_it_is(lab):
    result = DirectRun(lab, lab.folder / "file", "ceph", 8 * MIB, run_time_scale=0.005).reported()
    phase = result.summary["phases"]["sync_write"]
    assert [point["write_cache"] for point in phase["points"]] == ["unchanged"] * 6
    assert phase["scores"]["peak_iops"] == max(point["iops"] for point in phase["points"])
    assert "Cache disabled: A file has no write cache" in (result.path / "report.md").read_text()
    assert {line["kind"] for line in result.journal} == {"fio"}


def test_a_stop_puts_the_cache_back(lab, ssd, view):
    run = DirectRun(lab, ssd.path, method(lab))
    signals.ask_to_stop(under_way(lab, view))
    assert run.wait().manifest["run"]["reason"] == "It was asked to stop."
    assert is_back(lab, view)


def test_a_killed_runner_has_its_cache_put_back_at_once(lab, ssd, view):
    DirectRun(lab, ssd.path, method(lab))
    os.kill(under_way(lab, view).runner_pid(), signal.SIGKILL)
    eventually(lambda: is_back(lab, view) and not processes_in(lab.state), "the cache as it was")


@pytest.mark.full
def test_a_failure_puts_the_cache_back(lab, ssd, view):
    run = DirectRun(lab, ssd.path, method(lab))
    under_way(lab, view)
    ssd.set(fails=["write"])
    assert run.wait().manifest["run"]["status"] == "failed"
    assert is_back(lab, view)


@pytest.mark.full
def test_a_hung_drive_gets_its_cache_back_once_it_answers(lab, ssd, view):
    run = DirectRun(lab, ssd.path, method(lab), run_hang_timeout="8s")
    under_way(lab, view)
    ssd.set(hangs=True)
    reason = run.wait().manifest["run"]["reason"]
    assert "completed no I/O for 8 s" in reason
    assert "was enabled before the run, and could not be put back" in reason
    ssd.set(hangs=False)
    eventually(lambda: is_back(lab, view) and not processes_in(lab.state), "the cache as it was")


@pytest.mark.full
@pytest.mark.parametrize("then", ["status", "stop", "resume", "restart"])
def test_after_a_crash_of_the_whole_bench_the_next_look_puts_the_cache_back(lab, ssd, view, then):
    lab.bench(drive_path=ssd.path, run_method=method(lab, 6))
    playing = lab.start("run")
    store = under_way(lab, view)
    playing.kill()
    kill_with_its_keeper(store)
    assert view.read_text() == "write through\n"
    if then in ("status", "stop"):
        lab.play("status", "--check").ok()
        assert view.read_text() == "write through\n"
        lab.play(then)
    else:
        lab.play("run", run_restart=then == "restart").ok()
        result = lab.results()[-1]
        assert result.manifest["drive"]["write_cache"] == "write back"
        assert not [each for each in result.summary["deviations"] if "at a resume" in each["what"]]
        assert (len(result.warnings("resumed")), len(result.points("off"))) == (then == "resume", 1)
    assert is_back(lab, view)

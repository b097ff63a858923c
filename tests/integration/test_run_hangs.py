"""Drives and programs that stop answering. Each hang is real: a model SSD holds its requests, or fio can't start."""

import ctypes
import os
import signal
from pathlib import Path

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.host import resources
from support.ansible import eventually, read_journal
from support.direct import DirectRun
from support.runs import FILL, PURGE, counters, loop_device, processes_in, small_file_system, timed

LAST_PURGE = {"name": "last_purge", "steps": ["purge"]}
# Long enough for a busy machine to start fio in.
SHORT = {"run_hang_timeout": "8s"}


def statuses(result):
    return [phase["status"] for phase in result.summary["phases"].values()]


def fio_pids(lab):
    runner = lab.stores()[0].runner_pid()
    return [*map(int, Path(f"/proc/{runner}/task/{runner}/children").read_text().split())]


def wrapped_fio(lab, script, before="exec_prerun"):
    """The pinned fio, with shell commands before each held job, or each call that has another word in it."""
    real, lab.fio = lab.fio, lab.folder / "fio"
    lab.fio.write_text(f'#!/bin/sh\ncase "$*" in *{before}*) {script};; esac\nexec {real} "$@"\n')
    lab.fio.chmod(0o755)


def test_a_drive_that_hangs_in_a_job_fails_the_run_though_fio_cannot_be_killed(lab, ssd):
    run = DirectRun(lab, ssd.path, lab.method(PURGE, FILL, timed("long", 3000), timed("last", 1)), **SHORT)
    lab.await_step(phase="long")
    ssd.set(hangs=True)
    result = run.summarised()
    assert ssd.in_flight()
    assert result.summary["status"] == "failed"
    assert "completed no I/O for 8 s (in long)" in result.summary["reason"]
    assert statuses(result) == ["complete", "complete", "failed", "not_run"]
    assert result.points("fill")[0]["bw_bytes_s"] > 0
    ssd.set(hangs=False)
    eventually(lambda: not processes_in(lab.state), "the end of fio")


@pytest.mark.full
def test_a_hung_run_is_fetched_and_resumes_once_the_drive_is_back(lab, ssd):
    lab.bench(drive_path=ssd.path, run_method=lab.method(PURGE, FILL, timed("late", 4)), **SHORT)
    playing = lab.start("run")
    lab.await_step(phase="late")
    ssd.set(hangs=True)
    failed = playing.wait().refused("completed no I/O for 8 s")
    assert (statuses(lab.result()), (lab.result().path / "report.html").exists()) == (
        ["complete", "complete", "failed"],
        True,
    )
    lab.play("run").refused("no answer")
    ssd.set(hangs=False)
    eventually(lambda: not ssd.in_flight() and not processes_in(lab.state), "the end of fio")
    lab.paste(failed.suggestion("run_resume") + " -e run_notes=reseated").ok()
    assert lab.result().summary["status"] == "complete"
    assert lab.result().manifest["variables"]["run_notes"] == "reseated"


def test_a_last_purge_that_hangs_fails_the_run_and_goes_on(lab, ssd):
    run = DirectRun(lab, ssd.path, lab.method(PURGE, FILL, timed("read", 3), LAST_PURGE), **SHORT)
    lab.await_step(phase="read")
    ssd.set(holds=["discard"])
    result = run.summarised()
    assert (result.summary["status"], statuses(result)) == ("failed", ["complete"] * 3 + ["failed"])
    assert "leave the drive's power on" in result.summary["reason"]
    assert result.points("read")[0]["iops"] > 0
    assert any(ssd.flash.read_bytes())
    with pytest.raises(UserError, match="Another run holds"):
        DirectRun(lab, ssd.path, lab.method(PURGE), **SHORT)
    sealed = {path: path.read_bytes() for path in result.path.rglob("*") if path.is_file()}
    ssd.set(holds=[])
    eventually(lambda: not processes_in(lab.state), "the end of the erase")
    assert not any(ssd.flash.read_bytes())
    assert {path: path.read_bytes() for path in result.path.rglob("*") if path.is_file()} == sealed


@pytest.mark.full
def test_stop_fetches_what_was_measured_while_an_erase_goes_on(lab, ssd):
    lab.bench(drive_path=ssd.path, run_method=lab.method(PURGE, FILL, timed("read", 3), LAST_PURGE))
    following = lab.start("run")
    lab.await_step(phase="read")
    ssd.set(holds=["discard"])
    lab.await_step(phase="last_purge")
    lab.play("stop").ok()
    following.wait().refused("was stopped in last_purge. An erase goes on")
    assert statuses(lab.result()) == ["complete"] * 3 + ["stopped"]
    lab.play("run").refused("erase")
    ssd.set(holds=[])
    eventually(lambda: not processes_in(lab.state), "the end of the erase")
    assert not any(ssd.flash.read_bytes())
    lab.play("run").ok()
    assert lab.result().summary["status"] == "complete"


@pytest.mark.full
def test_a_slow_erase_with_work_after_it_is_waited_for(lab, ssd):
    ssd.set(discard_s=12)
    run = DirectRun(lab, ssd.path, lab.method(PURGE, FILL), **SHORT)
    assert run.wait().manifest["run"]["status"] == "complete"


@pytest.mark.parametrize(
    "target", ["memory", *(pytest.param(name, marks=pytest.mark.full) for name in ("device", "cached"))]
)
def test_slow_work_and_long_rests_are_no_hang(lab, target):
    phase = timed("slow", 11, rest_after="11s" if target == "device" else "0s")
    phase["steps"][0]["measure"] |= {"rate": 2, "fio": {"direct": int(target == "device")}}
    if target == "cached":
        phase["steps"][0]["measure"] |= {"read_pct": 0}
    path = small_file_system(lab, "memory", "64m") / "scratch" if target == "memory" else loop_device(lab)
    run = DirectRun(lab, path, lab.method(PURGE, FILL, phase, LAST_PURGE), size=2**23, **SHORT)
    assert run.wait().manifest["run"]["status"] == "complete"


@pytest.mark.full
def test_an_fio_that_stands_still_on_a_file_is_a_hang(lab):
    run = DirectRun(lab, lab.folder / "scratch", lab.method(PURGE, FILL, timed("long", 3000)), size=2**23, **SHORT)
    eventually(lambda: len(read_journal(run.store.journal)) == 2, "fill in the journal")
    os.kill(*fio_pids(lab), signal.SIGSTOP)
    assert "completed no I/O for 8 s" in run.wait().manifest["run"]["reason"]
    eventually(lambda: not processes_in(lab.state), "the end of fio")


@pytest.mark.full
def test_an_fio_that_never_gets_ready_fails_the_run(lab):
    wrapped_fio(lab, "exec sleep 3000")
    run = DirectRun(lab, loop_device(lab), lab.method(PURGE, FILL), **SHORT)
    assert "not ready for its first I/O after 8 s (in fill)" in run.wait().manifest["run"]["reason"]


def test_threads_that_cannot_start_fail_the_run_without_waiting_for_the_timeout(lab):
    wrapped_fio(lab, "ulimit -n 30")
    many = timed("many", 1, needs="purge", workload={"threads": 40})
    run = DirectRun(lab, loop_device(lab), lab.method(PURGE, many), run_hang_timeout="1h")
    assert "hard limit on open files" in run.wait().manifest["run"]["reason"]
    eventually(lambda: not processes_in(lab.state), "the end of fio")


def test_threads_that_the_bench_cannot_start_are_refused_before_the_purge(lab):
    wrapped_fio(lab, "ulimit -n 30", before="tryout")
    device = loop_device(lab)
    before = counters(device)
    with pytest.raises(UserError, match="numjobs=40"):
        DirectRun(lab, device, lab.method(PURGE, FILL, timed("many", 1, workload={"threads": 40})))
    assert counters(device) | {"read": 0} == before | {"read": 0}


@pytest.mark.full
def test_an_fio_that_is_out_of_files_and_never_ends_is_refused_without_waiting_for_the_timeout(lab):
    # The real fio hangs so only now and then.
    wrapped_fio(lab, f'(ulimit -n 30; timeout -s KILL 3 {lab.fio} "$@"); exec sleep 3000', before="numjobs=40")
    many = timed("many", 1, workload={"threads": 40})
    with pytest.raises(UserError, match=r"(?s)numjobs=40.*openfiles"):
        DirectRun(lab, loop_device(lab), lab.method(PURGE, FILL, many), run_hang_timeout="2min")


@pytest.mark.full
def test_an_fio_that_is_only_slow_before_the_purge_is_waited_for(lab):
    wrapped_fio(lab, "echo a note >&2; sleep 5", before="tryout")
    assert DirectRun(lab, loop_device(lab), lab.method(PURGE, FILL)).wait().manifest["run"]["status"] == "complete"


@pytest.mark.full
def test_a_drive_that_hangs_before_the_purge_is_refused(lab, ssd, monkeypatch):
    start = resources.describe
    monkeypatch.setattr(resources, "describe", lambda root: ssd.set(hangs=True) or start(root))
    with pytest.raises(UserError, match="gave no answer for 8 s"):
        DirectRun(lab, ssd.path, lab.method(PURGE), **SHORT)


def test_figures_that_a_signal_asks_fio_for_are_not_taken_for_its_result(lab):
    run = DirectRun(lab, loop_device(lab), lab.method(PURGE, timed("peeked", 5, needs="purge")))
    lab.await_step(phase="peeked")
    output = run.store.result / "raw/0002-peeked/fio.json"
    # To its main thread: fio's timekeeper ends, and prints nothing, if a signal happens to land on it.
    (pid,) = fio_pids(lab)
    assert ctypes.CDLL(None).tgkill(pid, pid, signal.SIGUSR1) == 0
    result = run.summarised()
    assert result.summary["status"] == "complete"
    assert (output.with_name("fio.txt").read_text().count('"fio version"'), output.read_text()[0]) == (1, "{")
    assert output.read_text().count('"fio version"') == 1

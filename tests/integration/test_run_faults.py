"""Each test really causes a fault in mid-run, and then checks the final result."""

import os
import shlex
import tempfile
from collections import Counter
from itertools import pairwise

import pytest

from support.ansible import eventually, kill_and_await, read_journal
from support.drive_targets import digest, sh
from support.runs import FILL, MIB, PURGE, loop_device, paused, processes_in, small_file_system, timed
from support.sshd import Sshd


@pytest.fixture
def method(lab):
    return lab.method(PURGE, FILL, timed("early", 0.3), timed("late", 3, read_pct=0), timed("last", 0.3))


def phases_run(result):
    return Counter(line["phase"] for line in result.journal if line["kind"] != "resume" and line["status"] == "ok")


def statuses(result):
    return [phase["status"] for phase in result.summary["phases"].values()]


def assert_whole(lab, result):
    assert result.summary["status"] == "complete"
    assert set(statuses(result)) == {"complete"}
    assert [len(result.points(name)[0]["steps"]) for name in ("fill", "early", "late", "last")] == [1] * 4
    assert lab.stores() == []
    assert sorted(path.name for path in lab.results_dir.iterdir()) == [result.path.name, f"{result.path.name}.tar.gz"]


def kill_runner(lab, store):
    kill_and_await(store.runner_pid())
    eventually(lambda: not processes_in(lab.state), "the end of the runner's fio")


@pytest.fixture
def sshd(lab):
    server = Sshd(tempfile.mkdtemp(prefix="ssdlab-sshd-")).create()
    lab.callback(server.destroy)
    server.start()
    return server


def test_a_run_outlives_its_controller_and_sshd(lab, method, sshd):
    lab.bench(drive_path=loop_device(lab), run_method=method, **sshd.variables())
    playing = lab.start("run")
    store = lab.await_step(phase="late")
    playing.kill()
    sshd.stop()
    eventually(store.outcome.exists, "the end of the run")
    sshd.start()
    assert "is complete" in lab.play("status").ok().output
    lab.play("run").ok()
    result = lab.result()
    assert_whole(lab, result)
    assert not result.warnings("resumed")
    assert set(phases_run(result).values()) == {1}
    assert all(later["start"] - earlier["end"] < 0.5 for earlier, later in pairwise(result.journal[1:]))


@pytest.mark.full
def test_a_playbook_waits_out_a_network_outage(lab, method, sshd):
    lab.bench(drive_path=loop_device(lab), run_method=method, **sshd.variables())
    playing = lab.start("run")
    with paused(lab.await_step(phase="late")):
        eventually(lambda: "is running" in playing.log.read_text(), "progress")
        sshd.stop()
        eventually(lambda: "out of reach" in playing.log.read_text(), "the outage")
        sshd.start()
    playing.wait().ok()
    assert_whole(lab, lab.result())


def test_a_killed_runner_resumes_from_the_purge_and_keeps_finished_figures(lab, method):
    lab.bench(drive_path=loop_device(lab), run_method=method)
    playing = lab.start("run")
    store = lab.await_step(phase="late")
    eventually(lambda: len(read_journal(store.journal)) == 3, "early in the journal")
    kill_runner(lab, store)
    playing.wait().refused("was interrupted in late", "resumes")
    first = lab.result()
    assert statuses(first)[:3] == ["complete"] * 3
    kept = first.points("fill"), first.points("early")
    (first.path / "attached/notes").write_text("mine")

    lab.play("run", run_time_scale=0.5).refused("run_time_scale: 1 then, 0.5 now", "run_restart=true")
    lab.play("run").ok()
    result = lab.result()
    assert_whole(lab, result)
    assert phases_run(result) == {"purge": 2, "fill": 2, "early": 1, "late": 1, "last": 1}
    assert (result.points("fill"), result.points("early")) == kept
    assert result.warnings("resumed")
    assert not result.warnings("foreign_io")
    assert not any("resume" in deviation["what"] for deviation in result.summary["deviations"])
    assert (result.path / "attached/notes").read_text() == "mine"


@pytest.mark.full
def test_a_resume_names_another_fio_and_foreign_writes_in_its_replay(lab, fio):
    device, wrapper = loop_device(lab), lab.folder / "fio"
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.quote(str(fio))} "$@"\n')
    wrapper.chmod(0o755)
    method = lab.method(PURGE, FILL, timed("early", 3, read_pct=0), timed("late", 3, needs="early"))
    lab.bench(drive_path=device, run_method=method, tools_fio=wrapper)
    playing = lab.start("run")
    store = lab.await_step(phase="late")
    eventually(lambda: len(read_journal(store.journal)) == 3, "early in the journal")
    playing.kill()
    kill_runner(lab, store)
    wrapper.write_text(wrapper.read_text().replace("exec", '[ "$1" = --version ] && echo fio-3.42 && exit\nexec'))
    playing = lab.start("run")
    with paused(lab.await_step(phase="early", replay=True)), open(device, "r+b", buffering=0) as drive:
        drive.write(os.urandom(MIB))
        os.fsync(drive.fileno())
    playing.wait().ok()
    result = lab.result()
    assert [warning["phase"] for warning in result.warnings("foreign_io")] == ["late"]
    assert {"what": "fio at a resume", "expected": "3.41", "actual": "3.42"} in result.summary["deviations"]


@pytest.mark.full
def test_a_journal_cut_short_resumes_from_another_controller(lab, method):
    lab.bench(run_method=method)
    playing = lab.start("run", results_dir=lab.folder / "first-controller")
    store = lab.await_step(phase="late")
    eventually(lambda: len(read_journal(store.journal)) == 3, "early in the journal")
    playing.kill()
    kill_runner(lab, store)
    os.truncate(store.journal, store.journal.stat().st_size - 20)
    lab.play("run").ok()
    assert_whole(lab, lab.result())
    assert phases_run(lab.result()) == {"purge": 2, "fill": 2, "early": 1, "late": 1, "last": 1}


def test_a_file_system_made_during_the_break_is_not_erased_by_the_resume(lab):
    device = loop_device(lab)
    # Its fio would outlast the wait for its end, if it did not die with the runner.
    lab.bench(drive_path=device, run_method=lab.method(PURGE, FILL, timed("long", 3000, read_pct=0)))
    playing = lab.start("run")
    store = lab.await_step(phase="long")
    playing.kill()
    kill_runner(lab, store)
    sh("mkfs.ext4", "-q", "-F", device)
    before = digest(device)
    lab.play("run").refused("ext4", "drive_allow_data_loss")
    assert digest(device) == before


@pytest.mark.full
def test_stop_reports_what_there_is_and_restart_gives_it_up(lab):
    lab.bench(drive_path=loop_device(lab), run_method=lab.method(PURGE, FILL, timed("long", 3000), timed("last", 1)))
    following = lab.start("run")
    lab.await_step(phase="long")
    status = lab.play("status").ok().output
    assert status.startswith("bench1: trial is running: long (3/4)")
    assert "min left" in status
    lab.play("stop").ok()
    assert processes_in(lab.state) == []
    following.wait().refused("was stopped in long")
    stopped = lab.result()
    assert (stopped.summary["status"], statuses(stopped)) == ("stopped", ["complete", "complete", "stopped", "not_run"])
    lab.play("run", run_restart="true", run_time_scale=0.0001).ok()
    assert [result.summary["status"] for result in lab.results()] == ["stopped", "complete"]
    assert f"{lab.results()[1].path.name} ended as complete" in lab.play("status").ok().output


def test_write_errors_fail_the_run_and_keep_the_earlier_phases(lab):
    folder = small_file_system(lab, "thin", "12m")
    half = {"pattern": "seq", "bs": "128KiB", "read_pct": 0, "bytes": "25%"}
    phases = [PURGE, {"name": "part", "steps": [{"measure": half}]}, FILL, timed("last", 1)]
    lab.bench(drive_path=loop_device(lab, folder=folder), run_method=lab.method(*phases))
    lab.play("run").refused("failed. ", "fio error", "(in fill)")
    result = lab.result()
    assert (result.summary["status"], statuses(result)[:3]) == ("failed", ["complete", "complete", "failed"])
    assert result.points("part")[0]["bw_bytes_s"] > 0
    assert all(point["bw_bytes_s"] is None for name in ("fill", "last") for point in result.points(name))
    assert (result.path / "report.html").exists()
    assert processes_in(lab.state) == []


@pytest.mark.full
def test_a_full_disk_on_the_bench_is_named_and_the_run_resumes(lab, method):
    lab.state = small_file_system(lab, "state", "16m")
    lab.bench(drive_path=loop_device(lab), run_method=method)
    playing = lab.start("run")
    store = lab.await_step(phase="late")
    eventually(lambda: len(read_journal(store.journal)) == 3, "early in the journal")
    with paused(store), pytest.raises(OSError, match="No space"):
        (lab.state / "filler").write_bytes(bytes(16 * MIB))
    playing.wait().refused("own disk is full")
    assert (lab.result().summary["status"], statuses(lab.result())[:3]) == ("failed", ["complete"] * 3)
    (lab.state / "filler").unlink()
    lab.play("run").ok()
    assert_whole(lab, lab.result())


def test_space_is_checked_before_the_purge(lab, method):
    lab.bench("bench", run_state_dir=small_file_system(lab, "state", "1m"))
    lab.bench("controller", results_dir=small_file_system(lab, "fetched", "1m"))
    lab.play("run", run_method=method).refused(
        "bench: The bench has 1 MiB free", "controller: The controller has 1 MiB free"
    )
    assert list(lab.folder.glob("*.img")) == []


@pytest.mark.full
def test_a_fetch_that_is_cut_off_is_completed_by_the_next(lab, method, sshd):
    cutter = lab.folder / "sftp"
    # Lets the real sftp fetch, and then loses the end of the file and the connection.
    cutter.write_text(
        f'#!/bin/sh\nsftp "$@"\ntruncate -s 1000 {lab.results_dir}/.fetching-*/*.tar.gz && exit 255\nexit 0\n'
    )
    cutter.chmod(0o755)
    lab.bench(drive_path=loop_device(lab), run_method=method, ansible_ssh_transfer_method="sftp", **sshd.variables())
    lab.play("run", ansible_sftp_executable=cutter).refused()
    assert [path.stat().st_size for path in lab.results_dir.glob(".fetching-*/*")] == [1000]
    assert list(lab.results_dir.glob("2*")) == []
    assert len(lab.stores()) == 1
    lab.play("run").ok()
    assert_whole(lab, lab.result())
    assert set(phases_run(lab.result()).values()) == {1}


@pytest.mark.parametrize("state_dirs", [("state", "state"), pytest.param(("state", "other"), marks=pytest.mark.full)])
def test_of_two_playbooks_started_at_once_exactly_one_runs(lab, state_dirs):
    lab.bench(drive_path=loop_device(lab), run_method=lab.method(PURGE, FILL, timed("long", 8)))
    plays = [lab.start("run", run_state_dir=lab.folder / name) for name in state_dirs]
    outputs = [playing.wait().output for playing in plays]
    assert sum("The run goes on" in output for output in outputs) == 1, outputs
    assert lab.result().summary["status"] == "complete"
    assert set(phases_run(lab.result()).values()) == {1}


@pytest.mark.full
@pytest.mark.parametrize("ramp", ["0s", "300ms"])
def test_a_foreign_write_is_warned_of_in_its_phase_only(lab, ramp):
    device = loop_device(lab)
    busy = timed("busy", 4, read_pct=50, workload={"ramp": ramp})
    lab.bench(
        drive_path=device,
        run_method=lab.method(PURGE, FILL, busy, timed("calm", 1, read_pct=50, workload={"ramp": ramp})),
    )
    playing = lab.start("run")
    with paused(lab.await_step(phase="busy")), open(device, "r+b", buffering=0) as drive:
        drive.write(os.urandom(MIB))
        os.fsync(drive.fileno())
    playing.wait().ok()
    assert [warning["phase"] for warning in lab.result().warnings("foreign_io")] == ["busy"]


@pytest.mark.full
def test_sixteen_benches_go_at_their_own_pace(lab):
    method = lab.method(PURGE, FILL, timed("read", 2))
    for number in range(14):
        lab.bench(f"quick{number}", drive_size="4MiB")
    lab.bench("broken", drive_path=loop_device(lab, folder=small_file_system(lab, "thin", "1m")))
    lab.bench("slow", drive_size="4MiB", run_time_scale=5, run_state_dir=lab.folder / "slow")
    lab.bench("away", ansible_connection="ssh", ansible_host="127.0.0.1", ansible_port=1)
    quick_state, lab.state = lab.state, lab.folder / "slow"
    playing = lab.start("run", run_method=method)
    with paused(lab.await_step(phase="read")):
        eventually(lambda: len(list(lab.results_dir.glob("*-quick*/report.html"))) == 14, "14 reports", seconds=600)
        assert list(lab.results_dir.glob("*-slow-*")) == []
    lab.state = quick_state
    output = playing.wait().refused().output
    table = dict(line.split()[:2] for line in output.split("Outcome")[1].splitlines()[1:19] if line[:1].strip())
    assert table == {f"quick{n}": "complete" for n in range(14)} | {
        "broken": "failed",
        "slow": "complete",
        "away": "unreachable",
    }
    assert len(list(lab.results_dir.glob("*-comparison/report.html"))) == 1

"""A command that is typed or pasted again, after something went wrong. The kernel's counters show each purge."""

import gzip
import json
import os
import shutil
import signal

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils import fio_output
from support import synthetic
from support.ansible import ENVIRONMENT, eventually, kill_and_await, read_journal
from support.drive_targets import digest, sh
from support.runs import MIB, PURGE, counters, loop_device, paused, timed

SIZE = 8 * MIB
CHART = {"name": "speed", "kind": "timeline", "title": "Speed", "x": "time", "y": "iops"}


class Drive:
    def __init__(self, lab, name):
        self.path = loop_device(lab, SIZE, name)
        self._before = counters(self.path)["discarded"]

    @property
    def purges(self):
        return (counters(self.path)["discarded"] - self._before) / SIZE

    def put_data_on(self):
        sh("mkfs.ext4", "-q", "-F", "-E", "nodiscard", self.path)
        return digest(self.path)


def bench(lab, name="bench1", seconds=0.2, **variables):
    drive = Drive(lab, name)
    method = lab.method(PURGE, timed("read", 1, needs="purge", charts=[CHART]))
    lab.bench(name, drive_path=drive.path, run_method=method, run_time_scale=seconds, **variables)
    return drive


def statuses(lab):
    return [result.summary["status"] for result in lab.results()]


def broken_gnuplot(lab):
    """An environment whose gnuplot passes the check before the run, and then draws nothing."""
    folder = lab.folder / "broken"
    folder.mkdir()
    check = f'case "$*" in *GPVAL_VERSION*) exec {shutil.which("gnuplot")} "$@";; esac'
    (folder / "gnuplot").write_text(f"#!/bin/sh\n{check}\necho no font >&2\nexit 1\n")
    (folder / "gnuplot").chmod(0o755)
    return {"PATH": f"{folder}:{ENVIRONMENT['PATH']}"}


@pytest.mark.full
def test_a_finished_bench_is_kept_while_another_is_resumed(lab):
    done, killed = bench(lab, "done", run_state_dir=lab.folder / "own"), bench(lab, "killed", seconds=5)
    playing = lab.start("run", drive_allow_data_loss="true")
    kill_and_await(lab.await_step(phase="read").runner_pid())
    suggested = playing.wait().refused("was interrupted").suggestion("run_resume")
    data = done.put_data_on()

    output = lab.play("run", drive_allow_data_loss="true").ok().output
    assert "will not be done again, since" in output
    assert (done.purges, killed.purges, digest(done.path)) == (1, 2, data)
    assert statuses(lab) == ["complete"] * 2
    assert list(lab.results_dir.glob("*-comparison/report.html"))

    later = killed.put_data_on()
    lab.paste(suggested).ok()
    assert (digest(done.path), digest(killed.path)) == (data, later)
    lab.play("run", drive_allow_data_loss="true").ok()
    assert (done.purges, killed.purges) == (2, 3)


@pytest.mark.full
def test_mending_a_refused_bench_does_not_erase_the_one_that_ran(lab):
    ran, refused = bench(lab, "ran"), bench(lab, "refused")
    refused.put_data_on()
    lab.play("run").refused("drive_allow_data_loss")
    lab.play("run", drive_allow_data_loss="true", run_fio_options="ioengine=libaio").ok()
    assert (ran.purges, refused.purges) == (1, 1)


@pytest.mark.full
def test_after_a_broken_gnuplot_the_same_command_only_builds_the_report(lab):
    drive = bench(lab)
    failed = lab.start("run", environment=broken_gnuplot(lab)).wait().refused("no font")
    assert not (lab.result().path / "report.html").exists()
    lab.play("run", run_notes="mended").ok()
    assert (lab.result().path / "report.html").exists()
    assert (drive.purges, lab.stores()) == (1, [])
    assert "will not be done again" in lab.paste(failed.suggestion("run_resume")).ok().output
    assert drive.purges == 1


@pytest.mark.full
def test_after_a_failed_comparison_the_same_command_only_builds_it(lab):
    drives = bench(lab, "one"), bench(lab, "two")
    lab.play("run", report_highlight="neither").refused("neither", "run_resume=")
    lab.play("run").ok()
    assert list(lab.results_dir.glob("*-comparison/report.html"))
    assert [drive.purges for drive in drives] == [1, 1]


@pytest.mark.full
def test_a_run_is_gated_and_redacted_as_it_ends_and_its_baseline_is_checked_before_the_purge(lab):
    drive = Drive(lab, "bench1")
    scores = {"iops": {"kind": "value", "metric": "iops", "title": "Reads"}}
    lab.bench(drive_path=drive.path, run_method=lab.method(PURGE, timed("read", 1, needs="purge", scores=scores)))
    lab.play("run").ok()
    baseline = lab.result().path
    gate = {"report_baseline": baseline, "report_tolerance_pct": 100}
    lab.play("run", **gate, run_time_scale=0.5).refused("did other work")
    lab.play("run", **gate | {"report_baseline": baseline / "gone"}).refused("report_baseline")
    assert drive.purges == 1
    assert "The gate passed" in lab.play("run", **gate, report_redact=True, report_dir=lab.folder / "out").ok().output
    assert "bench1" not in (lab.folder / "out/report.html").read_text()

    (measured,) = (line for line in read_journal(baseline / "journal.jsonl") if line.get("measured"))
    (output,) = baseline.glob(f"{measured['output']}*")
    document = fio_output.read(output)
    document["jobs"][0]["read"]["runtime"] /= 1000
    document["jobs"][0]["read"]["iops"] *= 1000
    content = json.dumps(document).encode()
    output.write_bytes(gzip.compress(content) if output.suffix == ".gz" else content)
    synthetic.seal(baseline)
    failed = lab.play("run", **gate | {"report_tolerance_pct": 5}).refused("The gate failed", "Reads is")
    assert "run_resume" not in failed.output
    lab.play("run").ok()
    assert drive.purges == 4


@pytest.mark.full
def test_a_restart_that_is_cut_off_is_followed_by_the_same_command(lab):
    drive = bench(lab, seconds=900)
    first = lab.start("run")
    lab.await_step(phase="read")
    first.kill()
    restart = {"run_restart": "true", "run_time_scale": 5}
    playing = lab.start("run", **restart)
    eventually(lambda: "The run goes on" in playing.log.read_text(), "the new run")
    with paused(lab.await_step(phase="read")):
        os.killpg(playing.process.pid, signal.SIGINT)
        playing.process.wait()
        playing = lab.start("run", **restart)
        eventually(lambda: "will follow" in playing.log.read_text(), "the same command's choice")
    playing.wait().ok()
    assert (drive.purges, statuses(lab)) == (2, ["stopped", "complete"])


@pytest.mark.full
def test_a_restart_that_is_refused_gives_nothing_up(lab):
    drive = bench(lab, seconds=900)
    first = lab.start("run")
    store = lab.await_step(phase="read")
    first.kill()
    runner = store.runner_pid()
    lab.play("run", run_restart="true", tools_fio="/bin/false").refused("not an fio")
    assert store.runner_pid() == runner
    # Only the runner's own try-out finds this one.
    lab.play("run", run_restart="true", run_fio_options="cpus_allowed=999").refused("CPU 999 too large")
    assert "was stopped in read" in lab.play("status").ok().output
    assert (drive.purges, lab.results()) == (1, [])

    refusal = lab.play("run", run_time_scale=0.2, drive_allow_data_loss="true").refused("900 then, 0.2 now")
    lab.paste(refusal.suggestion("run_give_up")).ok()
    assert (drive.purges, statuses(lab)) == (2, ["stopped", "complete"])
    data = drive.put_data_on()
    lab.paste(refusal.suggestion("run_give_up")).ok()
    assert digest(drive.path) == data


@pytest.mark.full
def test_a_play_of_two_drives_that_is_repeated_resumes_the_second_alone(lab):
    first, second = Drive(lab, "first"), Drive(lab, "second")
    lab.bench(drive_path=None, run_method=lab.method(PURGE, timed("read", 3, needs="purge")))
    use = {"include_role": {"name": "ssdlab.bench.run"}, "vars": {"drive_path": "{{ item }}"}}
    play = lab.playbook(tasks=[use | {"loop": [first.path, second.path]}])
    playing = lab.start(play)
    kill_and_await(lab.await_step(phase="read", device=second.path).runner_pid())
    playing.wait().refused("was interrupted", "run_resume=")
    lab.play(play).ok()
    assert (first.purges, second.purges, statuses(lab)) == (1, 2, ["complete"] * 2)

"""A queue that the bench owns, through the playbooks, on loop devices."""

import json
import re
import tarfile
from itertools import pairwise
from pathlib import Path

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.runner.queue import Queue
from support.ansible import eventually, kill_and_await
from support.drive_targets import sh
from support.listener import TOKEN, Listener
from support.runs import MIB, PURGE, counters, loop_device, paused, timed

SIZE = 8 * MIB
SCORE = {"speed": {"kind": "value", "metric": "iops", "title": "Speed"}}


def method(lab, name, seconds=0.3):
    return lab.method(PURGE, timed("read", seconds, needs="purge", scores=SCORE), name=name)


def held_fio(lab):
    """Its jobs start only once the returned file exists."""
    fio, go = lab.folder / "held-fio", lab.folder / "go"
    fio.write_text(
        f'#!/bin/sh\ncase "$*" in *exec_prerun*) until [ -e {go} ]; do sleep 0.1; done;; esac\nexec {lab.fio} "$@"\n'
    )
    fio.chmod(0o755)
    return fio, go


def statuses(lab):
    return [entry["status"] for entry in (Queue(lab.state).report() or {"entries": []})["entries"]]


def await_end(lab):
    eventually(lambda: Queue(lab.state).report()["status"] != "running", "the end of the queue")


def start_and_leave(lab, *arguments, **variables):
    """The controller dies during the first entry that is left, whose fio is held."""
    playing = lab.start("run", *arguments, **variables)
    eventually(lambda: "stops all of it" in playing.log.read_text() or playing.process.poll(), "the queue's start", 600)
    assert "stops all of it" in playing.log.read_text(), playing.log.read_text()
    eventually(lambda: list(lab.state.glob("entry-*/result/raw/*-read")), "a held job")
    playing.kill()
    return playing.log.read_text()


def writes(*devices):
    return [(each["written"], each["discarded"]) for each in map(counters, devices)]


@pytest.fixture
def drives(lab):
    return [loop_device(lab, SIZE, name) for name in "ab"]


@pytest.fixture
def go(lab, drives):
    """Three runs on two drives."""
    fio, flag = held_fio(lab)
    first, second = method(lab, "first"), method(lab, "second")
    queue = [
        {"drive_path": drives[0], "drive_name": "Alpha", "run_method": [first, second]},
        {"drive_path": drives[1], "drive_name": "Beta"},
    ]
    lab.bench(drive_path=None, tools_fio=fio, run_method=first, run_queue=queue)
    return flag


def test_three_runs_go_on_without_a_controller_and_the_same_command_collects_them(lab, drives, go):
    listener = Listener(lab)
    secret = lab.folder / "secret.yml"
    secret.write_text(f"run_notify_url: {listener.url}\n")
    said = start_and_leave(lab, "-vvv", "-e", f"@{secret}")
    status = lab.play("status").ok().output
    assert re.search(r"is running\. The queue ends in about .+, on \w+ \d+ \w+ at \d\d:\d\d", status)
    assert len(re.findall("is waiting", status)) == 2
    assert TOKEN not in sh("ps", "-eww", "-o", "args", "e")
    go.touch()
    await_end(lab)
    before = writes(*drives)

    collected = lab.play("run", "-e", f"@{secret}").ok().output

    assert writes(*drives) == before
    results = lab.results()
    assert [(each.summary["drive"]["name"], each.summary["method"]["name"]) for each in results] == [
        ("Alpha", "first"),
        ("Alpha", "second"),
        ("Beta", "first"),
    ]
    assert {each.summary["status"] for each in results} == {"complete"}
    for (one, other), post in zip(pairwise(results), listener.posts):
        assert one.journal[-1]["end"] < post["at"] < other.journal[0]["start"]
    assert [{key: value for key, value in notice.items() if key != "text"} for notice in listener.notices] == [
        {"id": each.path.name, "bench": "bench1", "method": each.summary["method"]["name"], "status": "complete"}
        for each in results
    ]
    assert listener.notices[2]["text"] == "bench1: first on Beta is complete."
    (review,) = lab.results_dir.glob("*-comparison/report.html")
    assert all(name in review.read_text() for name in ("Alpha", "Beta", "second"))
    assert f"Report: {review}" in collected
    assert TOKEN not in said + status + collected
    assert not [path for path in lab.results_dir.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]
    with tarfile.open(f"{results[0].path}.tar.gz") as archive:
        assert not [each for each in archive if TOKEN.encode() in archive.extractfile(each).read()]
    assert not list(lab.state.glob("entry-*"))
    assert not json.loads((lab.state / "queue.complete.collected").read_text())["collection"].get("to_compare")


@pytest.mark.full
def test_check_gives_the_hours_and_terabytes_of_each_and_of_all_and_writes_nothing(lab, drives):
    lab.bench(drive_path=None, run_method="cssd,essd", run_queue=[{"drive_path": each} for each in drives])
    for each in drives:
        sh("truncate", "--size=1T", sh("losetup", "--noheadings", "--output=BACK-FILE", each))
        sh("losetup", "--set-capacity", each)
    before = writes(*drives)
    output = lab.play("run", "--check").ok().output
    rows = re.findall(r"^  (\d) +(\w+) +(\S+) +([\d.]+) +([\d.]+)$", output, re.MULTILINE)
    assert [row[1:3] for row in rows] == [(name, drive) for drive in drives for name in ("cssd", "essd")]
    plans = [json.loads((lab.results_dir / f"plan-bench1-{row[1]}-{row[0]}/plan.json").read_text()) for row in rows]
    hours, terabytes = (sum(plan["estimate"][key] for plan in plans) for key in ("seconds", "written_bytes"))
    assert re.findall(r"Total +([\d.]+) +([\d.]+)", output)[-1] == (f"{hours / 3600:.2f}", f"{terabytes / 1e12:.3f}")
    assert writes(*drives) == before
    assert not lab.state.exists()


@pytest.mark.full
@pytest.mark.parametrize("fault", ["data", "job"])
def test_every_entry_is_checked_before_the_first_purge_and_consent_is_for_one_drive(lab, drives, fault):
    fio = lab.folder / "choosy-fio"
    fio.write_text(f'#!/bin/sh\ncase "$*" in *odd.fio*) echo "bad option" >&2; exit 1;; esac\nexec {lab.fio} "$@"\n')
    fio.chmod(0o755)
    bad = {"run_method": lab.method(PURGE, timed("odd", 1, needs="purge"))} if fault == "job" else {}
    for each in drives[: 1 if bad else 2]:
        sh("mkfs.ext4", "-q", each)
    queue = [{}, {"drive_path": drives[1], **bad}]
    lab.bench(drive_path=drives[0], tools_fio=fio, run_method=method(lab, "first"), run_queue=queue)
    before = writes(*drives)
    played = lab.play("run", drive_allow_data_loss=True).refused("Nothing was started", "take out: entry 2.")
    assert ("goes into the entry" in played.output) == (fault == "data")
    assert writes(*drives) == before
    assert not statuses(lab)


@pytest.mark.full
@pytest.mark.parametrize("consent", [False, True])
def test_a_drive_that_gains_a_file_system_while_it_waits_costs_only_its_own_entry(lab, drives, consent):
    fio, flag = held_fio(lab)
    listener = Listener(lab)
    if consent:
        for each in drives:
            sh("mkfs.ext4", "-q", each)
    queue = [{"drive_path": drives[number], "drive_allow_data_loss": consent} for number in (0, 1, 0)]
    lab.bench(
        drive_path=None, tools_fio=fio, run_method=method(lab, "first"), run_queue=queue, run_notify_url=listener.url
    )
    start_and_leave(lab)
    sh("mkfs.ext4", "-q", "-F", drives[1])
    untouched = writes(drives[1])
    flag.touch()
    await_end(lab)
    assert statuses(lab) == ["complete", "refused", "complete"]
    assert [notice["status"] for notice in listener.notices] == statuses(lab)
    assert ("has lapsed" if consent else "into that entry") in listener.notices[1]["text"]
    finished = writes(drives[0])

    played = lab.play("run").refused("Entry 2 of 3 did not end well", "holds data")

    assert (len(lab.results()), writes(drives[1])) == (2, untouched)
    sh("wipefs", "--all", drives[1])
    lab.paste(played.suggestion("run_resume")).ok()
    assert [each.summary["status"] for each in lab.results()] == ["complete"] * 3
    assert writes(drives[0]) == finished


@pytest.mark.full
def test_an_entry_that_is_killed_costs_only_itself(lab, drives, go):
    listener = Listener(lab)
    start_and_leave(lab, run_notify_url=listener.url)
    kill_and_await(lab.stores()[0].runner_pid())
    go.touch()
    await_end(lab)
    assert [notice["status"] for notice in listener.notices] == statuses(lab) == ["interrupted", "complete", "complete"]
    finished = writes(drives[1])
    lab.play("run").ok()
    assert [bool(each.warnings("resumed")) for each in lab.results()] == [True, False, False]
    assert writes(drives[1]) == finished
    assert listener.notices[3]["status"] == "complete"


@pytest.mark.full
def test_stop_ends_all_of_it_and_only_the_same_queue_goes_on(lab, drives, go):
    before = writes(drives[1])
    start_and_leave(lab)
    assert len(re.findall(r" waiting$", lab.play("stop").ok().output, re.MULTILINE)) == 2
    assert statuses(lab) == ["stopped", "waiting", "waiting"]
    assert lab.result().summary["status"] == "stopped"
    go.touch()
    lab.play("run", run_time_scale=2).refused("The queue", "entry 3, run_time_scale: 1 then, 2 now")
    lab.play("run", run_queue="[]", drive_path=drives[1]).refused("a queue of 3 then, one run now")
    assert writes(drives[1]) == before
    lab.play("run").ok()
    assert [each.summary["status"] for each in lab.results()] == ["complete"] * 3


@pytest.mark.full
def test_a_restart_replaces_a_queue_by_a_run_and_a_run_by_a_queue_and_keeps_their_results(lab, drives, go):
    start_and_leave(lab)
    alone = {"run_queue": "[]", "drive_path": drives[0]}
    playing = lab.start("run", run_restart=True, **alone)
    eventually(lambda: "first is running" in playing.log.read_text() or playing.process.poll(), "the one run", 600)
    playing.kill()
    assert not statuses(lab), playing.log.read_text()
    lab.play("run").refused("one run then, a queue of 3 now")
    start_and_leave(lab, run_restart=True)
    go.touch()
    lab.play("run", run_restart=True).ok()
    assert [each.summary["status"] for each in lab.results()] == ["stopped"] * 2 + ["complete"] * 3


@pytest.mark.full
def test_a_list_of_methods_is_a_queue_in_a_play_of_ones_own_and_a_silent_listener_is_left(lab):
    listener = Listener(lab, status=None)
    lab.bench(run_notify_url=listener.url)
    role = {"role": "ssdlab.bench.run", "run_method": [str(method(lab, name)) for name in ("first", "second")]}
    lab.play(lab.playbook(roles=[role])).ok()
    _, second = lab.results()
    assert listener.posts[0]["hung_up"] < second.journal[0]["start"]
    assert list(lab.results_dir.glob("*-comparison/report.html"))


@pytest.mark.full
def test_a_bench_that_has_finished_its_queue_waits_for_the_others_and_one_review_has_all(lab, drives):
    fio, flag = held_fio(lab)
    methods = [method(lab, name) for name in ("first", "second")]
    lab.bench("one", drive_path=drives[0], run_method=methods, run_state_dir=lab.folder / "one")
    lab.bench("two", drive_path=drives[1], run_method=methods, tools_fio=fio)
    playing = lab.start("run")
    eventually(lambda: (lab.folder / "one/queue.complete.collected").exists(), "the end of one", 600)
    playing.kill()
    finished = writes(drives[0])
    flag.touch()
    lab.play("run").ok()
    assert writes(drives[0]) == finished
    (review,) = lab.results_dir.glob("*-comparison/report.html")
    assert [each.path.name in review.read_text() for each in lab.results()] == [True] * 4
    lab.play("run", "-l", "one").ok()
    assert len(lab.results()) == 6


@pytest.mark.full
def test_the_queue_holds_the_bench_between_two_entries(lab, drives, go):
    start_and_leave(lab)
    queue = Queue(lab.state)
    inode = queue.file.stat().st_ino
    with paused(queue.store):
        go.touch()
        eventually(lambda: statuses(lab)[0] == "complete", "the end of the first")
        assert re.search(rf":{inode} {2**62} {2**62}", Path("/proc/locks").read_text())
        assert queue.report()["status"] == "running"

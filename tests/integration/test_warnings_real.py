"""Warnings whose cause is real, and silence where there is none, with real fio and the methods' own options."""

import os
import time

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from support.ansible import eventually
from support.direct import DirectRun
from support.drive_targets import sh
from support.runs import FILL, MIB, PURGE, loop_device, paused, small_file_system

REAL = load.find("essd").data["fio"]
WRITE = {"pattern": "rnd", "bs": "4KiB", "read_pct": 0}
READ = WRITE | {"read_pct": 100}
UNTIL_STEADY = {"until_steady": {"metric": "iops", "slope_pct": 50, "window": "2s"}, "log": True}


def measuring(name, *workloads, **keys):
    return {"name": name, "steps": [{"measure": workload} for workload in workloads], **keys}


def warned(result, kind):
    return [warning["phase"] for warning in result.warnings(kind)]


@pytest.mark.full
@pytest.mark.rate
def test_a_sound_drive_gets_no_warning_at_all_with_the_real_options(lab, ssd):
    ssd.set(bytes_s=8 * MIB)
    big = {"bs": "16KiB", "qd": 16}
    trial = {"rule": "step_down", "load": "load", "from": 1, "to": 1, "step_pct": 50, "passes": {}}
    trial |= {"screen_time": "3s", "time": "3s"}
    trial["jobs"] = {"readers": READ | big | {"scales": "threads", "judged": True}}
    unpolled = {"sqthread_poll": False}
    phases = [
        PURGE | {"rest_after": "2s"},
        measuring("fill", WRITE | big | {"pattern": "seq", "bytes": "100%", "log": True}, figures=["wrap"]),
        measuring("settle", WRITE | big | {"bytes": "100%", "log": True}, WRITE | big | UNTIL_STEADY | {"time": "60s"}),
        measuring("sweep", big | {"pattern": "rnd", "ramp": "2s", "time": "3s"}, sweep={"read_pct": [100, 0]}),
        measuring("threads", READ | big | {"threads": 4, "time": "3s", "fio": unpolled}),
        measuring("idle", WRITE | big | {"idle": "1s", "time": "3s"}),
        measuring(
            "repeat",
            READ | big | {"time": "3s"},
            repeat={"rule": "rse", "at_least": 2, "at_most": 2, "window": 2, "below_pct": 5},
        ),
        measuring("paced", READ | {"bs": "8KiB", "rate": 300, "threads": 30, "time": "5s", "fio": unpolled}),
        {"name": "search", "steps": [{"search": trial}]},
    ]
    result = DirectRun(lab, ssd.path, lab.method(*phases, fio=REAL), polled=True).summarised()
    assert "sqthread_poll=1" in (result.path / "jobs/settle.fio").read_text()
    assert (result.summary["status"], result.summary["warnings"]) == ("complete", [])


@pytest.mark.parametrize("foreign_bytes", [0, MIB])
def test_a_polled_job_that_runs_until_steady_tells_its_own_io_from_anothers(lab, foreign_bytes):
    device = loop_device(lab, bytes_s=4 * MIB)
    strict = {"strict": {"kind": "steady_strict", "title": "Strict"}}
    method = lab.method(measuring("settle", WRITE | UNTIL_STEADY | {"qd": 8, "time": "4s"}, scores=strict), fio=REAL)
    run = DirectRun(lab, device, method, polled=True)
    with paused(lab.await_step(phase="settle")), open(device, "r+b", buffering=0) as drive:
        drive.write(os.urandom(foreign_bytes))
        os.fsync(drive.fileno())
    result = run.summarised()
    assert "sqthread_poll=1" in (result.path / "jobs/settle.fio").read_text()
    assert warned(result, "foreign_io") == (["settle"] if foreign_bytes else [])


@pytest.mark.full
@pytest.mark.rate
def test_a_drive_that_is_steady_at_the_first_chance_gets_a_strict_verdict(lab, ssd):
    strict = {"strict": {"kind": "steady_strict", "title": "Strict"}}
    method = lab.method(measuring("settle", WRITE | UNTIL_STEADY | {"rate": 400, "time": "30s"}, scores=strict))
    result = DirectRun(lab, ssd.path, method).summarised()
    assert result.points("settle")[0]["runtime_s"] == pytest.approx(2, abs=0.1)
    assert result.summary["phases"]["settle"]["scores"] == {"strict": True}


def test_the_warnings_about_a_drive_and_its_workload(lab, ssd):
    ssd.set(bytes_s=MIB, cache_bytes=MIB)
    twice = {"rule": "rse", "at_least": 2, "at_most": 2, "window": 2, "below_pct": 5}
    sequential = WRITE | {"pattern": "seq", "bs": "128KiB"}
    phases = {
        # The first run fills the cache.
        "unstable": measuring("cached", sequential | {"bytes": "1MiB"}, repeat=twice),
        "wrapped": measuring("small", sequential | {"range": "128KiB", "bytes": "256KiB"}, figures=["wrap"]),
        "not_steady": measuring("capped", sequential | UNTIL_STEADY | {"bytes": "512KiB"}),
        "queue_not_full": measuring("brief", READ | {"qd": 256, "bytes": "256KiB"}),
    }
    result = DirectRun(lab, ssd.path, lab.method(*phases.values(), fio=REAL), polled=True).summarised()
    assert {kind: warned(result, kind) for kind in phases} == {kind: [each["name"]] for kind, each in phases.items()}
    assert "brief" in warned(result, "few_samples")
    assert "too short to fill it" in result.warnings("queue_not_full")[0]["message"]


def test_hundreds_of_threads_in_a_short_job_are_staggered(lab):
    method = lab.method(measuring("many", READ | {"threads": 512, "time": "20ms"}), fio={"ioengine": "psync"})
    assert warned(DirectRun(lab, loop_device(lab), method).summarised(), "staggered") == ["many"]


@pytest.mark.parametrize(
    ("preparing", "spoiled"),
    [
        ([{"every_block": True}], ["write"]),
        ([{"every_block": True}, {}], []),
        ([{"pattern": "seq"}, {}], []),
        ([{"every_block": True, "range": "25%"}], []),
    ],
)
def test_writes_after_a_pass_over_every_block_are_not_settled(lab, preparing, spoiled):
    phases = [
        measuring("prepare", *(WRITE | {"bytes": "200%"} | step for step in preparing)),
        measuring("read", READ | {"time": "20ms"}),
        measuring("write", WRITE | {"time": "20ms"}),
    ]
    result = DirectRun(lab, loop_device(lab, MIB), lab.method(PURGE, *phases)).summarised()
    assert result.with_free_flash() == spoiled


@pytest.mark.parametrize(("fill", "spoiled"), [([], ["settle", "write"]), ([FILL], [])])
def test_draws_that_end_steady_on_a_drive_that_was_never_filled_are_not_settled(lab, fill, spoiled):
    phases = [
        measuring("settle", WRITE | {"bytes": "200%"}, WRITE | UNTIL_STEADY | {"bytes": "10%"}),
        measuring("write", WRITE | {"time": "20ms"}),
    ]
    result = DirectRun(lab, loop_device(lab, MIB), lab.method(PURGE, *fill, *phases)).summarised()
    assert result.with_free_flash() == spoiled


@pytest.mark.parametrize(
    ("drawn", "each_round", "spoiled"),
    [
        ([], {"bytes": "10%"}, ["rounds"]),
        ([], {"bytes": "50%"}, []),
        ([WRITE | {"bytes": "100%"}], {"bytes": "10%"}, []),
        ([], {"bytes": "10%", "range": "25%"}, []),
    ],
)
def test_rounds_that_end_soon_after_a_sequential_fill_are_not_settled(lab, drawn, each_round, spoiled):
    rule = {"rule": "rounds", "at_most": 2, "window": 2, "span_pct": 100, "change_pct": 100, "track": {"qd": 1}}
    phases = [
        measuring("fill", WRITE | {"pattern": "seq", "bytes": "100%"}, *drawn),
        measuring("rounds", WRITE | each_round, sweep={"qd": [1]}, repeat=rule),
    ]
    result = DirectRun(lab, loop_device(lab, MIB), lab.method(PURGE, *phases)).summarised()
    assert result.with_free_flash() == spoiled


def test_a_runner_that_is_held_up_between_two_jobs_leaves_a_gap_and_is_named(lab):
    brief = READ | {"rate": 100, "time": "1s", "log": True}
    run = DirectRun(lab, loop_device(lab), lab.method(measuring("first", brief), measuring("second", brief)))
    with paused(lab.await_step(phase="first")):
        eventually(lambda: list(run.store.result.glob("raw/0001-first/*_bw.1.log")), "the end of the first job")
        time.sleep(0.5)
    (warning,) = run.summarised().warnings("gap")
    assert (warning["phase"], "noticed late: look for other load" in warning["message"]) == ("second", True)


def test_an_idle_time_that_a_frozen_state_disk_stretches_is_named(lab):
    lab.state = lab.folder / "frozen"
    lab.state.mkdir()
    disk = loop_device(lab, 64 * MIB, "state")
    sh("mkfs.ext4", "-q", disk)
    sh("mount", disk, lab.state)
    lab.callback(sh, "umount", "--lazy", lab.state)
    steps = [{"prepare": WRITE | {"rate": 100, "time": "1s"}}, {"measure": WRITE | {"time": "100ms"}}]
    chart = {"name": "written", "kind": "bars", "title": "Written", "x": "idle_s", "y": "written_bytes"}
    phase = {"name": "reclaim", "sweep": {"idle": ["1s"]}, "steps": steps, "charts": [chart]}
    run = DirectRun(lab, loop_device(lab), lab.method(phase))
    lab.await_step(phase="reclaim")
    sh("fsfreeze", "--freeze", lab.state)
    try:
        time.sleep(4)
    finally:
        sh("fsfreeze", "--unfreeze", lab.state)
    result = run.reported()
    assert warned(result, "idle_overrun") == ["reclaim"]
    assert result.points("reclaim")[0]["idle_actual_s"] > 2.9
    assert "an idle time was longer than it says" in (result.path / "charts/reclaim-written.svg").read_text()


def deep_reads(lab, path, size=None):
    phases = [FILL | {"needs": []}, measuring("read", READ | {"qd": 128, "time": "2s"})]
    return DirectRun(lab, path, lab.method(*phases), size).summarised()


@pytest.mark.full
@pytest.mark.rate
def test_deep_reads_of_a_file_in_ram_are_host_limited(lab):
    result = deep_reads(lab, small_file_system(lab, "ram", "200m") / "scratch.img", 64 * MIB)
    assert "read" in warned(result, "host_limited")
    assert result.points("read")[0]["qd_reached"] == pytest.approx(128, rel=0.05)


def test_the_same_on_a_slow_drive_are_not_and_the_probe_only_reads(lab, ssd):
    ssd.set(bytes_s=4 * MIB, cache_bytes=32 * MIB)
    result = deep_reads(lab, ssd.path)
    assert warned(result, "host_limited") == []
    _, point, wide, control = result.journal
    assert [(line["workload"]["threads"], line["workload"]["qd"]) for line in (wide, control)] == [(2, 64), (1, 128)]
    assert {line["workload"]["read_pct"] for line in (wide, control)} == {100}
    assert point["end"] <= wide["start"]
    assert not {"awaited", "unready"} & {*wide, *control}
    assert result.points("read")[0]["steps"] == [point["id"]]

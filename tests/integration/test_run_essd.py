"""essd.yml, and its kinds of step, on devices whose behaviour is known."""

import re
import statistics
import threading
from xml.etree import ElementTree

import pytest

from support import stall
from support.drive_targets import sh
from support.planning import PM983_BYTES, plan
from support.runs import FILL, MIB, PURGE, counters, loop_device, small_file_system

SWEEPS = [
    "seq_read",
    "seq_write",
    "read_intensive",
    "rnd_read",
    "rnd_write",
    "mainstream",
    "write_intensive",
    "ai_read",
]


@pytest.mark.full
def test_a_scaled_essd_completes_with_bootbench_run_for_real(lab):
    lab.bench(drive_path=loop_device(lab, 64 * MIB + 4096), run_time_scale=0.001)
    lab.play("essd").ok()
    result = lab.result()
    phases = result.summary["phases"]
    assert {name for name, phase in phases.items() if phase["status"] != "complete"} == {
        name for name in phases if name.startswith("iu_")
    }
    assert "indirection unit" in phases["iu_rnd_read"]["reason"]
    for name in SWEEPS:
        assert [point["qd"] for point in result.points(name)] == [2**n for n in range(9)]
    trials = [line for line in result.journal if "trial" in line]
    assert trials[0]["point"] == {"readers": 4}
    assert trials[0]["sections"] == ["readers", "writer", "trimmer"]
    assert "numjobs=4\n" in (result.path / trials[0]["job"]).read_text()
    assert phases["bootbench"]["scores"]["passed"] in (True, False)
    assert not result.warnings("foreign_io")


@pytest.mark.rate
@pytest.mark.full
def test_a_sweep_reports_a_known_rate_and_its_queue_depths_with_short_gaps(lab):
    # From 8 MiB/s up, the throttle lets less than its limit through at QD256, under bare fio too.
    limit = 4 * MIB
    lab.bench(drive_path=loop_device(lab, 8 * MIB, bytes_s=limit))
    sweep = {"name": "sweep", "like": "essd/rnd_read", "needs": ["fill"], "sweep": {"qd": [4, 32, 256]}, "charts": []}
    sequential = sweep | {"name": "sequential", "like": "essd/seq_write", "sweep": {"qd": [1, 8]}}
    sequential["workload"] = {"bs": "16KiB"}
    lab.play("run", run_method=lab.method(PURGE, FILL, sweep, sequential), run_time_scale=0.017).ok()
    result = lab.result()
    for point in result.points("sweep") + result.points("sequential"):
        assert point["bw_bytes_s"] == pytest.approx(limit, rel=0.03)
        assert point["iops"] * point["lat_mean_us"] / 1e6 == pytest.approx(point["qd"], rel=0.1)
    gaps = [line["gap_s"] for line in result.journal if line["phase"] in ("sweep", "sequential")]
    # Five points, and the two halves of the probe after the reads.
    assert len(gaps) == 7
    assert statistics.median(gaps) <= 0.05
    assert not result.warnings("queue_not_full") + result.warnings("host_limited")


@pytest.mark.rate
@pytest.mark.full
def test_a_stall_shows_in_consistency_latency_and_the_chart(lab):
    device = loop_device(lab, 16 * MIB)
    lab.bench(drive_path=device)
    measure = {"pattern": "rnd", "bs": "4KiB", "qd": 4, "read_pct": 0, "time": "6s", "log": True}
    chart = {"name": "iops", "kind": "timeline", "title": "IOPS", "x": "time", "y": "iops"}
    playing = lab.start(
        "run", run_method=lab.method({"name": "write", "steps": [{"measure": measure}], "charts": [chart]})
    )
    lab.await_step(phase="write")
    with stall.stalling(device, every_s=2, for_s=0.5):
        playing.wait().ok()
    result = lab.result()
    (point,) = result.points("write")
    assert point["consistency_pct"] == 0
    assert point["lat_us"]["max"] > 400_000
    assert ElementTree.parse(result.path / "charts/write-iops.svg")
    rows = [row.split() for path in result.path.glob("charts/write-iops*.dat") for row in path.read_text().splitlines()]
    assert sum(float(row[1]) == 0 for row in rows if row and not row[0].startswith("#")) >= 6


def precondition(lab, device, window):
    steady = {"metric": "bw", "slope_pct": 10, "window": window}
    steps = [{"measure": {"bytes": "200%"}}, {"measure": {"bytes": "2300%", "until_steady": steady}}]
    lab.bench(drive_path=device)
    phase = {
        "name": "precondition",
        "like": "essd/seq_precondition",
        "needs": [],
        "steps": steps,
        "workload": {"qd": 4},
    }
    return lab.start("run", run_method=lab.method(phase))


@pytest.mark.rate
@pytest.mark.full
def test_preconditioning_stops_early_on_a_steady_device(lab):
    size = 16 * MIB + 4096
    device = loop_device(lab, size, bytes_s=16 * MIB)
    before = counters(device)["written"]
    precondition(lab, device, "4s").wait().ok()
    scores = lab.result().summary["phases"]["precondition"]["scores"]
    assert scores["steady"] is True
    assert scores["written_bytes"] == pytest.approx(counters(device)["written"] - before, abs=MIB)
    # Two passes, then the window's 4 s at one pass a second; the wait for its turn is no part of the window.
    assert 4.8 * size < scores["written_bytes"] < 12 * size


@pytest.mark.rate
@pytest.mark.full
def test_preconditioning_reaches_its_cap_on_a_device_that_never_settles(lab):
    size, done = 4 * MIB, threading.Event()
    device = loop_device(lab, size, bytes_s=2 * MIB)
    playing = precondition(lab, device, "3s")
    lab.await_step(step_number=2)

    def speed_up():
        rate = 2 * MIB
        while not done.wait(0.2):
            rate = min(int(rate * 1.12), 2**32)
            stall.limit(device, rate)

    thread = threading.Thread(target=speed_up)
    thread.start()
    try:
        playing.wait().ok()
    finally:
        done.set()
        thread.join()
    result = lab.result()
    scores = result.summary["phases"]["precondition"]["scores"]
    assert (scores["steady"], scores["written_bytes"]) == (False, pytest.approx(25 * size, abs=MIB))
    assert [warning["phase"] for warning in result.warnings("not_steady")] == ["precondition"]


def test_two_passes_over_every_block_differ_in_their_order(lab, fio):
    device = loop_device(lab, MIB)
    twice = {"pattern": "rnd", "bs": "4KiB", "read_pct": 0, "bytes": "200%", "every_block": True}
    job = lab.folder / "twice.fio"
    job.write_text(plan(lab.method({"name": "twice", "steps": [{"prepare": twice}]}), MIB).jobs["jobs/twice.fio"])
    sh(fio, f"--filename={device}", "--write_iolog=order", job, cwd=lab.folder)
    offsets = [int(found) for found in re.findall(r" write (\d+)", (lab.folder / "order").read_text())]
    assert sorted(offsets[:256]) == sorted(offsets[256:]) == list(range(0, MIB, 4096))
    assert offsets[:256] != offsets[256:]


@pytest.mark.full
def test_check_plans_960_gb_and_122_tb_and_warns_of_too_little_ram(lab, fio):
    folder = small_file_system(lab, "sparse", "1m")
    # The last one needs over 800 GB of RAM on the bench and on the controller, yet its result is within the limits.
    sizes = {"small": PM983_BYTES, "large": 122_880 * 10**9, "vast": 2**55}
    for name, size in sizes.items():
        lab.bench(name, drive_path=loop_device(lab, size, name, folder=folder))
    output = lab.play("essd", "--check", "-l", "small,large").ok().output
    written = sorted(float(found) for found in re.findall(r"Total +\S+ +(\S+)", output))
    assert written[1] - written[0] == pytest.approx(6 * (122.88 - 0.96), rel=0.01)
    assert "small has" not in output
    assert "The controller has" not in output
    for job in lab.results_dir.glob("plan-large-essd/jobs/*.fio"):
        sh(fio, "--parse-only", "--warnings-fatal", "--filename=/dev/null", job)
    warned = lab.play("essd", "--check", "-l", "vast").output
    assert re.search(r"vast has .* of RAM free", warned)
    assert re.search(r"The controller has .* of RAM, and the report needs", warned)

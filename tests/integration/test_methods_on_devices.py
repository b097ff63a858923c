"""Methods on a loop device that the kernel limits to a known rate."""

import copy
from pathlib import Path

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from support.drive_targets import MIB, Targets
from support.runs import loop_device, small_file_system


@pytest.fixture
def limited(lab):
    """Makes the bench's drive, with each direction limited to so many bytes a second."""

    def make(bytes_s):
        in_ram = small_file_system(lab, "ram", "80m")
        lab.bench(drive_path=loop_device(lab, 64 * MIB, bytes_s=int(bytes_s), folder=in_ram))

    return make


@pytest.mark.full
@pytest.mark.rate
def test_fixed_iops_holds_a_rate_under_the_limit_and_marks_one_over_it(lab, limited):
    # 70% of 5000 IOPS is 3500 reads.
    limited(2500 * 4096)
    skipped = "seq_precondition,rnd_precondition"
    lab.play("run", run_method="fixed_iops", run_only="mixed", run_skip=skipped, run_time_scale=0.007).ok()
    result = lab.result()
    points = {point["rate_iops"]: point for point in result.points("mixed")}
    assert [rate for rate, point in points.items() if point["held"]] == [1000, 2000]
    assert len(points) == 10
    assert points[2000]["iops"] == pytest.approx(2000, rel=0.1)
    assert points[2000]["read"]["iops"] / points[2000]["iops"] == pytest.approx(0.7, abs=0.04)
    assert points[800_000]["read"]["iops"] == pytest.approx(2500, rel=0.15)
    assert result.summary["phases"]["mixed"]["scores"] == {"held_iops": 2000}
    assert "did not hold the offered rate" in (result.path / "charts/mixed-latency.svg").read_text()


@pytest.mark.full
@pytest.mark.rate
def test_act_finds_the_multiple_that_the_limit_allows(lab, limited):
    limited(2.6 * (2000 * 1536 + 23.5 * 131072))
    # One scale can't make the short trial long enough for a throttle and the hour short enough for a test.
    phase = copy.deepcopy(load.find("act").data["phases"][-1]) | {"needs": []}
    phase["steps"][0]["search"] |= {"screen_time": "700ms", "time": "3s"}
    # A busy host delays reads by over 1 ms at any load. The limit, which delays them by 100 ms, is to decide.
    del phase["steps"][0]["search"]["passes"]["slow"][:2]
    lab.play("run", run_method=lab.method(phase, fio=load.find("act").data["fio"])).ok()
    result = lab.result()
    trials = [(point["multiple"], point["why"]) for point in result.points("act")]
    assert result.summary["phases"]["act"]["scores"] == {"multiple": 2, "iops": pytest.approx(4000, rel=0.03)}, trials
    assert trials[0][0] == 150


@pytest.mark.full
@pytest.mark.rate
def test_anandtech_names_the_lowest_depth_that_reaches_the_limit(lab, limited):
    # A loop device would reach its limit with one thread, so each is capped at 500 IOPS: 4 give 2000, and 8 the limit.
    limited(3000 * 4096)
    only = {"run_only": "peak_rnd_read", "run_skip": "purge,seq_precondition", "run_fio_options": "rate_iops=500"}
    lab.play("run", run_method="anandtech", run_time_scale=0.07, **only).ok()
    result = lab.result()
    points = {point["threads"]: point for point in result.points("peak_rnd_read")}
    scores = result.summary["phases"]["peak_rnd_read"]["scores"]
    assert scores["peak_qd"] == 8, {threads: point["iops"] for threads, point in points.items()}
    assert scores["peak_iops"] == pytest.approx(3000, rel=0.05)
    assert scores["peak_99_99_us"] == points[8]["lat_us"]["99.99"]
    # By Little's law, all 512 threads had an I/O in flight.
    assert points[512]["iops"] * points[512]["lat_mean_us"] / 1e6 == pytest.approx(512, rel=0.1)


@pytest.mark.full
def test_the_spare_end_of_a_drive_stays_unwritten(lab):
    targets = lab.enter_context(Targets(lab.folder, 8 * MIB))
    backing = Path(targets.file())
    lab.bench(drive_path=targets.loop(str(backing)), drive_spare_pct=25)
    lab.play("run", run_method="wsat", run_time_scale=0.0001).ok()
    content = backing.read_bytes()
    written = [any(content[start : start + 4096]) for start in range(0, len(content), 4096)]
    assert not any(written[1536:])
    # Four passes of independent draws reach 98% of the blocks.
    assert sum(written[:1536]) > 0.95 * 1536
    assert lab.result().points("saturation")[0]["written_bytes"] == 4 * 6 * MIB

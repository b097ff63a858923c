"""ezfio and the SNIA methods at full size, against numbers worked out from ezFIO, block-storage and TKperf."""

import random
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.fio_output import NOTHING
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import resume, walk
from ansible_collections.ssdlab.bench.plugins.plugin_utils.figures import curves
from support.planning import phase, plan, sections

KIB, HOUR = 2**10, 3600
ONE_TB, LARGEST = 1_000_204_886_016, 122_880_000_000_000
both_sizes = pytest.mark.parametrize("capacity", [ONE_TB, LARGEST])
planned = cache(plan)
# What plans assume of a drive.
SEQUENTIAL_BYTES_S, RANDOM_BYTES_S = 1300e6, 50_000 * 4096


def jobs(whole, name):
    return [
        (job["rw"], job.get("rwmixread"), job["bs"], job.get("numjobs", 1), job["iodepth"], job.get("runtime"))
        for job in sections(whole, name).values()
    ]


def written(whole, name):
    found = {}
    for job in sections(whole, name).values():
        found[job["rw"]] = found.get(job["rw"], 0) + job["io_size"] * job.get("numjobs", 1)
    return found


def names(whole):
    return [each["name"] for each in whole.data["phases"] if each["status"] == "planned"]


def kinds(whole):
    return [node["kind"] for each in whole.data["phases"] for node in each["nodes"]]


@both_sizes
def test_ezfio_has_its_ten_steps(capacity):
    whole = planned("ezfio", capacity)
    sizes, threads = [512 << power for power in range(9)], [1 << power for power in range(9)]
    timed = {
        "seq_read": [("read", None, size, 1, 256, 120) for size in sizes],
        "rnd_read_sizes": [("randread", None, size, 16, 16, 120) for size in sizes],
        "seq_write": [("write", None, size, 1, 1, 120) for size in sizes],
        "rnd_read": [("randread", None, 4096, count, 1, 120) for count in threads],
        "mixed": [("randrw", 70, 4096, count, 1, 120) for count in threads],
        "stability": [("randrw", 70, 4096, 256, 1, 1205)],
        "rnd_write": [("randwrite", None, 4096, count, 1, 120) for count in threads],
        "rnd_write_sizes": [("randwrite", None, size, 16, 16, 120) for size in sizes],
    }
    assert names(whole) == ["seq_precondition", *list(timed)[:3], "rnd_precondition", *list(timed)[3:]]
    assert {name: jobs(whole, name) for name in timed} == timed
    assert jobs(whole, "seq_precondition").count(("write", None, 128 * KIB, 1, 64, None)) == 2
    assert jobs(whole, "rnd_precondition") == [("randwrite", None, 4096, 1, 256, None)] * 2
    assert written(whole, "seq_precondition") == {"write": 2 * capacity}
    assert written(whole, "rnd_precondition") == {"randwrite": 2 * capacity}
    assert all(job["norandommap"] for job in sections(whole, "rnd_precondition").values())
    assert set(kinds(whole)) == {"fio"}
    seconds = 7 * 9 * 120 + 1210 + 2 * capacity / SEQUENTIAL_BYTES_S + 2 * capacity / RANDOM_BYTES_S
    # The probes of the bench's limit add a few seconds.
    assert whole.data["estimate"]["seconds"] == pytest.approx(seconds, abs=10)


@both_sizes
def test_snia_throughput_purges_and_preconditions_for_each_size(capacity):
    whole = planned("snia_throughput", capacity)
    assert names(whole) == ["purge", "precondition", "seq_1024k", "purge_128k", "precondition_128k", "seq_128k"]
    assert [kind for kind in kinds(whole) if kind != "fio"] == ["purge", "repeat"] * 2
    for preparing, name, size in (("precondition", "seq_1024k", 1024), ("precondition_128k", "seq_128k", 128)):
        assert written(whole, preparing) == {"write": 2 * capacity}
        assert jobs(whole, preparing)[0] == ("write", None, 128 * KIB, 1, 64, None)
        assert jobs(whole, name) == [(way, None, size * KIB, 1, 64, 60) for way in ("read", "write")] * 25
        assert phase(whole, name)["repeat"]["track"] == {"read_pct": 0}
    seconds = 2 * (2 * capacity / SEQUENTIAL_BYTES_S + 5 * 2 * 60)
    assert whole.data["estimate"]["seconds"] == pytest.approx(seconds, abs=15)


@both_sizes
def test_snia_latency_has_nine_points_in_a_round(capacity):
    whole = planned("snia_latency", capacity)
    mixes = (("randread", None), ("randrw", 65), ("randwrite", None))
    assert jobs(whole, "latency") == [(*mix, size, 1, 1, 60) for mix in mixes for size in (8192, 4096, 512)] * 25
    assert written(whole, "precondition") == {"write": 2 * capacity}
    assert [kind for kind in kinds(whole) if kind != "fio"] == ["purge", "repeat"]
    assert whole.data["estimate"]["seconds"] == pytest.approx(2 * capacity / SEQUENTIAL_BYTES_S + 5 * 9 * 60, abs=10)


@both_sizes
def test_snia_hir_idles_after_each_burst_and_nowhere_else(capacity):
    whole = planned("snia_hir", capacity)
    assert written(whole, "precondition") == {"write": capacity, "randwrite": pytest.approx(2 * capacity, abs=32 * KIB)}
    assert jobs(whole, "steady") == [("randwrite", None, 4096, 8, 64, seconds) for seconds in (29 * 60, 60)] * 25
    segments = [
        (node["kind"], node.get("seconds") or node["workload"]["time_s"], node.get("idle", False))
        for each in whole.data["phases"][3:]
        for node in each["nodes"]
    ]
    wanted = []
    for idle in (5, 10, 15, 25, 50):
        wanted += [("fio", 5, False), ("rest", idle, True)] * 360 + [("fio", 1800, False)]
    assert segments == wanted
    assert {job[:5] for name in names(whole)[3:] for job in jobs(whole, name)} == {("randwrite", None, 4096, 8, 64)}
    # 2.5 h of rounds at least, 2.5 h of bursts, 10.5 h of idle time and 2.5 h with none.
    seconds = 18 * HOUR + capacity / SEQUENTIAL_BYTES_S + 2 * capacity / RANDOM_BYTES_S
    assert whole.data["estimate"]["seconds"] == pytest.approx(seconds, abs=10)


def test_snia_latency_skips_only_512_b_on_a_drive_with_4096_b_blocks():
    entry = phase(plan("snia_latency", block=4096), "latency")
    assert [each["point"]["block_bytes"] for each in entry["skipped_points"]] == [512] * 3
    assert entry["status"] == "planned"


def rounds_run(method, name, figures):
    """`figures` gives the IOPS and the mean total latency of a step."""
    schedule = walk.Schedule(walk.steps([resume.Stretch(phase(planned(method, ONE_TB), name))], 1))
    while step := schedule.take():
        iops, us = figures(last := step.node)
        total = (NOTHING, replace(NOTHING, lat_mean_us=us, timed_ios=1000), NOTHING)
        step.jobs, step.judged = {"job": SimpleNamespace(iops=iops, total_latency=total)}, True
    return last["run"]


@pytest.mark.parametrize(
    ("latencies", "rounds"),
    [
        # The span is 21 of 104.2. That of the IOPS that go with them is 18% of their mean.
        ([100, 100, 121, 100, 100, 100, 100, 100], 8),
        # The span is 19 of 96.2. That of the IOPS is 22%.
        ([100, 100, 81, 100, 100, 100, 100, 100], 5),
        ([100 * 1.03**number for number in range(25)], 25),
    ],
)
def test_snia_latency_watches_the_latency_of_4_kib_writes(latencies, rounds):
    noise = random.Random(1)

    def figures(node):
        tracked = node["point"] == {"read_pct": 0, "block_bytes": 4096}
        us = latencies[node["run"] - 1] if tracked else noise.uniform(10, 1000)
        return 1e6 / us, us

    assert rounds_run("snia_latency", "latency", figures) == rounds


@pytest.mark.parametrize(
    ("method", "name", "watched"),
    [
        ("snia_throughput", "seq_1024k", lambda node: node["workload"]["read_pct"] == 0),
        ("snia_throughput", "seq_128k", lambda node: node["workload"]["read_pct"] == 0),
        ("snia_hir", "steady", lambda node: node["workload"]["time_s"] == 60),
    ],
)
def test_the_other_rounds_watch_the_rate_of_one_job(method, name, watched):
    rates = [400, 200, *[100] * 23]
    assert rounds_run(method, name, lambda node: (rates[node["run"] - 1] if watched(node) else 100, 1)) == 7


def test_variation_is_between_whole_seconds():
    draw = random.Random(7)
    for _ in range(20):
        seconds = [draw.uniform(1e3, 1e6) for _ in range(draw.randint(5, 50))]
        mean = sum(seconds) / len(seconds)
        deviation = (sum((each - mean) ** 2 for each in seconds) / (len(seconds) - 1)) ** 0.5
        samples = [each * share for each in seconds for share in [0, 2] * 5] + [9e9] * draw.randint(0, 9)
        assert curves.variation_pct(np.array(samples), 100) == pytest.approx(100 * deviation / mean)
    assert curves.variation_pct(np.ones(49), 100) is None
    assert curves.variation_pct(np.zeros(100), 100) is None

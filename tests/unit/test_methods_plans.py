"""The built-in methods at full scale, against the values of their sources."""

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from support.planning import PM983_BYTES, phase, plan, sections

KIB, MIB, GIB = 2**10, 2**20, 2**30
THREE_QUARTERS = PM983_BYTES * 3 // 4


def values(planned, name, *keys):
    return [tuple(job.get(key) for key in keys) for job in sections(planned, name).values()]


def written(jobs):
    return sum(job["io_size"] * job.get("numjobs", 1) * (1 - job.get("rwmixread", 0) / 100) for job in jobs)


@pytest.mark.parametrize("name", load.built_in_names())
def test_a_method_gives_its_source_choices_figures_and_charts(name):
    method = load.find(name).data
    assert method["name"] == name
    assert method["source"]["author"]
    assert method["assumed"]
    assert any(score.get("headline") for each in method["phases"] for score in each.get("scores", {}).values())
    assert any(each.get("charts") for each in method["phases"])
    assert (method["phases"][0]["steps"] == ["purge"]) != (name in ("quick", "verify", "ezfio", "ceph", "etcd"))


@pytest.mark.parametrize("name", load.built_in_names())
def test_no_job_reaches_the_spare_end_or_misses_a_4096_b_block(name):
    planned = plan(name, block=4096, drive_spare_pct=10)
    jobs = [job for path in planned.jobs for job in sections(planned, path[5:-4]).values()]
    jobs += [
        {"offset": node["offset_bytes"], "size": node["length_bytes"], "bs": node["block_bytes"], "direct": 1}
        for each in planned.data["phases"]
        for node in each["nodes"]
        if node["kind"] == "verify_write"
    ]
    assert jobs
    for job in jobs:
        slices = job.get("offset_increment", 0) * (job.get("numjobs", 1) - 1)
        assert job["offset"] + slices + job["size"] <= 0.9 * PM983_BYTES
        sizes = [job["bs"]] if "bs" in job else [int(part.split("/")[0]) for part in job["bssplit"].split(":")]
        assert not job["direct"] or not any(number % 4096 for number in (*sizes, job["offset"], job["size"]))


def test_the_legacy_methods_do_not_poll():
    for name, engine in (("cssd_legacy", "libaio"), ("essd_legacy", "io_uring")):
        text = "".join(plan(name).jobs.values())
        assert {line for line in text.splitlines() if line.startswith("ioengine")} == {f"ioengine={engine}"}
        assert "hipri" not in text
        assert "sqthread_poll" not in text


def test_cssd_legacy_keeps_each_pattern_to_its_own_region():
    planned = plan("cssd_legacy")
    assert values(planned, "rnd_rw_ratio", "offset", "size", "io_size") == [(0, 8 * GIB, 640 * MIB)] * (3 * 11 * 5)
    for name, amount in (("seq_rw_ratio", 384 * MIB), ("seq_sync_write", 500 * MIB)):
        ((offset, size, io_size, block),) = set(values(planned, name, "offset", "size", "io_size", "bs"))
        assert (offset, io_size, block) == (8 * GIB, amount, 128 * KIB)
        assert THREE_QUARTERS - block < offset + size <= THREE_QUARTERS


def test_a_phase_in_which_fio_trims_is_skipped_on_a_file_alone():
    assert "can't trim a scratch file" in phase(plan("essd", kind="file"), "bootbench")["reason"]
    assert phase(plan("essd", kind="device"), "bootbench")["status"] == "planned"


def test_essd_legacy_skips_only_the_small_sizes_on_a_drive_with_4096_b_blocks():
    planned = plan("essd_legacy", block=4096)
    skipped = phase(planned, "rnd_write_sizes")["skipped_points"]
    assert [each["point"] for each in skipped] == [{"block_bytes": size} for size in (512, 1024, 2048)]
    assert "4096 B blocks" in skipped[0]["reason"]
    assert values(planned, "rnd_write_sizes", "bs") == [(size * KIB,) for size in (4, 8, 16, 32, 64, 128)]
    assert not planned.deviations


@pytest.mark.parametrize(
    ("name", "preparing"),
    [("storagereview", "precondition_4k"), ("storagereview", "precondition_8k"), ("jesd219", "precondition")],
)
def test_preconditioning_writes_the_drive_twice_and_at_most_23_times_more(name, preparing):
    *first, watched = sections(plan(name), preparing).values()
    assert written(job for job in first if job["rw"] != "write") / PM983_BYTES == pytest.approx(2, abs=0.005)
    assert written([watched]) / PM983_BYTES == pytest.approx(23, abs=0.005)
    assert (watched["steadystate"], watched["steadystate_duration"]) == ("iops_slope:10%", 30)


def test_storagereview_sweeps_threads_and_depth():
    steps = (2, 4, 8, 16)
    wanted = [(threads, depth, 8192, 70) for threads in steps for depth in steps]
    assert values(plan("storagereview"), "mix_8k", "numjobs", "iodepth", "bs", "rwmixread") == wanted


def test_anandtech_takes_its_depth_from_threads_and_writes_at_random_last():
    planned = plan("anandtech")
    assert values(planned, "peak_seq_read", "ioengine", "iodepth", "numjobs")[1:] == [
        ("psync", 1, 2**power) for power in range(1, 10)
    ]
    names = [entry["name"] for entry in planned.data["phases"][1:]]
    at_random = [any(rw in ("randwrite", "randrw") for (rw,) in values(planned, name, "rw")) for name in names]
    assert at_random == sorted(at_random)
    assert names[at_random.index(True)] == "rnd_precondition"


def test_act_starts_at_150_times_the_base_load():
    jobs = sections(plan("act"), "act").values()
    offered = [(job["rw"], job["bs"], job["rate"] * job.get("numjobs", 1) / job["bs"]) for job in jobs]
    large = pytest.approx(150 * 23.5)
    assert offered == [
        ("randread", 1536, pytest.approx(150 * 2000)),
        ("randread", 128 * KIB, large),
        ("randwrite", 128 * KIB, large),
    ]


def test_act_opens_the_drive_with_o_dsync_for_its_large_writes():
    assert values(plan("act"), "act", "rw", "sync")[-1] == ("randwrite", "dsync")


@pytest.mark.parametrize(("name", "rounded"), [("act", [1536]), ("jesd219", list(range(512, 4096, 512)))])
def test_a_size_that_is_rounded_up_is_a_deviation(name, rounded):
    assert not plan(name).deviations
    (deviation,) = plan(name, block=4096).deviations
    assert (deviation["what"], deviation["expected"], deviation["actual"]) == ("block_bytes", rounded, [4096])


def test_fixed_iops_splits_a_rate_over_threads_and_directions():
    first = values(plan("fixed_iops"), "mixed", "numjobs", "iodepth", "rate", "rate_process")[0]
    assert first == (100, 1, f"{7 * 4096},{3 * 4096}", "poisson")


def test_wsat_writes_four_times_the_capacity():
    assert values(plan("wsat"), "saturation", "rw", "bs", "io_size") == [("randwrite", 4096, 4 * PM983_BYTES)]


@pytest.mark.parametrize(
    ("kind", "tests"),
    [
        ("nvme", [("", MIB, 8, None), ("", 128 * KIB, 32, None), ("rand", 4096, 32, 16), ("rand", 4096, 1, None)]),
        ("sata", [("", MIB, 8, None), ("", MIB, 1, None), ("rand", 4096, 32, None), ("rand", 4096, 1, None)]),
    ],
)
def test_cdm_runs_the_profile_of_the_drive_and_rests_only_between_tests(kind, tests):
    planned = plan("cdm", kind=kind)
    wanted = [(prefix + way, *rest) for way in ("read", "write") for prefix, *rest in tests for _ in range(4)]
    for name in ("fresh", "filled"):
        assert values(planned, name, "rw", "bs", "iodepth", "numjobs") == wanted
        data = values(planned, f"{name}_data", "offset", "size")
        for offset, size in values(planned, name, "offset", "size"):
            assert size == GIB
            assert data[0][0] <= offset < offset + size <= sum(data[0])
    order = [node.get("seconds", "fio") for node in phase(planned, "fresh")["nodes"] if "probe" not in node]
    assert order == (["fio"] * 4 + [5]) * 7 + ["fio"] * 4 + [300]

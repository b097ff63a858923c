"""Planning a sweep over the write cache, buffered sizes, and work that needs a file system."""

import random

import pytest
import yaml

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.records.plan import leaves
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from support.planning import phase, plan, sections

WRITES = {"pattern": "seq", "bs": "4KiB", "read_pct": 0, "time": "1s"}
BUFFERED = {"fio": {"direct": False}}
ODD = WRITES | {"bs": "2300B"}


def text(own, **method):
    return yaml.safe_dump({"name": "own", **method, "phases": [{"name": "test", **own}]}, sort_keys=False)


def planned(tmp_path, own, **keys):
    (tmp_path / "own.yml").write_text(text(own))
    return plan(tmp_path / "own.yml", **keys)


@pytest.mark.parametrize("capacity", [32 * 2**20, 122_880 * 10**9])
def test_etcd_is_the_job_of_its_source(capacity):
    (job,) = sections(plan("etcd", capacity, block=4096), "wal").values()
    source = {"rw": "write", "ioengine": "sync", "fdatasync": 1, "direct": 0, "bs": 2300, "io_size": 10_029 * 2300}
    assert source.items() <= job.items()


def test_ceph_is_the_job_of_its_source():
    jobs = sections(plan("ceph", 122_880 * 10**9), "sync_write").values()
    source = {"rw": "write", "ioengine": "pvsync", "direct": 1, "fdatasync": 1, "iodepth": 1, "bs": 4096, "runtime": 20}
    assert all((source | {"time_based": 1, "offset": 0, "offset_increment": 0}).items() <= job.items() for job in jobs)
    assert [job.get("numjobs", 1) for job in jobs] == [1, 2, 4, 8, 16, 32] * 2


@pytest.mark.parametrize("kind", ["nvme", "sata", "device"])
def test_work_for_a_file_system_is_refused_on_a_drive(kind):
    with pytest.raises(UserError, match="set drive_directory"):
        plan("etcd", kind=kind)


@pytest.mark.parametrize(
    ("own", "method"),
    [
        ({"steps": [{"measure": ODD}]}, BUFFERED),
        ({"steps": [{"prepare": ODD}], **BUFFERED}, {}),
        ({"steps": [{"measure": {}}], "workload": ODD | BUFFERED}, {}),
        ({"steps": [{"measure": WRITES | BUFFERED}], "sweep": {"bs": ["4KiB", "2300B"]}}, {"fio": {"direct": True}}),
    ],
)
def test_buffered_work_takes_any_size(own, method):
    assert "2300B" in load.parse(text(own, **method), "own.yml").as_yaml()


@pytest.mark.parametrize(
    ("own", "method"),
    [
        ({"steps": [{"measure": ODD}]}, {}),
        ({"steps": [{"measure": ODD | {"fio": {"direct": 1}}}]}, BUFFERED),
        ({"steps": [{"prepare": ODD}], "workload": BUFFERED}, {}),
        ({"steps": [{"measure": {}}], "workload": ODD}, {}),
        ({"steps": [{"measure": WRITES | {"pattern": "rnd", "align": "2300B"}}]}, {}),
        ({"steps": [{"measure": WRITES}], "sweep": {"cases": [{"bs": "4KiB"}, {"bs": "2300B"}]}}, {}),
        (
            {"steps": [{"measure": ODD | {"pattern": "rnd", "bs": [{"size": s, "pct": 50} for s in ("4k", "2300B")]}}]},
            {},
        ),
    ],
)
def test_direct_work_does_not(own, method):
    with pytest.raises(UserError, match=r"own.yml, line \d+.*'2300B' is not a block size for direct I/O"):
        load.parse(text(own, **method), "own.yml")


def test_an_odd_size_does_not_become_direct_by_a_variable():
    with pytest.raises(UserError, match="can't do 2300 B"):
        plan("etcd", run_fio_options={"direct": 1})


@pytest.mark.parametrize(
    ("own", "said"),
    [
        ({"steps": [{"allocate": {"range": "1MiB"}}]}, "only_if: file_system"),
        ({"steps": [{"measure": WRITES}], "sweep": {"write_cache": [True, False]}}, "enabled"),
        (
            {
                "steps": [{"measure": WRITES}],
                "sweep": {"write_cache": ["enabled"]},
                "scores": {"top": {"kind": "best", "metric": "iops", "title": "Top", "where": {"write_cache": "off"}}},
            },
            "would match no point",
        ),
    ],
)
def test_a_slip_is_named(own, said):
    with pytest.raises(UserError, match=said):
        load.parse(text(own), "own.yml")


@pytest.mark.parametrize("seed", range(20))
def test_from_any_start_of_a_resume_each_job_runs_under_its_own_setting(tmp_path, seed):
    draw = random.Random(seed)
    settings = draw.sample(["enabled", "disabled", "unchanged"], draw.randint(1, 3))
    steps = [{"measure": WRITES}, *draw.choices(["purge", {"rest": "1s"}, {"prepare": WRITES}], k=draw.randint(0, 3))]
    own = {
        "sweep": dict(draw.sample([("write_cache", settings), ("qd", [1, 2])], 2)),
        "steps": draw.sample(steps, len(steps)),
    }
    own |= draw.choice([{}, {"repeat": {"rule": "rse", "at_least": 2, "at_most": 3, "window": 2, "below_pct": 1}}])
    now, measured = None, set()
    for node in leaves(phase(planned(tmp_path, own), "test")["nodes"]):
        if node["kind"] in ("purge", "write_cache"):
            now = node.get("point", {}).get("write_cache")
        elif node["kind"] == "fio":
            assert node["point"]["write_cache"] == now
            measured.add((now, node["point"]["qd"]))
    assert (now, measured) == ("unchanged", {(each, qd) for each in settings for qd in (1, 2)})

    fixed = phase(planned(tmp_path, own, kind="file"), "test")
    assert [each["point"]["write_cache"] for each in fixed["skipped_points"]] == [
        each for each in settings if each != "unchanged"
    ]
    assert "write_cache" not in [node["kind"] for node in leaves(fixed["nodes"])]
    first_runs = [node["point"] for node in leaves(fixed["nodes"]) if node.get("measured") and node["run"] == 1]
    assert first_runs == [{"write_cache": "unchanged", "qd": qd} for qd in (1, 2)]

"""The plan of `quick`, and the kinds that it uses: `only_if` by access, a sweep over `offset`, and `within`."""

import random
from types import SimpleNamespace

import pytest
import yaml

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import within
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.step import Step
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from ansible_collections.ssdlab.bench.plugins.plugin_utils.plan import planner
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support.planning import BENCH, phase, sections

MIB, GIB, LARGEST = 2**20, 2**30, 122_880_000_000_000
FIO_START_S = 0.4
READ = {"pattern": "seq", "bs": "1MiB", "read_pct": 100, "time": "1s"}
WRITE = READ | {"read_pct": 0}


def plan(method, capacity, kind="nvme", read_only=False, **variables):
    drive = {"kind": kind, "rehearsal": False, "capacity_bytes": capacity, "logical_block_bytes": 512}
    bench = BENCH | {"polling": False, "io_uring": False, "memlock_bytes": 8 * MIB}
    return planner.plan(method.data, drive | {"read_only": read_only}, bench, settings.read(variables))


def nodes(planned):
    return [node for each in planned.data["phases"] for node in each["nodes"]]


def method(*phases):
    return load.parse(yaml.safe_dump({"name": "trial", "phases": list(phases)}), "trial.yml")


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize(("kind", "capacity"), [("file", GIB), ("sata", 120 * 10**9), ("nvme", LARGEST)])
def test_quick_takes_under_10_minutes_at_any_speed_and_needs_no_tuning(kind, capacity, read_only):
    planned = plan(load.find("quick"), capacity, kind, read_only)
    assert {node["kind"] for node in nodes(planned)} == {"fio", "rest"}
    jobs = [node["workload"] for node in nodes(planned) if node["kind"] == "fio"]
    longest_s = sum(job["time_s"] + FIO_START_S for job in jobs) + sum(n.get("seconds", 0) for n in nodes(planned))
    assert planned.data["estimate"]["seconds"] < longest_s < 600
    assert {job["ioengine"] for job in jobs} == {"libaio"}
    assert planned.deviations == []
    assert {job["read_pct"] for job in jobs} == ({100} if read_only else {0, 100})
    end = max(job["offset_bytes"] + job["range_bytes"] for job in jobs)
    assert capacity - MIB < end <= capacity if read_only else end == GIB


def test_the_scan_covers_a_drive_of_any_size_once_a_pass():
    draw, quick = random.Random(1), load.find("quick")
    for capacity in (512 * int(10 ** draw.uniform(6, 11.4)) for _ in range(5)):
        jobs = list(sections(plan(quick, capacity, read_only=True), "scan").values())
        assert len(jobs) == 200
        for number, job in enumerate(jobs):
            assert 0 <= capacity * (number % 100) // 100 - job["offset"] < MIB / 4
            assert 0 <= capacity // 100 - job["size"] < MIB / 4


@pytest.mark.parametrize(
    ("sweep", "expected"),
    [
        ({"offset": [0, "50%", "64MiB"]}, [0, 512, 32]),
        ({"offset": {"from": 0, "to": "200MiB", "step": "100MiB"}}, [0, 50, 100]),
        ({"offset": {"from": "12.5%", "to": "50%", "times": 2}}, [128, 256, 512]),
        ({"cases": [{"offset": "25%"}, {"offset": "2MiB"}]}, [256, 1]),
    ],
)
def test_places_are_shares_or_scaled_sizes(sweep, expected):
    planned = plan(method({"name": "a", "sweep": sweep, "steps": [{"measure": READ}]}), GIB, run_size_scale=0.5)
    assert [job["offset"] / MIB for job in sections(planned, "a").values()] == expected
    assert [node["point"] for node in nodes(planned)] == [{"offset_bytes": each * MIB} for each in expected]


@pytest.mark.parametrize(
    ("offset", "words"),
    [
        ({"from": "1GiB", "to": "50%", "step": "1%"}, "all as shares"),
        (["0%", "100%"], "Lower `offset`"),
        (["2GiB"], "too small"),
    ],
)
def test_a_place_that_cant_be_is_refused(offset, words):
    with pytest.raises(UserError, match=words):
        plan(method({"name": "a", "sweep": {"offset": offset}, "steps": [{"measure": READ}]}), GIB)


@pytest.mark.parametrize(
    ("write", "keys", "words"),
    [
        (WRITE, {"needs": []}, "under `needs` too"),
        (READ, {}, "one sequential write"),
        (WRITE | {"pattern": "rnd"}, {}, "one sequential write"),
        (WRITE | {"threads": 2}, {}, "one sequential write"),
        (WRITE | {"offset": "1MiB"}, {}, "one sequential write"),
        (WRITE, {"steps": ["purge"]}, "a phase of their own"),
        (WRITE, {"sweep": {"offset": [0, "1MiB"]}}, "Remove `offset`"),
    ],
)
def test_within_takes_a_write_whose_reach_is_known(write, keys, words):
    reads = {"name": "b", "needs": ["a"], "within": "a", "steps": [{"measure": READ}]}
    with pytest.raises(UserError, match=words):
        method({"name": "a", "steps": [{"prepare": write}]}, reads | keys)


def test_no_job_of_quick_leaves_what_was_written():
    planned, draw = plan(load.find("quick"), LARGEST), random.Random(1)
    fill = phase(planned, "data")["nodes"][0]
    later = [(each, node) for each in planned.data["phases"][1:] for node in each["nodes"] if node["kind"] == "fio"]
    assert {each["within"] for each, _ in later} == {"data"}
    assert any(node["workload"]["pattern"] == "seq" and node["threads"] > 1 for _, node in later)
    for written in (MIB, 3 * MIB, GIB, *(MIB * draw.randint(1, 1023) for _ in range(10))):
        done = Step(fill, {}, jobs={"data": SimpleNamespace(bytes=written)})
        for each, node in later:
            (name,), kept = node["sections"], within.narrowed(node, done)
            job = sections(planned, node["job"][5:-4])[name] | kept.get("narrowed", {}).get(name, {})
            end = job["offset"] + job.get("offset_increment", 0) * (job.get("numjobs", 1) - 1) + job["size"]
            assert written - 2 * MIB < end <= written, each["name"]
            assert (kept["workload"]["range_bytes"], job["size"] % job["bs"]) == (end, 0)

"""Where the probe for `host_limited` is planned, and what is made of it on benches that this machine is not."""

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from support import synthetic
from support.planning import phase, plan, sections
from support.synthetic_phase import summary, warnings, write


def steps(planned):
    for each in planned.data["phases"]:
        for node in each["nodes"]:
            yield from node["runs"][-1] if node["kind"] == "repeat" else [node]


@pytest.mark.parametrize("name", load.built_in_names())
def test_a_probe_only_prolongs_reads_and_leaves_the_rest_of_the_plan_alone(name):
    planned, unprobed = plan(name, bench={"cpus": 64}), plan(name, bench={"cpus": 3})
    nodes = list(steps(planned))
    for before, node in zip(nodes, nodes[1:]):
        if "probe" in node:
            assert (before["workload"]["read_pct"], node["workload"]["read_pct"]) == (100, 100)
    assert [node for node in nodes if "probe" not in node] == [node for node in steps(unprobed) if "probe" not in node]
    for path in (path for path in planned.jobs if path.endswith("-probe.fio")):
        assert {job["rw"] for job in sections(planned, path[5:-4]).values()} <= {"read", "randread"}


def test_the_probe_has_the_points_options_and_total_depth():
    planned = plan("essd")
    wide, control = sections(planned, "rnd_read-probe").values()
    assert [(job.get("numjobs", 1), job["iodepth"], job["runtime"]) for job in (wide, control)] == [
        (2, 128, 1),
        (1, 256, 1),
    ]
    assert (wide["hipri"], wide["sqthread_poll"], wide["size"]) == (1, 1, control["size"])
    assert not any("probe" in node for node in phase(planned, "mainstream")["nodes"])


@pytest.mark.parametrize("given", [{"bench": {"cpus": 3}}, {"run_time_scale": 0.0001}, {"run_fio_options": "rate=1m"}])
def test_there_is_none_without_cores_time_or_a_free_pace(given):
    assert not any("probe" in node for node in steps(plan("essd", **given)))


@pytest.mark.parametrize(
    ("probe_iops", "cpu_pct", "polls", "reads", "writes"),
    [
        (1_800_000, 99, True, "probe", "other_probe"),
        (1_050_000, 99, True, None, None),
        (1_800_000, 99, False, "probe", "cpu_time"),
        (1_050_000, 99, False, None, "cpu_time"),
        (1_800_000, 20, False, None, None),
    ],
)
def test_the_verdict_at_a_million_iops(tmp_path, probe_iops, cpu_pct, polls, reads, writes):
    def cpu(output):
        output["jobs"][0] |= {"usr_cpu": cpu_pct}
        output["jobs"][0]["job options"]["hipri"] = str(int(polls))

    # At QD2 the drive's latency is the limit.
    jobs = [20_000, 10**6, probe_iops, 10**6, 20_000, 10**6]
    folder = write(tmp_path, jobs, sweep={"read_pct": [100, 0], "qd": [2, 256]})
    for number in (2, 6, *([1, 5] if polls else [])):
        synthetic.edit(folder, f"raw/000{number}-test/fio.json", cpu)
    found = summary(folder)
    assert [point["host_limited"] for point in found["phases"]["test"]["points"]] == [None, reads, None, writes]
    message = warnings(found).get("host_limited", "")
    assert ("1,800,000 IOPS" in message, "weaker evidence" in message) == (bool(reads), bool(writes))


def test_a_control_whose_end_was_noticed_late_shows_no_limit(tmp_path):
    folder = write(tmp_path, [10**6], {"read_pct": 100, "qd": 256})
    synthetic.edit(folder, "raw/0001-test/fio.json", lambda output: output["jobs"][0].update(usr_cpu=60))
    synthetic.edit(folder, "journal.jsonl", lambda lines: lines[-1].update(end=lines[-1]["end"] + 2))
    assert summary(folder)["warnings"] == []

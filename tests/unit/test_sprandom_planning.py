"""What run_sprandom_spare_pct replaces, leaves alone and refuses."""

import pytest
import yaml

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.plan import describe
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import work
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support.planning import PM983_BYTES, phase, plan, sections

ASKED = {"run_sprandom_spare_pct": 14.5}
LARGEST = 122_880_000_000_000
FILL = {"pattern": "seq", "bs": "128KiB", "read_pct": 0, "bytes": "100%"}
DRAWS = {"pattern": "rnd", "bs": "4KiB", "read_pct": 0, "bytes": "200%"}
READ = {"pattern": "rnd", "bs": "4KiB", "read_pct": 100, "time": "1s"}


def passes(planned):
    """By phase, the options of its pass."""
    names = [each["name"] for each in planned.data["phases"] if f"jobs/{each['name']}.fio" in planned.jobs]
    return {name: job for name in names for job in sections(planned, name).values() if "sprandom" in job}


def own_method(folder, draws=(), needed=True, **keys):
    phases = [
        {"name": "erase", "steps": ["purge"]},
        {"name": "age", "needs": ["erase"], "steps": [{"prepare": FILL}, {"measure": DRAWS | dict(draws)}], **keys},
        {"name": "read", "needs": ["age"] * needed, "steps": [{"measure": READ}]},
    ]
    (folder / "own.yml").write_text(yaml.safe_dump({"name": "own", "phases": phases}, sort_keys=False))
    return folder / "own.yml"


@pytest.mark.parametrize(
    ("method", "names"),
    [
        ("act", ["rnd_precondition"]),
        ("anandtech", ["rnd_precondition"]),
        ("essd", ["rnd_precondition", "iu_rnd_precondition"]),
        ("essd_legacy", ["rnd_precondition"]),
        ("fixed_iops", ["rnd_precondition"]),
        ("storagereview", ["precondition_4k", "precondition_8k"]),
    ],
)
def test_only_random_preconditioning_changes(method, names):
    full, short = (plan(method, LARGEST, iu=16384, **given) for given in ({}, ASKED))
    assert list(passes(short)) == names
    assert {path[5:-4] for path in full.jobs | short.jobs if full.jobs[path] != short.jobs[path]} == set(names)
    for name, job in passes(short).items():
        assert (job["bs"], job["size"], job["spr_op"], job["rw"]) == (16384, LARGEST, "0.145", "randwrite")
        assert "numjobs" not in job and job["iodepth"] >= 32 and job["ioengine"] == "libaio"
        assert phase(short, name)["estimate"]["written_bytes"] == pytest.approx(1.345 * LARGEST, rel=0.005)
        assert phase(short, name)["estimate"]["seconds"] < phase(full, name)["estimate"]["seconds"] / 2
    assert [(each["what"], each["actual"]) for each in short.deviations] == [*ASKED.items()]


@pytest.mark.parametrize(
    ("method", "name", "given", "kinds", "needs"),
    [
        ("essd", "rnd_precondition", {}, ["purge", "fio", "fio"], []),
        ("act", "rnd_precondition", {}, ["fio", "fio"], ["purge"]),
        # The drive is empty, but a resume would not replay the purge that emptied it.
        ("essd", "rnd_precondition", {"run_skip": "seq_precondition"}, ["purge", "fio", "fio"], []),
    ],
)
def test_the_pass_always_meets_a_purged_drive(method, name, given, kinds, needs):
    planned = phase(plan(method, **ASKED, **given), name)
    assert ([node["kind"] for node in planned["nodes"]], planned["needs"]) == (kinds, needs)


def test_what_whole_indirection_units_leave_of_the_drive_is_written_too():
    whole, tail, _ = sections(
        plan("essd", 2**30 + 4608, iu=65536, run_size_scale=0.001, **ASKED), "rnd_precondition"
    ).values()
    assert (whole["size"], tail["offset"], tail["io_size"], tail["rw"]) == (2**30, 2**30, 4608, "write")


def test_the_unwritten_end_of_the_drive_is_spare_flash_too():
    # 114.5 of flash for 80 that are written.
    job = passes(plan("act", drive_spare_pct=20, **ASKED))["rnd_precondition"]
    assert float(job["spr_op"]) == pytest.approx(34.5 / 80)
    assert job["size"] == pytest.approx(0.8 * PM983_BYTES)


def test_the_memory_for_the_largest_drive_is_planned():
    # As fio 3.41 gives it with --debug=sprandom.
    assert plan("act", LARGEST, **ASKED).data["estimate"]["memory_bytes"] == pytest.approx(662_824_808, rel=0.02)


@pytest.mark.parametrize(
    ("method", "given", "words"),
    [
        ("cssd", {}, "nothing to replace in cssd. No phase that is to run"),
        ("essd", {"run_only": "seq_read"}, "No phase that is to run"),
        ("wsat", {}, "saturation stays as it is: the course of its writes is the measurement"),
        ("jesd219", {}, "precondition stays as it is: .* one size, spread evenly"),
        ("essd", {"run_only": "bootbench"}, "don't bring a full drive to its steady state"),
        ("act", {"run_skip": "purge"}, "needs a purged drive"),
        ("ezfio", {}, "needs a purged drive"),
        ("act", {"iu": 12288}, "power of two, and this would be 12288 B"),
        ("act", {"run_fio_options": "random_distribution=zipf:1.2"}, "spread evenly"),
        ("act", {"run_fio_options": "direct=0"}, "direct writes"),
        ("act", {"drive_spare_pct": 50}, "makes 129% of spare flash"),
        ("act", {"capacity": 2**19}, "too few blocks"),
    ],
)
def test_a_run_with_nothing_to_replace_is_refused_with_the_reason(method, given, words):
    with pytest.raises(UserError, match=words):
        plan(method, **ASKED, **given)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"needed": False}, "no other phase needs it"),
        ({"scores": {"iops": {"kind": "value", "metric": "iops", "title": "IOPS"}}}, "is the measurement"),
        ({"sweep": {"qd": [1, 2]}}, "is the measurement"),
        ({"draws": {"every_block": True}}, "steady state"),
        ({"draws": {"bytes": "50%"}}, "steady state"),
        ({"draws": {"range": "50%"}}, "No phase"),
        ({"draws": {"time": "1h"}}, "No phase"),
        ({"draws": {"align": "512B"}}, "spread evenly"),
        ({"steps": [{"prepare": FILL}, {"measure": DRAWS}, {"measure": READ}]}, "measured together"),
    ],
)
def test_traits_decide_in_a_method_of_ones_own(tmp_path, keys, words):
    assert list(passes(plan(own_method(tmp_path), **ASKED))) == ["age"]
    with pytest.raises(UserError, match=words):
        plan(own_method(tmp_path, **keys), **ASKED)


def test_unmeasured_preconditioning_stays_unmeasured_and_later_steps_stay(tmp_path):
    steps = [{"prepare": FILL}, {"prepare": DRAWS}, {"prepare": FILL | {"bs": "4KiB"}}, {"measure": READ}]
    planned = plan(own_method(tmp_path, needed=False, steps=steps), **ASKED)
    nodes = phase(planned, "age")["nodes"]
    assert [(node["workload"]["pattern"], node["measured"]) for node in nodes] == [
        ("rnd", False),
        ("rnd", False),
        ("seq", False),
        ("rnd", True),
    ]
    assert list(sections(planned, "age")) == [node["sections"][0] for node in nodes]


def test_the_plan_says_what_was_replaced_and_what_was_not():
    (line,) = describe.deviations(plan("essd", **ASKED).deviations)
    assert "is 14.5, not unset. In rnd_precondition, the purged drive" in line and "bootbench stays as it is" in line


@pytest.mark.parametrize("typed", [0, 0.15, 100, "much", True])
def test_a_share_that_is_no_percentage_is_refused(typed):
    with pytest.raises(UserError, match=r"run_sprandom_spare_pct: .* a percentage from 1 to 99"):
        settings.read({"run_sprandom_spare_pct": typed})


def test_the_fingerprint_leaves_it_out_so_that_the_result_can_be_reproduced():
    plain, short = (work.choose(settings.read(given), "essd", reproduce=False) for given in ({}, ASKED))
    assert plain["fingerprint"] == short["fingerprint"]

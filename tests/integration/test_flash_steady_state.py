"""Random preconditioning on a model of flash, fed with the addresses that real fio draws from the planned jobs."""

import functools
import random
import tarfile

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from support import flash
from support.ansible import ROOT
from support.planning import phase, plan, sections

SPARE_PCT = (7, 14.5, 37)
CLAIMS = [
    ("act", "rnd_precondition"),
    ("anandtech", "rnd_precondition"),
    ("essd", "rnd_precondition"),
    ("essd", "iu_rnd_precondition"),
    ("essd_legacy", "rnd_precondition"),
    ("ezfio", "rnd_precondition"),
    ("fixed_iops", "rnd_precondition"),
    ("jesd219", "precondition"),
    ("snia_hir", "precondition"),
    ("storagereview", "precondition_4k"),
    ("storagereview", "precondition_8k"),
]
SOUND_IN_FORMAT_1 = [
    ("ezfio", "rnd_precondition"),
    ("jesd219", "precondition"),
    ("snia_hir", "precondition"),
    ("storagereview", "precondition_4k"),
]
# One writes mixed sizes and the other never purges. test_sprandom_planning.py has their refusals.
NO_SPRANDOM = ("jesd219", "ezfio")
# These write the whole drive at random, and claim no steady state.
OTHERS = [("essd", "bootbench"), ("wsat", "saturation")]


def quick_if(quick, *values):
    return pytest.param(*values, marks=() if quick else pytest.mark.full)


@pytest.fixture(scope="module")
def speeds_after(fio, tmp_path_factory):
    """For each spare share: the speed just after a phase and all that it needs ÷ the model's settled speed."""
    folder, known, settled = tmp_path_factory.mktemp("flash"), {}, {}

    def measure(method, name):
        page = 16384 if name.startswith("iu_") else 4096
        planned = plan(method, flash.PAGES * page, iu=page, run_only=name)
        jobs = [job for path in planned.jobs for job in sections(planned, path[5:-4]).values()]
        first = next(each for each in planned.data["phases"] if each["nodes"])["nodes"][0]
        assert first["kind"] == "purge" or method == "ezfio"
        assert phase(planned, name)["status"] == "planned"
        # On a large drive the steadiness rule's 30 s are next to nothing, so they get no credit.
        amounts = [job for job in jobs if "steadystate" not in job]
        if repr(amounts) not in known:
            known[repr(amounts)] = play(amounts, page)
        return known[repr(amounts)]

    def play(amounts, page):
        before = [each for job in amounts for each in flash.drawn_pages(fio, job, folder, page)]
        going_on = {key: value for key, value in amounts[-1].items() if key not in ("numjobs", "offset_increment")}
        total = 9 * flash.PAGES * page * 100 // (100 - going_on.get("rwmixread", 0))
        going_on |= {"norandommap": 1, "randseed": 1, "size": flash.PAGES * page, "io_size": total}
        after = flash.drawn_pages(fio, going_on, folder, page)
        speeds = []
        for spare_pct in SPARE_PCT:
            if (key := (spare_pct, tuple(after))) not in settled:
                settled[key] = flash.settled_speed(spare_pct, after)
            drive = flash.Flash(spare_pct)
            drive.write(before)
            speeds.append(drive.write(after[: flash.PAGES // 10]) / settled[key])
        return speeds

    return measure


def test_the_model_amplifies_writes_as_theory_has_it(fio, tmp_path):
    job = {"rw": "randwrite", "bs": 4096, "offset": 0, "size": flash.PAGES * 4096, "norandommap": 1}
    pages = flash.drawn_pages(fio, job | {"io_size": 6 * job["size"]}, tmp_path)
    assert len(pages) == 6 * flash.PAGES
    # A victim's valid share u solves u = exp(-1.37 × (1 - u)), so u = 0.513. Small blocks do a little better.
    assert flash.settled_speed(37, pages) == pytest.approx(1 - 0.513, rel=0.06)
    assert flash.Flash(7).write([*range(flash.PAGES)] * 3) == 1


def test_every_phase_that_writes_a_whole_drive_at_random_is_accounted_for():
    found = set()
    for method in load.built_in_names():
        planned = plan(method, iu=16384)
        for each in planned.data["phases"]:
            for work in (node["workload"] for node in each["nodes"] if node["kind"] == "fio"):
                whole = (work["bytes"] or 0) > 0.9 * planned.data["capacity_bytes"]
                if whole and work["pattern"] == "rnd" and work["read_pct"] < 100:
                    found.add((method, each["name"]))
    assert found == {*CLAIMS, *OTHERS}


@pytest.mark.parametrize(("method", "name"), [quick_if(claim[0] == "essd", *claim) for claim in CLAIMS])
def test_writes_just_after_preconditioning_run_at_the_settled_speed(speeds_after, method, name):
    assert speeds_after(method, name) == pytest.approx([1, 1, 1], rel=0.1)


@pytest.mark.parametrize(
    ("method", "name"),
    [
        # One is enough to show that the model can tell.
        pytest.param(*claim, marks=() if claim == ("essd", "rnd_precondition") else pytest.mark.full)
        for claim in CLAIMS
        if claim not in SOUND_IN_FORMAT_1
    ],
)
def test_the_methods_in_the_first_stored_results_miss_it(speeds_after, tmp_path, method, name):
    with tarfile.open(ROOT / f"tests/fixtures/format1/{method}.tar.gz") as archive:
        recorded = next(member for member in archive if member.name.endswith("/method.yml"))
        (tmp_path / "method.yml").write_bytes(archive.extractfile(recorded).read())
    assert min(speeds_after(tmp_path / "method.yml", name)) > 1.2


def draws(drive_writes, pages_each=1, share=1):
    """Independent writes from outside fio, to a share of the drive."""
    draw, slots = random.Random(1), int(flash.PAGES * share) // pages_each
    starts = [draw.randrange(slots) * pages_each for _ in range(int(drive_writes * slots))]
    return [start + page for start in starts for page in range(pages_each)]


@functools.cache
def steady_speed(spare_pct, pages_each=1):
    return flash.settled_speed(spare_pct, draws(6, pages_each))


def with_sprandom(fio, folder, method, name, spare_pct, told_pct):
    """The speed just after the phase ÷ the settled speed, and its flash writes ÷ those of the method's own phase."""
    page, pages_each = 16384 if name.startswith("iu_") else 4096, 2 if name.endswith("_8k") else 1
    (_, full), (drive, short) = (
        flash.played(fio, planned, folder, spare_pct, page)
        for told in (None, told_pct)
        for planned in [plan(method, flash.PAGES * page, iu=page, run_only=name, run_sprandom_spare_pct=told)]
    )
    return drive.write(draws(0.1, pages_each)) / steady_speed(spare_pct, pages_each), short[name] / full[name]


@pytest.mark.parametrize(
    ("method", "name"),
    [quick_if(claim == ("essd", "rnd_precondition"), *claim) for claim in CLAIMS if claim[0] not in NO_SPRANDOM],
)
def test_sprandom_reaches_the_settled_speed_with_a_fraction_of_the_flash_writes(fio, tmp_path, method, name):
    speed, cost = with_sprandom(fio, tmp_path, method, name, 14.5, 14.5)
    assert speed == pytest.approx(1, rel=0.1)
    # Half of that phase's own writes cover each block once, which is cheap already.
    assert cost <= (0.5 if name == "precondition_4k" else 0.35)


@pytest.mark.full
@pytest.mark.parametrize(
    ("spare_pct", "told_pct", "lowest", "highest"),
    [
        *((spare_pct, spare_pct, 0.9, 1.1) for spare_pct in SPARE_PCT),
        *((spare_pct, spare_pct * error, 0.9, 1.1) for spare_pct in (7, 14.5) for error in (0.5, 2)),
        (37, 7, 1.5, 2.1),
        (37, 74, 1.05, 1.2),
    ],
)
def test_what_the_spare_share_that_sprandom_is_told_does(fio, tmp_path, spare_pct, told_pct, lowest, highest):
    speed, _ = with_sprandom(fio, tmp_path, "essd", "rnd_precondition", spare_pct, told_pct)
    assert lowest < speed < highest


@pytest.mark.full
def test_sprandom_counts_the_unwritten_end_of_the_drive_as_spare(fio, tmp_path):
    given = {"run_only": "rnd_precondition", "run_sprandom_spare_pct": 7, "drive_spare_pct": 25}
    drive, _ = flash.played(fio, plan("essd", flash.PAGES * 4096, **given), tmp_path, 7)
    pages = draws(5, share=0.75)
    first, *_, settled = (drive.write(part) for part in (pages[:1200], pages[1200:-12000], pages[-12000:]))
    assert first == pytest.approx(settled, rel=0.1)

"""What real fio makes of the methods' job files."""

import subprocess
from collections import Counter

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.runner import tryout
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from support.ansible import ROOT
from support.planning import PM983_BYTES, plan, sections

KIB, MIB = 2**10, 2**20
JESD219_SIZES = {512: 4, **dict.fromkeys(range(1024, 4096, 512), 1)} | {
    size * KIB: share for size, share in ((4, 67), (8, 10), (16, 7), (32, 3), (64, 3))
}


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


def logged_ios(fio, folder, method, name, size=64 * MIB, **keys):
    """Direction, offset and length of every I/O of a phase's first job, from fio's own I/O log."""
    planned = plan(method, capacity=size, kind="file", **keys)
    (folder / "job.fio").write_text(planned.jobs[f"jobs/{name}.fio"])
    target, section = sparse(folder / "drive", size), next(iter(sections(planned, name)))
    command = [fio, f"--filename={target.name}", "--write_iolog=ios", "job.fio", f"--section={section}"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    rows = [line.split() for line in (folder / "ios").read_text().splitlines()]
    return [(row[2], int(row[3]), int(row[4])) for row in rows if len(row) == 5]


def shares(items):
    counts = Counter(items)
    return {item: 100 * count / counts.total() for item, count in counts.items()}


@pytest.mark.parametrize(
    "name",
    [
        # These have the most jobs, and other methods have their options.
        pytest.param(name, marks=[pytest.mark.full] * (name in ("essd_legacy", "snia_hir")))
        for name in load.built_in_names()
    ],
)
def test_fio_accepts_every_job_at_full_scale(fio, tmp_path, name):
    planned = plan(name)
    drive = sparse(tmp_path / "drive", PM983_BYTES)
    meant = [each for each in planned.data["phases"] if each["reason"] != "Only with drive_read_only."]
    assert {entry["status"] for entry in meant if not entry["name"].startswith("iu_")} == {"planned"}
    for text in planned.jobs.values():
        (tmp_path / "job.fio").write_text(text)
        tryout.parse(str(fio), str(drive), tmp_path / "job.fio")


def test_jesd219_has_its_sizes_zones_and_alignment(fio, tmp_path):
    ios = logged_ios(fio, tmp_path, "jesd219", "precondition", drive_spare_pct=25)
    usable = 48 * MIB
    assert len(ios) > 20_000
    assert shares(length for _, _, length in ios) == pytest.approx(JESD219_SIZES, abs=1)
    zones = shares((offset >= 0.05 * usable) + (offset >= 0.2 * usable) for _, offset, _ in ios)
    assert zones == pytest.approx({0: 50, 1: 30, 2: 20}, abs=2)
    assert shares(way for way, _, _ in ios) == pytest.approx({"read": 40, "write": 60}, abs=2)
    assert not any(offset % 4096 for _, offset, _ in ios)
    assert 0.99 * usable < max(offset + length for _, offset, length in ios) <= usable


def test_sizes_that_are_no_multiples_of_the_smallest_stay_as_typed(fio, tmp_path):
    ios = logged_ios(fio, tmp_path, ROOT / "tests/fixtures/methods/video_cache.yml", "serving")
    assert shares(length for _, _, length in ios) == pytest.approx({24 * KIB: 25, 64 * KIB: 75}, abs=5)
    assert sum(length for _, _, length in ios) >= 64 * MIB
    assert max(offset + length for _, offset, length in ios) <= 0.8 * 64 * MIB

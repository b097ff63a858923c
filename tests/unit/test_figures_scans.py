"""Slow regions, on made-up drives with the speeds of real ones."""

import random

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.figures import scans
from support import synthetic_phase

MB, CAPACITY = 1e6, 960_197_124_096
SCAN = {"pattern": "rnd", "bs": "256KiB", "qd": 16, "read_pct": 100, "range": "10%", "time": "1s"}
SWEEP = {"pass": [1, 2], "offset": {"from": "0%", "to": "90%", "step": "10%"}}


def found(speeds, kind):
    places = [{"start_bytes": at, "end_bytes": at + 1, "bw_bytes_s": speed * MB} for at, speed in enumerate(speeds)]
    limit = scans.slow_under([speed * MB for speed in speeds], scans.SOUND_BYTES_S[kind])
    return [at for region in scans.regions(places, limit) for at in range(region["start_bytes"], region["end_bytes"])]


# In MB/s: places with no data, sound data, and old data.
@pytest.mark.parametrize(
    ("kind", "empty", "sound", "old"),
    [
        ("nvme", 14000, (1500, 9000), (5, 350)),
        ("nvme", 3500, (600, 3400), (5, 180)),
        ("other", 550, (250, 540), (5, 80)),
    ],
)
def test_old_data_is_found_and_sound_data_is_not_however_full_the_drive(kind, empty, sound, old):
    draw = random.Random(1)
    for _ in range(300):
        used = draw.sample(range(100), draw.randint(0, 100))
        aged = sorted(used[: draw.choice([0, 1, draw.randint(0, 90)])])
        speeds = [draw.uniform(*old if at in aged else sound) if at in used else empty for at in range(100)]
        assert found(speeds, kind) == aged


def test_an_evenly_slow_drive_has_no_slow_region():
    assert found([30, 25, 35, 20] * 25, "other") == []


def scanned(tmp_path, speeds, measure=(), **keys):
    jobs = [speed * MB / 2**18 for speed in speeds]
    return synthetic_phase.phase(tmp_path, jobs, SCAN | dict(measure), sweep=SWEEP, **keys)


def test_a_place_is_slow_only_if_it_is_in_every_pass(tmp_path):
    first = [3000, 3000, 100, 300, 3000, 50, 3000, 3000, 7000, 7000]
    second = [50, 3000, 100, 300, 3000, 3000, 3000, 3000, 7000, 7000]
    (scan,) = scanned(tmp_path, first + second)["scans"]
    # Equal amounts at 100 and 300 MB/s take as long as both at 150.
    region = {"start_bytes": 0.2 * CAPACITY, "end_bytes": 0.4 * CAPACITY, "bw_bytes_s": 150 * MB}
    assert scan["slow_regions"] == [pytest.approx(region, rel=0.01)]
    assert scan["slow_bytes"] == pytest.approx(0.2 * CAPACITY, rel=0.01)


def test_a_scan_that_was_cut_short_does_not_say_that_there_is_none(tmp_path):
    (scan,) = scanned(tmp_path, [3000], end=("stopped", "test"))["scans"]
    assert (scan["slow_regions"], scan["slow_bytes"], len(scan["places"])) == (None, None, 10)
    assert "Not every place" in scan["reason"]


def test_a_place_that_was_slow_for_a_moment_is_not_judged(tmp_path):
    (scan,) = scanned(tmp_path, [3000] * 9 + [100], {"bytes": "1MiB"})["scans"]
    assert scan["slow_regions"] is None
    assert "too briefly" in scan["reason"]


@pytest.mark.parametrize("measure", [{"bs": "4KiB", "qd": 256}, {"qd": 1}, {"read_pct": 0}])
def test_work_that_is_slow_on_sound_flash_is_not_judged(tmp_path, measure):
    assert "scans" not in scanned(tmp_path, [300, 20], measure)

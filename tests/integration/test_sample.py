"""The sample review: what the real figures find in each simulated drive is what was put into it."""

import json
import subprocess
import sys

import numpy as np
import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.figures import series
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, comparison_folder
from ansible_collections.ssdlab.bench.sample import review, runs
from ansible_collections.ssdlab.bench.sample.drives import DRIVES, HAULER, INSTANT, SPRINTER, VAULT
from support import synthetic
from support.ansible import ENVIRONMENT, ROOT
from support.chart_reading import prose, words

RANDOM_WRITES = ["purge", "seq_precondition", "rnd_precondition"]


def assert_marked(folder):
    charts = list((folder / "charts").glob("*.svg"))
    assert charts
    assert [chart.name for chart in charts if "SIMULATED" not in words(chart)] == []
    assert "Simulated." in prose(folder / "report.html")


def samples(run, phase, point=0):
    return series.samples(run.result, run.summary["phases"][phase]["points"][point])


def assert_fills(run, drive):
    for point, size in zip(run.summary["phases"]["fill"]["points"], (drive.cache.empty_bytes, drive.cache.full_bytes)):
        assert point["written_bytes"] == drive.capacity_bytes
        assert point["cache_bytes"] == pytest.approx(size, abs=drive.cache.bytes_s / 10)
    found = run.summary["phases"]["fill"]["points"][0]["stages"]
    ends, speeds = zip(
        (drive.cache.empty_bytes, drive.cache.bytes_s), *((s.end_bytes, s.bytes_s) for s in drive.first_fill)
    )
    assert [stage["end_bytes"] for stage in found] == pytest.approx(ends, abs=drive.cache.bytes_s / 10)
    assert [stage["bw_bytes_s"] for stage in found] == pytest.approx(speeds, rel=0.01)


def assert_cache_comes_back(run, drive):
    cache, phase = drive.cache, run.summary["phases"]["slc_reclaim"]
    for point in phase["points"]:
        recovered = min(point["idle_s"] * cache.recovery_bytes_s, cache.half_full_bytes)
        assert point["recovered_bytes"] == pytest.approx(recovered, abs=cache.bytes_s / 10)
    full_s = cache.half_full_bytes / cache.recovery_bytes_s
    assert phase["scores"]["recovery_bytes_s"] == pytest.approx(cache.recovery_bytes_s, rel=0.02)
    assert phase["scores"]["recovery_s"] == (pytest.approx(full_s, rel=0.02) if full_s < 1200 else None)


def assert_littles_law(summary):
    points = [point for phase in summary["phases"].values() for point in phase["points"]]
    assert points
    for point in points:
        assert point["qd_reached"] == pytest.approx(point["qd"] * point["threads"], rel=0.05)


def tenths(found, drive):
    """The mean IOPS of each tenth of the last drive write."""
    edges = np.searchsorted(found.moved_bytes, np.linspace(1, 2, 11) * drive.capacity_bytes)
    return np.array([found.iops[start:end].mean() for start, end in zip(edges, edges[1:])])


def test_a_consumer_drive_is_found_as_it_was_made_and_every_chart_says_simulated(tmp_path):
    folder = runs.write(tmp_path, SPRINTER, "cssd_extended", run_only=["purge", "fill", "slc_reclaim"])
    run = build.load(folder)
    build.write(run)
    assert_marked(folder)
    assert run.summary["warnings"] == []
    assert_fills(run, SPRINTER)
    assert_cache_comes_back(run, SPRINTER)
    assert_littles_law(run.summary)


@pytest.mark.full
def test_a_drive_that_never_settles_passes_the_lax_rule_and_its_stalls_are_its_longest_latency(tmp_path):
    run = build.load(runs.write(tmp_path, HAULER, "essd", run_only=RANDOM_WRITES))
    (point,), found = run.summary["phases"]["rnd_precondition"]["points"], samples(run, "rnd_precondition")
    assert (point["steady"], point["settling"]["settled"]) == (True, False)
    assert tenths(found, HAULER).max() > 1.5 * tenths(found, HAULER).min()
    edges = np.flatnonzero(np.diff(found.iops == 0))
    stalls_s = (edges[1::2] - edges[::2]) / 10
    assert (stalls_s.min(), stalls_s.max()) == (2.8, 4.3)
    assert point["stalls"]["count"] == len(stalls_s)
    assert point["lat_us"]["max"] == pytest.approx(4.3e6, rel=0.01)
    logged_us = np.nansum(found.lat_mean_us * found.iops) / found.iops.sum()
    assert logged_us == pytest.approx(point["lat_mean_us"], rel=0.01)


@pytest.mark.full
def test_an_enterprise_drives_counts_give_its_write_amplification(tmp_path):
    run = build.load(runs.write(tmp_path, VAULT, "essd", run_only=[*RANDOM_WRITES, "rnd_write"]))
    amplification = run.summary["phases"]["rnd_write"]["write_amplification"]
    assert amplification == pytest.approx(VAULT.random_writes.amplification, rel=0.01)


@pytest.mark.parametrize("what", ["result", "comparison", "other files", "link"])
def test_it_refuses_to_replace_what_is_not_an_earlier_sample(tmp_path, what):
    def measured(seed):
        return synthetic.write(tmp_path, multiple=0.02, seed=seed, run_only=["purge", "fill"])

    out = tmp_path / "out"
    taken = out if what == "comparison" else review.run_folder(out, INSTANT, "essd")
    taken.parent.mkdir(parents=True, exist_ok=True)
    if what == "result":
        measured(1).rename(taken)
    elif what == "comparison":
        comparison_folder.compare([measured(1), measured(2)], taken)
    elif what == "link":
        taken.symlink_to(runs.write(tmp_path, INSTANT, "essd", run_only=["purge"]))
    else:
        taken.mkdir()
        (taken / "notes.txt").write_text("Mine.")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(UserError, match="not from an earlier sample"):
        list(review.write(out))
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.full
def test_the_whole_command_replaces_an_earlier_sample_and_shows_each_drives_truth(tmp_path):
    earlier = runs.write(tmp_path / "runs", INSTANT, "essd", run_only=["purge"])
    (earlier / "stale.txt").write_text("From the sample before.")
    (tmp_path / "runs" / "mine.txt").write_text("Mine.")
    command, environment = [sys.executable, "-m", "sample", tmp_path], ENVIRONMENT | {"PYTHONPATH": "collections"}
    said = subprocess.run(command, cwd=ROOT, env=environment, check=True, capture_output=True, text=True).stdout
    assert not (earlier / "stale.txt").exists()
    assert (tmp_path / "runs" / "mine.txt").read_text() == "Mine."

    assert str(tmp_path / "report.html") in said
    assert_marked(tmp_path)
    assert {
        drive["name"]: (drive["highlighted"], len(drive["runs"]))
        for drive in json.loads((tmp_path / "summary.json").read_text())["drives"]
    } == {drive.name: (drive is review.HIGHLIGHTED, 1 if drive.enterprise else 2) for drive in DRIVES}
    for method, drives in review.LINE_UPS.items():
        for drive in drives:
            assert_marked(review.run_folder(tmp_path, drive, method))

    for drive in review.LINE_UPS["cssd_extended"]:
        run = build.load(review.run_folder(tmp_path, drive, "cssd_extended"))
        assert (run.summary["exact"], run.summary["warnings"]) == (True, [])
        assert_littles_law(run.summary)
        assert_fills(run, drive)
        assert_cache_comes_back(run, drive)

    for drive in DRIVES:
        run = build.load(review.run_folder(tmp_path, drive, "essd"))
        phases, writes = run.summary["phases"], drive.random_writes
        assert run.summary["exact"]
        assert {warning["kind"] for warning in run.summary["warnings"]} == (
            set() if writes.settles else {"not_settled"}
        )
        assert_littles_law(run.summary)
        late = tenths(samples(run, "rnd_precondition"), drive)
        assert (late == pytest.approx(writes.iops, rel=0.03)) is writes.settles
        settled = phases["rnd_precondition"]["points"][0]["settling"]["iops"]
        assert settled == (pytest.approx(writes.iops, rel=0.02) if writes.settles else None)
        assert phases["seq_write"]["scores"]["best_bytes_s"] == pytest.approx(drive.steady_fill.bytes_s, rel=0.02)
        assert phases["rnd_read"]["scores"]["best_iops"] == pytest.approx(drive.read_iops, rel=0.02)
        assert phases["bootbench"]["scores"]["passed"] is drive.passes_bootbench
        amplification = pytest.approx(writes.amplification, rel=0.01) if drive.enterprise else None
        assert phases["rnd_write"]["write_amplification"] == amplification
        if drive.enterprise:
            claims = run.summary["attached"]["datasheet"]["claims"]
            assert {"lat_us.50", "lat_us.99.999"} <= {claim["metric"] for claim in claims if claim["measured"]}

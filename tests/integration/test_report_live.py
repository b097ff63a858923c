"""status.yml -e report_live=true, beside a real run."""

import hashlib
import json

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.runner import snapshot
from ansible_collections.ssdlab.bench.plugins.plugin_utils.library import sources
from support.ansible import eventually, kill_and_await, read_journal
from support.direct import DirectRun
from support.runs import FILL, MIB, PURGE, timed

CHART = {"name": "speed", "kind": "timeline", "title": "Speed", "x": "time", "y": "iops"}
SCORES = {"speed": {"kind": "value", "metric": "iops", "title": "Speed", "headline": True}}


@pytest.fixture
def run(lab):
    """In the second of two jobs of its fourth phase."""
    early = timed("early", 1, charts=[CHART], scores=SCORES)
    late = timed("late", 1, charts=[CHART], scores={"speed": SCORES["speed"] | {"kind": "mean"}})
    late["steps"] += timed("late", 900)["steps"]
    lab.bench(drive_size="4MiB")
    made = DirectRun(lab, lab.folder / "bench1.img", lab.method(PURGE, FILL, early, late, timed("last", 1)), 4 * MIB)
    eventually(lambda: "late" in [line["phase"] for line in read_journal(made.store.journal)], "a job of late")
    return made


def digests(folder):
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in folder.rglob("*") if path.is_file()}


def test_it_shows_what_has_ended_says_what_must_wait_and_changes_nothing(lab, run):
    before = digests(run.store.result)
    output = lab.play("status", report_live=True).ok().output
    live = lab.results_dir / "direct-live"
    assert f"Live report: {live}/report.html" in output
    summary = json.loads((live / "summary.json").read_text())
    assert summary["status"] == "running"
    assert [phase["status"] for phase in summary["phases"].values()] == ["complete"] * 3 + ["running", "not_run"]
    assert summary["phases"]["early"]["scores"]["speed"] == pytest.approx(500, rel=0.5)
    assert summary["phases"]["late"]["scores"]["speed"] is None
    assert not summary["damage"]
    page = (live / "report.html").read_text()
    assert all(words in page for words in ("This run is unfinished.", "late (4/5), step 2/2", "only when the job ends"))
    charts = list(live.glob("charts/*.svg"))
    assert len(charts) >= 2
    assert all("UNFINISHED" in chart.read_text() for chart in charts)
    assert digests(run.store.result) == before
    assert run.store.runner_pid()
    assert [path.name for path in lab.results_dir.iterdir()] == [live.name]
    assert not [path for place in snapshot.collect.ARCHIVE_PLACES for path in place.glob("ssdlab-direct-*.tar.gz")]


@pytest.mark.full
def test_it_is_no_result_and_goes_when_the_result_arrives(lab, run):
    kill_and_await(run.store.runner_pid())
    lab.play("status", report_live=True).ok()
    live = lab.results_dir / "direct-live"
    assert "cut off" in json.loads((live / "summary.json").read_text())["reason"]
    assert not run.store.outcome.exists()
    (lab.results_dir / "other").mkdir()
    (lab.results_dir / "other/manifest.json").touch()
    assert sources.find([lab.results_dir])[:2] == ([lab.results_dir / "other"], [])
    lab.play("stop").ok()
    assert not live.exists()
    assert "UNFINISHED" not in (lab.results_dir / "direct/report.html").read_text()

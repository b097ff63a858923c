"""Syncs and offered loads on the model SSD, with real fio."""

import json
import os

import pytest

from support.direct import DirectRun
from support.model_ssd import ModelSsd

WAL = {"pattern": "seq", "bs": 2560, "read_pct": 0, "bytes": "250KiB"}
PACED = {"pattern": "rnd", "bs": "4KiB", "read_pct": 100, "rate": 1000, "time": "3s"}


def syncing(lab, ssd, **options):
    scores = {
        "write": {"kind": "value", "metric": "lat_us.99", "title": "Write", "headline": True},
        "sync": {"kind": "value", "metric": "sync_us.50", "title": "Sync", "headline": True, "pass_under": 5000},
        "lax": {"kind": "value", "metric": "sync_us.50", "title": "Lax", "pass_under": 10**8},
        "passed": {"kind": "exceeds", "score": "sync", "title": "Passed"},
        "passed_lax": {"kind": "exceeds", "score": "lax", "title": "Passed"},
    }
    charts = [
        {"name": "tail", "kind": "tail", "title": "Tail"},
        {"name": "score", "kind": "score", "title": "Sync", "score": "sync"},
        {"name": "bars", "kind": "bars", "title": "Syncs", "y": ["sync_mean_us", "sync_us.99"]},
    ]
    ssd.set(flush_s=0.007)
    phase = {"name": "wal", "steps": [{"measure": WAL}], "scores": scores, "charts": charts}
    return DirectRun(lab, ssd.path, lab.method(phase, fio=options))


def test_a_sync_has_its_own_figures_and_the_latency_beside_it_says_so(lab, ssd):
    result = syncing(lab, ssd, ioengine="sync", direct=False, fdatasync=1).reported()
    (point,), scores = result.points("wal"), result.summary["phases"]["wal"]["scores"]
    assert point["lat_us"]["50"] < 6900 < point["sync_us"]["50"] == scores["sync"]
    assert point["sync_us"].keys() == point["lat_us"].keys()
    assert (point["syncs"], scores["passed"], scores["passed_lax"]) == (pytest.approx(100, abs=1), False, True)
    assert "sync_us.99.9" in (result.path / "tables/wal.csv").read_text()
    page = (result.path / "report.html").read_text()
    assert all(words in page for words in ("Write, without the sync", "Sync latency, 99%"))
    tail, score, bars = ((result.path / f"charts/wal-{name}.svg").read_text() for name in ("tail", "score", "bars"))
    assert f"{point['syncs']} syncs" in tail
    assert "A pass is under 5.00 ms" in score
    assert ["leaves out the sync" in chart for chart in (tail, score, bars)] == [True, False, False]


@pytest.mark.full
@pytest.mark.rate
@pytest.mark.parametrize(
    "options",
    [
        {"ioengine": "sync", "direct": False, "fdatasync": 1},
        {"ioengine": "libaio", "fsync": 1},
        {"ioengine": "io_uring", "fdatasync": 1},
    ],
    ids=lambda options: options["ioengine"],
)
def test_a_flush_of_7_ms_is_reported_as_about_7_ms(lab, options):
    # On one core, since a virtual machine can take milliseconds to wake another.
    lab.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    (point,) = syncing(lab, lab.enter_context(ModelSsd(lab.folder)), **options).summarised().points("wal")
    assert 6950 < point["sync_us"]["50"] < 8500


@pytest.mark.parametrize("how", [True, "dsync"])
def test_with_o_sync_the_wait_is_in_the_write_itself(lab, ssd, how):
    (point,) = syncing(lab, ssd, ioengine="psync", sync=how).summarised().points("wal")
    assert point["lat_us"]["50"] > 6900
    assert "sync_us" not in point


@pytest.mark.parametrize("load", [{}, {"arrivals": "poisson", "threads": 2, "read_pct": 70}], ids=["even", "poisson"])
def test_a_drive_that_pauses_for_a_tenth_of_the_time_shows_no_99th_percentile_of_microseconds(lab, ssd, load):
    ssd.set(pause_s=0.1)
    charts = [{"name": "tail", "kind": "tail", "title": "Tail"}]
    scores = {"p99": {"kind": "value", "metric": "lat_us.99", "title": "99%"}}
    phase = {"name": "paced", "steps": [{"measure": PACED | load}], "scores": scores, "charts": charts}
    result = DirectRun(lab, ssd.path, lab.method(phase, fio={"ioengine": "psync"})).reported()
    (point,) = result.points("paced")
    assert [warning["phase"] for warning in result.warnings("backlog")] == ["paced"]
    assert point["lat_us"]["99"] is None
    assert point.get("read", point)["lat_us"]["99"] is None
    assert "backlog" in result.summary["phases"]["paced"]["missing"]["p99"]
    assert "withheld" in (result.path / "report.html").read_text()


def searching(lab, ssd, jobs, passes, seconds):
    search = {"rule": "step_down", "load": "load", "from": 1, "to": 1, "step_pct": 50, "jobs": jobs, "passes": passes}
    search |= {"screen_time": f"{seconds}s", "time": "100ms"}
    phase = {"name": "search", "steps": [{"search": search}], "scores": {"load": {"kind": "search_load", "title": "L"}}}
    return DirectRun(lab, ssd.path, lab.method(phase, fio={"ioengine": "psync"}))


READER = {"pattern": "rnd", "bs": "4KiB", "read_pct": 100, "rate": 500, "scales": "rate", "judged": True}
WRITER = {
    "pattern": "rnd",
    "bs": "128KiB",
    "read_pct": 0,
    "rate": "2MiB/s",
    "floor": {"rate": "1MiB/s", "over": "500ms"},
}


def test_a_search_fails_a_drive_whose_pauses_only_its_backlog_shows(lab, ssd):
    ssd.set(pause_s=0.2)
    limit = {"latency": [{"percentile": 99, "at_most": "100ms"}]}
    result = searching(lab, ssd, {"reader": READER}, limit, 2).summarised()
    (point,) = result.points("search")
    assert (point["passed"], point["why"].startswith("with their backlog")) == (False, True)


def test_an_io_error_in_a_trial_leaves_no_score_and_is_named(lab, ssd):
    run = searching(
        lab, ssd, {"reader": READER, "writer": WRITER | {"floor": {"rate": "1KiB/s", "over": "5s"}}}, {}, 60
    )
    lab.await_step(phase="search")
    ssd.set(fails=["write"])
    result = run.summarised()
    (warning,) = result.warnings("io_error")
    assert "in job writer, the drive returned an I/O error" in warning["message"]
    assert (result.summary["phases"]["search"]["scores"], len(result.journal)) == ({"load": None}, 1)


def test_a_missed_rate_floor_is_no_io_error(lab, ssd):
    ssd.set(bytes_s=600_000)
    result = searching(lab, ssd, {"reader": READER | {"rate": 10}, "writer": WRITER}, {}, 60).summarised()
    assert result.points("search")[0]["why"] == "in job writer, the job fell under its minimum rate"
    assert not result.warnings("io_error")


def test_total_latency_is_fios_own_and_its_deviation_the_mean_of_both_directions(lab, ssd):
    mix = {"pattern": "rnd", "bs": "8KiB", "read_pct": 70, "qd": 4, "threads": 2, "time": "300ms"}
    method = lab.method({"name": "mix", "steps": [{"measure": mix}]}, fio={"ioengine": "libaio"})
    result = DirectRun(lab, ssd.path, method).summarised()
    job = json.loads((result.path / result.journal[0]["output"]).read_text())["jobs"][0]
    read, write = job["read"]["lat_ns"], job["write"]["lat_ns"]
    (point,) = result.points("mix")
    assert [1000 * point[f"total_lat_{key}_us"] for key in ("mean", "max", "stdev")] == pytest.approx(
        [
            (read["mean"] * read["N"] + write["mean"] * write["N"]) / (read["N"] + write["N"]),
            max(read["max"], write["max"]),
            (read["stddev"] + write["stddev"]) / 2,
        ]
    )
    assert point["total_lat_mean_us"] > point["lat_mean_us"]

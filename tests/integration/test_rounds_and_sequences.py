"""Rounds by another figure than IOPS, bursts with idle times, and the charts of both."""

import json
import statistics

import numpy as np
import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts import kinds
from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts.selection import NothingToDraw
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, comparison_folder
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result import archive
from ansible_collections.ssdlab.bench.sample import drives, runs
from support import synthetic
from support.ansible import ROOT
from support.chart_reading import words
from support.direct import DirectRun
from support.runs import MIB, loop_device, small_file_system
from support.write_pauses import pauses_s

WRITES = {"pattern": "rnd", "bs": "4KiB", "read_pct": 0, "qd": 4}
BURSTS = """
name: bursts
title: Bursts
overview:
  - {name: all, kind: sequence, title: All, y: iops, mean_over: 5s,
     from: [{phase: short}, {phase: busy, label: Busy}, {phase: long}, {phase: again, label: Busy}]}
phases:
  - name: short
    title: Short
    workload: {pattern: rnd, bs: 4KiB, read_pct: 0, idle_after: 5s}
    steps: [measure: {time: 15s, parts: 3}]
    scores: {iops: {kind: overall_rate, metric: iops, title: Mean}}
    charts: [{name: iops, kind: sequence, title: Bursts, y: iops}]
  - name: busy
    steps: [measure: {pattern: rnd, bs: 4KiB, read_pct: 0, time: 10s, log: true}]
    scores: {variation: {kind: variation, metric: iops, title: Variation}}
  - {name: not_drawn, steps: [rest: 1h]}
  - {name: long, like: short, title: Long, workload: {idle_after: 50s}}
  - {name: again, like: busy}
"""


def chart(run, phase, name):
    return kinds.chart_of(run, next(spec for spec in run.charts(phase) if spec["name"] == name), phase)


def bursts(parent, **keys):
    """The bursts do 1000, 2000 and 6000 IOPS. The long job does 300 for 5 s, and then 100."""
    rates = iter([1000, 2000, 6000] * 2)
    (parent / "bursts.yml").write_text(BURSTS)

    def model(node):
        return np.repeat([300, 100], 50) if node["workload"]["log"] else np.full(50, next(rates))

    return synthetic.write(parent, parent / "bursts.yml", model=model, **keys)


def test_a_sequence_has_idle_time_on_its_axis_and_in_no_mean(tmp_path):
    run = build.load(bursts(tmp_path))
    busy, again, short, long = chart(run, None, "all").series
    assert [each.label for each in (busy, again, short, long)] == [
        "Busy",
        "",
        "Short: mean 3,000 IOPS",
        "Long: mean 3,000 IOPS",
    ]
    assert busy.pen == again.pen and len({busy.pen.colour, short.pen.colour, long.pen.colour}) == 3
    assert [*short.x, *busy.x, *long.x, *again.x] == pytest.approx(
        [2.5, 12.5, 22.5, 32.5, 37.5, 42.5, 97.5, 152.5, 207.5, 212.5], abs=0.01
    )
    assert [*short.y, *busy.y] == pytest.approx([1000, 2000, 6000, 300, 100])
    assert run.figures("long")["scores"] == {"iops": 3000}
    assert run.figures("busy")["scores"]["variation"] == pytest.approx(100 * statistics.stdev([300, 100] * 5) / 200)


def test_a_break_in_the_run_leaves_no_hole_in_a_sequence(tmp_path):
    def delay(lines):
        for line in lines[3:]:
            line |= {key: line[key] + 86400 for key in ("start", "end", "measured_start") if key in line}

    synthetic.edit(folder := bursts(tmp_path), "journal.jsonl", delay)
    assert chart(build.load(folder), "short", "iops").series[0].x == pytest.approx([2.5, 12.5, 22.5], abs=0.01)


def test_a_stopped_run_has_a_sequence_of_what_ran(tmp_path):
    drawn = chart(build.load(bursts(tmp_path, end=("stopped", "long"))), None, "all")
    assert [len(each.x) for each in drawn.series] == [3, 2, 2]
    assert any(note.startswith("Long is not complete") for note in drawn.notes)


def test_a_comparison_starts_each_drives_sequence_at_0(tmp_path):
    folders = [bursts(tmp_path, name=name, seed=seed) for seed, name in enumerate("AB")]
    comparison_folder.compare(folders, tmp_path / "both")
    said = words(tmp_path / "both/charts/short-iops.svg")
    assert "A (synthetic): mean 3,000 IOPS" in said and "B (synthetic): mean 3,000 IOPS" in said
    assert (tmp_path / "both/charts/short-iops.dat").read_text().count("\n2.5 ") == 2


def test_a_database_run_has_no_sequence(tmp_path):
    run = build.load(archive.unpack(ROOT / "tests/fixtures/format1/oltp.tar.gz", tmp_path))
    phase = next(name for name in run.phases if any("tps" in point for point in run.points(name)))
    with pytest.raises(NothingToDraw, match="has this figure"):
        kinds.chart_of(run, {"name": "all", "kind": "sequence", "title": "All", "y": "iops"}, phase)


def raw(folder, phase, **point):
    """fio's own entry for each job of a point."""
    lines = map(json.loads, (folder / "journal.jsonl").read_text().splitlines())
    chosen = [line for line in lines if line["phase"] == phase and line.get("point") == point]
    return [json.loads((folder / line["output"]).read_text())["jobs"][0] for line in chosen]


def test_rounds_of_latency_are_judged_and_drawn_by_latency(tmp_path):
    folder = runs.write(tmp_path, drives.INSTANT, "snia_latency")
    lines = map(json.loads, (folder / "journal.jsonl").read_text().splitlines())
    tracked = [line for line in lines if line.get("point") == {"read_pct": 0, "block_bytes": 4096}]
    assert build.load(folder).figures("latency")["scores"]["steady"] is True
    for line, us in zip(tracked, (20, 20, 20, 20, 30), strict=True):
        synthetic.edit(
            folder, line["output"], lambda data, us=us: data["jobs"][0]["write"]["lat_ns"].update(mean=us * 1e3)
        )
    run = build.load(folder)
    assert run.figures("latency")["scores"]["steady"] is False
    rounds, level = chart(run, "latency", "steady").series
    assert rounds.y == pytest.approx([20, 20, 20, 20, 30])
    assert (level.x, level.y) == ([1, 5], pytest.approx([22, 22], abs=0.1))


def test_a_tail_of_one_direction_has_only_its_ios(tmp_path):
    folder = runs.write(tmp_path, drives.INSTANT, "ezfio", run_only="mixed", run_time_scale=0.1)
    run, (job,) = build.load(folder), raw(folder, "mixed", threads=1)
    for way in ("read", "write"):
        first = chart(run, "mixed", f"{way}_tail").series[0]
        assert first.label == f"T1: {round(job[way]['iops']):,} IOPS, {job[way]['total_ios']:,} {way}s"
        each_ns = np.repeat(list(map(int, job[way]["clat_ns"]["bins"])), list(job[way]["clat_ns"]["bins"].values()))
        assert first.x[first.y.index(1)] == pytest.approx(np.percentile(each_ns, 90) / 1000, rel=0.02)


@pytest.mark.full
@pytest.mark.rate
def test_the_drive_sees_each_idle_time_and_no_other_pause(lab):
    in_ram = small_file_system(lab, "ram", "200m")
    lab.state = in_ram / "state"
    device = loop_device(lab, 64 * MIB, folder=in_ram)
    phases = []
    # fio starts within the longer idle time, and must be held across the shorter.
    for name, idle in (("a", "500ms"), ("b", "2500ms")):
        phases.append({"name": name, "steps": [{"measure": WRITES | {"time": "3s", "parts": 3, "idle_after": idle}}]})
        phases.append({"name": f"busy_{name}", "steps": [{"measure": WRITES | {"time": "2s", "log": True}}]})
    pauses = pauses_s(device, lambda: DirectRun(lab, device, lab.method(*phases)).wait())
    assert pauses == pytest.approx([0.5] * 3 + [2.5] * 3, abs=0.1)


@pytest.mark.full
def test_snia_hir_reports_at_full_size(tmp_path):
    folder = runs.write(tmp_path, drives.SPRINTER, "snia_hir")
    build.rebuild(folder)
    drawn = chart(build.load(folder), None, "segments").series
    assert [len(each.x) for each in drawn] == [360] * 10
    assert max(max(each.x) for each in drawn) == pytest.approx(15.5 * 3600 - 2.5, abs=1)
    assert "No idle (5)" in words(folder / "charts/overview-means.svg")


@pytest.mark.full
def test_a_scaled_snia_hir_runs_to_a_report(lab):
    # One of its five idle times, since each takes 360 starts of fio.
    lab.bench(drive_size="16MiB")
    lab.play("run", run_method="snia_hir", run_only="busy_50s", run_time_scale=0.001).ok()
    result = lab.result()
    assert [line["idle"]["planned_s"] for line in result.journal if "idle" in line] == [0.05] * 360
    writes = [job["write"] for job in raw(result.path, "idle_50s")]
    mean = 1000 * sum(each["total_ios"] for each in writes) / sum(each["runtime"] for each in writes)
    assert (len(writes), result.summary["phases"]["idle_50s"]["scores"]["iops"]) == (360, pytest.approx(mean))
    assert not result.summary["damage"] and not result.with_free_flash()
    assert "50 s idle: mean" in words(result.path / "charts/overview-segments.svg")
    assert (result.path / "charts/overview-means.png").exists()

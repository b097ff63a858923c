"""Comparisons and reproductions, built with real gnuplot from results of drives whose speed is known."""

import json
import re
import shutil

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import command, comparison_folder
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.options import Options
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result import archive
from support import synthetic
from support.chart_reading import HOSTILE, blocks, prose, texts, words
from support.comparing import run_at

BARE_METHOD = """
name: bare
title: No charts
source: {title: A test, author: ssdlab.bench}
fio: {ioengine: libaio, direct: true}
phases:
  - name: read
    title: Read
    steps:
      - measure: {pattern: seq, bs: 128KiB, qd: 1, read_pct: 100, time: 60s}
"""


def compared(paths, out, **options):
    comparison_folder.compare(paths, out, Options(**options))
    return json.loads((out / "summary.json").read_text())


def ranking(summary, score="mean_bytes_s"):
    return next(each for each in summary["rankings"] if each["score"] == score)["entries"]


def colours(script):
    return re.findall(r'\.dat" index \d+ .* lc rgb "(#\w+)"', script.read_text())


@pytest.fixture(scope="module")
def thirty(tmp_path_factory):
    parent = tmp_path_factory.mktemp("thirty")
    names = {0: HOSTILE, 1: "Long " * 30 + "name", 2: "Twin", 3: "Twin", 4: "Twin"}
    extras = {5: {"end": ("failed", "fill")}, 6: {"run_only": ["fill"]}, 7: {"run_time_scale": 0.5}}
    for index in range(30):
        run_at(parent, 1000 + 10 * (index * 7 % 30), names.get(index, f"Drive {index}"), index, **extras.get(index, {}))
    out = tmp_path_factory.mktemp("out")
    return out, compared([parent], out, highlight="drive 9")


@pytest.fixture
def pair(tmp_path):
    return [run_at(tmp_path / "runs", 500, "Slow", 1), run_at(tmp_path / "runs", 1000, "Fast", 2)]


def test_rankings_put_the_best_first_and_the_missing_last(thirty):
    out, summary = thirty
    speeds = sorted((1000 + 10 * (index * 7 % 30) for index in range(30) if index != 5), reverse=True)
    entries = ranking(summary)
    assert [entry["value"] / 1e6 for entry in entries[:-1]] == pytest.approx(speeds, rel=0.001)
    assert (entries[-1]["name"], entries[-1]["value"]) == ("Drive 5", None)
    top_down = sorted(
        (block[0] for block in blocks(out / "charts/fill-ranking-mean_bytes_s.dat")), key=lambda bar: -bar[1]
    )
    assert [bar[0] for bar in top_down] == pytest.approx(speeds, rel=0.001)
    chart = texts(out / "charts/fill-ranking-mean_bytes_s.svg")
    assert HOSTILE in chart and "Failed: The drive returned an I/O error." in chart
    assert json.loads((out / "summary.json").read_text()) == summary


def test_each_drive_keeps_one_colour_and_is_in_some_overlay(thirty):
    out, summary = thirty
    own = {run["id"]: run["colour"] for run in summary["runs"]}
    assert len(set(own.values())) == 30
    for score in ("mean_bytes_s", "low1_bytes_s"):
        expected = [own[entry["id"]] for entry in ranking(summary, score) if entry["value"]]
        assert colours(out / f"charts/fill-ranking-{score}.gp") == expected
    panels = [set(colours(script)) & set(own.values()) for script in out.glob("charts/active_range-iops-*.gp")]
    assert set().union(*panels) == {
        run["colour"] for run in summary["runs"] if run["name"] not in ("Drive 5", "Drive 6")
    }
    assert max(map(len, panels)) <= 9
    (chosen,) = (run for run in summary["runs"] if run["highlighted"])
    assert chosen["name"] == "Drive 9" and all(chosen["colour"] in panel for panel in panels)


def test_a_run_on_other_terms_is_marked_on_the_chart_and_in_a_table(thirty):
    out, summary = thirty
    marked = {run["name"]: run for run in summary["runs"] if run["mark"]}
    # Drive 6 left out only what comes after its phases.
    assert {name: run["differs"] for name, run in marked.items()} == {"Drive 7": ["time scale: 0.5"]}
    mark = marked["Drive 7"]["mark"]
    assert {f"Drive 7 {mark}", f"{mark} Differs in time scale: 0.5"} <= set(
        texts(out / "charts/fill-ranking-mean_bytes_s.svg")
    )
    assert f"{mark} Drive 7 Time scale: 0.5 Time scale: 0.01" in prose(out / "report.html").split("What differs")[-1]
    assert "Not shown: Drive 6. Skipped" in words(out / "charts/active_range-iops-1.svg")


def test_runs_of_one_model_show_their_spread(thirty):
    out, summary = thirty
    (spread,) = (each for each in summary["spreads"] if each["score"] == "mean_bytes_s")
    assert spread["spread_pct"] == pytest.approx(100 * (1280 - 1140) / 1210, abs=0.05)
    assert "Synthetic Twin Fill mean 3 1,140 MB/s 1,210 MB/s 1,280 MB/s 11.6%" in prose(out / "report.html")
    assert {"Twin (synthetic2)", "Twin (synthetic3)"} <= {run["name"] for run in summary["runs"]}


def test_an_unmet_condition_marks_the_run_that_had_it(pair, tmp_path):
    def power_saving(manifest):
        manifest["host"]["conditions"][0].update(actual="powersave", met=False)
        manifest["deviations"].append({"what": "governor", "expected": "performance", "actual": "powersave"})

    synthetic.edit(pair[1], "manifest.json", power_saving)
    summary = compared(pair, tmp_path / "out")
    assert [(run["name"], run["differs"]) for run in summary["runs"]] == [
        ("Fast", ["governor: powersave"]),
        ("Slow", []),
    ]
    assert "Fast [a]" in texts(tmp_path / "out/charts/active_range-iops.svg")


def test_runs_of_different_methods_are_never_ranked_as_one(pair, tmp_path):
    other = run_at(tmp_path, 2000, "Enterprise", 3, method="essd", run_only=["seq_read"])
    summary = compared([other, *pair], tmp_path / "out")
    assert [entry["name"] for entry in ranking(summary)] == ["Fast", "Slow"]
    assert [entry["name"] for entry in ranking(summary, "best_bytes_s")] == ["Enterprise"]
    assert "Not like for like" not in prose(tmp_path / "out/report.html")


def test_half_the_speed_is_minus_fifty_percent(pair, tmp_path):
    ours, theirs = pair
    synthetic.edit(theirs, "manifest.json", lambda manifest: manifest["host"]["facts"].update(kernel="6.1.0"))
    outcome = command.report([str(ours)], None, Options(baseline=str(archive.pack(theirs)), reproduced=True))
    (found,) = json.loads(outcome.report.with_name("summary.json").read_text())["differences"]
    assert found["scores"][0]["difference_pct"] == pytest.approx(-50, abs=0.1)
    assert all(each["difference_pct"] is None for each in found["scores"] if each["phase"] != "fill")
    assert len(found["points"]) > 5
    for point in found["points"]:
        assert point["figures"]["iops"]["difference_pct"] == pytest.approx(-50, abs=3)
    assert {"what": "Kernel", "theirs": "6.1.0", "ours": "6.12.0"} in found["conditions"]
    assert "Fill mean: −50.0%" in "\n".join(outcome.lines)
    assert "Fill Fill mean 1,000 MB/s 500 MB/s −50.0%" in prose(outcome.report)


def test_a_folder_of_runs_counts_each_once_and_is_only_read(pair, tmp_path):
    archive.pack(pair[0])
    (tmp_path / "runs/plan-bench1-cssd").mkdir()
    before = set((tmp_path / "runs").rglob("*"))
    for _ in range(2):
        assert len(compared([tmp_path / "runs", pair[1]], tmp_path / "out")["runs"]) == 2
    assert set((tmp_path / "runs").rglob("*")) == before


def test_a_copy_does_not_pass_for_a_second_run(pair, tmp_path):
    comparison_folder.compare([pair[0], shutil.copytree(pair[0], tmp_path / "copy")], tmp_path / "out")
    assert f"proves nothing. Slow, {pair[0].name}" in prose(tmp_path / "out/report.html")
    assert json.loads((tmp_path / "out/summary.json").read_text())["spreads"] == []


def test_a_comparison_replaces_nobodys_files(pair, tmp_path):
    (tmp_path / "charts").mkdir()
    (tmp_path / "charts/mine.png").write_text("mine")
    with pytest.raises(UserError, match="would replace charts"):
        comparison_folder.compare(pair, tmp_path)
    with pytest.raises(UserError, match="is a result"):
        comparison_folder.compare(pair, pair[0])
    assert (tmp_path / "charts/mine.png").read_text() == "mine"


def test_a_report_md_beside_a_comparison_that_wrote_none_is_the_users(pair, tmp_path):
    (tmp_path / "summary.json").write_text('{"kind": "comparison", "runs": []}')
    (tmp_path / "report.md").write_text("mine")
    with pytest.raises(UserError, match=r"would replace report\.md in"):
        comparison_folder.compare(pair, tmp_path)


def test_an_unknown_highlight_lists_the_names_and_writes_nothing(pair, tmp_path):
    with pytest.raises(UserError, match=r"(?s)no drive is named 'Quick'.*Fast.*Slow"):
        comparison_folder.compare(pair, tmp_path / "out", Options(highlight="Quick"))
    assert not (tmp_path / "out").exists()


def test_a_phase_with_no_chart_is_compared_in_a_table(tmp_path):
    method = tmp_path / "bare.yml"
    method.write_text(BARE_METHOD)
    for name, megabytes in (("Slow", 123), ("Fast", 456)):
        run_at(tmp_path / "runs", megabytes, name, megabytes, method=method, run_only=[])
    comparison_folder.compare([tmp_path / "runs"], tmp_path / "out")
    page = prose(tmp_path / "out/report.html")
    assert re.search(r"Slow +123\b", page) and re.search(r"Fast +456\b", page)

"""Attached results in a report, in a comparison and in the terminal, with real gnuplot."""

import html
import json
import re

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts.gnuplot import TEMPLATES
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import command
from support import attached_files as files
from support.attached_files import PM983, SCORES, attach
from support.chart_reading import HOSTILE, prose, texts, words

MARKUP = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    parent = tmp_path_factory.mktemp("runs")
    full, some, none = (files.pm983_run(parent, name, seed) for seed, name in enumerate(("Full", "Some", "None")))
    attach(
        full,
        {
            "cdm.txt": files.crystaldiskmark() + f"Comment: {MARKUP}\n",
            f"a {HOSTILE}.txt": files.crystaldiskmark((100, 100, 100, 10), used_pct=75),
            "scores.csv": SCORES,
            "datasheet.yml": PM983.replace("PM983 960 GB", MARKUP),
            **files.power(full, 0.1, watts=lambda line: 2 if line["kind"] == "rest" else 8),
        },
    )
    faster = files.crystaldiskmark((7400, 3000, 2000, 60), (1000, 1000, 1000, 300))
    attach(some, {"cdm.txt": faster, "scores.csv": SCORES.replace("3100", "3900") + "SPEC,ccx,0,1,2\n", "x.pdf": "x"})
    return full, some, none


def report(runs, folder=None):
    return command.report([str(run) for run in runs], folder and str(folder))


def order(svg):
    return [text.split()[0] for text in texts(svg) if re.fullmatch(r"\w+ \(synthetic\)", text)]


def test_a_report_shows_every_kind_and_leaves_the_files_alone(runs):
    def state():
        return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in (runs[0] / "attached").iterdir()}

    before, outcome = state(), report(runs[:1])
    assert state() == before
    charts, page = runs[0] / "charts", prose(outcome.report)
    main, apart = (words(charts / f"attached-crystaldiskmark{suffix}.svg") for suffix in ("", "-qd1"))
    assert "7,000 MB/s" in main and "128K" not in main and "Q1T1" not in main and "80 MB/s" in apart
    assert "SEQ128K Q32T1 6,500 MB/s 4,900 MB/s" in page
    assert re.findall(r"(\S+) \((\d+)% full", words(charts / "attached-spec.svg")) == [("1.30", "75")]
    assert "7zip 1.50 (0% full) 1.20 (75% full) icePack 0.875" in words(charts / "attached-spec-workloads.svg")
    assert {"Sequential read", "Random write", "Power (W)"} <= set(texts(charts / "attached-power.svg"))
    assert "At rest 2.00 W" in page and "QD32 8.00 438 " in page
    assert "SEQ read, QD32 Speed 3,000 MB/s 3,504 MB/s 117% yes" in page
    assert "RND read, QD32 × 4 Throughput 400K IOPS 442K IOPS" in page
    assert "Drive writes per day 1.3 " in page and "27.2 ms" in page
    assert page.count(MARKUP) == 2 and "<script" not in outcome.report.read_text()
    assert "`touch ran`" in words(charts / "attached-crystaldiskmark-2.svg") and not (charts / "ran").exists()


def test_a_bad_file_is_in_the_report_the_summary_and_the_terminal(runs):
    outcome = report(runs[1:2])
    summary = (runs[1] / "summary.json").read_text()
    for where in (prose(outcome.report), summary, "\n".join(outcome.lines)):
        assert "attached/x.pdf: it is not read" in where and "attached/scores.csv, line 9: " in where
    assert json.loads(summary)["attached"]["scores"][0] == {
        "tool": "3DMark",
        "workload": "overall",
        "fill_pct": 0,
        "score": 3900,
    }


def test_a_report_with_no_attachment_explains_them_and_has_blank_files(runs):
    page = report(runs[2:]).report.read_text()
    blanks = [html.unescape(text) for text in re.findall(r"(?s)<pre>(.*?)</pre>", page)]
    assert blanks == [
        (TEMPLATES / "attached" / name).read_text() for name in ("scores.csv", "datasheet.yml", "power.yml")
    ]
    assert "attached/" in page and not list((runs[2] / "charts").glob("attached*"))


def test_a_comparison_ranks_the_runs_that_have_a_result_and_names_the_others(runs, tmp_path):
    outcome = report(runs, tmp_path)
    charts = tmp_path / "charts"
    assert order(charts / "attached-crystaldiskmark.svg") == ["Some", "Full"]
    assert order(charts / "attached-crystaldiskmark-qd1.svg") == ["Full", "Some"]
    assert order(charts / "attached-3dmark.svg") == ["Some", "Full"]
    assert "No such result: None (synthetic)." in texts(charts / "attached-spec-7zip.svg")
    assert order(charts / "attached-power-rest.svg") == ["Full"]
    assert "438 MB/s/W (QD32, 8.00 W)" in texts(charts / "attached-power-seq_read.svg")
    page = prose(outcome.report)
    assert "Full (synthetic) SEQ write, QD32 Speed 1,050 MB/s 1,319 MB/s" in page
    for where in (page, "\n".join(outcome.lines)):
        assert "Some (synthetic): attached/x.pdf" in where
    compared = json.loads((tmp_path / "summary.json").read_text())["runs"]
    assert sorted(len(run["attached"]["crystaldiskmark"]) for run in compared) == [0, 8, 16]

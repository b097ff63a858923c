"""figures.csv, read back as a spreadsheet or a data frame would."""

import csv
import json
import types
import typing
from collections import Counter

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, figure_rows
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.figure_units import unit_of
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result import archive
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result.attached import Endurance, HoldUp, PointPower
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result.summary import PhaseSummary
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary.quantities import METRICS
from support import attached_files, synthetic
from support.ansible import ROOT

NOT_THE_PLACE = ("value", "unit", "reason", "caveat", "warnings", "run_flags")


def table(folder, *runs):
    figure_rows.write(runs, folder)
    with (folder / "figures.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, strict=True))
    places = Counter(tuple(text for key, text in row.items() if key not in NOT_THE_PLACE) for row in rows)
    assert places.most_common(1)[0][1] == 1, places.most_common(1)
    assert not [row for row in rows if None in row or not row["unit"] or not (row["value"] or row["reason"])]
    return rows


def one(rows, **wanted):
    (row,) = (row for row in rows if all(row[key].removesuffix(".0") == str(value) for key, value in wanted.items()))
    return row


def amount(rows, **wanted):
    row = one(rows, **wanted)
    return pytest.approx(float(row["value"]), rel=0.01), row["unit"]


def numeric_keys(kind, prefix=""):
    if typing.is_typeddict(kind):
        for key, inner in typing.get_type_hints(kind).items():
            if key not in ("scores", "runs", "point"):
                yield from numeric_keys(inner, key)
    elif typing.get_origin(kind) in (list, dict, types.UnionType, typing.Union):
        for inner in typing.get_args(kind):
            yield from numeric_keys(inner, prefix)
    elif kind in (int, float, bool):
        yield prefix


def test_every_number_that_a_summary_can_hold_has_a_unit():
    keys = {key for kind in (PhaseSummary, PointPower, Endurance, HoldUp) for key in numeric_keys(kind)}
    assert {"swing_pct", "sync_us", "still_rising", "energy_j"} <= keys
    assert [key for key in (*keys, *METRICS) if not unit_of(key)] == []


@pytest.mark.parametrize(
    ("key", "unit"),
    [
        ("read.lat_us.99.9", "µs"),
        ("after_cache.low1_bytes_s", "bytes/s"),
        ("stalls.total_s", "s"),
        ("stalls.count", "count"),
        ("bw_bytes_s_per_w", "bytes/s/W"),
        ("lat_us.99.measured_pct", "%"),
    ],
)
def test_units(key, unit):
    assert unit_of(key) == unit


@pytest.mark.parametrize("method", ["act", "cssd", "jesd219", "oltp"])
def test_a_stored_result_has_a_row_for_each_figure_that_it_was_published_with(tmp_path, method):
    folder = archive.unpack(ROOT / f"tests/fixtures/format1/{method}.tar.gz", tmp_path)
    rows = table(tmp_path, ("id", "drive", build.load(folder).summary))
    assert {row["run_flags"] for row in rows} == {"rehearsal not_exact"}
    published = json.loads((folder / "summary.json").read_text())
    for name, phase in published["phases"].items():
        own = [row for row in rows if row["phase"] == name]
        for source, key in (("point", "points"), ("weighted", "weighted")):
            found = [float(row["value"]) for row in own if (row["source"], row["figure"]) == (source, "iops")]
            assert found == pytest.approx([point["iops"] for point in phase.get(key, [])])
        scores = {
            row["figure"]: float(row["value"]) if row["value"] else None for row in own if row["source"] == "score"
        }
        assert scores.items() >= {key: None for key, value in phase["scores"].items() if value is None}.items()
        known = {key: float(value) for key, value in phase["scores"].items() if value is not None}
        assert {key: scores[key] for key in known} == pytest.approx(known)
        kinds = {each["kind"] for each in published["warnings"] if each["phase"] == name}
        assert all(kinds <= set(row["warnings"].split()) for row in own)
    if method == "cssd":
        assert one(rows, source="recovery", figure="full_s")["reason"].startswith("It takes two idle times")
    if method == "act":
        first = one(rows, trial=1, figure="passed")
        assert (first["load_name"], first["load"], first["value"]) == ("multiple", "150", "0")


def test_a_knee(tmp_path):
    def levels_off(node):
        return [1000 * min(node["workload"]["qd"], 16)] * 20

    folder = synthetic.write(tmp_path, "essd", multiple=0.005, model=levels_off, run_only=["rnd_read"])
    rows = table(tmp_path, ("id", "drive", build.load(folder).summary))
    assert amount(rows, phase="rnd_read", source="knee", figure="qd") == (16, "count")


def test_stages_and_missing_figures(tmp_path):
    def cliff(node):
        return [speed / node["workload"]["block_bytes"] for speed in [1e9] * 50 + [2.5e8] * 2000]

    folder = synthetic.write(tmp_path, multiple=0.02, model=cliff, end=("stopped", "precondition"))
    rows = table(tmp_path, ("id", "drive", build.load(folder).summary))
    first = {"phase": "fill", "pass": 1}
    assert amount(rows, **first, stage=1, figure="end_bytes") == (5e9, "bytes")
    assert amount(rows, **first, stage=2, figure="bw_bytes_s") == (2.5e8, "bytes/s")
    assert one(rows, **first, figure="lat_us.99.9999")["caveat"] == "few_samples"
    missing = [
        one(rows, phase="fill", figure="write_amplification"),
        one(rows, phase="rw_ratio", figure="weighted_mean_bytes_s"),
    ]
    assert [row["value"] for row in missing] == ["", ""]
    assert "count of flash writes" in missing[0]["reason"] and "stopped before" in missing[1]["reason"]
    assert {row["run_flags"] for row in rows} == {"not_exact stopped"}


def test_attached_results_of_two_runs_and_text_that_is_no_formula(tmp_path):
    folder = attached_files.pm983_run(tmp_path)
    twice = [attached_files.NVME_TESTS[0]] * 2
    files = {
        "cdm.txt": attached_files.crystaldiskmark(tests=twice, used_pct=75),
        "scores.csv": attached_files.SCORES + "=tool,@workload,0,7\n",
        "datasheet.yml": attached_files.PM983.replace("47 µF", "10.5 µF"),
        **attached_files.power(folder, 0.1, watts=lambda line: 2 if line["kind"] == "rest" else 8),
    }
    summary = build.load(attached_files.attach(folder, files)).summary
    both = table(tmp_path, ("first", '=A1,"x";+1\n', summary), ("second", "B", summary))
    rows = [row for row in both if row["run"] == "first"]
    assert len(both) == 2 * len(rows) and rows[0]["drive"] == '\'=A1,"x",+1 '
    assert amount(rows, source="crystaldiskmark", entry=2, read_pct=100, fill_pct=75) == (6.5e9, "bytes/s")
    assert amount(rows, tool="SPEC", figure="7zip", fill_pct=75) == (1.2, "score")
    assert amount(rows, tool="'=tool", figure="'@workload") == (7, "score")
    assert amount(rows, phase="rnd_read", qd=128, figure="iops_per_w") == (442_000 / 8, "IOPS/W")
    assert amount(rows, phase="", figure="rest.mean_w") == (2, "W")
    assert amount(rows, phase="rnd_read", figure="iops.claimed") == (400_000, "IOPS")
    assert amount(rows, phase="rnd_read", figure="iops.measured_pct") == (110.5, "%")
    assert amount(rows, figure="hold_up.capacitance_f") == (10.5e-6, "F")

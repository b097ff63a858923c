"""Messages name points in words, and give a reason once."""

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.records import step_words
from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts import selection
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, headline, sections
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.page import Tiles
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary.quantities import AXES
from support import synthetic

METHOD = """
format_version: 1
name: words
title: Words
fio: {ioengine: libaio, direct: true}
phases:
  - name: before
    title: Preconditioning
    steps: [measure: {pattern: seq, bs: 128KiB, qd: 1, read_pct: 0, time: 2s}]
  - name: after
    title: After
    sweep: {idle: [5s, 10s], range: [64MiB]}
    steps: [measure: {pattern: seq, bs: 128KiB, qd: 1, read_pct: 0, time: 2s}]
"""


@pytest.fixture
def two_phases(tmp_path):
    (tmp_path / "words.yml").write_text(METHOD)
    return synthetic.write(tmp_path, tmp_path / "words.yml")


def tile_details(run):
    page = sections.page(run)
    blocks = [*page.opening, *(block for section in page.sections for block in section.blocks)]
    return [[tile.detail for tile in block.tiles] for block in blocks if isinstance(block, Tiles)]


def test_a_series_is_not_named_by_an_axis_that_it_lacks(two_phases):
    chart = {"kind": "bars", "series": "idle_s", "beside": [{"phase": "before"}]}
    labels = [group.label for group in selection.groups(build.load(two_phases), chart, "after")]
    assert labels == ["After, 5 s idle", "After, 10 s idle", "Preconditioning"]


def test_only_work_with_a_pattern_has_mixed_sizes():
    assert selection.describe({"pattern": "rnd", "block_bytes": None}, ["block_bytes"], "MB") == "mixed sizes"
    database = {"pattern": None, "block_bytes": None, "qd": None, "threads": 8}
    assert selection.describe(database, database, "MB") == "T8"


def test_warnings_name_a_point_and_a_step_in_words(two_phases):
    def disturb(lines):
        [line for line in lines if line.get("measured")][-1]["foreign"] = {"read_bytes": 0, "write_bytes": 4096}

    synthetic.edit(two_phases, "journal.jsonl", disturb)
    (message,) = (
        each["message"] for each in build.load(two_phases).summary["warnings"] if each["kind"] == "foreign_io"
    )
    assert message.endswith("in 1 of this phase's steps (10 s idle, 64 MiB).")


@pytest.mark.parametrize("axis", [*sorted(AXES.keys() - {"load"}), "clients"])
def test_the_bench_words_a_point_as_charts_do(axis):
    values = {"pattern": ["seq", "rnd"], "block_bytes": [512, 2**17], "range_bytes": [68_719_424, 2**33]}
    values["offset_bytes"] = [0, 192_039_424_819, 1_228_800_000_000]
    values["write_cache"] = ["enabled", "disabled", "unchanged"]
    for value in values.get(axis, [1, 70, 1200]):
        point = {axis: value}
        assert step_words.what({"kind": "fio", "point": point}) == selection.describe(point, point, "MB")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ({"kind": "purge"}, "in fill: purge"),
        ({"kind": "fio", "measured": True, "point": {}, "run": 1}, "in fill"),
        ({"kind": "fio", "measured": False, "point": {"qd": 4}, "run": 2}, "in fill: preparing, QD4, run 2"),
    ],
)
def test_a_failure_says_where_it_was(line, words):
    assert step_words.where({"id": "0003-fill", "phase": "fill", **line}) == words


@pytest.mark.parametrize(("status", "reason"), [("stopped", "Stopped on request"), ("failed", "an I/O error")])
def test_why_a_run_ended_is_said_once(tmp_path, status, reason):
    run = build.load(synthetic.write(tmp_path, multiple=0.02, end=(status, "fill")))
    assert [reason in line for line in headline.lines(run)][:5] == [True, False, False, False, False]
    word = status.title()
    assert tile_details(run) == [[word, word, "Not run", "Not run"], [word, word]]


def test_why_a_phase_was_skipped_is_said_once(tmp_path):
    run = build.load(synthetic.write(tmp_path, multiple=0.02, run_only=["slc_reclaim"]))
    assert tile_details(run)[0][:2] == ["Skipped: Not named in run_only.", "Skipped"]

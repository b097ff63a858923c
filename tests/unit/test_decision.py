"""The table for repeated commands. The benches' records and the decisions are real; runs and fetches are simulated."""

import re
import shutil

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.runner import queue_main
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.queue import Queue
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import decision
from support.ansible import ROOT
from support.command_sequences import BENCHES, Command, User
from support.paper_benches import Paper
from support.paper_queues import PaperQueues

ALL_GOES_WELL = dict.fromkeys(BENCHES, "completes")


@pytest.fixture
def paper(tmp_path):
    with Paper(tmp_path) as made:
        yield made


def play(folder, seeds, queued=False):
    for seed in seeds:
        with PaperQueues(folder / str(seed), seed) if queued else Paper(folder / str(seed)) as world:
            user = User(world, seed)
            for _ in range(12):
                user.act()
            user.finish()
        shutil.rmtree(folder / str(seed), ignore_errors=True)


@pytest.mark.parametrize("seeds", [range(100), pytest.param(range(100, 2000), marks=pytest.mark.full)])
def test_no_sequence_purges_unasked_or_loses_a_result(tmp_path, seeds):
    play(tmp_path, seeds)


@pytest.mark.parametrize("seeds", [range(25), pytest.param(range(25, 300), marks=pytest.mark.full)])
def test_no_sequence_of_queues_purges_unasked_repeats_an_entry_or_loses_one(tmp_path, seeds):
    play(tmp_path, seeds, queued=True)


@pytest.mark.full
def test_the_sequences_find_a_queue_that_repeats_a_finished_entry(tmp_path, monkeypatch):
    def from_the_first(queue, run=queue_main.main):
        for store in queue.stores():
            store.answer.unlink(missing_ok=True)
        run(queue)

    monkeypatch.setattr(queue_main, "main", from_the_first)
    with pytest.raises(AssertionError, match="was purged"):
        play(tmp_path, range(100), queued=True)


def test_the_sequences_find_a_queue_that_is_forgotten_before_its_entries_are_fetched(tmp_path, monkeypatch):
    def forget(world, bench, *_, giving_up=False, collect=PaperQueues._collect):
        return Queue(world._folder / bench).clear() if giving_up else collect(world, bench, *_)

    monkeypatch.setattr(PaperQueues, "_collect", forget)
    with pytest.raises(AssertionError, match="lost"):
        play(tmp_path, range(100), queued=True)


@pytest.mark.parametrize(("row", "moves"), [("collected, waiting", "start"), ("complete", "replace")])
def test_the_sequences_find_a_wrong_row(tmp_path, monkeypatch, row, moves):
    monkeypatch.setitem(decision.TABLE, row, (moves, *decision.TABLE[row][1:]))
    with pytest.raises(AssertionError, match="started anew"):
        play(tmp_path, range(100))


def test_a_command_that_has_ended_well_starts_anew(paper):
    for _ in range(3):
        assert paper.command(Command(BENCHES), ALL_GOES_WELL) == dict.fromkeys(BENCHES, "start")


def test_a_finished_bench_waits_only_in_the_same_method_and_company(paper):
    both = Command(("one", "two"))
    paper.command(both, ALL_GOES_WELL | {"two": "killed"})
    assert paper.command(both, ALL_GOES_WELL, method="other") == {"one": "start", "two": "refuse"}
    assert paper.command(both, ALL_GOES_WELL | {"two": "away"}) == {"one": "keep"}
    assert paper.command(Command(("one",)), ALL_GOES_WELL) == {"one": "start"}
    assert paper.command(both, ALL_GOES_WELL) == {"one": "keep", "two": "resume"}
    assert paper.command(both, ALL_GOES_WELL) == {"one": "start", "two": "start"}


@pytest.mark.parametrize(
    ("changed", "move"),
    [
        ({"run_notes": "fan on"}, "resume"),
        ({"drive_name": "Other"}, "resume"),
        ({"run_hang_timeout": "1h"}, "resume"),
        ({"run_time_scale": 2}, "refuse"),
        ({"drive_purge": "sanitize"}, "refuse"),
    ],
)
def test_only_what_changes_the_work_stands_in_the_way_of_a_resume(paper, changed, move):
    paper.command(Command(("one",)), {"one": "killed"})
    assert paper.command(Command(("one",)), ALL_GOES_WELL, **changed) == {"one": move}


def test_the_manual_shows_the_table():
    rows = re.findall(r"^\| \*\*(.+?)\*\*.*?\|(.+)\|$", (ROOT / "docs/running.md").read_text(), re.MULTILINE)
    assert {
        row.lower(): tuple(cell.strip().lower() for cell in cells.split("|")) for row, cells in rows
    } == decision.TABLE

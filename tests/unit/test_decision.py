"""The table for repeated commands. The benches' records and the decisions are real; runs and fetches are simulated."""

import itertools
import re
import shutil
from contextlib import ExitStack

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.records.files import read_json, write_json
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import collect, standing
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.store import Store
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import bundle, decision
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run.company import Company
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support.ansible import ROOT
from support.command_sequences import BENCHES, Command, User

ALL_GOES_WELL = dict.fromkeys(BENCHES, "completes")


class Paper(ExitStack):
    """Does what run.yml does, in the same order."""

    def __init__(self, folder):
        super().__init__()
        self._folder, self._clock = folder, itertools.count(1)
        self._runners = {bench: self.enter_context(ExitStack()) for bench in BENCHES}
        self._ids = {bench: [] for bench in BENCHES}
        self._purges = dict.fromkeys(BENCHES, 0)
        self._fetched, self._reported = {}, set()

    def command(self, command, fates, method="trial", **variables):
        given = {"drive_serial": "A", "run_restart": command.restart, **dict(filter(None, [command.naming]))}
        work = {"settings": settings.read(given | variables), "seed_given": False}
        work |= {"method": {"name": method}, "fingerprint": f"{method}{variables.get('run_time_scale')}"}
        seen = [bench for bench in command.benches if fates[bench] != "away"]
        sightings = {bench: {"method": method, "history": self._ask(standing.history, bench)} for bench in seen}
        now = next(self._clock)
        company = Company(dict.fromkeys(command.benches) | sightings, f"command{now}", now, command.restart)
        chosen = {bench: decision.decide(bench, self._ask(standing.runs, bench), work, company) for bench in seen}
        followed = [bench for bench in seen if self._prepare(bench, chosen[bench], work, fates[bench])]
        for bench in followed:
            if fates[bench] != "outlasts":
                (self.kill if fates[bench] == "killed" else self.wait)(bench)
                self._collect(bench, fates[bench], command.benches if len(command.benches) > 1 else ())
        if not any(fates[bench] == "outlasts" and self._store(bench).runner_pid() for bench in followed):
            for bench in seen:
                if self._ids[bench]:
                    collect.note_compared(self._folder / bench, self._ids[bench][-1])
        return {bench: choice.move for bench, choice in chosen.items()}

    def _prepare(self, bench, chosen, work, fate):
        if chosen.move not in ("start", "resume", "replace") or fate == "refused":
            return chosen.move == "follow"
        store = self._store(bench)
        if chosen.move == "replace":
            self._end(bench, "stopped")
            if fate == "fetch_fails":
                return False
            self._collect(bench, fate, (), giving_up=True)
        if chosen.move != "resume":
            self._ids[bench].append(f"20260101-{next(self._clock):06d}-{bench}")
            store.result.mkdir(parents=True)
            write_json(store.command, chosen.command, durable=False)
            manifest = {"id": self._ids[bench][-1], "bench": bench, "seed": 1, "run": {"status": "running"}}
            manifest |= {"method": work["method"] | {"fingerprint": work["fingerprint"]}}
            manifest |= {"variables": {name: work["settings"][name] for name in bundle.RECORDED_VARIABLES}}
            manifest |= {"drive": {"serial": "A", "namespace": 1, "path": "/dev/a"}}
            write_json(store.manifest, manifest, durable=False)
        store.outcome.unlink(missing_ok=True)
        self._runners[bench].enter_context(store.held_by_runner())
        self._purges[bench] += 1
        return True

    def _collect(self, bench, fate, to_compare, giving_up=False):
        run = self._run(bench)
        if not run or fate == "fetch_fails":
            return
        self._fetched[run["id"]] = run["status"]
        reported = fate != "report_fails"
        if reported and run["status"] == "complete":
            self._reported.add(run["id"])
        if giving_up or (run["id"] in self._reported and reported):
            collection = {"at": next(self._clock), "folder": run["id"], "to_compare": list(to_compare)}
            collect.remove(self._store(bench), run["id"], collection)

    def _end(self, bench, status):
        store = self._store(bench)
        if store.runner_pid():
            write_json(store.manifest, read_json(store.manifest) | {"run": {"status": status}}, durable=False)
            write_json(store.outcome, {"status": status, "reason": None}, durable=False)
            self.kill(bench)

    def _store(self, bench):
        return Store(self._folder / bench / "drive")

    def _ask(self, question, bench):
        return question(self._folder / bench, standing.Wanted("A", None, None))

    def _run(self, bench):
        return next(iter(self._ask(standing.runs, bench)), None)

    def wait(self, bench):
        self._end(bench, "complete")

    def kill(self, bench):
        self._runners[bench].close()

    def stop(self, bench):
        self._end(bench, "stopped")
        self._collect(bench, "completes", ())

    def purges(self, bench):
        return self._purges[bench]

    def run_ids(self, bench):
        return self._ids[bench]

    def is_complete(self, run_id):
        run = self._run(run_id.split("-")[-1]) or {}
        return self._fetched.get(run_id) == "complete" or (run.get("id"), run.get("status")) == (run_id, "complete")

    def has_report(self, run_id):
        return run_id in self._reported

    def has_result(self, run_id, complete):
        return run_id in self._fetched and complete == (self._fetched[run_id] == "complete")


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    monkeypatch.setattr(collect, "remove_archives", lambda _: None)
    with Paper(tmp_path) as made:
        yield made


def play(folder, seeds):
    for seed in seeds:
        with Paper(folder / str(seed)) as world:
            user = User(world, seed)
            for _ in range(12):
                user.act()
            user.finish()
        shutil.rmtree(folder / str(seed), ignore_errors=True)


@pytest.mark.parametrize("seeds", [range(100), pytest.param(range(100, 2000), marks=pytest.mark.full)])
def test_no_sequence_purges_unasked_or_loses_a_result(paper, tmp_path, seeds):
    play(tmp_path, seeds)


@pytest.mark.parametrize(("row", "moves"), [("collected, waiting", "start"), ("complete", "replace")])
def test_the_sequences_find_a_wrong_row(paper, tmp_path, monkeypatch, row, moves):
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

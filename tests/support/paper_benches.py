"""Benches whose records and decisions are real, while their runs and fetches are simulated."""

import itertools
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

from ansible_collections.ssdlab.bench.plugins.module_utils.records.files import read_json, write_json
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import collect, standing
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.store import Store
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import bundle, decision
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run.company import Company
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support.command_sequences import BENCHES, World


class Paper(World, ExitStack):
    """Does what run.yml does, in the same order."""

    DRIVES = "A"

    def __init__(self, folder):
        super().__init__()
        self._folder, self._clock = folder, itertools.count(1)
        self._runners = {bench: self.enter_context(ExitStack()) for bench in BENCHES}
        self._ids = {bench: [] for bench in BENCHES}
        self._purges = dict.fromkeys(BENCHES, 0)
        self._fetched, self._reported = {}, set()
        self.enter_context(mock.patch("os.fsync", lambda _: None))
        self.enter_context(mock.patch.object(collect, "remove_archives", lambda _: None))

    def command(self, command, fates, method="trial", **variables):
        given = {"drive_serial": "A", "run_restart": command.restart, **dict(filter(None, [command.naming]))}
        work = self._work(given | variables, method)
        seen = [bench for bench in command.benches if fates[bench] != "away"]
        name = work["method"]["name"]
        sightings = {bench: {"method": name, "history": self._ask(standing.history, bench)} for bench in seen}
        now = next(self._clock)
        company = Company(dict.fromkeys(command.benches) | sightings, f"command{now}", now, command.restart)
        chosen = {bench: decision.decide(bench, self._in_the_way(bench, work), work, company) for bench in seen}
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

    def _work(self, given, method):
        work = {"settings": settings.read(given), "seed_given": False}
        return work | {"method": {"name": method}, "fingerprint": f"{method}{given.get('run_time_scale')}"}

    def _in_the_way(self, bench, work):
        return decision.in_the_way(self._ask(standing.runs, bench), self._ask(standing.queue, bench), work)

    def _manifest(self, run_id, bench, work):
        serial = work["settings"]["drive_serial"]
        return {
            "id": run_id,
            "bench": bench,
            "seed": 1,
            "run": {"status": "running", "started": None},
            "method": work["method"] | {"fingerprint": work["fingerprint"]},
            "variables": {name: work["settings"][name] for name in bundle.RECORDED_VARIABLES},
            "drive": {"key": serial, "serial": serial, "namespace": 1, "path": "/dev/a", "request": {"serial": serial}},
        }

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
            write_json(store.manifest, self._manifest(self._ids[bench][-1], bench, work), durable=False)
        store.outcome.unlink(missing_ok=True)
        self._runners[bench].enter_context(store.held_by_runner())
        self._purges[bench] += 1
        return True

    def _collect(self, bench, fate, to_compare, giving_up=False):
        if run := self._run(bench):
            self._fetch(run, fate, to_compare, giving_up)

    def _fetch(self, run, fate, to_compare, giving_up):
        if fate == "fetch_fails":
            return
        self._fetched[run["id"]] = run["status"]
        reported = fate != "report_fails"
        if reported and run["status"] == "complete":
            self._reported.add(run["id"])
        if giving_up or (run["id"] in self._reported and reported):
            collection = {"at": next(self._clock), "folder": run["id"], "to_compare": list(to_compare)}
            collect.remove(Store(Path(run["folder"])), run["id"], collection)

    def _end(self, bench, status):
        if self._store(bench).runner_pid():
            self._seal(self._store(bench), status)
            self.kill(bench)

    def _seal(self, store, status):
        write_json(store.manifest, read_json(store.manifest) | {"run": {"status": status, "started": 1}}, durable=False)
        write_json(store.outcome, {"status": status, "reason": None}, durable=False)

    def _store(self, bench):
        return Store(self._folder / bench / "drive")

    def _ask(self, question, bench):
        return question(self._folder / bench, *(standing.Wanted(each, None, None) for each in self.DRIVES))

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

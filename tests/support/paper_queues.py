"""Paper benches that are each given a queue. Its hand-over and its loop are real, and only the entries simulated."""

import base64
import io
import json
import os
import random
import tarfile
from contextlib import suppress
from types import SimpleNamespace
from unittest import mock

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.records.files import read_json, write_json
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import collect, handover, queue_handover, queue_main
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.queue import Queue
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import decision
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import queue as variables
from support.paper_benches import Paper

# What may become of each entry in turn, while the queue is waited for, killed or stopped.
ENDINGS = {
    "complete": ["complete"],
    "killed": ["complete", "complete", "failed", "refused", "interrupted", "power cut", "power cut"],
    "stopped": ["complete", "stopped"],
}


class PowerCutError(Exception):
    pass


def _bundle(manifest=None):
    packed, text = io.BytesIO(), json.dumps(manifest).encode()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        if manifest:
            member = tarfile.TarInfo("result/manifest.json")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    return packed.getvalue()


class PaperQueues(Paper):
    DRIVES = "ABA"
    SIZE = len(DRIVES)

    def __init__(self, folder, seed=0):
        super().__init__(folder)
        self._rng, self._endings = random.Random(seed), []
        # The ids of each queue's entries, and how each entry that has erased its drive last ended.
        self._entries, self._ended = {}, {}
        for module, name, stand_in in (
            (handover, "launch", self._launch),
            (queue_main, "_guarded", lambda _, orders, __: orders["drive"] | {"warnings": []}),
            (queue_main, "StopRequest", lambda: SimpleNamespace(check=lambda: None)),
            (queue_main.locks, "announce", lambda descriptor, _: os.close(descriptor)),
        ):
            self.enter_context(mock.patch.object(module, name, stand_in))

    def _work(self, given, method):
        own = variables.read(given | {"run_queue": [{"drive_serial": each} for each in self.DRIVES]})
        entry = {"seed_given": False, "method": {"name": method}, "fingerprint": method}
        entries = [entry | {"settings": each} for each in own["run_queue"]]
        return {"method": {"name": "queue"}, "fingerprint": method, "settings": own, "entries": entries}

    def _prepare(self, bench, chosen, work, fate):
        if chosen.move not in ("start", "resume", "replace") or fate == "refused":
            return chosen.move == "follow"
        found = self._in_the_way(bench, work)
        entries = decision.unfinished(work, chosen.move, found)
        if chosen.move == "replace":
            self._end(bench, "stopped")
            if fate == "fetch_fails":
                return False
            self._collect(bench, fate, (), giving_up=True)
        if chosen.move == "resume":
            for entry in found[0]["entries"]:
                if entry["status"] == "complete":
                    self._fetch(entry, fate, (), giving_up=False)
        else:
            self._ids[bench].append(f"20260101-{next(self._clock):06d}-{bench}")
            self._entries[self._ids[bench][-1]] = [f"{self._ids[bench][-1]}.{n}" for n in range(self.SIZE)]
        self._hand_over(bench, chosen, work, entries)
        return True

    def _hand_over(self, bench, chosen, work, entries):
        queue, queue_id, asked, sent = self._queue(bench), self._ids[bench][-1], [], []
        for entry in entries:
            number, begun = entry["work"]["settings"]["entry"], (entry["before"] or {}).get("begun")
            manifest = self._manifest(self._entries[queue_id][number - 1], bench, entry["work"])
            asked.append(manifest | {"folder": str(queue.root / f"entry-{number}")})
            orders = {"drive": manifest["drive"], "command": chosen.command, "setup": manifest if begun else None}
            packed = base64.b64encode(_bundle(None if begun else manifest))
            sent.append({"folder": asked[-1]["folder"], "orders": orders, "bundle": packed, "notify_url": None})
            sent[-1]["resumes"] = manifest["id"] if begun else None
        method = work["method"] | {"fingerprint": work["fingerprint"]}
        record = {"id": queue_id, "bench": bench, "method": method, "command": chosen.command, "entries": asked}
        resumes = queue_id if chosen.move == "resume" else None
        queue_handover.start(queue, None if resumes else record, resumes, _bundle(), sent)

    def _launch(self, store, program="main"):
        bench = store.path.parent.name
        if program == "queue_main":
            self._runners[bench].enter_context(store.held_by_runner())
            return
        ending, manifest = self._rng.choice(self._endings), read_json(store.manifest)
        if ending == "refused":
            raise UserError("It is mounted.")
        store.outcome.unlink(missing_ok=True)
        write_json(store.answer, {"refusal": None})
        write_json(store.manifest, manifest | {"run": {"status": "running", "started": 1}})
        self._purges[bench] += 1
        self._ended[manifest["id"]] = ending
        if ending == "power cut":
            raise PowerCutError
        if ending != "interrupted":
            self._seal(store, ending)

    def _end(self, bench, status):
        """The entries run only now, since nothing else can happen on paper while they do."""
        if self.goes_on_alone(bench):
            self._runners[bench].close()
            self._endings = ENDINGS[status]
            with suppress(PowerCutError):
                queue_main.main(self._queue(bench))

    def _collect(self, bench, fate, to_compare, giving_up=False):
        if not (queue := self._queue(bench).report()):
            return
        for entry in queue["entries"]:
            if entry.get("begun"):
                self._fetch(entry, fate, (), giving_up and entry["status"] == "complete")
        if giving_up or self.has_report(queue["id"]):
            to_compare = [] if giving_up else list(to_compare) or [bench]
            self._queue(bench).remove(queue["id"], {"at": next(self._clock), "to_compare": to_compare})

    def _queue(self, bench):
        return Queue(self._folder / bench)

    def _store(self, bench):
        return self._queue(bench).store

    def kill(self, bench):
        self._end(bench, "killed")

    def stop(self, bench):
        if queue := self._queue(bench).read():
            super().stop(bench)
            collect.note_compared(self._folder / bench, queue["id"])

    def goes_on_alone(self, bench):
        return bool(self._store(bench).runner_pid())

    def unfinished(self, run_id):
        return sum(self._ended.get(entry) != "complete" for entry in self._entries[run_id])

    def is_complete(self, run_id):
        queue = self._queue(run_id.split("-")[-1]).report() or {"entries": []}
        held = {entry["id"] for entry in queue["entries"] if entry["status"] == "complete"}
        return all(entry in held or self._fetched.get(entry) == "complete" for entry in self._entries[run_id])

    def has_report(self, run_id):
        return self._reported.issuperset(self._entries[run_id])

    def has_result(self, run_id, complete):
        begun = [entry for entry in self._entries[run_id] if entry in self._ended]
        return all(Paper.has_result(self, entry, self._ended[entry] == "complete") for entry in begun)

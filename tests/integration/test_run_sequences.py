"""The seeded sequences of test_decision.py, with the real playbooks, runners and loop devices."""

import re
import shutil

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.records.files import read_json
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.queue import Queue
from support.ansible import ENVIRONMENT, eventually, kill_and_await
from support.command_sequences import User, World
from support.drive_targets import sh
from support.runs import MIB, PURGE, counters, loop_device, small_file_system, timed

pytestmark = pytest.mark.full
BENCHES = ("one", "two")
SIZE = 4 * MIB
CHART = {"name": "speed", "kind": "timeline", "title": "Speed", "x": "time", "y": "iops"}
MOVES = {"follow": "will follow", "resume": "will resume", "keep": r"\S+ is complete and collected"}


class Real(World):
    """A flag file lets a bench's fio start, makes its fio fail the checks, or makes gnuplot fail in its result."""

    # Which of fio's commands wait for the flag, by folder and arguments.
    HELD = "*exec_prerun*"

    def __init__(self, lab):
        self._lab, self._flags = lab, lab.folder / "flags"
        self._flags.mkdir()
        self._method = lab.method(PURGE, timed("read", 0.3, needs="purge", charts=[CHART]))
        self._devices = {bench: loop_device(lab, SIZE, bench) for bench in BENCHES}
        self._results = {bench: small_file_system(lab, f"results-{bench}", "256m") for bench in BENCHES}
        self._before = {bench: counters(device)["discarded"] for bench, device in self._devices.items()}
        for bench in BENCHES:
            flag = self._flags / bench
            self._script(
                f"fio-{bench}",
                f'[ "$1" = --version ] && [ -e {flag}.refused ] && exit 1',
                f'case "$PWD $*" in {self.HELD}) until [ -e {flag}.go ]; do sleep 0.1; done;; esac',
                f'exec {lab.fio} "$@"',
            )
        self._script(
            "gnuplot",
            *(
                f"case $PWD in */results-{name}/*) [ -e {self._flags / name}.report_fails ] && exit 1;; esac"
                for name in BENCHES
            ),
            f'exec {shutil.which("gnuplot")} "$@"',
        )

    def _script(self, name, *lines):
        (self._flags / name).write_text("\n".join(["#!/bin/sh", *lines, ""]))
        (self._flags / name).chmod(0o755)

    def _set_up(self, fates):
        for flag in self._flags.glob("*.*"):
            flag.unlink()
        for bench in BENCHES:
            (self._flags / f"{bench}.{fates.get(bench)}").touch()
            away = {"ansible_connection": "ssh", "ansible_host": "127.0.0.1", "ansible_port": 1}
            self._lab.bench(
                bench,
                drive_path=self._devices[bench],
                run_method=self._method,
                results_dir=self._results[bench],
                tools_fio=self._flags / f"fio-{bench}",
                **(away if fates.get(bench) == "away" else {}),
            )

    def command(self, command, fates):
        self._set_up(fates)
        variables = {"run_restart": command.restart, **dict(filter(None, [command.naming]))}
        environment = {"PATH": f"{self._flags}:{ENVIRONMENT['PATH']}"}
        playing = self._lab.start("run", "-l", ",".join(command.benches), environment=environment, **variables)
        eventually(lambda: self._steer(playing, command.benches, fates), "the end of the command", 600)
        output = playing.wait().output
        for folder in self._results.values():
            sh("mount", "-o", "remount,rw", folder)
        for bench in BENCHES:
            if (self._flags / f"{bench}.go").exists():
                self.wait(bench)
        said = [
            (bench, move)
            for bench in BENCHES
            for move, words in MOVES.items()
            if re.search(f"{bench}: {words}", output)
        ]
        return dict(said)

    def _steer(self, playing, benches, fates):
        output = playing.log.read_text()
        for bench in benches:
            if re.search(f"^{bench}: (will follow|.* goes on if)", output, re.MULTILINE) and self._is_held(bench):
                if fates[bench] == "killed":
                    self.kill(bench)
                elif fates[bench] == "outlasts":
                    if re.search(f"^{bench}: (trial is running|entry 2/2)", output, re.MULTILINE):
                        playing.kill()
                else:
                    if fates[bench] == "fetch_fails":
                        sh("mount", "-o", "remount,ro", self._results[bench])
                    (self._flags / f"{bench}.go").touch()
        return playing.process.poll() is not None

    def _store(self, bench):
        return next((store for store in self._lab.stores() if store.path.name.startswith(f"device-{bench}")), None)

    def _is_held(self, bench):
        """Whether its runner has purged, and waits for fio."""
        store = self._store(bench)
        return store and store.runner_pid() and store.progress.exists() and any(store.result.glob("raw/*-read"))

    def wait(self, bench):
        if store := self._store(bench):
            (self._flags / f"{bench}.go").touch()
            eventually(lambda: not store.runner_pid(), "the end of the run")
            (self._flags / f"{bench}.go").unlink()

    def kill(self, bench):
        if (store := self._store(bench)) and (pid := store.runner_pid()):
            kill_and_await(pid)

    def stop(self, bench):
        self._set_up({})
        self._lab.play("stop", "-l", bench).ok()

    def purges(self, bench):
        return (counters(self._devices[bench])["discarded"] - self._before[bench]) // SIZE

    def _manifests(self, bench):
        store = self._store(bench)
        paths = [*self._results[bench].glob("2*/manifest.json"), *([store.manifest] if store else [])]
        return {manifest["id"]: manifest for manifest in map(read_json, paths)}

    def run_ids(self, bench):
        return sorted(self._manifests(bench))

    def _folder(self, run_id):
        return self._results[run_id.split("-")[2]] / run_id

    def is_complete(self, run_id):
        return self._manifests(run_id.split("-")[2])[run_id]["run"]["status"] == "complete"

    def has_report(self, run_id):
        summary = read_json(self._folder(run_id) / "summary.json") or {}
        on_bench = (store := self._store(run_id.split("-")[2])) and read_json(store.manifest)["id"] == run_id
        return summary.get("status") == "complete" and (self._folder(run_id) / "report.html").exists() and not on_bench

    def has_result(self, run_id, complete):
        return complete == (read_json(self._folder(run_id) / "manifest.json")["run"]["status"] == "complete")


class RealQueue(Real):
    """One bench, with a queue of two runs. Its faults meet the second."""

    SIZE, HELD = 2, "*/entry-2-*exec_prerun*"

    def __init__(self, lab):
        super().__init__(lab)
        self._method, self._queue, self._entries = [self._method] * 2, Queue(lab.state), {}

    def _store(self, _):
        return next(iter(self._queue.stores()[1:]), None)

    def _await_its_turn(self, bench):
        eventually(lambda: self._is_held(bench) or not self.goes_on_alone(bench), "the second entry")

    def wait(self, bench):
        (self._flags / f"{bench}.go").touch()
        eventually(lambda: not self.goes_on_alone(bench), "the end of the queue")
        (self._flags / f"{bench}.go").unlink()

    def kill(self, bench):
        """As a power cut would."""
        self._await_its_turn(bench)
        if pid := self._queue.store.runner_pid():
            kill_and_await(pid)
        super().kill(bench)

    def goes_on_alone(self, _):
        return bool(self._queue.store.runner_pid())

    def _manifests(self, bench):
        paths = [*self._results[bench].glob("2*/manifest.json"), *(store.manifest for store in self._lab.stores())]
        return {manifest["id"]: manifest for manifest in map(read_json, paths)}

    def run_ids(self, _):
        for queue in filter(None, [self._queue.read(), *map(read_json, self._lab.state.glob("queue*.collected"))]):
            self._entries[queue["id"]] = [entry["id"] for entry in queue["entries"]]
        return sorted(self._entries)

    def unfinished(self, run_id):
        return sum(not Real.is_complete(self, entry) for entry in self._entries[run_id])

    def is_complete(self, run_id):
        return not self.unfinished(run_id)

    def has_report(self, run_id):
        reports = [(self._folder(entry) / "report.html").exists() for entry in self._entries[run_id]]
        return self.is_complete(run_id) and all(reports) and (self._queue.read() or {}).get("id") != run_id

    def has_result(self, run_id, complete):
        first, second = self._entries[run_id]
        return Real.has_result(self, first, complete=True) and Real.has_result(self, second, complete)


@pytest.mark.parametrize(("world", "seed"), [(Real, 0), (Real, 111), (RealQueue, 127)])
def test_no_sequence_purges_unasked_or_loses_a_result(lab, world, seed):
    user = User(world(lab), seed, BENCHES[: 2 if world is Real else 1])
    for _ in range(8):
        user.act()
    user.finish()
    print(*user.story, sep="\n")

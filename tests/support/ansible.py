"""Runs the playbooks as a user does, on local benches that a test describes."""

import json
import os
import re
import select
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from ansible_collections.ssdlab.bench.plugins.module_utils.runner.store import Store
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import fio_archive

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
ENVIRONMENT = {
    **os.environ,
    "ANSIBLE_CONFIG": str(ROOT / "ansible.cfg"),
    "ANSIBLE_NOCOLOR": "1",
    "LC_ALL": "C.UTF-8",
    "PATH": f"{BIN}:{os.environ['PATH']}",
}
QUICK = {"run_time_scale": 0.0005, "run_size_scale": 0.001}


def eventually(condition, what, seconds=180):
    """Wait for a state. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"never saw {what}"
        time.sleep(0.02)
    return found


def copy_of_the_collection(collections):
    """One that a test may add to."""
    copy = collections / "ansible_collections/ssdlab/bench"
    for part in ("plugins", "roles", "playbooks", "templates", "methods", "meta", "sample"):
        shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "galaxy.yml", copy)
    return copy


def kill_and_await(pid):
    """A dying process keeps its hold on a disk for a moment after it has left its folder and its lock."""
    with suppress(ProcessLookupError), os.fdopen(os.pidfd_open(pid), "rb", buffering=0) as process:
        signal.pidfd_send_signal(process.fileno(), signal.SIGKILL)
        assert select.select([process], [], [], 180)[0], f"never saw the end of process {pid}"


def _whole(value):
    """Ansible splits name=value at each space, and the clone's path may have one."""
    return f"'{value}'" if isinstance(value, Path) and " " in str(value) else value


def read_journal(path):
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


@dataclass
class Played:
    code: int
    output: str

    def ok(self):
        assert self.code == 0, self.output
        return self

    def refused(self, *words):
        assert self.code != 0, self.output
        assert all(word in self.output for word in words), self.output
        return self

    def modules_up_to(self, last):
        """Those that ran on a bench, from the output of -vvv."""
        ran = re.findall(r"^Using module file .*/(\w+)\.py$", self.output, re.MULTILINE)
        return ran[: ran.index(last) + 1]

    def suggestion(self, variable):
        """The one command in the output that sets this variable, as a user would copy it."""
        (line,) = {line.strip() for line in self.output.splitlines() if "ansible-playbook" in line and variable in line}
        return line


class Playing:
    """A playbook in the background, in a process group of its own."""

    def __init__(self, command, log, cwd, environment):
        self.log = log
        with log.open("w") as file:
            self.process = subprocess.Popen(
                command,
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
            )

    def wait(self, seconds=1500):
        played = Played(self.process.wait(seconds), self.log.read_text())
        assert "Traceback" not in played.output, played.output
        return played

    def kill(self):
        """As a power cut on the controller would. Ansible's workers have sessions of their own."""
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGSTOP)
            workers = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()
            for pid in [*map(int, workers), self.process.pid]:
                with suppress(ProcessLookupError):
                    os.killpg(pid, signal.SIGKILL)
            self.process.wait()


@dataclass
class Result:
    path: Path

    @property
    def summary(self):
        return json.loads((self.path / "summary.json").read_text())

    @property
    def manifest(self):
        return json.loads((self.path / "manifest.json").read_text())

    @property
    def journal(self):
        return read_journal(self.path / "journal.jsonl")

    def points(self, phase):
        return self.summary["phases"][phase]["points"]

    def warnings(self, kind):
        return [warning for warning in self.summary["warnings"] if warning["kind"] == kind]

    def with_free_flash(self):
        """The phases that are not settled by what was written. By its speed, any may be on a busy machine."""
        return [each["phase"] for each in self.warnings("not_settled") if "however flat they look" in each["message"]]


class Lab(ExitStack):
    """A folder with an inventory, its results, and its benches' state. Leaving it ends all that it started."""

    def __init__(self, folder, fio):
        super().__init__()
        self.folder, self.fio = folder, fio
        self.inventory = folder / "hosts.yml"
        self.results_dir = folder / "results"
        self.state = folder / "state"
        self._hosts = {}
        self._plays = 0
        self.callback(self._end_runners)

    def bench(self, name="bench1", **variables):
        """Add or replace a local bench. With no drive_path it gets a scratch file; None leaves a variable out."""
        scratch = (
            {} if "drive_path" in variables else {"drive_path": self.folder / f"{name}.img", "drive_size": "64MiB"}
        )
        local = {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}
        own = {"run_state_dir": self.state, "results_dir": self.results_dir, "tools_fio": self.fio}
        given = {**local, **own, **scratch, **variables}
        kept = {key: value for key, value in given.items() if value is not None}
        self._hosts[name] = json.loads(json.dumps(kept, default=str))
        self.inventory.write_text(yaml.safe_dump({"benches": {"hosts": self._hosts}}, allow_unicode=True))

    def method(self, *phases, **keys):
        """Write a method file, and return its path."""
        path = self.folder / f"{keys.get('name', 'trial')}.yml"
        path.write_text(yaml.safe_dump({"name": "trial", **keys, "phases": list(phases)}, sort_keys=False))
        return path

    def playbook(self, **play):
        """Write a user's own play over the benches, and return its path."""
        path = self.folder / "own-play.yml"
        path.write_text(yaml.safe_dump([{"hosts": "benches", "gather_facts": False, **play}]))
        return path

    def unpack_fio(self, folder):
        """Put the pinned fio at `folder`/bin/fio on guests that are not provisioned."""
        unpack = {"src": str(fio_archive.archive("x86_64")), "dest": folder}
        self.play(self.playbook(tasks=[{"ansible.builtin.unarchive": unpack}])).ok()

    def start(self, playbook, *arguments, environment=(), **variables):
        """`playbook` is one of ours by name, or a path. `variables` go in as -e name=value, so as strings."""
        extra = [word for name, value in variables.items() for word in ("-e", f"{name}={_whole(value)}")]
        command = [
            BIN / "ansible-playbook",
            "-i",
            self.inventory,
            playbook if isinstance(playbook, Path) else ROOT / "playbooks" / f"{playbook}.yml",
            *arguments,
            *extra,
        ]
        return self._start(command, environment)

    def paste(self, line):
        return self._start(["sh", "-c", line], ()).wait()

    def _start(self, command, environment):
        self._plays += 1
        playing = Playing(command, self.folder / f"play{self._plays}.log", self.folder, ENVIRONMENT | dict(environment))
        self.callback(playing.kill)
        return playing

    def play(self, playbook, *arguments, **variables):
        return self.start(playbook, *arguments, **variables).wait()

    def results(self):
        return [Result(path.parent) for path in sorted(self.results_dir.glob("2*/manifest.json"))]

    def result(self):
        (only,) = self.results()
        return only

    def stores(self):
        return [Store(path.parents[1]) for path in sorted(self.state.glob("*/result/manifest.json"))]

    def await_step(self, **wanted):
        """Wait until a runner is in a step with these values in its progress file, and return its store."""

        def found():
            for store in self.stores():
                with suppress(FileNotFoundError):
                    if wanted.items() <= json.loads(store.progress.read_text()).items():
                        return store
            return None

        return eventually(found, f"a step with {wanted}")

    def _end_runners(self):
        for store in [Store(self.state / "queue"), *self.stores()]:
            if pid := store.runner_pid():
                kill_and_await(pid)

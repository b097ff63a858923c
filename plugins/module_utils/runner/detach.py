"""Starts a runner that outlives Ansible and the login session."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .store import Store


def python(program: str, store: Store) -> list[str]:
    """The command for one of this package's programs, from the folder of the code."""
    return [sys.executable, "-E", "-s", "-B", "-m", f"bench.runner.{program}", str(store.path)]


def start_runner(store: Store, program: str) -> None:
    code, command = store.path / "code", python(program, store)
    if os.geteuid() == 0 and Path("/run/systemd/system").is_dir() and _start_unit(store, code, command):
        return
    with store.log.open("ab") as log:
        subprocess.Popen(command, cwd=code, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)


def _start_unit(store: Store, code: Path, command: list[str]) -> bool:
    """A transient unit outlives logind's KillUserProcesses, and can keep the bench awake."""
    inhibit = [
        "systemd-inhibit",
        "--what=sleep:idle:handle-lid-switch",
        "--who=ssdlab.bench",
        "--why=A drive is being measured",
    ]
    can_inhibit = shutil.which(inhibit[0]) and not subprocess.run([*inhibit, "true"], capture_output=True).returncode
    properties = {
        # Otherwise systemd-run succeeds even if the unit cannot open its log or start its program.
        "Type": "exec",
        "WorkingDirectory": code,
        "StandardOutput": f"append:{store.log}",
        "LimitMEMLOCK": "infinity",
        "TasksMax": "infinity",
        # An erase goes on even if the runner is killed.
        "KillMode": "process",
        # Or needrestart would restart the run after an upgrade of any library that it uses.
        "RefuseManualStop": "yes",
        # Or an fio that ran out of memory would look like a request to stop.
        "OOMPolicy": "continue",
    }
    unit = [
        "systemd-run",
        "--quiet",
        "--collect",
        f"--unit=ssdlab-{os.urandom(4).hex()}",
        f"--setenv=PATH={os.environ['PATH']}",
    ]
    unit += [f"--property={name}={value}" for name, value in properties.items()]
    program, *arguments = [*(inhibit if can_inhibit else []), *command]
    # systemd expands variables in the arguments alone, and takes % as it stands.
    escaped = [word.replace("$", "$$") for word in arguments]
    return not subprocess.run([*unit, program, *escaped], capture_output=True).returncode

"""What cssd.yml does to a device, seen from the device."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml

from support.ansible import QUICK, ROOT
from support.drive_targets import digest, sh
from support.planning import PM983_BYTES
from support.runs import FILL, MIB, PURGE, counters, loop_device, paused, small_file_system
from support.write_pauses import pauses_s


def blank_sectors(path):
    data = path.read_bytes()
    return [start for start in range(0, len(data), 512) if not any(data[start : start + 512])]


@pytest.mark.full
def test_each_fill_writes_every_byte_and_the_trim_takes_the_last_quarter(lab):
    size, backing = 16 * MIB + 81_920, lab.folder / "drive.img"
    device = loop_device(lab, size)
    lab.bench(drive_path=device, run_time_scale=0.003, run_size_scale=0.0005, run_only="precondition")
    playing = lab.start("cssd")
    with paused(lab.await_step(phase="fill", kind="rest", step_number=3)):
        assert blank_sectors(backing) == []
        sh("fallocate", "--punch-hole", "--length", size, backing)
        before = counters(device)
    with paused(lab.await_step(phase="fill", kind="rest", step_number=6)):
        assert blank_sectors(backing) == []
        assert counters(device)["written"] - before["written"] == size
    playing.wait().ok()
    assert blank_sectors(backing) == list(range(size * 3 // 4, size, 512))
    assert counters(device)["discarded"] - before["discarded"] == size // 4


@pytest.mark.rate
@pytest.mark.full
def test_idle_times_are_right_within_100_ms_at_the_device(lab):
    # These steps are so short that a journal write to a busy disk could outlast one.
    in_ram = small_file_system(lab, "ram", "200m")
    lab.state = in_ram / "state"
    device = loop_device(lab, 64 * MIB, bytes_s=400 * MIB, folder=in_ram)
    steps = [
        {"prepare": {"pattern": "seq", "bs": "128KiB", "qd": 256, "read_pct": 0, "bytes": "50%"}},
        {"measure": {"pattern": "seq", "bs": "128KiB", "qd": 256, "read_pct": 0, "time": "200ms", "log": True}},
    ]
    idles = [0.25, 0.5, 1.5, 3]
    lab.bench(drive_path=device)
    method = lab.method({"name": "reclaim", "sweep": {"idle": [f"{idle}s" for idle in idles]}, "steps": steps})
    assert pauses_s(device, lambda: lab.play("run", run_method=method).ok()) == pytest.approx(idles, abs=0.1)


def test_check_gives_the_full_scale_plan_and_writes_nothing(lab, fio):
    device = loop_device(lab, PM983_BYTES)
    lab.bench(drive_path=device, tools_fio=None)
    before, home = counters(device), lab.folder / "home"
    output = lab.start("cssd", "--check", environment={"XDG_CACHE_HOME": str(home)}).wait().ok().output
    hours, terabytes = map(float, re.search(r"Total +(\S+) +(\S+)", output).groups())
    # Two fills and seven half fills are 5.28 TB; the rests alone are 4.3 hours.
    assert 5.28 < terabytes < 6.5
    assert 5.4 < hours < 8
    assert "Speeds assumed" in output
    assert [counters(device)[key] - before[key] for key in ("written", "discarded")] == [0, 0]
    assert not lab.state.exists()
    assert not home.exists()
    folder = lab.results_dir / "plan-bench1-cssd"
    assert json.loads((folder / "plan.json").read_text())["capacity_bytes"] == PM983_BYTES
    jobs = list(folder.glob("jobs/*.fio"))
    assert len([job for job in jobs if not job.stem.endswith("-probe")]) == 6
    for job in jobs:
        sh(fio, "--parse-only", "--warnings-fatal", f"--filename={device}", job)


@pytest.mark.full
def test_a_stored_job_runs_under_bare_fio(lab, fio):
    lab.bench(drive_path=lab.folder / "a: b#$c.img", drive_size="8MiB")
    output = lab.play("run", run_method=lab.method(PURGE, FILL)).ok().output
    assert output.splitlines()[-1] == f"Report: {lab.result().path}/report.html"
    assert "TASK" not in output
    device = loop_device(lab, 8 * MIB)
    before = counters(device)["written"]
    sh(fio, f"--filename={device}", lab.result().path / "jobs/fill.fio", "--section=fill", cwd=lab.folder)
    assert counters(device)["written"] - before == 8 * MIB


def test_bad_input_is_refused_before_the_bench_is_touched(lab):
    forbidden = lab.method(FILL | {"needs": [], "fio": {"exec_prerun": "touch ran"}})
    cases = {
        "variable": (
            {"run_time_scal": 1},
            r"hosts\.yml, line \d+: run_time_scal is not .* Did you mean run_time_scale\?",
        ),
        "phase": ({"run_skip": "fil"}, r"run_skip: fil is not a phase of cssd\. Did you mean fill\?"),
        "scale": ({"run_time_scale": 0}, r"run_time_scale: 0 is not allowed\. Give a number above 0"),
        "option": ({"run_fio_options": {"filename": "x"}}, r"run_fio_options.* filename is not an allowed fio option"),
        "method": ({"run_method": forbidden}, r"trial\.yml, line \d+ \(phases\[0\]\.fio\.exec_prerun\)"),
        "name": ({"run_method": "csd"}, r"Did you mean cssd\?"),
    }
    for name, (variables, _) in cases.items():
        # Any task on one of these benches would fail with another message.
        lab.bench(name, ansible_python_interpreter="/nonexistent", **{"run_method": "cssd", **variables})
    output = lab.play("run").refused().output
    for name, (_, message) in cases.items():
        assert re.search(rf"^{name}: .*{message}", output, re.MULTILINE), output
    assert {path.name for path in lab.folder.iterdir()} == {"hosts.yml", "trial.yml", "play1.log"}


def test_what_cannot_work_is_refused_with_the_target_unchanged(lab, fio):
    picky = lab.folder / "picky-fio"
    picky.write_text(f'#!/bin/sh\n[ "$1" = --parse-only ] && set -- --no_such_option "$@"\nexec {fio} "$@"\n')
    picky.chmod(0o755)
    cases = {
        "small": ({"run_size_scale": 1}, "too small for the method.*run_size_scale"),
        "no_fio": ({"tools_fio": "/bin/true"}, "is not an fio that runs"),
        "rejected": ({"tools_fio": picky}, "fio does not accept the jobs"),
        "unreadable": (
            {"run_fio_options": {"sqthread_poll": 1, "sqthread_poll_cpu": 8000}},
            "A short read with the method's",
        ),
    }
    for name, (variables, _) in cases.items():
        device = loop_device(lab, name=name)
        with open(device, "r+b") as drive:
            drive.write(b"someone's data")
        lab.bench(name, drive_path=device, **QUICK | variables)
    before = {path: digest(path) for path in lab.folder.glob("*.img")}
    output = lab.play("cssd", run_only="precondition").refused().output
    for name, (_, message) in cases.items():
        assert re.search(rf"^{name}: .*{message}", output, re.MULTILINE), output
    assert {path: digest(path) for path in before} == before
    assert lab.stores() == lab.results() == []


@pytest.mark.full
def test_make_demo_in_a_fresh_clone_as_an_ordinary_user(lab):
    home = Path(lab.enter_context(tempfile.TemporaryDirectory()))
    sh("git", "clone", "--quiet", ROOT, home / "clone")
    sh("chown", "-R", "65534:65534", home)
    user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    environment = [
        "env",
        "-u",
        "XDG_CACHE_HOME",
        "-u",
        "PIP_FIND_LINKS",
        f"HOME={home}",
        # Ansible takes the home from the password file, where this user has none.
        f"ANSIBLE_REMOTE_TMP={home}/.ansible/tmp",
        "USER=nobody",
        "LOGNAME=nobody",
        "PATH=/usr/bin:/bin",
    ]
    done = subprocess.run(
        [*user, *environment, "make", "demo"],
        cwd=home / "clone",
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    (report,) = map(Path, re.findall(r"^Report: (.+)", done.stdout, re.MULTILINE))
    summary = json.loads(report.with_name("summary.json").read_text())
    assert summary["status"] == "complete"
    assert all(value is not None for phase in summary["phases"].values() for value in phase["scores"].values())
    phases = yaml.safe_load((ROOT / "methods/cssd.yml").read_text())["phases"]
    asked = {f"{phase['name']}-{chart['name']}" for phase in phases for chart in phase.get("charts", [])}
    assert asked <= {path.stem for path in report.parent.glob("charts/*.svg")}
    assert sh("git", "-c", "safe.directory=*", "status", "--porcelain", cwd=home / "clone") == ""

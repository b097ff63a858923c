"""Database runs through the real playbook, with a real MariaDB on a loop device."""

import hashlib
import json
import os
import re
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from support.ansible import eventually, kill_and_await
from support.drive_targets import sh
from support.runs import MIB, PURGE, loop_device

pytestmark = pytest.mark.needs("loop", "mounts", "mariadbd", "sysbench")

SIZE = 256 * MIB
TINY = {"size": "1MiB", "buffer_pool": "16MiB", "redo_log": "16MiB"}


def database(lab, seconds):
    step = {"oltp": TINY | {"threads": 2, "time": f"{seconds}s"}}
    return lab.method(PURGE, {"name": "db", "needs": ["purge"], "steps": [step]})


def signatures(device):
    return sh("wipefs", "--no-act", "--noheadings", "--output", "TYPE", device).split()


class Measuring:
    """A run that has been caught while sysbench measures."""

    def __init__(self, lab, device, playing):
        self.device, self.playing = device, playing
        self.runner = lab.await_step(kind="oltp").runner_pid()
        # Held open, or the kernel gives its number to the next namespace. That keeps no process or mount alive.
        self.namespace = lab.enter_context(open(f"/proc/{self.runner}/ns/pid_for_children", "rb"))  # noqa: SIM115
        eventually(lambda: "sysbench" in self.enclosed().values(), "sysbench")
        (self.server,) = (pid for pid, name in self.enclosed().items() if name == "mariadbd")
        assert self.is_mounted()
        assert "ssdlab-oltp" not in Path("/proc/self/mountinfo").read_text()

    def enclosed(self):
        """The name of each process in the run's PID namespace, by its id."""
        found = {}
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if os.path.samestat((process / "ns/pid").stat(), os.fstat(self.namespace.fileno())):
                    found[int(process.name)] = (process / "comm").read_text().strip()
        return found

    def is_mounted(self):
        """In any namespace."""
        return Path("/sys/fs/ext4", Path(self.device).name).exists()

    def leftovers(self):
        return [*self.enclosed().values(), *(["the mount"] if self.is_mounted() else [])]

    def kill(self):
        kill_and_await(self.runner)
        self.playing.wait().refused("killed")
        eventually(lambda: not self.leftovers(), "the end of the server and its mount")
        assert signatures(self.device) == ["ext4"]


@pytest.fixture
def device(lab):
    made = loop_device(lab, SIZE)
    lab.bench(drive_path=made)
    return made


@pytest.mark.full
def test_the_method_runs_to_a_report_and_leaves_nothing(lab):
    device = loop_device(lab, 2 * SIZE)
    lab.bench(drive_path=device)
    scaled = {"run_time_scale": 0.0005, "run_size_scale": 0.0002, "drive_spare_pct": 50}
    run = Measuring(lab, device, lab.start("run", run_method="oltp", **scaled))
    sockets = {os.readlink(link) for link in Path(f"/proc/{run.server}/fd").iterdir() if link.is_socket()}
    tcp = "".join(table.read_text() for table in Path("/proc/net").glob("tcp*")).split()
    assert sockets
    assert not any(name.strip("socket:[]") in tcp for name in sockets)
    run.playing.wait().ok()

    assert run.leftovers() == []
    assert signatures(device) == []
    with open(device, "rb") as drive:
        drive.seek(SIZE)
        assert drive.read() == bytes(SIZE)
    result = lab.result()
    assert [line["kind"] for line in result.journal if "oltp" in line["kind"]] == ["oltp_load", *["oltp"] * 5]
    points = result.points("transactions")
    assert [point["threads"] for point in points] == [2, 4, 8, 16, 32]
    for point in points:
        said = (result.path / "raw" / point["steps"][0] / "sysbench.txt").read_text()

        def own(pattern, said=said):
            return float(re.search(pattern, said)[1])

        assert own(r"Number of threads: (\d+)") == point["threads"]
        assert point["tps"] == pytest.approx(own(r"transactions: +\d+ +\(([\d.]+)"), rel=0.05)
        assert point["lat_mean_us"] == pytest.approx(1000 * own(r"avg: +([\d.]+)"), abs=10)
        # sysbench rounds the rank to the nearest, where we round it up.
        assert 0.98 * 1000 * own(r"99th percentile: +([\d.]+)") <= point["lat_us"]["99"] <= point["lat_us"]["max"]
        # Each client commits in turn, and a commit is a write.
        assert point["write"]["iops"] * point["threads"] > point["tps"] / 2
    assert result.summary["phases"]["transactions"]["scores"]["best_tps"] == max(point["tps"] for point in points)
    assert len(list(result.path.glob("charts/transactions*.png"))) == 4
    assert result.manifest["tools"]["sysbench"]["version"] in sh("sysbench", "--version")
    assert result.manifest["tools"]["mariadb"]["version"] in (result.path / "report.html").read_text()


@pytest.mark.full
def test_check_mode_estimates_and_writes_nothing(lab, device):
    lab.play("run", "--check", run_method="oltp", run_size_scale=0.001).ok()
    plan = json.loads((lab.results_dir / "plan-bench1-oltp/plan.json").read_text())
    assert plan["estimate"]["seconds"] > 5 * 25 * 60
    assert hashlib.sha256(Path(device).read_bytes()).digest() == hashlib.sha256(bytes(SIZE)).digest()


@pytest.mark.full
def test_a_stop_leaves_nothing(lab, device):
    run = Measuring(lab, device, lab.start("run", run_method=database(lab, 600)))
    run.playing.kill()
    lab.play("stop").ok()
    assert run.leftovers() == []
    assert signatures(device) == []
    assert (lab.result().summary["status"], lab.result().points("db")) == ("stopped", [])


@pytest.mark.full
def test_a_server_that_dies_fails_the_run_and_leaves_nothing(lab, device):
    run = Measuring(lab, device, lab.start("run", run_method=database(lab, 600)))
    os.kill(run.server, signal.SIGKILL)
    run.playing.wait().refused("failed")
    assert run.leftovers() == []
    assert signatures(device) == []
    assert (lab.result().summary["status"], lab.result().points("db")) == ("failed", [])


@pytest.mark.full
def test_a_killed_run_leaves_no_server_and_resumes_over_its_own_file_system(lab, device):
    method = database(lab, 5)
    Measuring(lab, device, lab.start("run", run_method=method)).kill()
    lab.play("run", run_method=method).ok()
    result = lab.result()
    assert result.summary["status"] == "complete"
    assert len(result.points("db")) == len(result.warnings("resumed")) == 1
    assert [line["kind"] for line in result.journal[-4:]] == ["resume", "purge", "oltp_load", "oltp"]
    assert signatures(device) == []


@pytest.mark.full
def test_after_a_kill_only_the_untouched_file_system_gives_way_to_a_new_run(lab, device):
    method = database(lab, 600)
    Measuring(lab, device, lab.start("run", run_method=method)).kill()
    left = Path(device).read_bytes()
    point = lab.folder / "mounted"
    point.mkdir()
    sh("mount", device, point)
    try:
        (point / "thesis.txt").write_text("mine")
    finally:
        sh("umount", point)
    lab.play("run", run_method=method).refused("holds data", "drive_allow_data_loss")
    Path(device).write_bytes(left)
    lab.play("run", run_method=lab.method(PURGE, name="other"), run_restart="true").ok()
    assert [result.summary["status"] for result in lab.results()] == ["failed", "complete"]


@pytest.mark.full
def test_a_scratch_file_has_no_counters_and_keeps_no_loop_device(lab):
    lab.bench(drive_size="256MiB")
    lab.play("run", run_method=database(lab, 1)).ok()
    (point,) = lab.result().points("db")
    assert point["tps"] > 0
    assert (point["iops"], point["bw_bytes_s"]) == (None, None)
    assert sh("losetup", "--associated", lab.folder / "bench1.img") == ""
    assert signatures(lab.folder / "bench1.img") == []

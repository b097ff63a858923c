"""The planner's estimate of a result, against one that fio wrote, and as --check shows it."""

import gzip
import json

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from support.direct import DirectRun
from support.runs import FILL, PURGE, counters, loop_device, small_file_system


def test_the_estimate_is_near_a_real_result(lab):
    mix = {"pattern": "rnd", "bs": "4KiB", "read_pct": 70, "threads": 4, "rate": 4000, "time": "3s", "log": True}
    method = lab.method(PURGE, FILL, {"name": "mix", "steps": [{"measure": mix}]})
    folder = DirectRun(lab, lab.folder / "drive.img", method, size=2**23).wait().path
    estimate = json.loads((folder / "plan.json").read_text())["estimate"]
    logs = list(folder.glob("raw/*/*.log.gz"))
    rows = sum(gzip.decompress(log.read_bytes()).count(b"\n") for log in logs)
    # 4 threads with 5 logs each, and a row for each direction in each of 30 windows.
    assert len(logs) == 20
    assert 600 <= rows <= 1300
    # The folder of each step counts as a file.
    assert estimate["result_files"] == len([*folder.glob("raw/0*"), *folder.glob("raw/0*/*"), *folder.glob("jobs/*")])
    real = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    assert real / 1.5 < estimate["result_bytes"] < 3 * real


@pytest.mark.full
def test_check_shows_that_each_method_s_result_arrives_from_122_tb(lab):
    # tmpfs holds a sparse file of any size, and takes memory only for what is written.
    roomy = small_file_system(lab, "roomy", "1t")
    device = loop_device(lab, 122_880 * 10**9, folder=roomy)
    for name in load.built_in_names():
        # etcd runs on a file system only.
        target = {"drive_path": None, "drive_directory": lab.folder} if name == "etcd" else {"drive_path": device}
        lab.bench(name, **target, run_method=name, run_state_dir=roomy / "state", results_dir=roomy / name)
    # One at a time, since they share the device.
    output = lab.play("run", "--check", "--forks=1").ok().output
    assert output.count("within the limits of 256 GiB and 500,000 files") == len(load.built_in_names())
    assert "Result: about 22.3" in output


@pytest.mark.full
def test_a_run_whose_result_could_not_arrive_leaves_the_drive_alone(lab):
    device = loop_device(lab)
    before = counters(device)["discarded"]
    lab.bench(drive_path=device)
    logged = {"pattern": "rnd", "bs": "4KiB", "read_pct": 100, "time": "1s", "threads": 1024, "parts": 100, "log": True}
    method = lab.method(PURGE, {"name": "many", "steps": [{"measure": logged}]})
    for arguments in (["--check"], []):
        lab.play("run", *arguments, run_method=method).refused("the limit is 500,000", "Phase many", "run_only")
    assert (counters(device)["discarded"], lab.stores()) == (before, [])

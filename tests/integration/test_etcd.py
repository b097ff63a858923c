"""etcd on an ext4 over the model SSD, beside the bare fio of its source."""

import json
import subprocess
from collections import Counter
from contextlib import nullcontext

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from ansible_collections.ssdlab.bench.plugins.plugin_utils.plan import planner
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support import planning
from support.direct import DirectRun
from support.drive_targets import MIB, sh
from support.model_ssd import ModelSsd

SOURCE = ("--rw=write", "--ioengine=sync", "--fdatasync=1", "--bs=2300", "--name=mytest")


@pytest.fixture
def ssd(lab):
    return lab.enter_context(ModelSsd(lab.folder, 64 * MIB))


@pytest.fixture
def folder(lab, ssd, request):
    point = lab.folder / "mounted"
    point.mkdir()
    features = getattr(request, "param", "has_journal")
    sh("mkfs.ext4", "-q", "-b", 4096, "-O", features, "-E", "lazy_itable_init=0,lazy_journal_init=0", ssd.path)
    sh("mount", ssd.path, point)
    lab.callback(sh, "umount", point)
    lab.callback(ssd.set, flush_s=0)
    return point


@pytest.mark.full
# With a journal, each sync takes two flushes and several writes.
@pytest.mark.parametrize("folder", ["^has_journal"], indirect=True)
@pytest.mark.parametrize(("flush_s", "passed"), [pytest.param(0.002, True, marks=pytest.mark.rate), (0.015, False)])
def test_the_sync_decides(lab, ssd, folder, flush_s, passed):
    ssd.set(flush_s=flush_s)
    lab.bench(drive_path=None, drive_directory=folder, drive_size="24MiB")
    output = lab.play("run", run_method="etcd", run_size_scale=0.1 if passed else 0.02).ok().output
    result = lab.result()
    (point,), scores = result.points("wal"), result.summary["phases"]["wal"]["scores"]
    assert (scores["passed"], scores["sync_99_us"] > flush_s * 1e6) == (passed, True), scores
    assert point["lat_us"]["50"] < 1000
    assert ("(pass)" if passed else "(fail)") in output
    assert {path.stem for path in result.path.glob("charts/*.png")} == {"wal-verdict", "wal-syncs"}


@pytest.mark.full
@pytest.mark.parametrize("target", ["wal", "."], ids=["used file", "folder"])
def test_the_drive_sees_what_it_sees_of_bare_fio(lab, ssd, folder, target):
    def seen():
        return Counter(operation for operation, _, _ in ssd.seen())

    seen()
    command = [lab.fio, *SOURCE, f"--directory={folder}", f"--size={22 * MIB // 50}", "--output-format=json"]
    (job,) = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["jobs"]
    bare = seen()
    DirectRun(lab, folder / "wal", "etcd", 4 * MIB, run_size_scale=0.02).wait()
    seen()
    (point,) = DirectRun(lab, folder / target, "etcd", 4 * MIB, run_size_scale=0.02).summarised().points("wal")
    assert point["ios"] == job["write"]["total_ios"]
    # fio does not sync a write that ends its region exactly.
    assert point["syncs"] == job["sync"]["lat_ns"]["N"] - 1
    # Over old data no sync would commit the journal, which takes a second flush.
    assert bare["flush"] > 1.4 * point["syncs"]
    assert seen()["flush"] == pytest.approx(bare["flush"], rel=0.1)


@pytest.mark.full
def test_a_raw_drive_is_refused_before_anything_is_written(lab, ssd):
    lab.bench(drive_path=ssd.path)
    lab.play("run", run_method="etcd").refused("Only on a file system", "drive_directory")
    assert {operation for operation, _, _ in ssd.seen()} <= {"read", "flush"}
    assert not lab.stores()
    assert "In a file on an example NVMe drive" in lab.play("methods", run_method="etcd").ok().output


@pytest.mark.parametrize(("system", "measured"), [("ext4", True), ("xfs", True), ("btrfs", False), ("zfs", False)])
def test_syncs_are_skipped_where_those_of_an_unnamed_file_are_not_real(system, measured):
    drive = {"kind": "file", "rehearsal": False, "capacity_bytes": 2**32, "logical_block_bytes": 512}
    drive["file_system"] = {"type": system, "direct_io": True}
    planned = planner.plan(load.find("quick").data, drive, planning.BENCH, settings.read({}))
    assert bool(planning.phase(planned, "sync_write")["nodes"]) == measured
    assert planning.phase(planned, "write")["nodes"]
    with nullcontext() if measured else pytest.raises(UserError, match="would look far too fast"):
        planner.plan(load.find("etcd").data, drive, planning.BENCH, settings.read({}))

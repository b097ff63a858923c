"""drive_directory, on real file systems. Device-mapper, md and the NVMe drive under them are a made-up sysfs tree."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.drive import facts
from ansible_collections.ssdlab.bench.plugins.module_utils.drive.claim import Busy, Claim
from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.host import conditions
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import standing
from ansible_collections.ssdlab.bench.plugins.plugin_utils.redaction import folder as redaction
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result.folder import open_result
from support import ansible, comparing, identifier_search, runs
from support.ansible import Lab, eventually, kill_and_await
from support.direct import DirectRun
from support.drive_bench import write
from support.drive_targets import MIB, sh

NOBODY = 65534
READ_ALL = {"pattern": "seq", "bs": "128KiB", "read_pct": 100, "bytes": "100%"}
SYNCED = {"pattern": "seq", "bs": "4KiB", "read_pct": 0, "bytes": "64KiB", "fio": {"ioengine": "sync", "direct": False}}


def phase(name, workload, **keys):
    return {"name": name, "steps": [{"measure": workload}], **keys}


def file_system(holder, device, *options, kind="ext4", name="mounted"):
    """With a file of the user's in it. `holder` is a lab, or targets."""
    if kind == "ext4":
        sh("mkfs.ext4", "-q", "-F", "-E", "lazy_itable_init=0,lazy_journal_init=0", device)
    (point := holder.folder / name).mkdir()
    sh("mount", "-t", kind, "-o", ",".join(["noatime", *options]), device, point)
    holder.callback(sh, "umount", point)
    (point / "photo").write_text("precious")
    return point


def state(folder):
    """All that could show a visit: names, times, attributes, content, and the inodes and space that are in use."""
    sh("sync", "--file-system", folder)
    space = os.statvfs(folder)
    entries = {path.name: (path.stat().st_ctime_ns, os.listxattr(path)) for path in (folder, *folder.iterdir())}
    return entries, (folder / "photo").read_text(), space.f_ffree, space.f_bfree


def described(folder, size=4 * MIB, **more):
    return facts.describe({"directory": str(folder), "size_bytes": size, **more})


def test_the_file_has_its_room_and_no_name_and_goes_with_the_claim(targets):
    device = targets.loop()
    folder = file_system(targets, device)
    before, drive = state(folder), described(folder)
    assert (drive["kind"], drive["rehearsal"], drive["path"]) == ("file", False, str(folder))
    system = drive["file_system"]
    assert (system["type"], system["direct_io"], [each["path"] for each in system["drives"]]) == (
        "ext4",
        True,
        [device],
    )
    with Claim(drive) as claim:
        for _ in range(2):
            claim.verify()
            assert state(folder)[0] == before[0]
            assert os.stat(claim.io_path).st_blocks * 512 >= 4 * MIB == os.stat(claim.io_path).st_size
            claim.purge()
        assert described(folder)["busy"]
        with pytest.raises(Busy), Claim(drive):
            pass
    assert state(folder) == before


def test_where_no_file_can_be_unnamed_none_is_left_either(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "_O_TMPFILE_WORKS", False)
    with Claim(described(tmp_path)) as claim:
        assert "/.ssdlab-" in os.readlink(claim.io_path)
        assert list(tmp_path.iterdir()) == []


def test_room_is_checked_first_and_again_at_the_start_and_some_is_left(targets):
    folder = file_system(targets, targets.loop())
    drive, free = described(folder), shutil.disk_usage(folder).free
    with pytest.raises(UserError, match=r"leaves .* to other programs.* lower drive_size"):
        described(folder, free - 4096)
    (folder / "big").write_bytes(bytes(free - 3 * MIB))
    with pytest.raises(UserError, match="lower drive_size"), Claim(drive):
        pass


@pytest.mark.parametrize(
    ("name", "more", "words"),
    [
        ("typo", {}, "does not exist"),
        ("file", {}, "no folder"),
        ("/dev", {}, "no folder"),
        (".", {"size_bytes": 100}, "Raise drive_size"),
        (".", {"read_only": True}, "does not go with"),
        (".", {"serial": "A"}, "does not go with"),
        (".", {"purge": "sanitize"}, "needs an NVMe or SATA drive"),
    ],
)
def test_what_makes_no_sense_is_refused(tmp_path, name, more, words):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match=words):
        described(tmp_path / name, **more)


def test_a_folder_that_is_mounted_read_only_is_refused(targets):
    with pytest.raises(UserError, match="may not create a file"):
        described(targets.mount(targets.loop()))


def test_another_drive_in_the_same_place_does_not_go_on_with_a_run(targets):
    folder = file_system(targets, targets.loop())
    drive, other = described(folder), targets.loop()
    sh("mkfs.ext4", "-q", other)
    sh("mount", other, folder)
    targets.callback(sh, "umount", folder)
    with pytest.raises(UserError, match="not the target that this run was planned for"), Claim(drive):
        pass


def test_the_drive_and_its_conditions_are_found_under_a_partition(targets):
    device = targets.loop()
    folder = file_system(targets, targets.partition(device), "discard", "data=journal")
    system = described(folder, MIB)["file_system"]
    assert (system["layers"], [each["path"] for each in system["drives"]]) == (["partition"], [device])
    assert (sorted(system["options"]), system["direct_io"]) == (
        ["data=journal", "discard", "noatime", "nodelalloc"],
        False,
    )
    found = {each["name"]: each["actual"] for each in conditions.read(str(folder), {})}
    assert found["nomerges"] == Path("/sys/block", Path(device).name, "queue/nomerges").read_text().strip()


def _stacked(bench, drives):
    """The bench's folder lies on LVM, on RAID, on a partition of each drive."""
    (bench.folder / "proc/self/mountinfo").write_bytes(Path("/proc/self/mountinfo").read_bytes())
    virtual, number = bench.folder / "sys/devices/virtual/block", os.stat(bench.folder).st_dev
    links = {
        bench.folder / f"sys/dev/block/{os.major(number)}:{os.minor(number)}": write(
            virtual / "dm-0", dm__uuid="LVM-x"
        ),
        virtual / "dm-0/slaves/md0": write(virtual / "md0", md__level="raid1"),
    }
    for name, serial in drives.items():
        bench.nvme(name, serial, **{"smart-log": {"temperature": 313}})
        links[virtual / f"md0/slaves/{name}p1"] = write(bench.sysfs(name) / f"{name}p1", partition=1)
    for link, to in links.items():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(to)
    return described(bench.folder)


def test_the_one_drive_under_lvm_and_raid_gives_its_model_and_health_but_not_its_identity(bench):
    drive = _stacked(bench, {"nvme7n1": "AAA"})
    model = (bench.sysfs("nvme7n1") / "device/model").read_text().strip()
    assert drive["file_system"]["layers"] == ["LVM", "md raid1", "partition"]
    assert [(each["model"], each["serial"]) for each in drive["file_system"]["drives"]] == [(model, "AAA")]
    assert model in drive["model"]
    with Claim(drive) as claim:
        assert claim.health()["temperature_c"] == 40
    # Or a command that erases that drive would take the folder's run for its own.
    assert not standing.Wanted("AAA", None, None).matches({"drive": drive})
    assert standing.Wanted(None, None, str(bench.folder)).matches({"drive": drive})


def test_several_drives_are_all_named_and_none_speaks_for_their_health(bench):
    drive = _stacked(bench, {"nvme7n1": "AAA", "nvme8n1": "BBB"})
    assert [each["serial"] for each in drive["file_system"]["drives"]] == ["AAA", "BBB"]
    assert " on 2 × " in drive["model"]
    with Claim(drive) as claim:
        assert claim.health() is None


def test_reads_reach_the_drive_although_the_method_wrote_nothing(lab, ssd):
    folder = file_system(lab, ssd.path)
    before = state(folder)
    ssd.seen()
    method = lab.method(phase("look", READ_ALL))
    result = DirectRun(lab, folder, method, size=8 * MIB, run_time_scale=0.01).summarised()
    assert sum(size for operation, _, size in ssd.seen() if operation == "read") >= 8 * MIB
    assert (result.summary["status"], result.summary["drive"]["rehearsal"]) == ("complete", False)
    assert result.warnings("unwritten") == []
    assert open_result(result.path).plan["estimate"]["written_bytes"] == 8 * MIB
    assert state(folder) == before


@pytest.mark.full
def test_reads_after_a_purge_are_marked_until_the_file_is_filled(lab):
    folder = file_system(lab, runs.loop_device(lab))
    method = lab.method(runs.PURGE, phase("empty", READ_ALL), runs.FILL, phase("full", READ_ALL))
    result = DirectRun(lab, folder, method, size=8 * MIB, run_time_scale=0.01).summarised()
    assert [warning["phase"] for warning in result.warnings("unwritten")] == ["empty"]


@pytest.mark.full
def test_without_direct_io_only_a_buffered_method_runs_and_memory_is_no_drive(lab):
    folder = lab.folder / "memory"
    folder.mkdir()
    sh("mount", "-t", "tmpfs", "tmpfs", folder)
    lab.callback(sh, "umount", folder)
    assert (described(folder)["rehearsal"], described(folder)["model"]) == (True, "tmpfs on memory")
    folder = file_system(lab, runs.loop_device(lab), "data=journal")
    with pytest.raises(UserError, match=r"'look' needs direct I/O \(O_DIRECT\).*ext4"):
        DirectRun(lab, folder, lab.method(phase("look", READ_ALL)), size=MIB)
    result = DirectRun(lab, folder, lab.method(phase("log", SYNCED)), size=MIB, run_time_scale=0.01).wait()
    assert result.manifest["run"]["status"] == "complete"


def test_a_kernel_that_refuses_direct_io_is_believed(targets):
    folder = file_system(targets, "none", kind="ramfs")
    assert described(folder)["file_system"]["direct_io"] is False
    with pytest.raises(UserError, match="lower drive_size"):
        described(folder, 2**50)


def test_a_comparison_marks_it_and_redaction_hides_the_folder_and_the_drive_under_it(tmp_path):
    below = {"path": "/dev/nvme0n1", "model": "Example", "serial": "S4EWNX0R777123", "capacity_bytes": 10**12}
    system = {"type": "xfs", "options": [], "layers": ["LVM"], "drives": [below], "direct_io": True}
    place = "/home/mallory/tax returns"
    drive = {"file_system": system, "path": place, "serial": None, "request": {"directory": place}}
    in_folder = comparing.reads_at(tmp_path, 900, "C", 3, drive=drive, run_notes="S4EWNX0R777123 of mallory")
    whole = [comparing.reads_at(tmp_path, 500, name, seed) for seed, name in enumerate("AB", 1)]
    ((_, drives, these, _, _),) = comparing.rows(comparing.page_of(*whole, in_folder), "What differs")
    assert (drives, these.partition(",")[0]) == ("C", "Access: through a file system (xfs")
    secrets = ["S4EWNX0R777123", "mallory", "tax returns", "returns"]
    assert list(identifier_search.found(in_folder, secrets)) == secrets
    copy = redaction.copy(open_result(in_folder), tmp_path / "public")
    assert identifier_search.found(copy, secrets) == {}
    assert "THROUGH A FILE SYSTEM" in build.load(copy).stamp


class LabOfNobody(Lab):
    """Its playbooks run as a user with no rights, from a copy of the collection that this user can read."""

    def __init__(self, fio):
        home = Path(tempfile.mkdtemp())
        super().__init__(home, shutil.copytree(fio.parents[1], home / "fio") / "bin/fio")
        self._collection = ansible.copy_of_the_collection(home / "collections")
        sh("chown", "-R", f"{NOBODY}:{NOBODY}", home)

    def __exit__(self, *exception):
        super().__exit__(*exception)
        shutil.rmtree(self.folder)

    def start(self, playbook, *arguments, **variables):
        return super().start(self._collection / "playbooks" / f"{playbook}.yml", *arguments, **variables)

    def _start(self, command, environment):
        user = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        own = {"HOME": self.folder, "XDG_CACHE_HOME": self.folder / "cache", "USER": "nobody", "LOGNAME": "nobody"}
        own |= {"ANSIBLE_REMOTE_TMP": self.folder / "tmp", "ANSIBLE_COLLECTIONS_PATH": self.folder / "collections"}
        return super()._start([*user, *command], {name: str(value) for name, value in own.items()})


@pytest.mark.full
def test_an_ordinary_user_finds_the_folder_as_it_was_after_a_stop_a_crash_and_the_end(fio):
    with LabOfNobody(fio) as lab:
        if os.system(
            f"setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups '{sys.executable}' -c 'import ansible'"
        ):
            pytest.skip("this checkout is closed to other users")
        device = runs.loop_device(lab)
        folder = file_system(lab, device)
        os.chown(folder, NOBODY, NOBODY)
        before = state(folder)
        slow = {"pattern": "rnd", "bs": "4KiB", "read_pct": 100, "time": "40s", "rate": 200}
        method = lab.method(phase("first", SYNCED), phase("look", slow))
        lab.bench(drive_path=None, drive_directory=folder, drive_size="8MiB", run_method=method)

        playing = lab.start("run")
        store = lab.await_step(phase="look")
        assert os.stat(f"/proc/{store.runner_pid()}").st_uid == NOBODY
        assert state(folder)[3] < before[3]
        lab.play("stop").ok()
        playing.wait().refused("stopped")
        assert state(folder) == before

        playing = lab.start("run")
        eventually(store.runner_pid, "the resume")
        kill_and_await(lab.await_step(phase="look").runner_pid())
        playing.wait().refused("interrupted")
        assert state(folder) == before

        read_before = runs.counters(device)["read"]
        lab.play("run").ok()
        assert state(folder) == before
        result = lab.result()
        assert runs.counters(device)["read"] - read_before >= 0.99 * 40 * 4096 * result.points("look")[0]["iops"]
        assert "drive_purge" not in [each["what"] for each in result.summary["deviations"]]
        report = (result.path / "report.html").read_text()
        assert all(words in report for words in ("Taken through a file system.", "in ext4, on Loop device", device))

"""drive_read_only, on targets that hold data or are in use. The kernel is real; NVMe drives are made up."""

import fcntl
import os
from pathlib import Path

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.drive import facts, locks
from ansible_collections.ssdlab.bench.plugins.module_utils.drive.claim import Busy, Claim
from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import tryout
from ansible_collections.ssdlab.bench.plugins.plugin_utils.plan import target_fit
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import preview
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support import comparing, runs
from support.ansible import kill_and_await
from support.direct import DirectRun
from support.drive_targets import NEED_CONSENT, NEVER_ACCEPTED, digest, sh

IN_USE = ("mounted", "partition mounted", "held exclusively", "file backs a loop", "flocked", "read-only")
TARGETS = {name: NEVER_ACCEPTED[name][0] for name in (*IN_USE, "locked by a virtual machine")}
TARGETS |= {name: NEED_CONSENT[name][0] for name in ("file system", "existing file")}


def reads(name="look", time="200ms", **more):
    return {
        "name": name,
        "steps": [{"measure": {"pattern": "rnd", "bs": "4KiB", "read_pct": 100, "time": time, **more}}],
    }


def only_read(path, **more):
    return facts.describe({"path": str(path), "read_only": True, **more})


def mounted(lab, ssd):
    """For writing, with all of the file system's own writes done."""
    sh("mkfs.ext4", "-q", "-F", "-E", "lazy_itable_init=0,lazy_journal_init=0", ssd.path)
    (point := lab.folder / "mounted").mkdir()
    # With barriers, a `sync` by anyone on the machine would send the drive a flush.
    sh("mount", "-o", "noatime,nobarrier", ssd.path, point)
    lab.callback(sh, "umount", point)
    (point / "photo").write_bytes(b"precious" * 1000)
    # Freezing also writes the journal's blocks to their places.
    sh("fsfreeze", "--freeze", point)
    sh("fsfreeze", "--unfreeze", point)
    sh("sync", "--file-system", point)
    ssd.seen()
    return point


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_in_use_or_with_data_is_held_and_nothing_can_change_it(targets, name):
    path = TARGETS[name](targets)
    before, names = targets.digests(), sorted(os.listdir(targets.folder))
    drive = only_read(path, allow_data_loss=True, leftover_uuid="a-uuid", size_bytes=4096, purge="sanitize")
    assert (drive["read_only"], drive["purge"], drive["capacity_bytes"]) == (True, None, targets.size)
    assert (drive["request"]["allow_data_loss"], drive["request"]["leftover_uuid"]) == (False, None)
    with Claim(drive) as claim:
        claim.verify()
        flags = fcntl.fcntl(int(Path(claim.io_path).name), fcntl.F_GETFL)
        assert flags & (os.O_ACCMODE | os.O_EXCL) == os.O_RDONLY
        for change in (
            claim.purge,
            lambda: claim.trim(0, 4096),
            lambda: claim.wipe_leftover("a-uuid"),
            claim.shared().__enter__,
        ):
            with pytest.raises(UserError, match="drive_read_only is set"):
                change()
        with pytest.raises(UserError, match="no file of this run's own"):
            claim.lay_out(0, b"x")
    assert (targets.digests(), sorted(os.listdir(targets.folder))) == (before, names)
    assert os.listxattr(path) == []


def test_it_can_be_mounted_meanwhile_but_no_other_run_gets_it(targets):
    device = targets.loop()
    writing, reading = facts.describe({"path": device}), only_read(device)
    with Claim(reading) as claim:
        for other in (writing, reading):
            with pytest.raises(Busy), Claim(other):
                pass
        targets.mount(device)
        claim.verify()
    assert not locks.run_holds(device)


def test_it_does_not_disturb_a_run_that_writes(targets):
    device = targets.loop()
    with Claim(facts.describe({"path": device})), pytest.raises(Busy), Claim(only_read(device)):
        pass


@pytest.mark.parametrize("began_read_only", [True, False])
def test_a_resume_with_the_other_kind_of_request_is_refused_on_the_bench_too(targets, began_read_only):
    device = targets.loop()
    then, now = (facts.describe({"path": device, "read_only": each}) for each in (began_read_only, not began_read_only))
    with pytest.raises(UserError, match="can only go on in that way"), Claim(then | {"request": now["request"]}):
        pass


def test_a_missing_file_is_not_created(tmp_path):
    with pytest.raises(UserError, match="nothing to read"):
        only_read(tmp_path / "typo.img", size_bytes=2**20)
    assert list(tmp_path.iterdir()) == []


def test_a_drive_is_found_by_its_serial_and_has_the_bench_to_itself(bench):
    bench.nvme("nvme7n1", "AAA", **{"smart-log": {"temperature": 313}})
    bench.nvme("nvme8n1", "BBB")
    with Claim(facts.describe({"serial": "AAA", "read_only": True})) as claim:
        assert claim.health()["temperature_c"] == 40
        with pytest.raises(Busy, match="already testing drive AAA"):
            facts.describe({"serial": "BBB", "read_only": True})
    assert bench.calls("nvme format", "sanitize") == []
    with pytest.raises(UserError, match="the one to read"):
        facts.describe({"serial": "CCC", "read_only": True})


def test_fio_itself_refuses_a_job_that_writes(targets, fio):
    job = targets.folder / "job.fio"
    job.write_text("[scribble]\nrw=write\nsize=4096\n")
    with Claim(only_read(targets.file())) as claim, pytest.raises(UserError, match="read-only"):
        tryout.parse(str(fio), claim.io_path, job)


def test_the_bench_checks_the_plan_again(lab, targets, monkeypatch):
    monkeypatch.setattr(target_fit, "require", lambda *_: None)
    path = targets.file()
    before = digest(path)
    with pytest.raises(UserError, match="'purge' purges the drive"):
        DirectRun(lab, path, lab.method(runs.PURGE), drive_read_only=True)
    assert (digest(path), lab.stores()) == (before, [])


def test_a_mounted_drive_sees_only_reads_and_every_fio_is_told_so(lab, ssd):
    point, calls = mounted(lab, ssd), lab.folder / "calls"
    wrapper = lab.folder / "fio"
    wrapper.write_text(f'#!/bin/sh\necho "$*" >>"{calls}"\nexec "{lab.fio}" "$@"\n')
    wrapper.chmod(0o755)
    lab.fio = wrapper
    method = lab.method(reads(qd=4))
    result = DirectRun(lab, ssd.path, method, drive_read_only=True, run_time_scale=0.5).summarised()
    sh("sync", "--file-system", point)
    assert {operation for operation, _, _ in ssd.seen()} == {"read"}
    assert result.summary["status"] == "complete"
    assert result.points("look")[0]["iops"] > 0
    assert (point / "photo").read_bytes() == b"precious" * 1000
    assert len(told := calls.read_text().splitlines()) >= 3
    assert all("--readonly" in call for call in told)
    (warning,) = result.warnings("unwritten")
    assert "unwritten blocks flatter a drive" in warning["message"]
    assert result.warnings("foreign_io") == []


@pytest.mark.full
@pytest.mark.parametrize("method", ["quick", "guide.fio"])
def test_a_playbook_reads_a_mounted_drive_and_sends_it_nothing_else(lab, ssd, method):
    mounted(lab, ssd)
    (lab.folder / "guide.fio").write_text(
        "[global]\ndirect=1\nsize=1m\n[a]\n[b]\nstonewall\nrw=randrw\nrwmixread=100\n"
    )
    lab.bench(drive_path=ssd.path)
    lab.play("run", run_method=method, drive_read_only=True, run_time_scale=0.02).ok()
    assert {operation for operation, _, _ in ssd.seen()} == {"read"}
    assert "flatter a drive" in (lab.result().path / "report.html").read_text()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("rw=randrw", "writes"),
        ("rw=trim", "trims"),
        ("trim_percentage=5", "trims"),
        ("rw=write\nverify_only", "writes"),
    ],
)
def test_a_job_file_is_refused_for_any_section_that_changes_the_drive(tmp_path, options, words):
    (path := tmp_path / "guide.fio").write_text(f"[a]\nrw=read\n[b]\n{options}\n")
    with pytest.raises(UserError, match=f"'a' {words}"):
        preview.of_one(settings.read({"run_method": str(path), "drive_read_only": True}))


@pytest.mark.full
def test_other_io_is_a_warning_and_the_run_goes_on(lab, ssd):
    point = mounted(lab, ssd)
    run = DirectRun(lab, ssd.path, lab.method(reads(time="3s", rate=200)), drive_read_only=True)
    with runs.paused(lab.await_step(phase="look")):
        (point / "new").write_bytes(os.urandom(2**20))
        sh("sync", point / "new")
    result = run.reported()
    assert (result.summary["status"], len(result.warnings("foreign_io"))) == ("complete", 1)
    assert all(words in (result.path / "report.html").read_text() for words in ("Read-only.", "flatter a drive"))
    assert "READ-ONLY" in build.load(result.path).stamp


def test_a_comparison_marks_it_and_a_gate_refuses_it(tmp_path):
    written = [comparing.reads_at(tmp_path, 500, name, seed) for seed, name in enumerate("AB", 1)]
    found = comparing.reads_at(tmp_path, 900, "C", 3, drive={"read_only": True})
    ((mark, drives, these, _, _),) = comparing.rows(comparing.page_of(*written, found), "What differs")
    assert (mark, drives, these) == ("[a]", "C", "Access: read-only")
    with pytest.raises(UserError, match="the whole drive there, and read-only here"):
        comparing.gathered(found, baseline=str(written[0]), tolerance_pct=5)


@pytest.mark.full
def test_the_playbooks_refuse_a_method_that_erases_whatever_the_consent(lab, ssd):
    mounted(lab, ssd)
    lab.bench(drive_path=ssd.path, drive_allow_data_loss=True, run_restart=True)
    for playbook, *arguments in (["cssd"], ["cssd", "--check"], ["methods", "-e", "run_method=cssd"]):
        lab.play(playbook, *arguments, drive_read_only=True).refused("'purge' purges the drive", "drive_directory")
    assert [request for request in ssd.seen() if request[0] != "read"] == lab.stores() == []


@pytest.mark.full
def test_an_interrupted_run_goes_on_only_as_read_only(lab, ssd):
    """The drive has no signature, so no guard would stop a command that writes."""
    lab.bench(drive_path=ssd.path, run_method=lab.method(reads(time="6s", rate=200)))
    ssd.seen()
    playing = lab.start("run", drive_read_only="true")
    kill_and_await(lab.await_step(phase="look").runner_pid())
    resume = playing.wait().refused().suggestion("run_resume")
    refusal = lab.play("run").refused("drive_read_only: True then, False now", "may ERASE it")
    assert "drive_read_only=true" in refusal.suggestion("run_give_up")
    lab.paste(resume).ok()
    assert (lab.result().summary["status"], lab.result().manifest["drive"]["read_only"]) == ("complete", True)
    assert {operation for operation, _, _ in ssd.seen()} == {"read"}


@pytest.mark.full
def test_tuning_would_leave_the_drive_alone(lab, ssd):
    """A preview, since no test may tune this machine. Other tests' runs must not make it look busy."""
    lab.bench(drive_path=ssd.path, host_tune=True)
    nomerges = Path("/sys/block", Path(ssd.path).name, "queue/nomerges")
    lab.callback(nomerges.write_text, nomerges.read_text())
    nomerges.write_text("0")
    look, record, tune = (
        {"ansible.builtin.import_role": {"name": "ssdlab.bench.host", "tasks_from": name}}
        for name in ("look", "record", "tune")
    )
    idle = {"__host_info": "{{ __host_info | combine({'survey': {'run_in_progress': false}}, recursive=true) }}"}
    play = lab.playbook(tasks=[look, record, {"ansible.builtin.set_fact": idle}, tune])
    usual, reading = (lab.play(play, "--check", drive_read_only=each).ok().output for each in (False, True))
    assert "queue settings" in usual
    assert "queue" not in reading

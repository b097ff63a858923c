"""Every purge and its refusals, with stand-ins for nvme-cli and hdparm."""

import multiprocessing
import os
import signal

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.drive.claim import Claim
from ansible_collections.ssdlab.bench.plugins.module_utils.drive.facts import describe
from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from support.ansible import eventually
from support.drive_advice import refused
from support.drive_bench import write
from support.drive_targets import NEED_CONSENT, NEVER_ACCEPTED

NAMES = {"nvme": "nvme0n1", "sata": "sda"}
BLOCK_ERASE = ["BLOCK_ERASE_EXT command"]
SECURITY = "hdparm --user-master u --security-{} ssdlab sda"
FORMAT = "nvme format {} --namespace-id=1 --ses={} --lbaf={} --ms={} --pi={} --pil={} --timeout=86400000 --force"


def add(bench, kind, state):
    getattr(bench, kind)(NAMES[kind], "S1", **state)


def erase_commands(bench):
    return bench.calls("nvme format ", "nvme sanitize ", "--security", "--yes-i-know")


def purge(how="auto", guarded=True, **request):
    with Claim(describe({"serial": "S1", "purge": how, **request}, guarded=guarded)) as claim:
        return claim.purge()


@pytest.mark.parametrize(
    ("kind", "how", "state", "commands"),
    [
        ("nvme", "auto", {}, [FORMAT.format("nvme0n1", 0, 0, 0, 0, 0)]),
        ("nvme", "secure_erase", {"id_ns": {"flbas": 0x13, "dps": 9}}, [FORMAT.format("nvme0n1", 1, 3, 1, 1, 1)]),
        ("nvme", "auto", {"id_ns": {"flbas": 1}, "id_ctrl": {"fna": 1}}, [FORMAT.format("nvme21", 0, 1, 0, 0, 0)]),
        ("nvme", "auto", {"id_ctrl": {"fna": 2}, "detached": [2]}, [FORMAT.format("nvme0n1", 0, 0, 0, 0, 0)]),
        ("nvme", "sanitize", {"id_ctrl": {"sanicap": 3}}, ["nvme sanitize nvme0n1 --sanact=2"]),
        ("nvme", "sanitize", {"id_ctrl": {"sanicap": 1}, "erased_byte": 0x5C}, ["nvme sanitize nvme0n1 --sanact=4"]),
        ("nvme", "discard", {"id_ctrl": {"oacs": 0, "fna": 1}, "detached": [2]}, []),
        ("sata", "auto", {"erased_byte": 0xFF}, [SECURITY.format("set-pass"), SECURITY.format("erase")]),
        ("sata", "secure_erase", {}, [SECURITY.format("set-pass"), SECURITY.format("erase")]),
        (
            "sata",
            "sanitize",
            {"features": BLOCK_ERASE, "security": ["supported", "frozen"]},
            ["hdparm --yes-i-know-what-i-am-doing --sanitize-block-erase sda"],
        ),
    ],
)
def test_a_purge_runs_its_own_command_and_erases(bench, kind, how, state, commands):
    add(bench, kind, state)
    assert purge(how)["markers_gone"] == 32
    assert erase_commands(bench) == commands
    assert set(bench.flash(NAMES[kind])) == {state.get("erased_byte", 0)}


@pytest.mark.parametrize(
    ("kind", "how", "deviates"),
    [
        ("nvme", "auto", False),
        ("nvme", "secure_erase", True),
        ("sata", "secure_erase", False),
        ("sata", "discard", True),
    ],
)
def test_any_purge_but_the_methods_is_a_deviation(bench, kind, how, deviates):
    add(bench, kind, {})
    assert bool(describe({"serial": "S1", "purge": how}, guarded=False)["deviations"]) == deviates


@pytest.mark.parametrize(
    ("kind", "how", "state", "message"),
    [
        ("nvme", "auto", {"id_ctrl": {"oacs": 0}}, "does not support the NVMe format command. Set drive_purge=discard"),
        ("nvme", "auto", {"id_ctrl": {"fna": None}}, "did not report the drive's FNA"),
        ("nvme", "auto", {"id_ctrl": {"sn": "S2"}}, "now gives its serial as 'S2'"),
        ("nvme", "auto", {"id_ctrl": {"fna": 1}, "attached": [1, 2]}, "would also erase namespace 2"),
        ("nvme", "auto", {"id_ctrl": {"fna": 1}, "detached": [26]}, "would also erase namespace 26"),
        ("nvme", "auto", {"id_ctrl": {"fna": 1}, "attached": []}, "shows no namespace"),
        ("nvme", "secure_erase", {"id_ctrl": {"fna": 2}, "detached": [2]}, "would also erase namespace 2"),
        ("nvme", "sanitize", {"id_ctrl": {"sanicap": 2}, "detached": [2]}, "would also erase namespace 2"),
        ("nvme", "sanitize", {}, "does not support sanitize"),
        ("nvme", "sanitize", {"id_ctrl": {"sanicap": 2}, "looks_left": 99}, "still being sanitized"),
        ("sata", "auto", {"security": ["supported", "frozen"]}, "is frozen.* suspend and wake"),
        ("sata", "auto", {"security": ["supported", "enabled", "locked"]}, "is locked.* --security-disable ssdlab"),
        ("sata", "auto", {"security": ["supported", "enabled"]}, "has an ATA password.* --security-disable ssdlab"),
        ("sata", "auto", {"security": ["supported", "expired"]}, "too many wrong passwords"),
        ("sata", "auto", {"security": []}, "does not support ATA security erase. Set drive_purge=discard"),
        ("sata", "sanitize", {}, "does not support sanitize"),
        ("sata", "sanitize", {"features": BLOCK_ERASE, "sanitize_frozen": True}, "frozen against a sanitize"),
    ],
)
def test_what_can_be_known_is_refused_before_any_write(bench, kind, how, state, message):
    add(bench, kind, state)
    before = bench.digests()
    with refused(message):
        describe({"serial": "S1", "purge": how})
    with refused(message):
        purge(how, guarded=False)
    assert (bench.digests(), erase_commands(bench)) == (before, [])


def test_a_drive_without_discard_is_refused(bench):
    add(bench, "sata", {})
    write(bench.sysfs("sda"), queue__discard_max_bytes=0)
    with pytest.raises(UserError, match="does not support discard"):
        describe({"serial": "S1", "purge": "discard"})


def test_a_method_with_no_purge_takes_such_a_drive_under_the_same_guard_and_never_purges_it(bench):
    add(bench, "sata", {})
    write(bench.sysfs("sda"), queue__discard_max_bytes=0)
    drive = describe({"serial": "S1", "purge": "discard", "purges": False})
    assert (drive["purge"], drive["deviations"]) == (None, [])
    with Claim(drive) as claim, pytest.raises(UserError, match="not checked for a purge"):
        claim.purge()
    assert erase_commands(bench) == []


@pytest.mark.parametrize("name", ["file system", "mounted"])
def test_without_a_purge_data_is_guarded_all_the_same(targets, name):
    path = (NEED_CONSENT | NEVER_ACCEPTED)[name][0](targets)
    with pytest.raises(UserError, match="Refusing"):
        describe({"path": str(path), "purges": False})


def test_a_namespace_added_in_mid_run_stops_the_next_purge(bench):
    controller = bench.nvme("nvme0n1", "S1", id_ctrl={"fna": 1})
    with Claim(describe({"serial": "S1", "namespace": 1})) as claim:
        bench.nvme("nvme0n2", "S1", namespace=2, controller=controller)
        with pytest.raises(UserError, match="would also erase namespace 2"):
            claim.purge()
    assert not erase_commands(bench)


@pytest.mark.parametrize(
    ("kind", "how", "state", "message"),
    [
        ("nvme", "auto", {"erase_error": "NVMe status: Invalid Format"}, "Invalid Format.*Disable Block SID"),
        ("nvme", "auto", {"erased_share": 0}, "old data is still there: 32 of 32"),
        ("nvme", "sanitize", {"id_ctrl": {"sanicap": 2}, "sanitize_fails": True}, "sanitize .* failed"),
        ("sata", "auto", {"ignores_password": True}, "did not take the password"),
        ("sata", "auto", {"ignores_erase": True}, "did not carry out .* left with no password"),
        ("sata", "auto", {"erased_share": 0}, "old data is still there"),
        (
            "sata",
            "auto",
            {"erase_error": "I/O error", "keeps_password": True},
            "left locked.* --security-disable ssdlab",
        ),
        ("sata", "sanitize", {"features": BLOCK_ERASE, "sanitize_fails": True}, "sanitize .* failed"),
    ],
)
def test_a_purge_that_did_nothing_is_an_error_and_leaves_the_data(bench, kind, how, state, message):
    add(bench, kind, state)
    before = bench.digests()
    with refused(message):
        purge(how)
    assert bench.digests() == before
    assert ("enabled" in bench.state(NAMES[kind]).get("security", [])) == ("keeps_password" in state)


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"erased_share": 0.999}, "1 of 32 marked blocks, the first at byte 2,096,640"),
        ({"format_resets_lba": True, "id_ns": {"flbas": 1}}, "changed the LBA format"),
    ],
)
def test_a_format_that_went_wrong_is_an_error(bench, state, message):
    add(bench, "nvme", state)
    with refused(message):
        purge()


def test_a_part_of_a_block_that_is_left_is_old_data(bench):
    add(bench, "nvme", {"erased_share": 1 - 512 / bench.size})
    write(bench.sysfs("nvme0n1"), queue__logical_block_size=4096)
    with refused("1 of 32 marked blocks, the first at byte 2,093,056"):
        purge()


def test_a_drive_that_drops_writes_proves_no_purge(bench, monkeypatch):
    add(bench, "nvme", {"erased_share": 0})
    monkeypatch.setattr(os, "pwrite", lambda fd, data, offset: len(data))
    with refused("does not keep what is written"):
        purge()


def test_no_old_data_is_read_from_the_page_cache_after_a_purge(bench):
    flash = bench.file()
    bench.nvme("nvme0n1", "S1", flash=bench.loop(flash))
    # As a real drive's erase, this one goes round the kernel's cache of the device.
    bench.state("nvme0n1", flash=flash)
    with Claim(describe({"serial": "S1"})) as claim:
        assert b"someone's data" in bench.flash("nvme0n1")
        claim.purge()
        assert not any(bench.flash("nvme0n1"))


def test_an_erase_outlives_its_runner_and_keeps_the_drive_locked(bench):
    gate = bench.folder / "gate"
    add(bench, "sata", {"erase_waits_for": str(gate)})
    runner = multiprocessing.get_context("fork").Process(target=lambda: (os.setsid(), purge()))
    runner.start()
    try:
        eventually(lambda: bench.calls("--security-erase"), "the erase")
        os.killpg(runner.pid, signal.SIGKILL)
        runner.join()
        assert describe({"serial": "S1"})["busy"]
    finally:
        gate.touch()
    eventually(lambda: not describe({"serial": "S1"}, guarded=False)["busy"], "the end of the erase")
    assert not any(bench.flash("sda"))
    assert bench.state("sda")["security"] == ["supported"]

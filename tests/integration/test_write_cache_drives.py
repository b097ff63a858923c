"""Switching the write cache of made-up NVMe and SATA drives, and putting it back."""

import threading

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.drive import facts, write_cache
from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import cache_loan, cache_setting
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.standing import Wanted
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.store import Store
from support.ansible import eventually
from support.drive_bench import write

ANY = Wanted(None, None, None)
SWITCHABLE = {"id_ctrl": {"vwc": 7, "oncs": 0x5F}, "capabilities": 4}


@pytest.fixture
def root(bench, monkeypatch):
    # A keeper is a process of its own, and would see the real bench.
    monkeypatch.setattr(cache_setting, "Keeper", lambda *_: None)
    monkeypatch.setattr(write_cache, "KERNEL_PATIENCE_S", 0)
    (bench.folder / "runs").mkdir()
    return bench.folder / "runs"


def add(bench, kind, enabled=True, **state):
    if kind == "nvme":
        bench.nvme("nvme0n1", "S1", cache=enabled, **SWITCHABLE | state)
        return "nvme0n1"
    bench.sata("sda", "S1", cache=enabled)
    write(bench.sysfs("sda"), queue__write_cache="write back" if enabled else "write through")
    bench.state("sda", **{"kernel_view": str(bench.sysfs("sda") / "queue/write_cache")} | state)
    return "sda"


def setting(root):
    return cache_setting.CacheSetting(Store(root / "run"), facts.describe({"serial": "S1"}, guarded=False))


def switches(bench):
    return bench.calls("set-feature", "-W")


@pytest.mark.parametrize(
    ("kind", "enabled", "commands"),
    [
        (
            "nvme",
            True,
            [f"nvme set-feature nvme0n1 --namespace-id=0xffffffff --feature-id=6 --value={v}" for v in "01"],
        ),
        ("sata", False, ["hdparm -W1 sda", "hdparm -W0 sda"]),
    ],
)
def test_the_drive_itself_is_switched_and_put_back(bench, root, kind, enabled, commands):
    name = add(bench, kind, enabled)
    assert facts.describe({"serial": "S1"})["cache_switch"] == {"absent": None, "stand_in": False}
    cache = setting(root)
    cache.set("disabled" if enabled else "enabled")
    assert bench.state(name)["cache"] is not enabled
    if kind == "nvme":
        assert (bench.sysfs(name) / "queue/write_cache").read_text() == "write back\n"
    else:
        assert (bench.sysfs(name) / "device/rescan").read_text() == "1\n"
    cache.set("unchanged")
    assert (bench.state(name)["cache"], switches(bench)) == (enabled, commands)
    assert not list(root.glob("*.write-cache"))


@pytest.mark.full
@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda bench: bench.nvme("nvme0n1", "S1", id_ctrl={"vwc": 6}), "no volatile write cache"),
        (lambda bench: bench.sata("sda", "S1"), "no volatile write cache"),
        (lambda bench: add(bench, "nvme", capabilities=0), "does not let"),
        (lambda bench: bench.nvme("nvme0n1", "S1", id_ctrl={"vwc": 1, "oncs": 0x10}), "did not say"),
        (lambda bench: write(bench.sysfs(add(bench, "nvme")), queue__write_cache="write through"), "no flushes"),
    ],
)
def test_a_cache_that_cannot_be_switched_has_its_reason(bench, make, reason):
    make(bench)
    assert reason in facts.describe({"serial": "S1"})["cache_switch"]["absent"]
    assert not switches(bench)


@pytest.mark.full
@pytest.mark.parametrize("kind", ["nvme", "sata"])
@pytest.mark.parametrize(
    ("fault", "said"), [({"ignores_switch": True}, "stays enabled"), ({"switch_error": "Aborted"}, "Aborted")]
)
def test_a_switch_that_does_not_take_is_a_failure(bench, root, kind, fault, said):
    add(bench, kind, **fault)
    cache = setting(root)
    with pytest.raises(UserError, match=said):
        cache.set("disabled")
    assert cache.put_back() is None


@pytest.mark.full
def test_nothing_is_measured_with_a_cache_that_the_kernel_does_not_flush(bench, root):
    name = add(bench, "sata", enabled=False, kernel_view=None)
    cache = setting(root)
    with pytest.raises(UserError, match="sends it no flushes"):
        cache.set("enabled")
    assert (cache.put_back(), bench.state(name)["cache"]) == (None, False)


@pytest.mark.full
def test_a_setting_that_the_drive_loses_is_noticed(bench, root):
    name, cache = add(bench, "nvme"), setting(root)
    cache.set("disabled")
    bench.state(name, cache=True)
    with pytest.raises(UserError, match="from disabled to enabled by itself"):
        cache.set("unchanged")


def test_after_a_crash_only_the_same_drive_is_put_back(bench, root):
    add(bench, "sata")
    setting(root).set("disabled")
    for name in ("sys/block/sda", "dev/sda", "dev/disk/by-id/ata-Example_SATA_SSD_870_2TB_S1"):
        (bench.folder / name).unlink()
    bench.sata("sda", "STRANGER", cache=False, kernel_view=None)
    changed, (fault,) = cache_loan.put_back_abandoned(root, ANY)
    assert not changed and "S1 was enabled before the run, and could not be put back" in fault
    assert "ERASE" not in fault
    bench.sata("sdb", "S1", cache=False)
    assert cache_loan.put_back_abandoned(root, Wanted("STRANGER", None, None)) == (False, [])
    assert cache_loan.put_back_abandoned(root, ANY) == (True, [])
    assert switches(bench) == ["hdparm -W0 sda", "hdparm -W1 sdb"]
    assert cache_loan.put_back_abandoned(root, ANY) == (False, [])


@pytest.mark.full
def test_a_drive_that_answers_with_another_serial_is_left_alone(bench, root):
    name = add(bench, "nvme")
    setting(root).set("disabled")
    bench.state(name, id_ctrl={"sn": "OTHER"})
    assert "gives its serial as 'OTHER'" in cache_loan.put_back_abandoned(root, ANY)[1][0]
    assert len(switches(bench)) == 1


@pytest.mark.full
def test_the_original_is_on_disk_before_the_command_and_is_put_back_only_after_it(bench, root):
    gate = bench.folder / "gate"
    name = add(bench, "nvme", switch_waits_for=str(gate))
    switching = threading.Thread(target=setting(root).set, args=["disabled"])
    switching.start()
    try:
        eventually(lambda: switches(bench), "the command")
        assert cache_loan.Loan(Store(root / "run")).read()["original"] == "enabled"
        threading.Timer(0.5, gate.touch).start()
        assert cache_loan.put_back_abandoned(root, ANY) == (True, [])
    finally:
        gate.touch()
        switching.join()
    assert (bench.state(name)["cache"], len(switches(bench))) == (True, 2)

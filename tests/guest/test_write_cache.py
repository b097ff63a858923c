"""The real nvme-cli, hdparm and kernel switch the write cache of QEMU's drives."""

import json

import pytest

from support.ansible import eventually
from support.guest_drives import DRIVES

pytestmark = [pytest.mark.guest, pytest.mark.full]
GUEST_CPUS = 2
WRITES = {"pattern": "seq", "bs": "4KiB", "read_pct": 0, "time": "2s", "fio": {"ioengine": "pvsync", "fdatasync": 1}}


def enabled_in_qemu(guest, name):
    (block,) = [each for each in guest.qmp("query-block") if each["device"] == name]
    return block["inserted"]["cache"]["writeback"]


@pytest.mark.parametrize("name", ["plain", "sata"])
def test_the_cache_is_switched_and_is_back_after_a_kill(lab, guest, name):
    method = lab.method(
        {"name": "both", "sweep": {"write_cache": ["disabled", "enabled"]}, "steps": [{"measure": WRITES}]},
        {"name": "long", "sweep": {"write_cache": ["disabled"]}, "steps": [{"measure": WRITES | {"time": "1h"}}]},
    )
    variables = {"drive_serial": DRIVES[name].serial, "drive_purge": "discard", "host_tune": False}
    inventory = guest.inventory(results_dir=str(lab.results_dir), run_method=str(method), **variables)
    lab.inventory.write_text(inventory.read_text())
    run = f"/var/lib/ssdlab/runs/*{DRIVES[name].serial}*"
    view = f"cat /sys/block/$(basename $(readlink -f {guest.device(name)}))/queue/write_cache"
    assert enabled_in_qemu(guest, name)
    playing = lab.start("run")

    def in_long():
        assert playing.process.poll() is None, playing.log.read_text()
        progress = json.loads(guest.run(f"sleep 2; cat {run}/progress.json 2>/dev/null || echo {{}}"))
        return (progress.get("phase"), progress.get("kind")) == ("long", "fio")

    eventually(in_long, "the long job", 900)
    playing.kill()
    assert not enabled_in_qemu(guest, name)
    assert guest.run(view) == ("write through" if name == "sata" else "write back")
    guest.run(f"kill -9 $(cat {run}/runner.lock)")
    eventually(lambda: not guest.run(f"ls {run}.write-cache 2>/dev/null", check=False), "the record's removal")
    assert (enabled_in_qemu(guest, name), guest.run(view)) == (True, "write back")
    lines = [json.loads(line) for line in guest.run(f"cat {run}/result/journal.jsonl").splitlines()]
    read_back = [line["message"].split()[-1] for line in lines if line["kind"] == "write_cache"]
    assert read_back == ["disabled.", "enabled.", "enabled.", "disabled."]

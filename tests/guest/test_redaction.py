"""Real results of an NVMe and a SATA drive, redacted, and searched for what the guest itself says its names are."""

import json

import pytest
import yaml

from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build
from support import attached_files, guest_drives, identifier_search
from support.ansible import Result
from support.guest import NAME, Guest
from support.guest_systems import USER
from support.runs import FILL, PURGE, timed

pytestmark = [pytest.mark.guest, pytest.mark.full]

# QEMU gives a drive neither unless asked.
WORLD_WIDE = {"plain": ("eui64", "0025385b71b0c4de"), "sata": ("wwn", "5002538d41c7e9a3")}
# One bench has a short word for a name, and the other a host name in full.
BENCHES = {"plain": NAME, "sata": "rack7.storage.example.org"}
HOME = f"/home/{USER}"


def redact(lab, result, public):
    """Leaves the redacted folder, its report and its archive in `public`."""
    lab.play("report", report_runs=result, report_dir=public, report_redact=True).ok()


@pytest.fixture(scope="module")
def guest():
    options = {f"drive={name},": f",{key}=0x{digits}" for name, (key, digits) in WORLD_WIDE.items()}
    arguments = [
        word + "".join(option for drive, option in options.items() if drive in word)
        for word in guest_drives.qemu_arguments()
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(guest_drives, "qemu_arguments", lambda: arguments)
        with Guest(cpus=1) as started:
            yield started


def of_the_drive(guest, name):
    """Those that the run records by itself."""
    serial, digits = guest_drives.DRIVES[name].serial, WORLD_WIDE[name][1]
    if name == "plain":
        return [serial, digits, json.loads(guest.run(f"nvme id-ctrl -o json {guest.device(name)}"))["subnqn"]]
    wwn = json.loads(guest.run(f"smartctl --json --info {guest.device(name)}"))["wwn"]
    return [serial, digits, f"{wwn['id']:09x}", str(wwn["id"])]


def of_the_bench(guest, name):
    """Those that get into a result only by a user's hand."""
    device = guest.device(name)
    links = guest.run(f"udevadm info --query=symlink {device}").split()
    addresses = guest.run("cat /sys/class/net/e*/address; hostname -I").split()
    system = guest.run("blkid -o value -s UUID $(findmnt -no SOURCE /)")
    assert len(addresses) >= 2
    return [*(f"/dev/{link}" for link in links if "by-id" in link), *addresses, system]


@pytest.mark.parametrize("name", WORLD_WIDE)
def test_nothing_of_drive_or_bench_is_left_and_the_archive_reproduces(lab, guest, name):
    serial, bench = guest_drives.DRIVES[name].serial, BENCHES[name]
    recorded, typed = of_the_drive(guest, name), [*of_the_bench(guest, name), serial.encode().hex()]
    notes = f"On {bench}: {', '.join(typed)}. A fan blows at it."
    variables = {
        "results_dir": str(lab.results_dir),
        "run_method": str(lab.method(PURGE, FILL, timed("reads", 2))),
        "drive_serial": serial,
        "drive_name": f"QEMU {serial}",
        "drive_purge": "auto" if name == "plain" else "discard",
        "drive_spare_pct": 90,
        "host_tune": False,
        "host_accept": ["governor"],
        "run_notes": notes,
        "tools_fio": f"{HOME}/bin/fio",
    }
    (host,) = yaml.safe_load(guest.inventory(**variables).read_text())["benches"]["hosts"].values()
    lab.inventory.write_text(yaml.safe_dump({"benches": {"hosts": {bench: host}}}))
    lab.unpack_fio(HOME)
    lab.play("run").ok()
    original = lab.result()
    saved = f"{attached_files.crystaldiskmark()}Comment: {serial} on {bench}\n".encode("utf-16")
    attached_files.attach(original.path, {f"{serial}.txt": saved, "label.png": b"\x89PNG" + serial.encode()})
    build.rebuild(original.path)

    public = lab.folder / "public"
    redact(lab, original.path, public)

    identifiers = [
        *recorded,
        *typed,
        bench,
        bench.partition(".")[0],
        HOME,
        original.manifest["drive"]["key"],
    ]
    before = identifier_search.found(lab.results_dir, identifiers)
    assert before.keys() == set(identifiers)
    assert all(any(".tar.gz!" in place and "raw/drive" in place for place in before[each]) for each in recorded)
    assert identifier_search.found(public, [*identifiers, str(lab.folder), guest.run("hostname")]) == {}
    (archive,) = public.glob("*.tar.gz")
    redacted = Result(public / archive.name.removesuffix(".tar.gz"))
    assert "A fan blows at it." in (redacted.path / "report.html").read_text()
    assert redacted.manifest["left_out"] == ["attached/label.png"]
    for part in ("phases", "hardware", "deviations", "damage", "method"):
        assert redacted.summary[part] == original.summary[part]
    speeds = [
        [row["bw_bytes_s"] for row in each.summary["attached"]["crystaldiskmark"]] for each in (original, redacted)
    ]
    assert speeds[0] == speeds[1] != []

    lab.results_dir = lab.folder / "again"
    lab.bench(drive_size="256MiB")
    lab.play("reproduce", *["--check"] * (name == "sata"), run_from=archive).ok()
    if name == "plain":
        (again,) = {each.manifest["method"]["fingerprint"] for each in lab.results()}
        assert again == original.manifest["method"]["fingerprint"]
    else:
        assert list(lab.results_dir.glob("plan-*/jobs/reads.fio"))

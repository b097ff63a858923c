"""Hardware facts, from the tools' output and sysfs to the report. The output is written out here."""

import json
import shutil

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.drive import attachment, disks, identity
from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.figures.hardware import of_result
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, differences, hardware
from support import host_tree, synthetic, synthetic_phase
from support.comparing import gathered

CONTROLLER = {
    "apsta": 1,
    "wctemp": 353,
    "cctemp": "358",
    "hctma": 1,
    "mntmt": 313,
    "mxtmt": 351,
    "psds": [
        {"max_power": 725, "max_power_scale": 0, "non-operational_state": 0, "entry_lat": 0, "exit_lat": 0},
        # As early versions of nvme-cli print one.
        {"max_power": 35, "flags": 3, "entry_lat": 4000, "exit_lat": 46000},
    ],
}
NAMESPACE = {
    "flbas": 2,
    "lbafs": [{"ms": 0, "ds": 9, "rp": 2}, {"ms": 0, "ds": 0, "rp": 0}, {"ms": 8, "ds": 12, "rp": 0}],
}
DUMPS = {"id-ctrl.json": json.dumps(CONTROLLER), "id-ns.json": "A warning\n" + json.dumps(NAMESPACE)}
HDPARM = """Commands/features:
\tEnabled\tSupported:
\t   *\tDevice-initiated interface power management
\t    \tDevice Sleep (DEVSLP)
"""


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return synthetic_phase.write(tmp_path_factory.mktemp("plain"), [1000])


@pytest.fixture
def stored(plain, tmp_path):
    """A result with these dumps, this command line, and these facts of its drive."""

    def make(dumps=(), cmdline="ro quiet", **drive):
        folder = shutil.copytree(plain, tmp_path / str(len([*tmp_path.iterdir()])))
        (folder / "raw/drive").mkdir(exist_ok=True)
        for name, text in dict(dumps).items():
            (folder / "raw/drive" / f"before-{name}").write_text(text)

        def change(manifest):
            manifest["drive"].pop("hardware", None)
            manifest["drive"] |= drive
            manifest["host"]["facts"]["cmdline"] = cmdline

        synthetic.edit(folder, "manifest.json", change)
        return build.load(folder)

    return make


def test_an_early_result_gains_what_its_dumps_and_command_line_hold(stored):
    run = stored(DUMPS, "root=/dev/sda iommu=pt nvme-core.default_ps_max_latency_us=0 quiet -- iommu=off")
    facts, formats, states = next(hardware.of_run(run)).blocks
    assert dict(facts.pairs) == {
        "Warning temperature": "80 °C",
        "Critical temperature": "85 °C",
        "Throttle thresholds possible": "40 °C to 78 °C",
        "APST supported": "yes",
        "Kernel options": "iommu=pt nvme_core.default_ps_max_latency_us=0",
    }
    assert formats.rows == [["0", "512 B", "0 B", "good", ""], ["2", "4096 B", "8 B", "best", "yes"]]
    assert formats.bold_rows == [1]
    assert states.rows == [["0", "7.25 W", "yes", "—", "—"], ["1", "0.0035 W", "no", "4.00 ms", "46.0 ms"]]
    assert (of_result(run.result)["iommu"], of_result(run.result)["apst_enabled"]) == (None, None)


def test_recorded_facts_are_shown(stored):
    recorded = {"apst_enabled": True, "apst_transitions": [{"from_state": 0, "to_state": 1, "idle_ms": 2000}]}
    recorded |= {"max_payload_bytes": 128, "max_payload_supported_bytes": 512, "iommu": "identity"}
    facts, _, states = next(hardware.of_run(stored(DUMPS, hardware=recorded))).blocks
    names = ("APST", "Max Payload Size in effect", "Max Payload Size the drive can do", "IOMMU")
    assert [dict(facts.pairs)[name] for name in names] == ["on", "128 B", "512 B", "passthrough"]
    assert [row[-1] for row in states.rows] == ["to 1 after 2,000 ms idle", "stays"]


def test_a_sata_drive(stored):
    smart = json.dumps({"temperature": {"current": 30, "op_limit_max": 70}})
    found = hardware.described(stored({"hdparm.txt": HDPARM, "smartctl.json": smart}, kind="sata"))
    assert (found["SATA power saving"], found["Warning temperature"]) == ("DIPM on, DevSleep off", "70 °C")


def test_a_run_with_no_facts_has_no_section(stored):
    assert list(hardware.of_run(stored())) == []


def test_a_comparison_lists_what_differs_and_marks_nobody(stored):
    runs = [
        stored(DUMPS, hardware={"iommu": "off", "max_payload_bytes": 256}),
        stored(DUMPS | {"id-ns.json": json.dumps(NAMESPACE | {"flbas": 0})}, hardware={"iommu": "DMA"}),
        stored(),
    ]
    entrants, named = gathered(*(run.result.path for run in runs)).runs, list(zip("ABC", runs))
    (table,) = next(hardware.of_comparison(named)).blocks
    assert table.head == ["", "LBA format in use", "IOMMU"]
    assert [row[1:] for row in table.rows] == [
        ["4096 B + 8 B", "off"],
        ["512 B", "translating (DMA)"],
        ["not recorded", "not recorded"],
    ]
    assert [entrant.mark for entrant in entrants] == [""] * 3
    assert differences.between(*entrants[:2], [], by_point=False).conditions == [
        ("LBA format in use", "4096 B + 8 B", "512 B"),
        ("IOMMU", "off", "translating (DMA)"),
    ]
    assert list(hardware.of_comparison(named[::2])) == []


@pytest.mark.parametrize(
    "junk",
    [None, True, -1, 1e300, 10**400, "0x" + "f" * 5000, "\ud800", [[]], {"value": {}}],
    ids=lambda junk: f"{junk!a:.12}",
)
def test_a_strangers_dumps_give_no_fact_and_no_error(stored, junk):
    entry = dict.fromkeys([*CONTROLLER["psds"][0], "flags", "ms", "ds", "rp"], junk)
    document = dict.fromkeys([*CONTROLLER, "flbas", "temperature"], junk) | {
        "psds": [entry, junk],
        "lbafs": [entry, junk],
    }
    run = stored(dict.fromkeys([*DUMPS, "smart-log.json"], json.dumps(document)), cmdline=[1])
    found = of_result(run.result)
    assert {value for state in found.pop("power_states") for value in state.values()} == {0, 1, None}
    assert set(found.values()) == {None}
    assert hardware.described(run) == {"Power states": "0: —\n1: —"}


@pytest.mark.parametrize("text", ["", "[1]", "{", '{"a":' * 100_000, '{"psds": 5, "lbafs": {"ds": 9}}'], ids=len)
def test_a_dump_that_is_no_identify_data_is_ignored(stored, text):
    assert list(hardware.of_run(stored(dict.fromkeys(DUMPS, text)))) == []


@pytest.mark.parametrize(
    "recorded",
    [5, {"lba_formats": [{}]}, {"iommu": []}, {"sata_power_features": {"DIPM": []}}, {"apst_transitions": [1]}],
)
def test_a_manifest_with_misshapen_facts_is_refused(stored, recorded):
    with pytest.raises(UserError, match=r"drive\.hardware"):
        stored(hardware=recorded)


def test_feature_values():
    table = bytes.fromhex("1864000000000000 0000000000000000 20d0070000000000").ljust(256, b"\0")
    assert [[*each.values()] for each in identity.apst_transitions(table)] == [[0, 3, 100], [2, 4, 2000]]
    assert identity.apst_transitions(b"an error") is None
    assert [identity.throttle_thresholds(value) for value in (0x0161_0163, 0x163, 0)] == [[80, 82], [82], []]


@pytest.fixture
def tree(tmp_path, monkeypatch):
    host_tree.replace_root(tmp_path, monkeypatch)
    made = host_tree.Tree(tmp_path)
    made.write(made.nvme(max_sectors_kb=128) / "dev", "259:0")
    return made


def test_payload_sizes_and_the_iommu_of_the_drive_itself(tree):
    config = tree.pci_config("0000:03:00.0")
    config.write_bytes(host_tree.config_space(host_tree.ENDPOINT, device_capabilities=0x8FC2, device_control=0x583F))
    tree.write(config.parent / "iommu_group/type", "DMA-FQ")
    assert attachment.read(disks.read("nvme1n1")) == {
        "max_payload_supported_bytes": 512,
        "max_payload_bytes": 256,
        "max_read_request_bytes": 4096,
        "max_request_bytes": 131072,
        "iommu": "DMA-FQ",
    }


def test_what_sysfs_does_not_tell_is_unknown(tree):
    # All that a user other than root gets.
    tree.pci_config("0000:03:00.0").write_bytes(host_tree.config_space(host_tree.ENDPOINT)[:64])
    assert attachment.read(disks.read("nvme1n1"))["iommu"] == "off"
    tree.write(tree.pci_config("0000:00:01.1").parent / "iommu_group/type", "DMA")
    found = attachment.read(disks.read("nvme1n1"))
    assert [found[key] for key in ("iommu", "max_payload_bytes", "max_read_request_bytes")] == [None] * 3

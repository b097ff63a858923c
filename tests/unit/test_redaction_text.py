"""What goes from a text, and what stays."""

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from ansible_collections.ssdlab.bench.plugins.plugin_utils.redaction.redactor import Redactor

SERIAL, WWN = "S4EVNX0M712345K", "5002538d41c7e9a3"


def run(bench="gandalf", serial=SERIAL, started="20260101-090000", **more):
    named = {"id": f"{started}-{bench}-cssd", "bench": bench, "method": "cssd", "serials": [serial], "wwns": [WWN]}
    return named | {"names": [], "paths": [], "own_words": []} | more


@pytest.mark.parametrize(
    "identifier",
    [
        *(SERIAL, SERIAL.lower(), "4SVEXNM0173254 K", "533445564e58304d3731323334354b"),
        "53 34 45 56 4e 58 30 4d 37 31 32 33 34 35 4b",
        *(WWN, WWN.upper(), "5 002538 d41c7e9a3", "a3e9c7418d530250", "5002 538d 41c7 e9a3", "56938195363"),
        *("00-25-38-5b-71-b0-c4-de", "eui.0025385b71b0c4de", "0x5000c500a1b2c3d4", "nqn.1994-11.com.maker:nvme:X1"),
        *("52:54:00:12:34:56", "192.168.7.21", "fe80::5054:ff:fe12:3456", "41d60826-8539-413e-bd31-9a2a9fe122e3"),
        *("nas.storage.example.org", "nas.lan", "alice@example.org", "alice@nas"),
    ],
)
def test_an_identifier_goes_in_each_spelling(identifier):
    assert Redactor([run()]).text(f"It is {identifier}, then.") == "It is REDACTED, then."


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("/home/alice/drive.img is full.", "PATH is full."),
        ("See /srv/John Smith/My runs/new one.tar.gz.", "See PATH.tar.gz."),
        (r"From C:\Users\Alice Kim\cdm.txt, ~/x and \\nas\share", "From PATH, PATH and PATH"),
        (f"/dev/disk/by-id/nvme-Maker_{SERIAL}: gone", "PATH: gone"),
        ("/x/20260101-090000-gandalf-cssd/plan.json is bad", "PATH/20260101-090000-bench-cssd/plan.json is bad"),
        ("/x/20250101-090000-other-cssd.tar.gz is cut short", "PATH/20250101-090000-REDACTED.tar.gz is cut short"),
        ("Lost GANDALF; gandalf에서", "Lost bench; bench에서"),
        ("Serial Number: OTHER1, Host name: DESKTOP-1A", "Serial Number: REDACTED, Host name: REDACTED"),
    ],
)
def test_paths_ids_and_labelled_values_go(before, after):
    redactor = Redactor([run()])
    assert redactor.text(before) == after
    assert redactor.text(after) == after


@pytest.mark.parametrize("bench", ["a", "demo", "fill", "ssd", "read", "1"])
@pytest.mark.parametrize("serial", ["1234", "0", "deadbeef"])
def test_a_short_name_goes_only_where_it_names(bench, serial):
    redactor = Redactor([run(bench, serial)])
    innocent = (
        "In step 0003-fill, a read of 1234 MB/s fell to 0 at 21:30:05, 1 of 1.1234 times, on /dev/nvme0n1 at "
        "0000:01:00.0: an I/O error of the SSD. See raw/0003-fill/pass1_bw.1.log.gz, 00deadbeef12 and demonstrations."
    )
    assert redactor.text(innocent) == innocent
    assert (
        redactor.text(f"The drive {serial} is gone from host {bench}.") == "The drive REDACTED is gone from host bench."
    )
    assert redactor.typed(f"Big SSD 1 TB ({serial}) on {bench}") == "Big SSD 1 TB (REDACTED) on bench"
    assert redactor.file_name(f"cdm_{bench}.txt") == "cdm_bench.txt"


def test_a_long_serial_of_digits_goes_unless_it_is_in_a_longer_number():
    redactor = Redactor([run(serial="174219345678")])
    assert redactor.text("No.174219345678,5 and 91742193456780") == "No.REDACTED,5 and 91742193456780"


def test_lists_of_numbers_and_versions_are_no_addresses():
    data = {"percentile_list": "1:5:10:50:90:95:98:99.9", "firmware": "1.2.0.4", "pci_address": "0000:01:00.0"}
    assert Redactor([run()]).record(data) == data


def test_no_built_in_method_changes_whatever_the_benches_are_called():
    redactor = Redactor([run(name, "1") for name in ("a", "fill", "ssd", "read", "1", "random", "cssd", "purge")])
    for name in load.built_in_names():
        method = load.find(name).data
        assert redactor.method(method) == method


def test_a_host_name_in_full_goes_in_parts_too():
    redactor = Redactor([run("rack7.acme.example")])
    assert redactor.text("rack7.acme.example, rack7, nas.acme.example") == "bench, bench, nas.REDACTED"


def test_benches_are_numbered_in_order_and_ids_stay_distinct():
    runs = [run("bench-2"), run("zeta"), run("bench-1"), run("zeta", id="20260101-090000-zeta-again-cssd")]
    redactor = Redactor(runs)
    assert redactor.text("bench-2, zeta, bench-1") == "bench-1, bench-2, bench-3"
    endings = ["1-cssd", "2-cssd", "3-cssd", "2-cssd-2"]
    assert [redactor.text(each["id"]) for each in runs] == [f"20260101-090000-bench-{each}" for each in endings]


def test_hundreds_of_runs_and_a_long_awkward_text():
    """A pattern that took quadratic time would need hours for this."""
    redactor = Redactor([run(f"rig{number}", f"SERIAL{number}X") for number in range(300)])
    filler = " ".join(piece * 20_000 for piece in ("a", "a.", "1.", "abcde:", "a-", " ", "sn "))
    assert redactor.text(f"rig29 rig299 {filler} SERIAL7X") == f"bench-30 bench-300 {filler} REDACTED"

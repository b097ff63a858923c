"""How the entries of a queue are laid over the host's variables."""

import json
import random
import shlex

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import command_line, variables
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import queue

URL = "https://hooks.example.org/T0ps3cret?a=1"


def entries(*names, method=None, **given):
    return [tuple(entry[name] for name in names) for entry in queue.read(given, method)["run_queue"]]


@pytest.mark.parametrize("typed", [["cssd", "essd"], "cssd,essd", "cssd, essd,", "[cssd, essd]", '["cssd","essd"]'])
def test_a_list_of_methods_is_a_queue_however_it_is_typed(typed):
    assert entries("run_method", "drive_serial", run_method=typed, drive_serial="A") == [("cssd", "A"), ("essd", "A")]


def test_one_method_is_no_queue_even_with_a_comma_in_its_name(tmp_path):
    (path := tmp_path / "a,b.yml").touch()
    found = queue.read({"run_method": str(path)})
    assert (found["run_method"], found["run_queue"]) == (str(path), [])


def test_each_drive_gets_each_method_and_a_playbooks_method_replaces_the_hosts():
    given = {"run_method": "cssd,essd", "run_queue": [{"drive_serial": "A"}, {"drive_serial": "B", "run_method": "x"}]}
    assert entries("drive_serial", "run_method", **given) == [("A", "cssd"), ("A", "essd"), ("B", "x")]
    assert entries("drive_serial", "run_method", method="cssd", **given) == [("A", "cssd"), ("B", "x")]
    assert entries(method="cssd", run_method="cssd,essd") == []


def test_as_text_a_serial_stays_as_typed():
    assert entries("drive_serial", "run_time_scale", run_queue="[{drive_serial: 0123, run_time_scale: 0.5}]") == [
        ("0123", 0.5)
    ]


def test_what_is_said_of_the_hosts_drive_is_not_said_of_another():
    host = {"drive_serial": "A", "drive_namespace": 2, "drive_name": "Alpha", "drive_allow_data_loss": True}
    tables = [{"drive_serial": "B"}, {"drive_path": "/tmp/x"}, {"drive_namespace": 1}, {"drive_serial": "A"}, {}]
    names = ("drive_serial", "drive_namespace", "drive_name", "drive_allow_data_loss", "run_notes")
    assert entries(*names, **host, run_notes="fan", run_queue=tables) == [
        ("B", None, None, False, "fan"),
        (None, None, None, False, "fan"),
        ("A", 1, None, False, "fan"),
        ("A", 2, "Alpha", True, "fan"),
        ("A", 2, "Alpha", True, "fan"),
    ]


@pytest.mark.parametrize("seed", range(50))
def test_no_drive_has_consent_that_was_not_given_for_it(seed):
    rng = random.Random(seed)

    def table():
        target = rng.choice([{}, {"drive_serial": rng.choice("AB")}, {"drive_path": rng.choice(["/a", "/b"])}])
        return target | ({"drive_allow_data_loss": True} if rng.random() < 0.3 else {})

    def drive(own):
        return own.get("drive_serial") or own.get("drive_path")

    host, tables = table(), [table() for _ in range(6)]
    naming = rng.choice([{}, {}, {"run_resume": "20260101-000000-bench1-queue"}])
    given = {drive(host)} if "drive_allow_data_loss" in host else set()
    for own, entry in zip(tables, queue.read(host | naming | {"run_queue": tables})["run_queue"]):
        assert drive(entry) == (drive(own) or drive(host))
        given |= {drive(entry)} if "drive_allow_data_loss" in own else set()
        assert entry["drive_allow_data_loss"] == (drive(entry) in given and not naming)


def test_an_entry_can_take_back_its_drives_consent():
    tables = [{"drive_serial": "A", "drive_allow_data_loss": each} for each in (True, False)]
    assert entries("drive_allow_data_loss", run_queue=tables) == [(True,), (False,)]


def test_a_size_is_for_the_files_alone():
    tables = [{"drive_path": "/tmp/x"}, {"drive_serial": "A"}]
    assert entries("drive_size", "become", drive_size="1MiB", run_queue=tables) == [(2**20, True), (None, True)]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"run_queue": "cssd"}, "no list of tables"),
        ({"run_queue": ["cssd"]}, "no list of tables"),
        ({"run_queue": "[{drive_serial: A"}, "no list of tables"),
        ({"run_queue": [{}, {"drive_seral": "A"}]}, "entry 2: drive_seral .* Did you mean drive_serial"),
        ({"run_queue": [{"drive_serial": 123}]}, "entry 1: drive_serial: it was read as 123"),
        ({"run_queue": [{"host_tune": False}]}, "host_tune is for the whole queue"),
        ({"run_queue": [{"run_restart": True}]}, "run_restart is for the whole queue"),
        ({"run_queue": [{"drive_serial": "A", "drive_path": "/a"}]}, "Both drive_serial and drive_path"),
        ({"run_queue": [{}] * 10**5}, "up to 100 runs"),
        ({"run_method": []}, "list is empty"),
        ({"run_notify_url": URL.replace("https", "file")}, "no address"),
        ({"run_notify_url": f"{URL} x"}, "no address"),
        ({"run_queue": [{"run_notify_url": "http://host:T0ps3cret/"}]}, "entry 1: run_notify_url"),
    ],
)
def test_bad_input_is_named_and_no_secret_is_repeated(given, words):
    with pytest.raises(UserError, match=words) as refusal:
        queue.read(given)
    assert "T0ps3cret" not in str(refusal.value)


def test_the_settings_that_ansible_sees_hold_no_address():
    own = queue.read({"run_notify_url": URL, "run_queue": [{}, {"run_notify_url": URL + "2"}]})
    assert "T0ps3cret" not in json.dumps(variables.without_secrets(own))


@pytest.mark.parametrize(
    "typed",
    [
        f"run_notify_url={URL} run_notes=kept",
        json.dumps({"run_notify_url": URL, "run_notes": "kept"}),
        json.dumps({"run_queue": [{"run_notify_url": URL, "run_notes": "kept"}]}),
        f"{{run_notes: kept, run_notify_url: '{URL}'}}",
        f"run_queue='[{{run_notify_url: {URL}, run_notes: kept}}]'",
    ],
)
def test_a_suggested_command_loses_the_address_and_keeps_the_rest(typed):
    words = shlex.split(command_line.suggested(["ansible-playbook", "-e", typed], "run_resume", "ID"))
    assert "T0ps3cret" not in str(words)
    assert "kept" in str(words)


def test_a_command_with_a_stray_word_is_quoted_without_the_address():
    with pytest.raises(UserError, match="drops 'b'") as refusal:
        command_line.require_whole([f"run_notify_url={URL} run_notes=a b"])
    assert "T0ps3cret" not in str(refusal.value)

import re
from typing import get_args, get_origin, get_type_hints

import pytest
import yaml
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.host import conditions
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import origins
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support.ansible import ROOT


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("drive_allow_data_loss", "false", False),
        ("drive_allow_data_loss", "No", False),
        ("run_restart", "True", True),
        ("run_time_scale", "1e-3", 0.001),
        ("run_time_scale", "1.0", 1),
        ("run_only", "fill, rw_ratio", ["fill", "rw_ratio"]),
        ("run_only", "['fill', 'rw_ratio']", ["fill", "rw_ratio"]),
        ("host_accept", "ASPM", ["aspm"]),
        ("drive_indirection_unit", "16 KiB", 16384),
        ("drive_name", 970, "970"),
        ("drive_serial", " 0123456 ", "0123456"),
        ("report_units", "mib", "MiB"),
        ("report_tolerance_pct", "", None),
        ("report_names", "{0123: 970 PRO, 'Scratch, large': No}", {"0123": "970 PRO", "Scratch, large": "No"}),
        ("report_names", '{"S4EW": 990}', {"S4EW": "990"}),
        ("report_drives", "970 PRO, PM983", ["970 PRO", "PM983"]),
        ("run_seed", "0", 0),
        ("run_seed", str(2**63 - 1), 2**63 - 1),
        ("run_fio_options", '{"fixedbufs": false}', {"fixedbufs": 0}),
        ("run_fio_options", "{ioengine: libaio, cpus_allowed: '1,2'}", {"ioengine": "libaio", "cpus_allowed": "1,2"}),
        ("run_fio_options", "hipri=0,rate=5m", {"hipri": 0, "rate": "5m"}),
    ],
)
def test_values_as_they_arrive(name, typed, value):
    assert settings.read({name: typed})[name] == value


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"drive_seriall": "A"}, "Did you mean drive_serial?"),
        ({"run_time_scale": "0"}, "run_time_scale: '0' is not allowed. Give a number above 0"),
        ({"run_size_scale": "nan"}, "run_size_scale"),
        ({"run_time_scale": "0,5"}, "such as 0.01"),
        ({"drive_serial": 42798}, "Quote it"),
        ({"drive_serial": 12e45}, "Quote it"),
        ({"drive_allow_data_loss": "maybe"}, "neither true nor false"),
        ({"drive_purge": "sanitise"}, "Did you mean sanitize?"),
        ({"host_accept": "govenor"}, "Did you mean governor?"),
        ({"drive_path": "scratch.img"}, "full path"),
        ({"drive_path": "/a", "drive_size": "64KB"}, "ambiguous"),
        ({"drive_path": "/a", "drive_serial": "B"}, "Remove one"),
        ({"drive_size": "1GiB"}, "needs drive_path"),
        ({"drive_directory": "mnt"}, "full path"),
        ({"drive_directory": "/a", "drive_serial": "B"}, "remove drive_serial"),
        ({"drive_directory": "/a", "drive_path": "/b"}, "remove drive_path"),
        ({"drive_directory": "/a", "drive_namespace": 1}, "remove drive_namespace"),
        ({"drive_directory": "/a", "drive_read_only": "yes"}, "does not go with drive_read_only"),
        ({"drive_path": "/a", "drive_size": "1MiB", "drive_read_only": "yes"}, "Remove drive_size"),
        ({"drive_read_only": "ture"}, "neither true nor false"),
        ({"drive_spare_pct": 100}, "0 to 90"),
        ({"run_fio_options": "libaio"}, "not a table"),
        ({"report_tolerance_pct": "5%"}, "Set report_baseline too"),
        ({"report_tolerance_pct": "-1", "report_baseline": "old"}, "a percentage from 0"),
        ({"report_names": "970 PRO"}, "not a table"),
        ({"report_names": {83: "Read from 0123"}}, "Quote it"),
        ({"report_names": "{S4EW: }"}, "no name to show"),
        ({"run_time_scale": True}, "Give a number"),
        ({"run_seed": "1.5"}, "Give a whole number"),
        ({"run_restart": ["true"]}, "neither true nor false"),
        ({"run_only": {"fill": 1}}, "expected text"),
        ({"run_hang_timeout": "10ms"}, "at least 1s"),
        ({"drive_path": "/a", "drive_size": "100"}, "at least one block"),
        ({"drive_indirection_unit": "6KiB"}, "multiple of 4KiB"),
        ({"drive_indirection_unit": 0}, "multiple of 4KiB"),
    ],
)
def test_bad_values_are_refused_with_the_fix(given, words):
    with pytest.raises(UserError, match=re.escape(words)):
        settings.read(given)


@pytest.mark.parametrize(
    ("given", "tune", "become"),
    [
        ({"drive_serial": "A"}, True, True),
        ({"drive_path": "/dev/loop9"}, False, True),
        ({"drive_path": "/a"}, False, False),
        ({"drive_serial": "A", "drive_read_only": "true"}, False, True),
        ({"drive_serial": "A", "drive_read_only": "true", "host_tune": "true"}, True, True),
        ({"drive_directory": "/a"}, False, False),
    ],
)
def test_only_a_file_needs_no_root(given, tune, become):
    read = settings.read(given)
    assert (read["host_tune"], read["become"]) == (tune, become)


def test_a_variable_is_traced_to_its_line(tmp_path):
    (tmp_path / "hosts").write_text("[benches]\n# run_sed=1\nb1 x_run_sed=2\n")
    (tmp_path / "host_vars").mkdir()
    (tmp_path / "host_vars/b1.yml").write_text("---\nrun_sed: 1\n")
    assert origins.where("run_sed", [str(tmp_path / "hosts")]) == f"{tmp_path}/host_vars/b1.yml, line 2: "


def test_every_variable_is_documented():
    page = (ROOT / "docs/variables.md").read_text()
    assert set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)) == set(settings.VARIABLES)


@pytest.mark.parametrize("unset", ["", None])
def test_an_empty_value_means_the_default(unset):
    assert settings.read(dict.fromkeys(settings.VARIABLES, unset)) == settings.read({})


@pytest.mark.parametrize("role", sorted(ROOT.glob("roles/*")), ids=lambda role: role.name)
def test_a_role_shows_the_defaults_of_its_argument_spec_and_sets_none(role):
    options = yaml.safe_load((role / "meta/argument_specs.yml").read_text())["argument_specs"]["main"]["options"]
    text = (role / "defaults/main.yml").read_text()
    shown = yaml.safe_load("\n".join(re.findall(r"^# (\w+:.* # .+)", text, re.MULTILINE))) or {}
    assert shown == {name: option.get("default") for name, option in options.items()}
    assert yaml.safe_load(text) is None
    assert ArgumentSpecValidator(options).validate(shown).error_messages == []
    # A second declaration would replace the first in silence.
    assert options.items() <= settings.VARIABLES.items()


def test_the_record_has_the_types_of_the_argument_specs():
    hints = get_type_hints(settings.Settings)
    assert hints.keys() == settings.read({}).keys()
    python = {"str": str, "path": str, "bool": bool, "int": int, "float": float, "list": list, "dict": dict}
    with_units = {"drive_size": int, "drive_indirection_unit": int, "run_hang_timeout": float}
    assert hints["report_theme"] is object
    for name, option in settings.VARIABLES.items():
        if option["type"] == "raw":
            continue
        wanted = with_units.get(name, python[option["type"]])
        if settings.read({})[name] is None:
            assert get_args(hints[name]) == (wanted, type(None)), name
        else:
            assert (get_origin(hints[name]) or hints[name]) is wanted, name


def test_every_condition_can_be_accepted():
    assert settings.VARIABLES["host_accept"]["choices"] == list(conditions.NAMES)


FOREIGN = """
    host_name host_key_checking host_vars host_ip host_type host_status host_role host_zone host_site host_tunnel
    host_timezone host_access host_reboot_timeout run_id run_once run_user run_as run_mode run_dir run_time run_state
    run_result run_start run_timeout run_skip_tags drive_letter drive_type drive_model drive_label drive_info
    report_email report_name report_path report_id results_path results_file tools_dir tools_version
    hostname result_dir reports_dir driver_name driver_path dry_run _drive_serial drive2_serial
"""
OTHER_WORDS = """
    run_timescale run_fio_opts run_skipped run_only_phases run_scale run_resume_id run_giveup host_tuning host_reboot
    host_allow_reboot host_accepted drive_serial_number drive_sn drive_nsid drive_allow_loss drive_data_loss
    drive_purge_method drive_spare drive_spare_percent drive_readonly Drive_Serial DRIVE_PATH report_hilight
    drive_ro drive_dir drive_folder
"""


def test_other_peoples_names_are_left_alone():
    assert list(filter(origins.meant_for_us, FOREIGN.split())) == []


def test_other_words_for_our_variables_are_noticed():
    assert [name for name in OTHER_WORDS.split() if not origins.meant_for_us(name)] == []


@pytest.mark.parametrize("name", settings.VARIABLES)
def test_every_slip_of_the_finger_is_noticed(name):
    steers_a_run = name.startswith(("drive_", "host_", "run_"))
    slips = set()
    for at in range(0 if steers_a_run else name.index("_") + 1, len(name)):
        head, tail = name[:at], name[at:]
        slips |= {head + tail[1:], head + tail[1:2] + tail[0] + tail[2:]}
        slips |= {head + letter + rest for letter in "aers_" for rest in (tail, tail[1:])}
    common_word = {name.replace("drive_", "driver_")} & {"driver_name", "driver_path"}
    assert {slip for slip in slips if slip[0] != "_" and not origins.meant_for_us(slip)} == common_word | (
        slips & {"report_name"}
    )

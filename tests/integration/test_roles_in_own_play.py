"""Our roles in someone else's play and inventory. Real tuning is tested in the guest."""

import json

import pytest
import yaml

from support.drive_targets import digest, sh
from support.runs import MIB, PURGE, counters, loop_device, timed

SIZE = 32 * MIB
# The last can't be templated, so it shows that nobody tries.
THEIR_OWN = {"host_name": "rack7", "host_key_checking": False, "run_id": 41, "report_email": "{{ nowhere }}"}


def use(role, **parameters):
    return {"role": f"ssdlab.bench.{role}", **parameters}


@pytest.mark.full
def test_the_host_role_alone_and_the_run_role_twice(lab):
    one, two = devices = [loop_device(lab, SIZE, name) for name in ("one", "two")]
    before = [counters(device)["discarded"] for device in devices]
    lab.bench(drive_path=None, run_method=lab.method(PURGE), **THEIR_OWN)
    roles = [
        use("host", drive_path=one, host_tune=False),
        use("run", drive_path=one, drive_name="First", drive_purge="DISCARD", run_seed="", report_units="mib"),
        use("run", drive_path=two, run_seed="7", host_accept="ASPM, governor", run_fio_options="{direct: 1}"),
    ]
    afterwards = {"debug": {"msg": "{{ host_name }} {{ run_id }} {{ run_restart | default('unset') }}"}}
    output = lab.play(lab.playbook(roles=roles, tasks=[afterwards]), drive_allow_data_loss="").ok().output
    assert output.splitlines()[-1] == "rack7 41 unset"
    assert [counters(device)["discarded"] - then for device, then in zip(devices, before)] == [SIZE, SIZE]
    first, second = (result.manifest for result in lab.results())
    assert [(run["drive"]["path"], run["variables"]["drive_name"]) for run in (first, second)] == [
        (one, "First"),
        (two, None),
    ]
    assert second["seed"] == 7
    # The host role alone expects polling, and this method has no use for it.
    assert [item["expected"] for item in first["host"]["conditions"] if item["name"] == "polling"] == ["not used"]


@pytest.mark.full
def test_each_other_role_takes_the_variables_that_it_needs_as_parameters(lab, fio):
    device = loop_device(lab, SIZE)
    sh("mkfs.ext4", "-q", device)
    lab.bench(drive_path=None, tools_fio="/nonexistent")
    roles = [
        use("preflight", drive_path=device),
        use("tools", drive_path=device, tools_fio=str(fio)),
        use("drive", drive_path=device, drive_allow_data_loss="Yes", host_tune=""),
        use("results", drive_path=device),
        use("drive", drive_path=device),
    ]
    lab.play(lab.playbook(roles=roles)).refused("no ended run to fetch", f"Refusing {device}", "ext4")


def test_the_host_role_looks_for_the_drive_as_provision_does(lab):
    lab.bench(drive_path=None, host_tune=False)
    play = lab.playbook(roles=[use("host", drive_path=loop_device(lab), drive_purge="sanitize")])
    lab.play(play).refused("drive_purge", "sanitize")


def test_bad_values_get_our_own_messages(lab):
    lab.bench("serial", drive_path=None, drive_serial=123456, host_tune=False)
    lab.bench("flag", host_reboot_ok="maybe")
    lab.bench("typo", host_tuning=False)
    lab.play(lab.playbook(roles=[use("host")])).refused(
        "Quote it", "host_reboot_ok: 'maybe' is neither true nor false", "Did you mean host_tune?"
    )


@pytest.mark.parametrize("form", ["pair", "json", "file"])
def test_any_unknown_name_of_ours_from_the_command_line_is_refused(lab, form):
    lab.bench(**THEIR_OWN)
    (lab.folder / "extra.yml").write_text("run_id: 1\nown: 2\n")
    typed = {"pair": "run_id=1 own=2", "json": json.dumps({"run_id": 1, "own": 2}), "file": "@extra.yml"}[form]
    lab.play("status", "-e", typed).refused("-e run_id is not a variable of ssdlab.bench")


def test_the_defaults_of_a_role_that_wraps_ours_are_not_masked(lab):
    files = {"defaults": {"host_state": "gone"}, "tasks": [{"include_role": {"name": "ssdlab.bench.host"}}]}
    for folder, content in files.items():
        (lab.folder / "roles/site" / folder).mkdir(parents=True)
        (lab.folder / "roles/site" / folder / "main.yml").write_text(yaml.safe_dump(content))
    lab.bench()
    lab.play(lab.playbook(roles=["site"])).refused("host_state: 'gone' is not a choice")


@pytest.mark.full
def test_the_results_and_report_roles_collect_an_ended_run_and_leave_it_on_the_bench(lab):
    device = loop_device(lab, SIZE)
    lab.bench(drive_path=device, run_method=lab.method(PURGE, timed("read", 600, needs="purge")))
    following = lab.start("run")
    store = lab.await_step(phase="read")
    following.kill()
    assert "no ended run to fetch" in lab.play(lab.playbook(roles=[use("results")])).ok().output
    lab.play("stop").ok()
    content, elsewhere = digest(device), lab.folder / "elsewhere"
    roles = [use("results", results_dir=str(elsewhere)), use("report", report_runs=str(elsewhere), report_units="mib")]
    lab.play(lab.playbook(roles=roles)).ok()
    (summary,) = elsewhere.glob("2*/summary.json")
    assert json.loads(summary.read_text())["status"] == "stopped"
    assert (store.manifest.exists(), digest(device)) == (True, content)

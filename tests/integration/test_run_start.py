"""From the command to the first I/O."""

import re

import pytest
import yaml

from ansible_collections.ssdlab.bench.plugins.action import bench_info
from support.ansible import ROOT, eventually
from support.runs import PURGE


@pytest.mark.full
def test_a_bench_that_is_set_up_runs_two_modules(lab):
    lab.bench(run_method=lab.method(PURGE))
    assert lab.play("run", "-vvv").ok().modules_up_to("run_start") == ["bench_info", "run_start"]


def test_a_task_is_named_while_it_is_slow_and_not_once_it_has_ended(lab):
    lab.bench()
    go = lab.folder / "go"
    held = {"name": "Wait for the flag", "ansible.builtin.wait_for": {"path": str(go)}}
    playing = lab.start(lab.playbook(tasks=[held, {"ansible.builtin.debug": {"msg": "on"}}, {"pause": {"seconds": 4}}]))
    eventually(lambda: "Wait for the flag" in playing.log.read_text(), "the slow task's name")
    go.touch()
    before, after = playing.wait().ok().output.split("\non\n")
    assert re.search(r"^bench1: \[\d+ s\] Wait for the flag$", before, re.MULTILINE)
    assert " s] " not in after


def test_the_first_look_asks_for_the_drive_as_the_drive_role_does():
    class Names(dict):
        def __missing__(self, name):
            return f"{{{{ __ssdlab_settings.{name} }}}}"

    asked = bench_info._look({"settings": Names(), "purges": True, "polls": False})["drive"]
    role = yaml.safe_load((ROOT / "roles/drive/vars/main.yml").read_text())["__drive_request"]
    # The look is made only where the drive has no earlier run, which could have left a file system.
    assert asked == {name: value for name, value in role.items() if name != "leftover_uuid"} | {"purges": True}

#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Starts or resumes a run on the bench."""

from __future__ import annotations

DOCUMENTATION = r"""
module: run_start
short_description: Start or resume a run, which then goes on without the controller
description:
  - B(This erases the drive), unless that is read-only or a folder. It plans the run, sends the plan, the jobs and the
    runner to the bench, and starts the runner.
  - It returns once the runner has guarded and locked the drive, fio has accepted every job, and a short read has
    worked.
  - In check mode it only saves C(plan.json) and C(jobs/) on the controller, and prints the plan.
author: The ssdlab.bench maintainers
options:
  work:
    description: What M(ssdlab.bench.run_check) returned.
    type: dict
    required: true
  drive:
    description: What M(ssdlab.bench.drive_info) returned.
    type: dict
    required: true
  bench:
    description: What M(ssdlab.bench.run_state) returned.
    type: dict
    required: true
  host:
    description: What M(ssdlab.bench.host_info) returned.
    type: dict
    required: true
  tools:
    description: What M(ssdlab.bench.tools_fio) returned.
    type: dict
    required: true
  resume:
    description: The unfinished run to go on with, as M(ssdlab.bench.run_state) lists it.
    type: dict
  command:
    description: What M(ssdlab.bench.run_decide) returned as the command that the new run belongs to.
    type: dict
  trial:
    description: Make every check of a start, and start nothing. The target may have a run that is not running.
    type: bool
"""

EXAMPLES = r"""
- name: Start the run
  become: true
  ssdlab.bench.run_start:
    work: "{{ checked.work }}"
    drive: "{{ found.drive }}"
    bench: "{{ state.bench }}"
    host: "{{ recorded.host }}"
    tools: "{{ delivered.tools }}"
"""

RETURN = r"""
run:
  description: The run, as M(ssdlab.bench.run_state) lists it.
  returned: unless in check mode or in a trial
  type: dict
"""

import base64
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.errors import UserError
from ..module_utils.runner import handover
from ..module_utils.runner.report import report
from ..module_utils.runner.store import Store


def main() -> None:
    # The action plugin of this name turns the documented options into these.
    module = AnsibleModule(
        argument_spec={
            "folder": {"type": "str", "required": True},
            "bundle": {"type": "str", "required": True, "no_log": True},
            "orders": {"type": "dict", "required": True},
            "resumes": {"type": "str"},
            "notify_url": {"type": "str", "no_log": True},
        }
    )
    params = module.params
    store = Store(Path(params["folder"]))
    bundle = base64.b64decode(params["bundle"])
    try:
        if params["orders"].get("trial"):
            handover.try_out(store, bundle, params["orders"])
            module.exit_json(changed=False)
        handover.start(store, bundle, params["orders"], params["resumes"], params["notify_url"])
        module.exit_json(changed=True, run=report(store))
    except UserError as error:
        module.fail_json(msg=str(error))
    except OSError as error:
        module.fail_json(
            msg=f"The run can't be kept in {store.path}: {error.strerror}. Mend that, or set run_state_dir."
        )


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Starts or resumes a queue on the bench."""

from __future__ import annotations

DOCUMENTATION = r"""
module: run_queue
short_description: Start or resume a queue of runs, which then goes on without the controller
description:
  - B(This erases the drive of each entry) when its turn comes, unless that is read-only or a folder.
  - It prints the hours and terabytes of each entry and of all. In check mode it does nothing else.
author: The ssdlab.bench maintainers
options:
  work:
    description: What M(ssdlab.bench.run_check) returned.
    type: dict
    required: true
  entries:
    description:
      - The C(entries) that M(ssdlab.bench.run_decide) returned, each with the C(drive), C(host) and C(tools) that
        M(ssdlab.bench.run_start) takes.
      - In a queue that is resumed, one may have a C(refusal) in place of those.
    type: list
    elements: dict
    required: true
  bench:
    description: What M(ssdlab.bench.run_state) returned.
    type: dict
    required: true
  resume:
    description: The unfinished queue to go on with, as M(ssdlab.bench.run_state) gives it.
    type: dict
  command:
    description: What M(ssdlab.bench.run_decide) returned as the command that a new queue belongs to.
    type: dict
  trial:
    description: Only check that the bench and the controller have room for all the results.
    type: bool
"""

EXAMPLES = r"""
- name: Start the queue
  become: true
  ssdlab.bench.run_queue:
    work: "{{ checked.work }}"
    entries: "{{ checked_entries }}"
    bench: "{{ state.bench }}"
"""

RETURN = r"""
run:
  description: The queue, as M(ssdlab.bench.run_state) gives it.
  returned: unless in check mode or in a trial
  type: dict
"""

import base64
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.errors import UserError
from ..module_utils.runner import queue_handover
from ..module_utils.runner.queue import Queue


def main() -> None:
    # The action plugin of this name turns the documented options into these.
    module = AnsibleModule(
        argument_spec={
            "root": {"type": "str", "required": True},
            "record": {"type": "dict"},
            "resumes": {"type": "str"},
            "code": {"type": "str", "required": True, "no_log": True},
            "entries": {"type": "list", "elements": "dict", "required": True},
            "bundles": {"type": "list", "elements": "str", "required": True, "no_log": True},
            "notify_urls": {"type": "list", "elements": "str", "required": True, "no_log": True},
        }
    )
    params = module.params
    queue = Queue(Path(params["root"]))
    # They came apart only to stay out of the bench's log.
    entries = [
        entry | {"bundle": bundle, "notify_url": url}
        for entry, bundle, url in zip(params["entries"], params["bundles"], params["notify_urls"])
    ]
    try:
        queue_handover.start(queue, params["record"], params["resumes"], base64.b64decode(params["code"]), entries)
        module.exit_json(changed=True, run=queue.report())
    except UserError as error:
        module.fail_json(msg=str(error))
    except OSError as error:
        module.fail_json(
            msg=f"The queue can't be kept in {queue.root}: {error.strerror}. Mend that, or set run_state_dir."
        )


if __name__ == "__main__":
    main()

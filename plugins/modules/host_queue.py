#!/usr/bin/python
"""Sets the block queue of the drive under test."""

from __future__ import annotations

DOCUMENTATION = r"""
module: host_queue
short_description: Set a drive's block queue to the method's values
description:
  - Sets C(rq_affinity) to 1, C(nomerges) to 2 and the scheduler to C(none), in the running kernel.
  - With native NVMe multipath, it sets the hidden disks that carry the I/O.
  - With O(read_only) or O(directory), it sets nothing.
author: The ssdlab.bench maintainers
extends_documentation_fragment: [ssdlab.bench.drive, ssdlab.bench.conditions.queue]
options:
  settings:
    description: Which of them to set.
    type: list
    elements: str
  state:
    description: V(absent) sets the kernel's defaults instead.
    type: str
    choices: [present, absent]
    default: present
"""

EXAMPLES = r"""
- name: Stop merging and scheduling a drive's requests
  ssdlab.bench.host_queue:
    serial: "S4EWNX0R123456"
    settings: [nomerges, scheduler]
"""

RETURN = r"""
differed:
  description: The settings that had another value.
  returned: success
  type: list
  elements: str
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.drive import options
from ..module_utils.errors import UserError
from ..module_utils.host import queue_settings
from ..module_utils.host.conditions import QUEUE_SETTINGS


def main() -> None:
    names = list(QUEUE_SETTINGS)
    module = AnsibleModule(
        argument_spec={
            **options.ARGUMENTS,
            "settings": {"type": "list", "elements": "str", "choices": names, "default": names},
            "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
        },
        supports_check_mode=True,
    )
    try:
        target = options.target(module.params)
        if target is None:
            raise UserError("No drive is named. Give serial or path.")
        if module.params["read_only"]:
            module.exit_json(changed=False, differed=[])
        restore = module.params["state"] == "absent"
        differed = queue_settings.apply(target.path, module.params["settings"], restore, module.check_mode)
        module.exit_json(changed=bool(differed), differed=differed)
    except UserError as error:
        module.fail_json(msg=str(error))


if __name__ == "__main__":
    main()

#!/usr/bin/python
"""Sets the running nvme driver's poll queues, and rebinds one drive so that it gets them."""

from __future__ import annotations

DOCUMENTATION = r"""
module: host_poll_queues
short_description: Give an NVMe drive its poll queues without a reboot
description:
  - Sets C(poll_queues) in the running nvme driver, and rebinds the named drive if its count differs. No other drive
    is touched. The drive's kernel names may move. The setting does not outlast a reboot.
  - A drive with any namespace that is mounted, held or open is not rebound, nor is one with O(read_only).
  - More queues than CPUs are refused.
author: The ssdlab.bench maintainers
extends_documentation_fragment: ssdlab.bench.drive
options:
  count:
    description: The number of poll queues; 0 turns polling off.
    type: int
    required: true
"""

EXAMPLES = r"""
- name: Poll a drive
  ssdlab.bench.host_poll_queues:
    serial: "S4EWNX0R123456"
    count: 4
"""

RETURN = r"""
obstacle:
  description: Why the drive could not be rebound, and so needs a reboot. Null if no reboot would help.
  returned: success
  type: str
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.drive import options, system
from ..module_utils.errors import UserError
from ..module_utils.host import cpus, polling, rebind
from ..module_utils.kernel import block


def converge(module: AnsibleModule) -> dict[str, object]:
    count, most = module.params["count"], len(cpus.online())
    if not 0 <= count <= most:
        raise UserError(f"{count} poll queues are refused: give 0 to {most}, the number of this bench's CPUs.")
    target = options.target(module.params)
    disk = target.disk if target and target.kind == "nvme" and not module.params["read_only"] else None
    driver_differs = polling.parameter() not in (count, None)
    if driver_differs and not module.check_mode:
        with system.explained("Cannot set the nvme driver's poll_queues"):
            (system.SYS / polling.PARAMETER).write_text(str(count))
    if disk is None or rebind.poll_queues(disk) == {count}:
        return {"changed": driver_differs, "obstacle": None}
    try:
        if not module.check_mode:
            with system.explained(f"Cannot rebind drive {disk.serial}"):
                rebind.rebind(disk)
    except rebind.InUse as obstacle:
        futile = any(polling.too_few_queues(path, count) for path in block.request_paths(disk.folder))
        return {"changed": driver_differs, "obstacle": None if futile else str(obstacle)}
    return {"changed": True, "obstacle": None}


def main() -> None:
    module = AnsibleModule(
        argument_spec={**options.ARGUMENTS, "count": {"type": "int", "required": True}},
        supports_check_mode=True,
    )
    try:
        module.exit_json(**converge(module))
    except UserError as error:
        module.fail_json(msg=str(error))


if __name__ == "__main__":
    main()

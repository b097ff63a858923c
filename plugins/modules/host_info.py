#!/usr/bin/python
"""Records the bench and the conditions in effect on it."""

from __future__ import annotations

DOCUMENTATION = r"""
module: host_info
short_description: Record a bench and the conditions in effect on it
description:
  - Reads the bench's CPU, memory, firmware and kernel, and each condition that a method asks for.
  - With no drive named, only the bench's own conditions are judged.
  - Changes nothing and sends nothing to the drive. Only the ASPM state needs root.
author: The ssdlab.bench maintainers
extends_documentation_fragment: [ssdlab.bench.drive, ssdlab.bench.conditions]
options:
  polling:
    description: Whether the run polls the drive. A SATA drive is never polled.
    type: bool
    default: true
  accept:
    description: Conditions to run without.
    type: list
    elements: str
    default: []
  tuning:
    description:
      - Whether the bench is to be tuned. Then RV(survey) is returned too.
      - In check mode, what tuning would set is then neither a deviation nor an objection.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Read the conditions of a drive
  ssdlab.bench.host_info:
    serial: "S4EWNX0R123456"
    accept: [aspm]
  register: bench
"""

RETURN = r"""
host:
  description: What a result records about the bench.
  returned: always
  type: dict
  contains:
    facts:
      description: CPU, SMT, RAM, BIOS, board, kernel and its command line, distribution and architecture.
      type: dict
    conditions:
      description: For each condition, its C(name), C(expected), C(actual), C(met), C(fix) and C(tunable).
      type: list
      elements: dict
    deviations:
      description: For each unmet or accepted condition, C(what), C(expected) and C(actual).
      type: list
      elements: dict
    polled:
      description: False if the drive should be polled, and that is unmet or is in O(accept).
      type: bool
path:
  description: The drive's present kernel name. Null if no drive is named.
  returned: always
  type: str
survey:
  description: What the C(host) role needs before it tunes, such as the services to hold off and whether a run is going.
  returned: with O(tuning)
  type: dict
objection:
  description: The conditions that are neither met nor accepted, each with its fix, in plain words. Null if none.
  returned: always
  type: str
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.drive import options
from ..module_utils.errors import UserError
from ..module_utils.host import conditions, record


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            **options.ARGUMENTS,
            "polling": {"type": "bool", "default": True},
            "accept": {"type": "list", "elements": "str", "choices": list(conditions.NAMES), "default": []},
            "tuning": {"type": "bool", "default": False},
        },
        supports_check_mode=True,
    )
    try:
        module.exit_json(changed=False, **record.read(module.params, module.check_mode))
    except UserError as error:
        module.fail_json(msg=str(error))


if __name__ == "__main__":
    main()

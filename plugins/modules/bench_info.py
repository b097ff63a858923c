#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Asks in one visit all that a run needs to know of a bench."""

from __future__ import annotations

DOCUMENTATION = r"""
module: bench_info
short_description: Ask in one visit all that a run needs to know of a bench
description:
  - Lists the runs on the targets of O(work), as M(ssdlab.bench.run_state) does.
  - If the work is one run, and its target has none, it also does what M(ssdlab.bench.drive_info),
    M(ssdlab.bench.tools_fio) and M(ssdlab.bench.host_info) do, as far as that passes with nothing installed.
    What does not pass is left out, for those modules to mend or to refuse.
author: The ssdlab.bench maintainers
options:
  work:
    description: What M(ssdlab.bench.run_check) returned.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Look at the bench
  become: true
  ssdlab.bench.bench_info:
    work: "{{ checked.work }}"
  register: found
"""

RETURN = r"""
runs:
  description: With C(queue), C(collected), C(history) and C(bench), as M(ssdlab.bench.run_state) returns them.
  returned: success
  type: list
  elements: dict
seen:
  description: C(drive), C(tools), and in C(host) all that M(ssdlab.bench.host_info) returns. Any may be missing.
  returned: success
  type: dict
"""

from contextlib import suppress

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.drive.facts import describe
from ..module_utils.errors import UserError
from ..module_utils.host import fio, record
from ..module_utils.records.files import Json
from ..module_utils.runner import query


def look(module: AnsibleModule, asked: Json) -> Json:
    seen: Json = {}
    with suppress(UserError, OSError):
        drive = describe(asked["drive"], preview=module.check_mode)
        for warning in drive.pop("warnings"):
            module.warn(warning)
        seen |= {"drive": drive, "fio": fio.find(**asked["fio"])}
        # Only after the drive: to install its tools would add a service that must be held off.
        seen["host"] = record.read(asked["drive"] | asked["host"], module.check_mode)
    return seen


def main() -> None:
    # The action plugin of this name turns the documented option into these.
    module = AnsibleModule(argument_spec={**query.ARGUMENTS, "look": {"type": "dict"}}, supports_check_mode=True)
    try:
        found = query.answer(module.params, module.check_mode, module.warn)
    except OSError as error:
        module.fail_json(msg=query.UNUSABLE.format(error))
    is_free = not (found["runs"] or (found["queue"] or {}).get("here"))
    module.exit_json(**found, seen=look(module, module.params["look"]) if is_free and module.params["look"] else {})


if __name__ == "__main__":
    main()

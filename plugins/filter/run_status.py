"""A run as one line."""

DOCUMENTATION = r"""
name: run_status
short_description: Say how a run stands, in one line
description:
  - Gives the phase, step, speed and time left of a running run, or how it ended.
  - For a queue, it gives when that will end, and then a line for each entry.
author: The ssdlab.bench maintainers
positional: units
options:
  _input:
    description: A run, as M(ssdlab.bench.run_state) lists it.
    type: dict
    required: true
  units:
    description: V(MB) or V(MiB).
    type: str
    default: MB
"""

EXAMPLES = r"""
lines: "{{ state.runs | map('ssdlab.bench.run_status') }}"
"""

RETURN = r"""
_value:
  description: The line.
  type: str
"""


from ..module_utils.records.standing import Standing
from ..plugin_utils.run import lines, queue_lines


def status(run: Standing, units: str = "MB") -> str:
    is_queue = "entries" in run and run["status"] != "collected"
    return (queue_lines if is_queue else lines).status(run, units)


class FilterModule:
    def filters(self) -> dict[str, object]:
        return {"run_status": status}

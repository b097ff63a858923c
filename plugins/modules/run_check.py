#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Documents the action plugin of this name."""

DOCUMENTATION = r"""
module: run_check
short_description: Load and check the method of a run
description:
  - Checks the method, the chosen phases, the fio options and gnuplot. It needs no bench.
author: The ssdlab.bench maintainers
options:
  settings:
    description: What M(ssdlab.bench.preflight) returned.
    type: dict
    required: true
  method:
    description: The name or path of a method, instead of C(run_method).
    type: str
  reproduce:
    description: Take the method and its settings from the result in C(run_from).
    type: bool
"""

EXAMPLES = r"""
- name: Load and check the method of a run
  ssdlab.bench.run_check:
    settings: "{{ checked.settings }}"
    method: cssd
"""

RETURN = r"""
work:
  description: The method, its fingerprint, and the settings with a seed. For a queue, C(entries) has those of each run.
  returned: success
  type: dict
"""

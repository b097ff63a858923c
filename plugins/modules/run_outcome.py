#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Documents the action plugin of this name."""

DOCUMENTATION = r"""
module: run_outcome
short_description: Say what became of each entry of a queue
description:
  - Prints a line for each, with its report or with why it has none.
author: The ssdlab.bench maintainers
options:
  queue:
    description: The queue as it ended, from M(ssdlab.bench.run_follow).
    type: dict
    required: true
  collected:
    description: By their ids, the outcomes of the entries that this command has collected.
    type: dict
    required: true
  settings:
    description: What M(ssdlab.bench.preflight) returned.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Say what became of each entry
  ssdlab.bench.run_outcome:
    queue: "{{ ended.run }}"
    collected: {}
    settings: "{{ checked.settings }}"
"""

RETURN = r"""
outcome:
  description: What became of the bench, for M(ssdlab.bench.run_summary), with the outcome of each of its C(entries).
  returned: success
  type: dict
"""

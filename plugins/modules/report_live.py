#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Documents the action plugin of this name."""

DOCUMENTATION = r"""
module: report_live
short_description: Report what a run has measured so far
description:
  - Writes the report, charts and figures to C(ID-live) in C(results_dir), marked as unfinished.
  - That folder is no result, so no comparison takes it for one.
author: The ssdlab.bench maintainers
options:
  fetched:
    description: The snapshot on the controller. Its folder is removed afterwards.
    type: path
    required: true
  packed:
    description: What M(ssdlab.bench.run_state) said of the snapshot.
    type: dict
    required: true
  run:
    description: The run, as that module lists it.
    type: dict
    required: true
  settings:
    description: What M(ssdlab.bench.preflight) returned.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Report what a run has measured so far
  ssdlab.bench.report_live:
    fetched: "{{ fetch.dest }}"
    packed: "{{ packing.archive }}"
    run: "{{ state.runs[0] }}"
    settings: "{{ checked.settings }}"
"""

RETURN = r"""
report:
  description: The path of its report.html.
  returned: success
  type: str
"""

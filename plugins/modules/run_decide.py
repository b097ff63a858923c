#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Documents the action plugin of this name."""

DOCUMENTATION = r"""
module: run_decide
short_description: Choose between starting, following and resuming
description:
  - A bench that has finished is not started again while the command has unfinished work.
  - Fails, and shows the difference, if the bench has an unfinished run with other settings.
author: The ssdlab.bench maintainers
options:
  work:
    description: What M(ssdlab.bench.run_check) returned.
    type: dict
    required: true
  runs:
    description: The runs on the target, as M(ssdlab.bench.run_state) lists them.
    type: list
    required: true
  queue:
    description: The bench's queue, from the same module.
    type: dict
  benches:
    description:
      - For each bench of the command, a list of its name, the name of the method that it is asked for, the C(history)
        that M(ssdlab.bench.run_state) gave, and its failure so far. What it lacks is null.
    type: list
  continued:
    description: What an earlier use in the same play returned under this name.
    type: str
"""

EXAMPLES = r"""
- name: Choose between starting, following and resuming
  ssdlab.bench.run_decide:
    work: "{{ checked.work }}"
    runs: "{{ state.runs }}"
"""

RETURN = r"""
move:
  description:
    - V(start), V(follow) or V(resume); V(replace) to collect the old run and then start.
    - V(keep) for a bench that has finished, or V(leave) where the command names another run. Both do nothing.
  returned: success
  type: str
run:
  description: The run that the bench has, if any.
  returned: success
  type: dict
found:
  description: All that V(replace) gives up. For a queue, that may be several runs.
  returned: success
  type: list
entries:
  description: The entries that are still to be run, for M(ssdlab.bench.run_queue).
  returned: for a queue that is to start or to be resumed
  type: list
command:
  description: The command that a new run belongs to, for M(ssdlab.bench.run_start).
  returned: success
  type: dict
continued:
  description: The id of the earlier command whose work this one has taken up, if any.
  returned: success
  type: str
outcome:
  description: What became of the bench, for M(ssdlab.bench.run_summary).
  returned: for keep and leave
  type: dict
"""

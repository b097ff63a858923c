#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Reads, stops, packs or removes the run that a bench keeps."""

from __future__ import annotations

DOCUMENTATION = r"""
module: run_state
short_description: Read, stop, pack or remove the run that a bench keeps
description:
  - Runs are found by their own records, so this works when the drive is gone.
  - V(watched), V(stopped) and V(absent) also take the folder of a queue.
  - Its one change to a drive is that V(query) puts back a write cache that a crashed run left switched.
author: The ssdlab.bench maintainers
options:
  state:
    description:
      - V(query) lists the runs on a target, or on the whole bench if none is named.
      - V(watched) returns the run in O(folder) after O(seconds), or sooner if it ends or enters another phase.
      - V(stopped) asks its runner to stop, and does not wait. An erase is not interrupted.
      - V(packed) writes its result to one archive, which V(fetched) removes again.
      - V(snapshot) does that with what a run has measured so far, and does not disturb it.
      - V(absent) removes the run O(id) from the bench, unless it is running.
      - V(compared) notes that the comparison of the collected run O(id) has been built.
    type: str
    choices: [query, watched, stopped, packed, snapshot, fetched, absent, compared]
    default: query
  state_dir:
    description: Where the bench keeps its runs. By default C(/var/lib/ssdlab/runs), or C(~/.local/state/ssdlab/runs)
      without root.
    type: str
  serial:
    description: The serial of the target.
    type: str
  namespace:
    description: Its NVMe namespace.
    type: int
  path:
    description: The path of a target with no serial, or the folder of a test file.
    type: str
  targets:
    description: Instead of one target, several, each with its C(serial), C(namespace) and C(path).
    type: list
    elements: dict
  folder:
    description: The folder of one run, as V(query) returns it.
    type: str
  id:
    description: The id of that run.
    type: str
  archive:
    description: The path that V(packed) returned.
    type: str
  collection:
    description: For V(absent), what the bench is to remember of the collection, for a command that is repeated.
    type: dict
  seconds:
    description: How long to watch.
    type: float
    default: 0
"""

EXAMPLES = r"""
- name: List the bench's runs
  become: true
  ssdlab.bench.run_state:
  register: found
"""

RETURN = r"""
runs:
  description: Each run's id, folder, status (running, interrupted, complete, stopped or failed), reason and progress.
  returned: for query and watched
  type: list
  elements: dict
queue:
  description: The bench's queue, if any, with its status and its C(entries), which are runs.
  returned: for query
  type: dict
collected:
  description: The last run that was collected and removed, if any, with how it ended.
  returned: for query
  type: list
  elements: dict
history:
  description: In brief, every run that the bench has or remembers, on any target.
  returned: for query
  type: list
  elements: dict
bench:
  description: The bench's free space, CPUs, memory and limit on locked memory, and whether it allows io_uring.
  returned: for query
  type: dict
archive:
  description: The archive's path and checksums.
  returned: for packed and snapshot
  type: dict
"""

from pathlib import Path

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.common.warnings import warn

from ..module_utils.errors import UserError
from ..module_utils.records.files import Json
from ..module_utils.records.standing import QUEUE
from ..module_utils.runner import collect, query, signals, snapshot, watch
from ..module_utils.runner.queue import Queue
from ..module_utils.runner.store import Store


def act(params: Json, check_mode: bool) -> dict[str, object]:
    state = params["state"]
    if state == "compared":
        return {"changed": check_mode or collect.note_compared(query.root(params), params["id"])}
    if state == "query":
        return query.answer(params, check_mode, warn)
    store = Store(Path(params["folder"]))
    queue = Queue(store.path.parent) if store.path.name == QUEUE else None
    if state == "watched":
        run = watch.watch_queue(queue, params["seconds"]) if queue else watch.watch(store, params["seconds"])
        return {"runs": [run] if run else []}
    if check_mode:
        return {"changed": state != "stopped" or bool(store.runner_pid())}
    if state == "stopped":
        return {"changed": queue.ask_to_stop() if queue else signals.ask_to_stop(store)}
    if state in ("packed", "snapshot"):
        return {"changed": True, "archive": (collect if state == "packed" else snapshot).pack(store)}
    if state == "fetched":
        collect.remove_archives(params["id"], params["archive"])
        return {"changed": True}
    if queue:
        return {"changed": queue.remove(params["id"], params["collection"])}
    return {"changed": collect.remove(store, params["id"], params["collection"])}


def main() -> None:
    states = ["query", "watched", "stopped", "packed", "snapshot", "fetched", "absent"]
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "choices": [*states, "compared"], "default": "query"},
            **query.ARGUMENTS,
            **{name: {"type": "str"} for name in ("folder", "id", "archive")},
            "collection": {"type": "dict"},
            "seconds": {"type": "float", "default": 0},
        },
        required_if=[
            *(("state", state, ["folder"]) for state in states[1:]),
            ("state", "fetched", ["id", "archive"]),
            ("state", "absent", ["id"]),
            ("state", "compared", ["id"]),
        ],
        supports_check_mode=True,
    )
    try:
        module.exit_json(**act(module.params, module.check_mode))
    except UserError as error:
        module.fail_json(msg=str(error))
    except OSError as error:
        module.fail_json(msg=query.UNUSABLE.format(error))


if __name__ == "__main__":
    main()

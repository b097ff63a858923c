"""Prints what the user needs to read, and no line for each task."""

DOCUMENTATION = """
name: brief
type: stdout
author: The ssdlab.bench maintainers
short_description: Progress, warnings and errors, with no line for each task
description:
  - Prints the collection's own progress lines, C(debug) messages, warnings, and the message of each failure.
  - A task that takes more than a few seconds is named, and again every half minute.
  - With C(-v) it prints all that the default callback does.
extends_documentation_fragment:
  - ansible.builtin.default_callback
  - ansible.builtin.result_format_callback
"""

import threading
import time
from typing import Any

from ansible import constants
from ansible.plugins.callback.default import CallbackModule as Default

from ..module_utils.text import prose

# A task is named after this long, and then at this interval.
SLOW_S = 3
AGAIN_S = 30


class CallbackModule(Default):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "ssdlab.bench.brief"

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()
        if self._display.verbosity:
            return
        # By host: its task, when that began, and when it is next to be named.
        self._at_work: dict[str, tuple[str, float, float]] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._name_slow_tasks, daemon=True).start()
        for name in dir(Default):
            if name.startswith(("v2_playbook_on_", "v2_runner_")) and name != "v2_playbook_on_no_hosts_matched":
                setattr(self, name, getattr(self, f"_brief_{name}", self._silent))

    def _silent(self, *_: Any, **__: Any) -> None:
        pass

    def _brief_v2_runner_on_start(self, host: Any, task: Any) -> None:
        # Following has lines of its own.
        if not task.action.endswith(("run_follow", "pause")):
            with self._lock:
                self._at_work[host.get_name()] = (task.name or task.action, time.monotonic(), time.monotonic() + SLOW_S)

    def _ended(self, result: Any) -> None:
        with self._lock:
            self._at_work.pop(result.host.get_name(), None)

    _brief_v2_runner_on_skipped = _ended

    def _brief_v2_playbook_on_include(self, included: Any) -> None:
        with self._lock:
            for host in included._hosts:
                self._at_work.pop(host.get_name(), None)

    def _name_slow_tasks(self) -> None:
        while True:
            time.sleep(0.5)
            with self._lock:
                for host, (task, began, due) in self._at_work.items():
                    if (now := time.monotonic()) >= due:
                        self._at_work[host] = (task, began, now + AGAIN_S)
                        self._display.display(prose(f"{host}: [{now - began:.0f} s] {task}"))

    def _brief_v2_runner_on_ok(self, result: Any) -> None:
        self._ended(result)
        self._handle_warnings(result.result)
        if result.task.action.endswith("debug") and "msg" in result.result:
            message = result.result["msg"]
            self._display.display(prose("\n".join(map(str, message)) if isinstance(message, list) else str(message)))

    def _brief_v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self._ended(result)
        self._handle_warnings(result.result)
        if not ignore_errors:
            failed = [
                item for item in result.result.get("results", []) if isinstance(item, dict) and item.get("failed")
            ]
            for item in failed or [result.result]:
                self._error(
                    result,
                    f"{item.get('msg', result.task.name)} {item.get('stderr') or item.get('module_stderr') or ''}",
                )

    def _brief_v2_runner_on_unreachable(self, result: Any) -> None:
        self._ended(result)
        self._error(result, f"unreachable. {result.result.get('msg', '')}")

    def _error(self, result: Any, message: str) -> None:
        line = prose(f"{result.host.get_name()}: {message.strip()}")
        # The last task fails a bench again, for the exit status.
        if line not in self._said:
            self._said.add(line)
            self._display.display(line, color=constants.COLOR_ERROR)

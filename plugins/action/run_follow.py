"""Prints a run's progress until it ends."""

import time
from contextlib import suppress

from ansible.errors import AnsibleError

from ..module_utils.errors import UserError
from ..module_utils.records.standing import Standing
from ..plugin_utils.run import lines, queue_lines
from ..plugin_utils.run.action_base import Action, Json

PATIENCE_SECONDS = 900
RETRY_SECONDS = 5
# Each look starts a process on the bench, so they are rare while the end is far off.
SHORTEST_WATCH = 10
LONGEST_WATCH = 120


class ActionModule(Action):
    def act(self, args: Json, task_vars: Json) -> Json:
        run, bench, units = args["run"], task_vars["inventory_hostname"], args.get("units") or "MB"
        patience = int(args.get("patience_seconds") or PATIENCE_SECONDS)
        seconds = 0.0
        while run["status"] == "running":
            runs = self._watch(run["folder"], seconds, patience, task_vars)
            if not runs or runs[0]["id"] != run["id"]:
                raise UserError(
                    f"{run['id']} is no longer on the bench. Another playbook has collected it, or given it up."
                )
            before, run = run, runs[0]
            if "entries" in run:
                news, left_s = queue_lines.news(before, run, units), queue_lines.seconds_left(run)
            else:
                news = [lines.progress(run, units)] if run["status"] == "running" and run["progress"] else []
                left_s = (run["progress"] or {}).get("left_s", 0)
            for line in news:
                self.say(f"{bench}: {line}")
            seconds = min(max(left_s / 60, SHORTEST_WATCH), LONGEST_WATCH)
        return {"run": run, "summary": lines.state(run)}

    def _watch(self, folder: str, seconds: float, patience: int, task_vars: Json) -> list[Standing]:
        lost_at = None
        while True:
            try:
                watch = {"state": "watched", "folder": folder, "seconds": 0 if lost_at else seconds}
                return list(self.on_bench("run_state", watch, task_vars)["runs"])
            except (AnsibleError, UserError) as error:
                if lost_at is None:
                    lost_at = time.monotonic()
                    self.say(
                        f"{task_vars['inventory_hostname']}: out of reach. The run goes on by itself; trying again."
                    )
                if time.monotonic() - lost_at > patience:
                    raise UserError(f"The bench is still out of reach ({error}).") from None
            with suppress(AnsibleError):
                self._connection.reset()
            # A bench that restarted no longer has it.
            self._connection._shell.tmpdir = None
            time.sleep(RETRY_SECONDS)

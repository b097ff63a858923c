"""Reports what a run has measured so far."""

import os
from contextlib import suppress
from pathlib import Path

from ..plugin_utils.run.action_base import Action, Json


class ActionModule(Action):
    _requires_connection = False
    _supports_check_mode = False

    def act(self, args: Json, task_vars: Json) -> Json:
        if self._connection.transport == "local":
            # The controller is the bench. This process is the task's own, and gnuplot inherits the setting.
            with suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        from ..plugin_utils.run import live

        report, lines = live.report(Path(args["fetched"]), args["packed"], args["run"], args["settings"])
        self.say("\n".join([*lines, f"Live report: {report}"]))
        return {"changed": True, "report": str(report)}

"""Checks that a run fits the drive and both machines."""

import os
from pathlib import Path

from ansible.utils.display import Display

from ..module_utils.errors import UserError
from ..plugin_utils.run import controller
from ..plugin_utils.run.action_base import Action, Json
from ..plugin_utils.vocabulary.amounts import show_bytes


class ActionModule(Action):
    _requires_connection = False

    def act(self, args: Json, task_vars: Json) -> Json:
        from ..plugin_utils.plan.planner import plan

        work, drive, bench = args["work"], args["drive"], args["bench"]
        if drive["busy"] and not self._task.check_mode:
            raise UserError(
                f"Another run holds {drive['path']}, or an erase that a run began has not ended. status.yml shows the "
                f"run; if it is not kept in {bench['state_root']}, give its run_state_dir."
            )
        estimate = plan(work["method"], drive, bench, work["settings"]).data["estimate"]
        if bench["memory_bytes"] < estimate["memory_bytes"]:
            Display().warning(
                f"{task_vars['inventory_hostname']} has {show_bytes(bench['memory_bytes'])} of RAM free, and fio needs "
                "about "
                f"{show_bytes(estimate['memory_bytes'])} for its buffers, logs and map of this drive. Add RAM, or the "
                "run will fail."
            )
        if (ram := os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")) < estimate["report_memory_bytes"]:
            Display().warning(
                f"The controller has {show_bytes(ram)} of RAM, and the report needs about "
                f"{show_bytes(estimate['report_memory_bytes'])} for the longest log. The result will arrive, but you "
                "may have to run report.yml on a larger machine."
            )
        controller.require_room_for([estimate], bench, Path(work["settings"]["results_dir"]))
        return {"estimate": estimate}

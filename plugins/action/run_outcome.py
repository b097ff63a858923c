"""Says what became of each entry of a queue."""

from ..plugin_utils.run.action_base import Action, Json


class ActionModule(Action):
    _requires_connection = False

    def act(self, args: Json, task_vars: Json) -> Json:
        from ..plugin_utils.run import outcomes, queue_lines

        outcome = outcomes.of_queue(args["queue"], args["collected"], args["settings"])
        heading = f"{task_vars['inventory_hostname']}: the queue {outcome['id']} has ended."
        self.say("\n".join(["", heading, *queue_lines.closing(args["queue"], outcome)]))
        return {"outcome": outcome}

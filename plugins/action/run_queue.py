"""Plans a queue and hands it to the bench, or in check mode shows the plan."""

from ..plugin_utils.run import queue_lines, variables
from ..plugin_utils.run.action_base import Action, Json


class ActionModule(Action):
    def act(self, args: Json, task_vars: Json) -> Json:
        from ..plugin_utils.run.queue_launch import QueueLaunch

        name, entries, resume = str(task_vars["inventory_hostname"]), args["entries"], args.get("resume")
        launch = QueueLaunch(name, args["work"], args["bench"], entries, resume)
        launch.require_room()
        if args.get("trial"):
            return {}
        heading = f"{name}: {'what is left of the queue' if resume else 'the queue'}:"
        self.say("\n".join([heading, *queue_lines.plan(launch.planned())]))
        if self._task.check_mode:
            return {"changed": True}
        urls = variables.notify_urls(self, task_vars, [entry["work"]["settings"] for entry in entries])
        started = self.on_bench("run_queue", launch.handover(args.get("command"), urls), task_vars)
        self.say(f"{name}: {started['run']['id']} goes on if this command ends; stop.yml stops all of it.")
        return started

"""Plans a run and hands it to the bench, or in check mode shows the plan."""

from pathlib import Path

from ..plugin_utils.run import variables
from ..plugin_utils.run.action_base import Action, Json


class ActionModule(Action):
    def act(self, args: Json, task_vars: Json) -> Json:
        from ..plugin_utils.run import bundle
        from ..plugin_utils.run.launch import Launch

        work, resume, name = args["work"], args.get("resume") or {}, str(task_vars["inventory_hostname"])
        launch = Launch(name, work, args["bench"], args["drive"], args["host"], args["tools"])
        if self._task.check_mode:
            self.say("\n".join(launch.preview()))
            return {"changed": True}
        self.say(f"{name}: trying the jobs of {work['method']['name']} with fio, on {args['drive']['path']}.")
        results_dir = Path(work["settings"]["results_dir"])
        run_id = resume.get("id") or bundle.new_ids(name, [work["method"]["name"]], results_dir)[0]
        folder = resume.get("folder") or f"{args['bench']['state_root']}/{args['drive']['key']}"
        order = launch.handover(run_id, folder, args.get("command"), args.get("resume"))
        if args.get("trial"):
            order["orders"]["trial"] = True
            return self.on_bench("run_start", {**order}, task_vars)
        (url,) = variables.notify_urls(self, task_vars, [work["settings"]])
        started = self.on_bench("run_start", {**order, "notify_url": url}, task_vars)
        what = f"{name}: resumed." if resume else launch.heading
        self.say(f"{what} The run goes on if this command ends; stop.yml stops it.")
        return started

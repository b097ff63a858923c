"""Loads and checks the method of a run."""

import importlib.util

from ansible import context
from ansible.plugins.loader import filter_loader
from ansible.utils.display import Display

from ..module_utils.errors import UserError
from ..plugin_utils.run.action_base import Action, Json


class ActionModule(Action):
    _requires_connection = False

    def act(self, args: Json, task_vars: Json) -> Json:
        # Imported late, so that preflight can name a missing package first.
        from ..plugin_utils.charts import gnuplot
        from ..plugin_utils.charts.finding_words import counted
        from ..plugin_utils.run import baseline, work

        settings, reproduce = args["settings"], bool(args.get("reproduce"))
        # reproduce.yml runs the result's method on the host's own drive, whatever else the inventory asks for.
        queue = work.choose_queue(settings) if settings.get("run_queue") and not reproduce else None
        runs = queue["entries"] if queue else [work.choose(settings, args.get("method"), reproduce)]
        what = f"a queue of {counted(len(runs), 'run')}" if queue else runs[0]["method"]["name"]
        self.say(f"{task_vars['inventory_hostname']}: looking at the bench, for {what}.")
        gnuplot.require()
        for run in runs:
            baseline.require_usable(run, reproduce)
        if importlib.util.find_spec("ansible_collections.community") is None or not filter_loader.get(
            "community.general.json_query"
        ):
            raise UserError(
                "The controller lacks community.general. Run: ansible-galaxy collection install community.general"
            )
        benches, forks = len(task_vars["ansible_play_hosts_all"]), context.CLIARGS.get("forks") or 0
        if 0 < forks < benches:
            Display().warning(
                f"With {forks} forks for {benches} benches, all will run but some are collected late. Use -f {benches}."
            )
        return {"work": queue or runs[0]}

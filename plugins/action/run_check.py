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
        from ..plugin_utils.run import baseline, work

        chosen = work.choose(args["settings"], args.get("method"), bool(args.get("reproduce")))
        gnuplot.require()
        baseline.require_usable(chosen, bool(args.get("reproduce")))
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
        return {"work": chosen}

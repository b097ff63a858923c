"""Checks the user's variables."""

from ansible import context

from ..plugin_utils.run import command_line, controller, variables
from ..plugin_utils.run.action_base import Action, Json


class ActionModule(Action):
    _requires_connection = False

    def act(self, args: Json, task_vars: Json) -> Json:
        controller.require_packages()
        command_line.require_whole(context.CLIARGS.get("extra_vars") or ())
        return {"settings": variables.without_secrets(variables.read(self, task_vars))}

"""Lists the built-in methods, or checks one method."""

from ..module_utils.errors import UserError
from ..plugin_utils.run.action_base import Action, Json


class ActionModule(Action):
    _requires_connection = False

    def act(self, args: Json, task_vars: Json) -> Json:
        # Imported late, so that preflight can name a missing package first.
        from ..plugin_utils.run import preview

        settings = args["settings"]
        if settings["run_save_method"] and not settings["run_method"]:
            raise UserError("run_save_method writes a method out. Name that method or job file with run_method.")
        named = [
            each for each in ([settings] if settings["run_method"] else settings["run_queue"]) if each["run_method"]
        ]
        previews = [*map(preview.of_one, named)] or [preview.of_all()]
        self.say("\n\n".join("\n".join(lines) for _, lines in previews))
        return {"methods": [method for methods, _ in previews for method in methods]}

"""Rebuild a run's report, or compare drives. It works on the controller, and never connects to the bench."""

from ..module_utils.errors import UserError
from ..plugin_utils.run.action_base import Action, Json
from ..plugin_utils.vocabulary import settings, theme

_AS_NAMED = ("units", "highlight", "title", "names", "drives", "latest", "tolerance_pct", "redact")


class ActionModule(Action):
    _requires_connection = False
    _VALID_ARGS = frozenset(("runs", "dir", "theme", "baseline", "reference", *_AS_NAMED))

    def act(self, args: Json, task_vars: Json) -> Json:
        # Ansible loads every action of a play in its main process, where numpy would slow each fork.
        from ..plugin_utils.library import sources
        from ..plugin_utils.report import command
        from ..plugin_utils.report.options import Options

        runs = settings.read_one("report_runs", args.get("runs"))
        theirs = settings.read_one("run_from", args.get("baseline"))
        reference = settings.read_one("report_baseline", args.get("reference"))
        if theirs and reference:
            raise UserError("Both baseline and reference are set. Remove one.")
        options = Options(
            **{name: settings.read_one(f"report_{name}", args.get(name)) for name in _AS_NAMED},
            theme=theme.read(settings.read_one("report_theme", args.get("theme"))),
            baseline=theirs or reference,
            reproduced=bool(theirs),
        )
        settings.require_baseline(options.baseline, options.tolerance_pct)
        if self._task.check_mode:
            self.say(f"Would report on: {', '.join(map(str, sources.find(runs).runs))}")
            return {"changed": True}
        outcome = command.report(runs, settings.read_one("report_dir", args.get("dir")), options)
        passed = outcome.gate and not outcome.gate.failures
        verdict = outcome.gate.lines() if outcome.gate else []
        self.say("\n".join([*outcome.lines, *(verdict if passed else ()), f"Report: {outcome.report}"]))
        return {
            "changed": True,
            "report": str(outcome.report),
            "status": outcome.status,
            "exact": outcome.exact,
            "passed": passed,
            "bad_data": outcome.bad_data,
            **({"failed": True, "msg": "\n".join(verdict)} if passed is False else {}),
        }

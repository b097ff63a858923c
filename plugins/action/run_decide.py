"""Chooses what a command does on a bench."""

import hashlib
import time

from ansible import constants

from ..module_utils.errors import UserError
from ..plugin_utils.run.action_base import Action, Json
from ..plugin_utils.run.company import Company, Sighting


class ActionModule(Action):
    _requires_connection = False

    def act(self, args: Json, task_vars: Json) -> Json:
        from ..plugin_utils.run import decision, lines, outcomes

        work, bench = args["work"], str(task_vars["inventory_hostname"])
        settings, found = work["settings"], decision.in_the_way(args["runs"], args.get("queue"), work)
        # Each ansible-playbook makes a temporary folder of its own, which all of its workers know.
        invocation = hashlib.sha256(constants.DEFAULT_LOCAL_TMP.encode()).hexdigest()[:12]
        benches = {bench: Sighting(method=work["method"]["name"], history=[])} | _benches(args, task_vars)
        company = Company(benches, invocation, time.time(), settings["run_restart"], args.get("continued"))
        named = settings["run_resume"] or settings["run_give_up"]
        if named and not found and not company.knows(named):
            raise UserError(f"No bench of this command has the run {named} any more, so nothing was started.")
        chosen = decision.decide(bench, found, work, company)
        subject = chosen.subject or {}
        answer: Json = {"move": chosen.move, "run": chosen.subject if found else None, "found": found}
        answer |= {"command": chosen.command, "continued": args.get("continued")}
        if "entries" in work and chosen.move in ("start", "resume", "replace"):
            answer["entries"] = decision.unfinished(work, chosen.move, found)
        if chosen.move == "refuse":
            return answer | {"failed": True, "msg": lines.refusal(subject, chosen.why)}
        if line := lines.intention(chosen, self._task.check_mode):
            self.say(f"{bench}: {line}")
        if chosen.move in ("follow", "resume", "keep") and subject["command"]:
            answer["continued"] = subject["command"]["id"]
        if chosen.move == "keep":
            return answer | {"outcome": outcomes.kept(subject, settings)}
        return answer | ({"outcome": {"status": "left alone"}} if chosen.move == "leave" else {})


def _benches(args: Json, task_vars: Json) -> dict[str, Sighting | None]:
    """One that has neither answered nor failed takes no part so far, as under `serial` or `when`."""
    return {
        name: None if history is None else {"method": method, "history": history}
        for name, method, history, failure in args.get("benches") or []
        if history is not None or failure or name not in task_vars["ansible_play_hosts"]
    }

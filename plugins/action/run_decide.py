"""Chooses what a command does on a bench."""

import hashlib
import time
from pathlib import Path

from ansible import constants

from ..module_utils.errors import UserError
from ..module_utils.records.files import read_json
from ..module_utils.records.standing import Standing
from ..plugin_utils.figures import verification_words
from ..plugin_utils.run.action_base import Action, Json
from ..plugin_utils.run.company import Company, Sighting


class ActionModule(Action):
    _requires_connection = False

    def act(self, args: Json, task_vars: Json) -> Json:
        from ..plugin_utils.run import decision, lines

        work, runs, bench = args["work"], args["runs"], str(task_vars["inventory_hostname"])
        settings = work["settings"]
        # With no target, or no namespace where several have a run, the drive role says what to choose from.
        by_path = settings["drive_path"] or settings["drive_directory"]
        run = runs[0] if runs and (by_path or (settings["drive_serial"] and len(runs) == 1)) else None
        # Each ansible-playbook makes a temporary folder of its own, which all of its workers know.
        invocation = hashlib.sha256(constants.DEFAULT_LOCAL_TMP.encode()).hexdigest()[:12]
        benches = {bench: Sighting(method=work["method"]["name"], history=[])} | _benches(args, task_vars)
        company = Company(benches, invocation, time.time(), settings["run_restart"], args.get("continued"))
        named = settings["run_resume"] or settings["run_give_up"]
        if named and not run and not company.knows(named):
            raise UserError(f"No bench of this command has the run {named} any more, so nothing was started.")
        chosen = decision.decide(bench, run, work, company)
        subject = chosen.subject or {}
        answer = {"move": chosen.move, "run": run, "command": chosen.command, "continued": args.get("continued")}
        if chosen.move == "refuse":
            return answer | {"failed": True, "msg": lines.refusal(subject, chosen.why)}
        if line := lines.intention(chosen, self._task.check_mode):
            self.say(f"{bench}: {line}")
        if chosen.move in ("follow", "resume", "keep") and subject["command"]:
            answer["continued"] = subject["command"]["id"]
        if chosen.move == "keep":
            return answer | {"outcome": _kept(subject, Path(settings["results_dir"]), settings["report_units"])}
        return answer | ({"outcome": {"status": "left alone"}} if chosen.move == "leave" else {})


def _benches(args: Json, task_vars: Json) -> dict[str, Sighting | None]:
    """One that has neither answered nor failed takes no part so far, as under `serial` or `when`."""
    return {
        name: None if history is None else {"method": method, "history": history}
        for name, method, history, failure in args.get("benches") or []
        if history is not None or failure or name not in task_vars["ansible_play_hosts"]
    }


def _kept(receipt: Standing, results_dir: Path, units: str) -> Json:
    outcome: Json = {"status": "complete", "id": receipt["id"]}
    folder = results_dir / Path((receipt["collection"] or {}).get("folder", receipt["id"])).name
    # Another controller may have collected it.
    report = folder / "report.html"
    if bad_data := verification_words.failure((read_json(folder / "summary.json") or {}).get("phases", {}), units):
        outcome |= {"failure": bad_data, "ways": []}
    return outcome | ({"folder": str(folder), "report": str(report)} if report.exists() else {})

"""Asks in one visit all that a run needs to know of a bench."""

from ..plugin_utils.run import fio_archive
from ..plugin_utils.run.action_base import Action, Json
from ..plugin_utils.vocabulary.queue import target_of


class ActionModule(Action):
    def act(self, args: Json, task_vars: Json) -> Json:
        from ..plugin_utils.run.work import runs_of

        work = args["work"]
        settings, runs = work["settings"], runs_of(work)
        ask = {"state_dir": settings["run_state_dir"], "targets": [target_of(run["settings"]) for run in runs]}
        # With no target named, the answer would be a refusal that reads every drive to list it.
        looks = "entries" not in work and any(target_of(settings).values())
        found = self.on_bench("bench_info", ask | ({"look": _look(work)} if looks else {}), task_vars)
        if (fio := found["seen"].pop("fio", None)) and fio["version"]:
            found["seen"]["tools"] = fio_archive.recorded(fio, pinned=not settings["tools_fio"])
        return found


def _look(work: Json) -> Json:
    settings = work["settings"]
    named = ("serial", "namespace", "path", "directory", "read_only", "allow_data_loss", "purge")
    drive = {name: settings[f"drive_{name}"] for name in named} | {"purges": work["purges"]}
    drive |= {"size_bytes": settings["drive_size"], "indirection_unit_bytes": settings["drive_indirection_unit"]}
    return {
        "drive": drive,
        "fio": {"own": settings["tools_fio"], "build": fio_archive.BUILD},
        "host": {"polling": work["polls"], "accept": settings["host_accept"], "tuning": settings["host_tune"]},
    }

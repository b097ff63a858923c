"""Plans a run and hands it to the bench, or in check mode shows the plan."""

from __future__ import annotations

import base64
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from ..module_utils.errors import UserError
from ..plugin_utils.run.action_base import Action, Json
from ..plugin_utils.vocabulary.amounts import show_bytes

if TYPE_CHECKING:
    from ..plugin_utils.plan.planner import Plan

# Before this version, fio's completion latency is garbage with sqthread_poll.
_SQPOLL_FIO = (3, 36)
_SPRANDOM_FIO = (3, 41)


class ActionModule(Action):
    def act(self, args: Json, task_vars: Json) -> Json:
        from ..plugin_utils.plan import describe, planner
        from ..plugin_utils.run import bundle
        from ..plugin_utils.run.work import remarks

        work, drive, host, tools = (args[key] for key in ("work", "drive", "host", "tools"))
        resume = args.get("resume") or {}
        method, settings, name = work["method"], work["settings"], str(task_vars["inventory_hostname"])
        # Tuning allows io_uring, and came after the look at the bench.
        bench = args["bench"] | {"polling": host["polled"]} | ({"io_uring": True} if settings["host_tune"] else {})
        plan = planner.plan(method, drive, bench, settings)
        _require_able_fio(plan, tools["fio"]["version"])
        deviations = bundle.deviations(plan, drive, host, tools)
        target = " ".join(
            filter(None, [drive["model"], drive["serial"], f"({drive['path']}, {show_bytes(drive['capacity_bytes'])})"])
        )
        heading = f"{name}: {method['name']} on {target}: {describe.total(plan.data)}."
        results_dir = Path(settings["results_dir"])
        if self._task.check_mode:
            folder = results_dir / f"plan-{bundle.file_name(name)}-{method['name']}"
            _save(bundle.plan_files(plan), folder)
            self.say(
                "\n".join(
                    [
                        heading,
                        *describe.table(plan.data),
                        *describe.deviations(deviations),
                        *remarks(work),
                        f"  Plan and jobs: {folder}",
                    ]
                )
            )
            return {"changed": True}
        run_id = resume.get("id") or bundle.new_id(name, method["name"], results_dir)
        manifest = bundle.manifest(run_id, name, work, drive, host, tools, deviations)
        orders = bundle.orders(work, drive, host, tools, deviations)
        orders |= {"command": args.get("command"), "trial": bool(args.get("trial"))}
        if resume:
            # A resumed run must find the very drive it began on; only the consents are today's.
            orders |= {"drive": resume["drive"] | {"request": drive["request"]}, "setup": manifest}
        order = {
            "folder": resume.get("folder") or f"{args['bench']['state_root']}/{drive['key']}",
            "bundle": base64.b64encode(
                bundle.pack({} if resume else bundle.result_files(plan, method, manifest, work.get("original")))
            ).decode(),
            "orders": orders,
            "resumes": resume.get("id"),
        }
        started = self.on_bench("run_start", order, task_vars)
        if not orders["trial"]:
            what = f"{name}: resumed." if resume else heading
            self.say(f"{what} The run goes on if this command ends; stop.yml stops it.")
        return started


def _require_able_fio(plan: Plan, version: str) -> None:
    def lacks(option: str, since: tuple[int, int]) -> bool:
        used = any(f"\n{option}=1\n" in job for job in plan.jobs.values())
        return used and tuple(map(int, re.findall(r"\d+", version)[:2])) < since

    if lacks("sprandom", _SPRANDOM_FIO):
        raise UserError(
            f"tools_fio is fio {version}, which has no sprandom. Use 3.41 or later, or unset tools_fio or "
            "run_sprandom_spare_pct."
        )
    if lacks("sqthread_poll", _SQPOLL_FIO):
        raise UserError(
            f"tools_fio is fio {version}, which reports wrong latencies with sqthread_poll. Use 3.36 or later, or "
            "unset tools_fio."
        )


def _save(files: dict[str, str], folder: Path) -> None:
    shutil.rmtree(folder / "jobs", ignore_errors=True)
    (folder / "jobs").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")

"""A checked run, planned and made ready to hand to its bench."""

import base64
import re
import shutil
from pathlib import Path

from ...module_utils.errors import UserError
from ...module_utils.records.manifest import Drive, Manifest
from ...module_utils.records.standing import Command, Handover, Resources, Standing
from ..plan import describe, planner
from ..vocabulary.amounts import show_bytes
from . import bundle
from .bundle import FoundHost, Tools
from .work import Work, remarks

# Before this version, fio's completion latency is garbage with sqthread_poll.
_SQPOLL_FIO = (3, 36)
_SPRANDOM_FIO = (3, 41)


class Launch:
    def __init__(self, name: str, work: Work, bench: Resources, drive: Drive, host: FoundHost, tools: Tools) -> None:
        """`name` is the bench's."""
        self._name, self._work, self._drive, self._host, self._tools = name, work, drive, host, tools
        # Tuning allows io_uring, and came after the look at the bench.
        tuned: Resources = {"io_uring": True} if work["settings"]["host_tune"] else {}
        self.plan = planner.plan(work["method"], drive, bench | {"polling": host["polled"]} | tuned, work["settings"])
        self._require_able_fio()
        self._deviations = bundle.deviations(self.plan, drive, host, tools)

    @property
    def heading(self) -> str:
        drive = self._drive
        place = f"({drive['path']}, {show_bytes(drive['capacity_bytes'])})"
        target = " ".join(filter(None, [drive["model"], drive["serial"], place]))
        return f"{self._name}: {self._work['method']['name']} on {target}: {describe.total(self.plan.data)}."

    def preview(self) -> list[str]:
        """Saves the plan and the jobs."""
        settings = self._work["settings"]
        parts = ("plan", bundle.file_name(self._name), self._work["method"]["name"], settings.get("entry"))
        folder = Path(settings["results_dir"], "-".join(map(str, filter(None, parts))))
        shutil.rmtree(folder / "jobs", ignore_errors=True)
        (folder / "jobs").mkdir(parents=True)
        for name, text in bundle.plan_files(self.plan).items():
            (folder / name).write_text(text, encoding="utf-8")
        notes = [*describe.deviations(self._deviations), *remarks(self._work)]
        return [self.heading, *describe.table(self.plan.data), *notes, f"  Plan and jobs: {folder}"]

    def manifest(self, run_id: str) -> Manifest:
        return bundle.manifest(run_id, self._name, self._work, self._drive, self._host, self._tools, self._deviations)

    def handover(self, run_id: str, folder: str, command: Command | None, resume: Standing | None) -> Handover:
        work, manifest = self._work, self.manifest(run_id)
        orders = bundle.orders(work, self._drive, self._host, self._tools, self._deviations) | {"command": command}
        if resume:
            # A resumed run must find the very drive it began on; only the consents are today's.
            orders |= {"drive": resume["drive"] | {"request": self._drive["request"]}, "setup": manifest}
        files = {} if resume else bundle.result_files(self.plan, work["method"], manifest, work.get("original"))
        packed = base64.b64encode(bundle.pack(files)).decode()
        return {"folder": folder, "bundle": packed, "orders": orders, "resumes": run_id if resume else None}

    def _require_able_fio(self) -> None:
        version = self._tools["fio"]["version"]

        def lacks(option: str, since: tuple[int, int]) -> bool:
            used = any(f"\n{option}=1\n" in job for job in self.plan.jobs.values())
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

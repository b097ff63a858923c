"""Starts fio processes ahead of their turn, at moments when that disturbs no measurement."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from ..records.plan import FioOptions
from . import fio_target
from .fio_process import FioProcess
from .step import Step

# A ramp or a rest at least this long has room to start fio in.
ROOMY_SECONDS = 2
MOST_HELD = 12
MOST_HELD_THREADS = 600
# With no quiet moment to come, a start in a measured window harms less than an idle drive does.
HELD_UNDER_LOAD = 4
# fio's steadystate rule samples a held job, and finds its zeros steady. It leaves a job in its ramp alone.
_UNSAMPLED_WAIT = ["--ramp_time=1us"]


class HeldStarts:
    def __init__(self, fio: str, device: str, result: Path) -> None:
        self._fio, self._device, self._result = fio, device, result

    def prepare(self, steps: Iterable[Step], quiet: bool) -> list[FioProcess]:
        """Have the coming steps held, up to the next one that leaves room to start more."""
        held: list[FioProcess] = []
        threads = 0
        for step in steps:
            if step.kind.idle and not step.runs_alone:
                # Only an idle time is exact. Any other rest can wait for fio to start.
                if step.node["seconds"] >= ROOMY_SECONDS or not (quiet or step.node.get("idle")):
                    break
                continue
            threads += step.node.get("threads", 0)
            full = len(held) >= (MOST_HELD if quiet else HELD_UNDER_LOAD) or threads > MOST_HELD_THREADS
            if step.runs_alone or (held and full):
                break
            held.append(self.launch(step))
            if step.ramp_s >= ROOMY_SECONDS:
                break
        return held

    def launch(self, step: Step) -> FioProcess:
        if step.process is None:
            node = step.node
            job = self._result / node["job"]
            if changes := node.get("changes") or node.get("narrowed"):
                text = _changed_job(job.read_text(), changes)
                step.line["job"] = f"jobs/{step.line['phase']}-{step.line['id'].split('-')[0]}.fio"
                job = self._result / step.line["job"]
                job.write_text(text)
            command = [self._fio, *fio_target.arguments(self._device, node["buffered"])]
            step.process = FioProcess(
                command + (_UNSAMPLED_WAIT if node["workload"]["until_steady"] else []),
                # Relative, so that nothing of the user's paths reaches fio.
                [f"../../jobs/{job.name}", *(f"--section={name}" for name in node["sections"])],
                self._result / "raw" / step.line["id"],
                node["threads"],
                node.get("late_threads", 0),
            )
        return step.process

    @staticmethod
    def discard(step: Step) -> None:
        """Give up a step that never began."""
        if step.process:
            step.process.end()
            shutil.rmtree(step.process.folder, ignore_errors=True)


def _changed_job(text: str, changes: dict[str, FioOptions]) -> str:
    """A job file in which some sections have other values for some options."""
    parts = re.split(r"^(?=\[)", text, flags=re.MULTILINE)
    for index, part in enumerate(parts):
        if options := changes.get(part.partition("]")[0].lstrip("[")):
            kept = [line for line in part.splitlines() if line and line.partition("=")[0] not in options]
            parts[index] = "\n".join([*kept, *(f"{name}={value}" for name, value in options.items()), "", ""])
    return "".join(parts)

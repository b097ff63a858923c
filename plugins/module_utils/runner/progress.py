"""The small file that says where a run is. It is written as a step begins, and at no other time."""

from __future__ import annotations

import time
from contextlib import suppress

from ..records import standing, step_words
from ..records.files import write_json
from ..records.plan import Node, Plan
from ..records.step_kinds import FIO, kind_of
from .resume import Stretch
from .step import Step
from .store import Store

# Starting fio, and a last sync, are in no estimate.
GRACE_S = 5
_LONG_S = 1e9


class Progress:
    def __init__(self, store: Store, plan: Plan, stretches: list[Stretch], device: str | None) -> None:
        self._store, self._device = store, device
        self._phases = [phase["name"] for phase in plan["phases"] if phase["status"] == "planned"]
        self._nodes = {stretch.phase["name"]: stretch.phase["nodes"] for stretch in stretches}
        # Planned seconds from each node to the end: those that the clock sets, and those that the drive's speed does.
        self._left: dict[tuple[str, int], tuple[float, float]] = {}
        fixed = paced = 0.0
        for stretch in reversed(stretches):
            for index, node in reversed(list(enumerate(stretch.phase["nodes"]))):
                if _is_paced(node):
                    paced += node["estimate"]["seconds"]
                else:
                    fixed += node["estimate"]["seconds"]
                self._left[stretch.phase["name"], index] = (fixed, paced)
        self._planned = self._taken = 0.0
        self._node: tuple[str, int] | None = None
        self._node_started = 0.0
        self._last: Step | None = None
        self._speed: float | None = None

    def begin(self, step: Step, last_judged: Step | None) -> None:
        if self._last and _is_paced(self._last.node):
            self._planned += self._last.node["estimate"]["seconds"]
            self._taken += self._last.line["end"] - self._last.line["start"]
        self._last = step
        if last_judged and last_judged.jobs and last_judged.node.get("measured"):
            self._speed = sum(job.bw_bytes_s for job in last_judged.jobs.values())
        place = (step.line["phase"], step.line["node"])
        if place != self._node:
            self._node, self._node_started = place, step.line["start"]
        fixed, paced = self._left[place]
        # Work that is set in bytes will take as much longer or shorter than planned as it has so far.
        pace = self._taken / self._planned if self._planned > 0.01 else 1
        node = self._nodes[place[0]][place[1]]
        planned_s = node["estimate"]["seconds"] * (pace if _is_paced(node) else 1)
        progress: standing.Progress = {
            "phase": place[0],
            "phase_number": self._phases.index(place[0]) + 1,
            "phases": len(self._phases),
            "step_number": place[1] + 1,
            "steps": len(self._nodes[place[0]]),
            "turn": step.turn,
            "kind": step.node["kind"],
            "label": step_words.what(step.node, with_run=not step.turn),
            "replay": bool(step.line.get("replay")),
            "node_ends_at": self._node_started + planned_s,
            "unmeasured_until": time.monotonic() + unmeasured_s(step),
            "after_node_s": max(fixed + paced * pace - planned_s, 0),
            "last_bytes_s": self._speed,
            "device": self._device,
        }
        # A full disk is reported with the step that it spoils.
        with suppress(OSError):
            write_json(self._store.progress, progress, durable=False)


def time_left(progress: standing.Progress, now: float) -> standing.Progress:
    """A step that outlasts its plan takes nothing from the time of those after it."""
    ahead = progress["node_ends_at"] - now
    return {"left_s": max(ahead, 0) + progress["after_node_s"], "overdue": ahead < -GRACE_S}


def unmeasured_s(step: Step) -> float:
    """For how long from the step's start the bench's CPUs are free for other things."""
    if step.kind.idle:
        return step.node.get("seconds", _LONG_S)
    prepares = step.kind.tool == FIO and not (step.node.get("measured") or step.node.get("probe"))
    return step.ramp_s if step.kind.tool and not prepares else _LONG_S


def _is_paced(node: Node) -> bool:
    if kind_of(node).verifies:
        return True
    return "workload" in node and not node["workload"]["time_s"] and not node["workload"]["until_steady"]

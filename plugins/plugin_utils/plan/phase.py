"""Expands one phase into the nodes that the runner walks, and the sections of its job file."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...module_utils.records.plan import Axes, Node, Rule, SkippedPoint
from ...module_utils.records.step_kinds import STEP_KINDS
from ..method import steps, sweep
from ..method.coherence import most_runs
from ..method.step_oltp import step_of as oltp_step
from ..vocabulary.quantities import POINT_KEYS
from ..vocabulary.schema import Spec
from . import cache_axis, estimate, job_step, oltp, search, verification
from .frame import UnfitError
from .job_file import JobFile, fio_node
from .workload import Workload


@dataclass
class PhasePlanner(JobFile):
    skipped_points: list[SkippedPoint] = field(default_factory=list)

    def nodes(self) -> list[Node]:
        if database := oltp_step(self.phase):
            return oltp.nodes(self.phase, database, self.frame)
        points, repeat = self._points(), self.phase.get("repeat")
        runs = range(1, most_runs(repeat) + 1)
        between = self.rest(self.phase.get("rest_between", 0))
        between_runs = self.rest(repeat["rest"]) if repeat and "rest" in repeat else between
        if repeat and repeat["rule"] == "rounds":
            rounds = [_joined([self._run(values, run) for values in points], between) for run in runs]
            return [_repeat(repeat, rounds, between_runs) | {"track": self._tracked(repeat["track"], points)}]
        if repeat and repeat["rule"] == "rse":
            return _joined(
                [[_repeat(repeat, [self._run(values, run) for run in runs], between_runs)] for values in points],
                between,
            )
        return _joined([_joined([self._run(values, run) for run in runs], between_runs) for values in points], between)

    def rest(self, typed: object, marks: Node | None = None) -> list[Node]:
        seconds = self.frame.seconds(typed)
        node: Node = {"kind": "rest", "seconds": seconds, **(marks or {}), "estimate": estimate.idle(seconds)}
        return [node] if seconds else []

    def _points(self) -> list[Axes]:
        choices = [self._choices(key, spec) for key, spec in self.phase.get("sweep", {}).items()]
        measures, points = steps.measures(self.phase), []
        for combination in itertools.product(*choices):
            values = {axis: value for choice in combination for axis, value in choice.items()}
            try:
                for measure in measures:
                    self.resolve(self._at_point(measure, values))
                points.append(values)
            except UnfitError as reason:
                self.skipped_points.append({"point": _point(values), "reason": str(reason)})
        if not points:
            raise UnfitError(self.skipped_points[0]["reason"])
        points, skipped = cache_axis.fitted(points, self.frame.fixed_cache)
        self.skipped_points += skipped
        return points

    def _choices(self, key: str, spec: Any) -> list[Axes]:
        if key == "cases":
            misfits = [self.frame.misfit(case.get("only_if")) for case in spec]
            if all(misfits):
                raise UnfitError(misfits[0])
            spec = [case for case, misfit in zip(spec, misfits) if not misfit]
        if key == "range":
            largest = max(map(self.frame.bytes, spec if isinstance(spec, list) else (spec["from"], spec["to"])))
            if largest > self.frame.capacity:
                raise self.frame.too_small(self.name, largest)
        if key == "offset":
            spec = self.frame.places(spec)
        return sweep.choices(key, spec, self._number)

    def _number(self, axis: str, typed: Any) -> Any:
        if axis == "range":
            return max(self.frame.bytes(typed), self.frame.logical_block)
        if axis == "offset":
            return self.frame.bytes(typed)
        return self.frame.indirection_unit if typed == "IU" else sweep.nominal(axis, typed)

    def _tracked(self, track: Spec, points: list[Axes]) -> Axes:
        values = {axis: self._number(axis, typed) for axis, typed in track.items()}
        if values not in points:
            raise UnfitError("This drive can't run the point that decides when the rounds are steady.")
        return _point(values)

    def _at_point(self, measure: Spec, values: Axes) -> Spec:
        typed = measure | values
        typed |= {key: self.frame.share(values[key]) for key in ("offset", "range") if key in values}
        if "idle" in values:
            typed["idle"] = f"{values['idle']:f}s"
        return typed

    def _run(self, values: Axes, run: int) -> list[Node]:
        planners: dict[str, Callable[[Any], list[Node]]] = {
            "measure": lambda body: self._fio(
                self._at_point(steps.measured(self.phase, body), values), True, values, run
            ),
            "prepare": lambda body: self._fio(body, False, values, run),
            "job": lambda body: [job_step.node(self, body)],
            "rest": self.rest,
            "search": lambda body: [search.node(self, body)],
            "verify": lambda body: verification.nodes(self, body),
        }
        nodes: list[Node] = []
        for kind, body in map(steps.split, self.phase["steps"]):
            nodes += planners[kind](body) if kind in planners else [self._plain(kind, body)]
        return cache_axis.switched(nodes, values, self.frame.fixed_cache)

    def _plain(self, name: str, typed: Spec) -> Node:
        kind = STEP_KINDS[name]
        node: Node = {"kind": name}
        if "time" in typed:
            node["seconds"] = self.frame.seconds(typed["time"])
        if {"offset", "range", "end"} & {*(kind.keys or ())}:
            offset, length = self.frame.region(typed, self.frame.logical_block, self.name)
            node |= {"offset_bytes": offset, "length_bytes": length}
            if kind.discards:
                self.trimmed_from = offset if offset + length == self.frame.capacity else None
        if kind.purges:
            self.trimmed_from = None
        return node | {"estimate": estimate.idle(node.get("seconds", kind.planned_s))}

    def _fio(self, typed: Spec, measured: bool, values: Axes, run: int) -> list[Node]:
        workload, tail = self.resolve(typed)
        if (
            self.trimmed_from
            and workload.write_share
            and workload.offset_bytes + workload.range_bytes > self.trimmed_from
        ):
            self.trimmed_from = None
        point = _point(values) | ({"range_bytes": workload.range_bytes} if "range" in values and measured else {})
        parts = [each if isinstance(each, str) else f"{axis}{each}".replace(".", "_") for axis, each in values.items()]
        parts += [f"run{run}"] if "repeat" in self.phase else []
        label = "-".join((parts or [self.name]) + ([] if measured else ["prepare"]))
        nodes = self.rest(typed.get("idle", 0), {"idle": True})
        idle_after = self.rest(typed.get("idle_after", 0), {"idle": True})
        for part in range(typed.get("parts", 1)):
            nodes += idle_after if part else []
            nodes.append(self._fio_node(label, workload, point, run) | {"measured": measured})
        if tail:
            nodes.append(self._fio_node(f"{label}-tail", tail, point, run) | {"measured": False, "tail": True})
        return nodes + idle_after

    def _fio_node(self, label: str, workload: Workload, point: Axes, run: int) -> Node:
        section = self.add_section(label, workload)
        return fio_node(self.job, section, workload, self.frame) | {"point": point, "run": run}


def _point(values: Axes) -> Axes:
    return {POINT_KEYS.get(axis, axis): value for axis, value in values.items()}


def _joined(groups: list[list[Node]], between: list[Node]) -> list[Node]:
    return [node for number, group in enumerate(groups) for node in (between if number else []) + group]


def _repeat(rule: Rule, runs: list[list[Node]], between: list[Node]) -> Node:
    runs = [(between if number else []) + run for number, run in enumerate(runs)]
    likely = [node for run in runs[: rule.get("at_least", rule["window"])] for node in run]
    return {"kind": "repeat", "rule": rule, "runs": runs, "estimate": estimate.total(likely)}

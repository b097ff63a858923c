"""The order of steps: phases, and the repeat rules inside them. Nothing here touches a drive."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from .. import rules
from ..fio_output import together
from ..records import journal
from ..records.plan import Node, Rule
from ..records.step_kinds import kind_of
from . import search, within
from .resume import Stretch
from .step import Step, Walk, until_judged

NewStep = Callable[[Node], Step]


def steps(stretches: list[Stretch], first_number: int) -> Walk:
    numbers = itertools.count(first_number)
    first_jobs: dict[str | None, Step] = {}

    def new_step(stretch: Stretch, index: int, node: Node) -> Step:
        node = within.narrowed(node, first_jobs.get(stretch.phase.get("within")))
        line = journal.begun(next(numbers), stretch.phase["name"], node) | {"node": index}
        step = Step(node, line | {"replay": True} if stretch.replay else line)
        if "workload" in node:
            first_jobs.setdefault(stretch.phase["name"], step)
        return step

    for stretch in stretches:
        if write := first_jobs.get(stretch.phase.get("within")):
            yield from until_judged(write)
        for index, node in list(enumerate(stretch.phase["nodes"]))[stretch.first_node :]:
            new = partial(new_step, stretch, index)
            yield from _EXPANSIONS[node["kind"]](node, new) if kind_of(node).expands else [new(node)]


def _repeat(node: Node, new: NewStep) -> Walk:
    rule = node["rule"]
    watched: list[Step] = []
    for number, run in enumerate(node["runs"], 1):
        done = []
        for inner in run:
            done.append(new(inner))
            done[-1].turn = f"round {number} of at most {len(node['runs'])}" if rule["rule"] == "rounds" else None
            yield done[-1]
        measured = [step for step in done if step.node.get("measured")]
        watched.append([step for step in measured if step.node["point"] == node.get("track", step.node["point"])][-1])
        if rule.get("at_least", rule["window"]) <= number < len(node["runs"]):
            yield from until_judged(watched[-1])
            if _enough(rule, [_figure(rule, step) for step in watched]):
                return


def _figure(rule: Rule, step: Step) -> float:
    if rule.get("metric", "iops") == "iops":
        return sum(job.iops for job in step.jobs.values())
    return together([way for job in step.jobs.values() for way in job.total_latency]).lat_mean_us or 0


def _enough(rule: Rule, values: list[float]) -> bool:
    if rule["rule"] == "rse":
        return rules.is_stable(values, rule["window"], rule["below_pct"])
    return rules.is_steady(values, rule["window"], rule["span_pct"], rule["change_pct"])


_EXPANSIONS = {"repeat": _repeat, "search": search.trials}


class Schedule:
    """A walk that can be read ahead, as far as its decisions are made."""

    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._known: deque[Step] = deque()

    def ahead(self) -> Iterator[Step]:
        for index in itertools.count():
            if index == len(self._known):
                step = next(self._walk, None)
                if step is None:
                    return
                self._known.append(step)
            yield self._known[index]

    def take(self) -> Step | None:
        """None at the end, and also while a decision waits for a step to be judged."""
        return self._known.popleft() if next(self.ahead(), None) else None

    def known(self) -> list[Step]:
        return list(self._known)

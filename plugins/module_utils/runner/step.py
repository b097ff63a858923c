"""One thing that the runner does, from being planned to being journalled."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Optional

from ..fio_output import Job
from ..records.journal import Line
from ..records.plan import Node
from ..records.step_kinds import StepKind, kind_of
from .fio_process import FioProcess


@dataclass(eq=False)
class Step:
    node: Node
    # Its journal line, which grows as the step goes.
    line: Line
    process: FioProcess | None = None
    jobs: dict[str, Job] = field(default_factory=dict)
    # What the device counted between its start and its end.
    traffic: dict[str, int] | None = None
    # How far the bench's clock, which fio reads, was ahead of the journal's at its start and at its end.
    clock_ahead_s: list[float] = field(default_factory=list)
    # What fio printed beside its JSON.
    said: str = ""
    judged: bool = False
    # Its place in a node of many steps, for the progress line.
    turn: str | None = None

    @property
    def kind(self) -> StepKind:
        return kind_of(self.node)

    @property
    def ramp_s(self) -> float:
        return (self.node["workload"]["ramp_s"] if "workload" in self.node else self.node.get("ramp_s")) or 0

    @property
    def runs_alone(self) -> bool:
        """Whether all before it must be over and recorded first, and nothing after it prepared."""
        return bool(self.kind.code or any(map(self.node.get, ("trims", "buffered", "unheld"))))


# A walk yields None when it can't name the next step until an earlier one has been judged.
Walk = Generator[Optional[Step], None, None]


def until_judged(step: Step) -> Walk:
    while not step.judged:
        yield None

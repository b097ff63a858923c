"""The checks of a method that a schema can't express."""

import math
from collections.abc import Iterator
from itertools import chain

from ..vocabulary.schema import Spec
from ..vocabulary.suggest import suggestion
from . import (
    coherence_charts,
    coherence_files,
    coherence_scores,
    coherence_sweep,
    coherence_within,
    step_oltp,
    steps,
    sweep,
)
from .document import Document, Problems
from .step_kinds import STEPS


def check(method: Document) -> None:
    earlier: list[str] = []
    count = 0
    for number, phase in enumerate(method.data["phases"]):
        for place, problem in chain(_phase(phase, earlier), coherence_files.problems(method.data, phase)):
            raise method.error(["phases", number, *place], problem)
        for problem in coherence_within.problems(phase, method.data["phases"][:number]):
            raise method.error(["phases", number, "within"], problem)
        earlier.append(phase["name"])
        count += _count_steps(phase)
        if count > sweep.MOST_STEPS:
            raise method.error(
                ["phases", number], f"the method expands past {sweep.MOST_STEPS:,} steps. Use fewer points or repeats."
            )
    for place, problem in coherence_charts.problems(method.data):
        raise method.error(place, problem)


def _phase(phase: Spec, earlier: list[str]) -> Problems:
    if phase["name"] in earlier:
        yield ["name"], f"two phases are called {phase['name']}. Rename one."
    if "steps" not in phase:
        yield [], "steps is missing. Add it, or copy another phase with `like`."
    for needed in phase.get("needs", []):
        if needed not in earlier:
            yield ["needs"], f"{needed} is not an earlier phase. {suggestion(needed, earlier)}"
    yield from ((["sweep", key], problem) for key, problem in coherence_sweep.problems(phase.get("sweep", {})))
    for number, (kind, body) in enumerate(map(steps.split, phase["steps"])):
        yield from ((["steps", number, kind, *place], problem) for place, problem in STEPS[kind].problems(phase, body))
    if "repeat" in phase:
        if not steps.measures(phase):
            yield ["repeat"], "there is no `measure` step to repeat."
        yield from ((["repeat"], problem) for problem in _repeat(phase["repeat"], phase.get("sweep", {})))
    yield from step_oltp.problems(phase)
    yield from coherence_scores.problems(phase)


def _repeat(repeat: Spec, axes: Spec) -> Iterator[str]:
    if not repeat.get("window", 0) <= repeat.get("at_least", repeat.get("window", 0)) <= repeat.get("at_most", 0):
        yield "the numbers must rise from window through at_least to at_most."
    if repeat.get("report") == "trimmed_mean" and repeat["times"] < 3:
        yield "a trimmed mean needs `times` of 3 or more."
    if repeat["rule"] == "rounds":
        yield from coherence_sweep.of_point(repeat["track"], axes)


def most_runs(repeat: Spec | None) -> int:
    return int(repeat.get("at_most") or repeat["times"] + repeat.get("warm_up", 0)) if repeat else 1


def _count_steps(phase: Spec) -> int:
    points = math.prod(len(sweep.choices(key, spec, sweep.nominal)) for key, spec in phase.get("sweep", {}).items())
    parts = (
        [job.get("parts", 1) * (1 + ("idle_after" in job)) for job in STEPS[kind].jobs(phase, body)]
        for kind, body in map(steps.split, phase["steps"])
    )
    jobs = sum(max(each, default=1) for each in parts)
    return points * most_runs(phase.get("repeat")) * (jobs + ("rest_between" in phase))

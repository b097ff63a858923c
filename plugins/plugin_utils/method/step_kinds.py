"""The kinds of step in a method: those that become other nodes, and each plain kind that the runner has."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...module_utils.records.step_kinds import STEP_KINDS, StepKind
from ..vocabulary.schema import Schema, Spec, quantity, table
from . import coherence_sweep, coherence_workload, step_job, step_oltp, step_search, step_verify
from .document import Problems
from .schema_workload import WORKLOAD, WORKLOAD_KEYS
from .steps import measured


class MethodStep(NamedTuple):
    # None for a bare word.
    schema: Schema | None
    # Each of these takes the phase and the step's body.
    problems: Callable[[Spec, Any], Problems] = lambda phase, body: iter(())
    jobs: Callable[[Spec, Any], list[Spec]] = lambda phase, body: []


def _of_measure(phase: Spec, body: Spec) -> Problems:
    for values in coherence_sweep.extremes(phase.get("sweep", {})):
        workload = {**phase.get("workload", {}), **body, **values}
        yield from _of_prepare(phase, workload)
        if workload.get("round_up") and "bs" in values:
            yield [], "round_up would put a point of this sweep under the wrong size. Remove it."


def _of_prepare(phase: Spec, body: Spec) -> Problems:
    return (([], problem) for problem in coherence_workload.of_step(body))


def _plain(kind: StepKind, keys: tuple[str, ...]) -> MethodStep:
    schema = table(kind.about, {key: WORKLOAD_KEYS[key] for key in keys}, *{"time"} & {*keys}) if keys else None
    return MethodStep(schema, lambda phase, body: (([], problem) for problem in coherence_workload.of_region(body)))


STEPS = {
    "measure": MethodStep(
        WORKLOAD | {"description": "Run a workload, and report it. The sweep's values apply to it."},
        _of_measure,
        lambda phase, body: [measured(phase, body)],
    ),
    "prepare": MethodStep(
        WORKLOAD | {"description": "Run a workload that only brings the drive into a state."},
        _of_prepare,
        lambda phase, body: [body],
    ),
    "rest": MethodStep(quantity("time", STEP_KINDS["rest"].about)),
    "search": MethodStep(step_search.SCHEMA, step_search.problems, lambda phase, body: [*body["jobs"].values()]),
    "job": MethodStep(step_job.SCHEMA, step_job.problems, step_job.jobs),
    "oltp": MethodStep(step_oltp.SCHEMA),
    "verify": MethodStep(step_verify.SCHEMA, step_verify.problems),
    **{name: _plain(kind, kind.keys) for name, kind in STEP_KINDS.items() if kind.keys is not None},
}
_WORDS = [name for name, step in STEPS.items() if step.schema is None]
SCHEMA: Schema = {
    "description": f"`{'`, `'.join(_WORDS)}`, or a table with one key.",
    "type": ["string", "object"],
    "if": {"type": "string"},
    "then": {"enum": _WORDS},
    "else": {
        "properties": {name: step.schema for name, step in STEPS.items() if step.schema},
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 1,
    },
}

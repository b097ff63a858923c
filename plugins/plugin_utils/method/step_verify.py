"""The `verify` step of a method file: its keys, and what it asks of its phase."""

from ..vocabulary.schema import Spec, table
from . import coherence_workload
from .document import Problems
from .schema_workload import WORKLOAD_KEYS
from .steps import bodies, split

SCHEMA = table(
    "Write a region with content that names its place and its run, flush, and read all of it back.",
    {key: WORKLOAD_KEYS[key] for key in ("offset", "range", "end")},
)


def problems(phase: Spec, body: Spec) -> Problems:
    yield from (([], problem) for problem in coherence_workload.of_region(body))
    if len(bodies(phase, "verify")) > 1:
        yield [], "a phase has one verdict, and so one `verify` step. Give each a phase of its own."
    if "sweep" in phase:
        yield [], "a `verify` step can't be swept. Give it a phase with no sweep."
    if others := {"measure", "search"} & {kind for kind, _ in map(split, phase["steps"])}:
        yield [], f"a `verify` step has points of its own. Move the `{min(others)}` step to another phase."

"""The checks of work that needs the page cache or a file system. They span a method's layers of fio options."""

from collections.abc import Iterator
from typing import Any

from ...module_utils.kernel.block import SECTOR_BYTES
from ...module_utils.records.step_kinds import kind_of
from ..vocabulary.schema import Spec
from . import coherence_sweep, steps, sweep
from .document import Place, Problems
from .schema_workload import FILE_SYSTEM
from .step_kinds import STEPS


def needs_file_system(method: Spec) -> bool:
    return any(phase.get("only_if") == FILE_SYSTEM for phase in method["phases"])


def problems(method: Spec, phase: Spec) -> Problems:
    for number, (kind, body) in enumerate(map(steps.split, phase["steps"])):
        if kind_of({"kind": kind}).needs_file and phase.get("only_if") != FILE_SYSTEM:
            yield ["steps", number, kind], f"{kind} works on a file. Give the phase `only_if: {FILE_SYSTEM}`."
        for job in STEPS[kind].jobs(phase, body):
            if (method.get("fio", {}) | phase.get("fio", {}) | job.get("fio", {})).get("direct", True):
                yield from (
                    (place, _not_direct(size))
                    for place, size in _sizes(phase, ["steps", number, kind], body, job)
                    if sweep.nominal("bs", size) % SECTOR_BYTES
                )


def _sizes(phase: Spec, step: Place, body: Spec, job: Spec) -> Iterator[tuple[Place, Any]]:
    """Each block size and alignment that a job runs with, and where it was typed."""
    measured = step[-1] == "measure"
    swept = [point["bs"] for point in coherence_sweep.extremes(phase.get("sweep", {})) if measured and "bs" in point]
    yield from ((["sweep"], size) for size in swept)
    for key in job.keys() & ({"align"} if swept else {"align", "bs"}):
        place = [*step, key] if key in body else ["workload", key] if measured else step
        sizes = [each["size"] for each in job[key]] if isinstance(job[key], list) else [job[key]]
        yield from ((place, size) for size in sizes)


def _not_direct(size: object) -> str:
    return (
        f"{size!r} is not a block size for direct I/O. Write a multiple of 512B, such as 4KiB, "
        "or make the work buffered with the fio option `direct: false`."
    )

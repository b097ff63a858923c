"""Lays the method's fio options, what this bench can't do, and the user's own options over each other."""

from dataclasses import dataclass, field

from ...module_utils.records.manifest import Deviation, Drive
from ...module_utils.records.plan import FioOptions
from ...module_utils.records.standing import Resources
from ..method.fio_options import IO_URING_ONLY
from ..method.step_kinds import STEPS
from ..method.steps import split
from ..vocabulary.schema import Spec

DEFAULTS: FioOptions = {"ioengine": "io_uring", "direct": 1}


@dataclass
class Engine:
    method_options: FioOptions
    user_options: FioOptions
    # Options that can't be used here, with the reason. None: going without is part of the method.
    unusable: dict[str, str | None]
    deviations: dict[str, Deviation] = field(default_factory=dict)

    def options(self, phase: Spec, workload: Spec) -> FioOptions:
        options = {**DEFAULTS, **self.method_options, **phase.get("fio", {}), **workload.get("fio", {})}
        for name, reason in self.unusable.items():
            if (
                options["ioengine"] == "io_uring"
                and options.pop(name, None)
                and reason
                and not self.user_options.get(name)
            ):
                self.deviations[name] = {"what": name, "expected": 1, "actual": 0, "reason": reason}
        if options["ioengine"] == "io_uring" and "io_uring" in self.unusable and "ioengine" not in self.user_options:
            options["ioengine"] = "libaio"
            why = self.unusable["io_uring"]
            self.deviations["ioengine"] = {
                "what": "ioengine",
                "expected": "io_uring",
                "actual": "libaio",
                "reason": why,
            }
        options |= self.user_options
        return {
            name: int(value) if isinstance(value, bool) else value
            for name, value in options.items()
            if name not in IO_URING_ONLY or options["ioengine"] == "io_uring"
        }


def polls(method: Spec, phases: list[Spec], user_options: FioOptions) -> bool:
    """Whether any job of these phases asks for poll queues, by the same layers that make its options."""
    engine = Engine(method.get("fio", {}), user_options, {})
    return any(
        engine.options(phase, workload).get("hipri")
        for phase in phases
        for kind, body in map(split, phase["steps"])
        for workload in STEPS[kind].jobs(phase, body)
    )


def unusable_options(drive: Drive, bench: Resources) -> dict[str, str | None]:
    unusable: dict[str, str | None] = {}
    if drive["rehearsal"]:
        unusable |= dict.fromkeys(("hipri", "sqthread_poll"), "A rehearsal does not poll.")
        if not bench.get("io_uring", True):
            unusable["io_uring"] = "The bench does not allow io_uring, and a rehearsal changes no setting."
    elif drive["kind"] == "sata":
        unusable["hipri"] = None
    elif not bench.get("polling", True):
        unusable["hipri"] = "The drive has no poll queues."
    if not bench.get("io_uring", True) and (drive.get("read_only") or "file_system" in drive):
        unusable.setdefault("io_uring", "The bench does not allow io_uring, and was not tuned.")
    if bench["cpus"] < 2:
        unusable.setdefault("sqthread_poll", "The bench has no core to spare for it.")
    # Several fio processes wait their turn at once, each with its buffers locked.
    if bench["memlock_bytes"] is not None and bench["memlock_bytes"] < 2**30:
        unusable["fixedbufs"] = "The limit on locked memory is too low."
    return unusable

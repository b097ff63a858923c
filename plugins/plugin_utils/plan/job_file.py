"""A phase's job file as it is planned: its workloads in exact numbers, and a section for each."""

import itertools
from dataclasses import dataclass, field, replace

from ...module_utils.errors import UserError
from ...module_utils.records.plan import FioOptions, Node
from ..method.job.policy import SYNCHRONOUS
from ..method.job.section import Section
from ..vocabulary import amounts
from ..vocabulary.schema import Spec
from . import estimate
from .engine import Engine
from .frame import Frame
from .workload import Workload, fio_options, resolve


@dataclass
class JobFile:
    phase: Spec
    frame: Frame
    engine: Engine
    # Where a trim of the drive's end begins, while one is in effect.
    trimmed_from: int | None = None
    # Whether the drive goes on past the frame's capacity.
    leaves_spare: bool = False
    # Those of the `job` steps in earlier phases.
    threads_before: int = 0
    # Those of a `job` step, in place of `sections`.
    as_written: list[Section] = field(default_factory=list)
    sections: dict[str, FioOptions] = field(default_factory=dict)
    workloads: list[Workload] = field(default_factory=list)
    by_section: dict[str, Workload] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return str(self.phase["name"])

    @property
    def job(self) -> str:
        return f"jobs/{self.name}.fio"

    def resolve(self, typed: Spec) -> tuple[Workload, Workload | None]:
        options = self.engine.options(self.phase, typed)
        workload, tail = resolve(typed, options, self.frame, self.name)
        synchronous = options["ioengine"] in SYNCHRONOUS and "ioengine" not in self.engine.user_options
        if synchronous and workload.qd > 1:
            raise UserError(
                f"Phase {self.name}: the engine {options['ioengine']} has one I/O in flight, so QD{workload.qd} would "
                "run as QD1. Use `threads` instead of `qd`, or the engine libaio or io_uring."
            )
        end = workload.offset_bytes + workload.range_bytes
        fixed = any(key in typed and not amounts.amount(typed[key]).is_share for key in ("range", "end"))
        if fixed and self.trimmed_from and end > self.trimmed_from:
            raise self.frame.too_small(self.name, end * self.frame.capacity // self.trimmed_from)
        return workload, tail

    def add_section(self, wanted: str, workload: Workload) -> str:
        names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
        section = next(name for name in names if name not in self.sections)
        seed = self.frame.job_seed(self.name, section)
        self.sections[section] = fio_options(workload, section, seed, self.frame.capacity)
        self.workloads.append(workload)
        self.by_section[section] = workload
        return section


def fio_node(job: str, section: str, workload: Workload, frame: Frame) -> Node:
    return {
        "kind": "fio",
        "job": job,
        "sections": [section],
        "threads": workload.threads,
        "trims": workload.trims,
        "buffered": not workload.fio["direct"],
        "workload": _capped(workload).recorded(),
        "estimate": estimate.of_workload(workload, estimate.assumed_speeds(frame.kind)),
    }


def _capped(workload: Workload) -> Workload:
    """A cap given as an fio option is an offered rate too, so that its short queue raises no warning."""
    cap = int(workload.fio.get("rate_iops", 0))
    return replace(workload, rate_iops=cap * workload.threads) if cap else workload

"""Plans a `job` step. Its options reach fio as they were written, unless a variable asks for a change."""

import re
from dataclasses import replace
from typing import cast

from ...module_utils.errors import UserError
from ...module_utils.records import workload as records
from ...module_utils.records.plan import FioOptions, Node
from ...module_utils.text import printable
from ..method import step_job
from ..method.job import options as job_options
from ..method.job import section as job_section
from ..method.job import values
from ..method.job.section import Section
from . import estimate, job_workload
from .frame import ALIGNMENT, Frame, round_down
from .job_file import JobFile
from .workload import Workload, fio_time, log_options

_TIMES = ("runtime", "ramp_time", "startdelay", "steadystate_duration", "steadystate_ramp_time")
_AMOUNTS = (*job_options.EXTENTS, "filesize", "zonesize", "zonerange", "zonecapacity")
_LABELS = ("pattern", "block_bytes", "qd", "read_pct", "range_bytes", "time_s", "ramp_s")
# Otherwise fio's JSON has a histogram for each thread, and grows too large to read.
_MOST_REPORTED_THREADS = 64
_MOST_STAND_INS = 128


def node(planner: JobFile, body: str) -> Node:
    typed = step_job.sections(body)
    logged, frame = job_section.can_be_logged(typed), planner.frame
    sections = [_scaled(_with_options(planner, section), frame) for section in typed]
    if planner.leaves_spare:
        sections = [_confined(section, frame) for section in sections]
    try:
        workloads = [replace(job_workload.of(section, frame, planner.name), log=logged) for section in sections]
    except UserError as error:
        raise UserError(printable(f"{error} {planner.phase.get('summary', '')}".strip())) from None
    threads = sum(section.threads for section in sections)
    added = log_options(planner.name) if logged else {}
    if threads > _MOST_REPORTED_THREADS:
        added["group_reporting"] = 1
    late = sum(section.threads for section in sections if job_section.starts_late(section))
    if late and not any(section.uses("exitall", "steadystate") for section in sections):
        # fio would divide the work of a group by the time of its longest job.
        added["new_group"] = 1
    planner.as_written = [_adding(section, added) for section in sections]
    if stand_ins := _stand_ins(planner.threads_before % _MOST_STAND_INS):
        planner.as_written[:1] = [*stand_ins, _adding(planner.as_written[0], {"new_group": 1})]
    planner.workloads += workloads
    return {
        "kind": "fio",
        "job": planner.job,
        "sections": [section.name for section in (*sections, *stand_ins)],
        "threads": threads,
        "late_threads": late,
        "longest_delay_s": max(section.seconds("startdelay") for section in sections),
        # Delays count from fio's start, and a steady-state rule would sample the wait for a release.
        "unheld": bool(late) or any(section.uses("steadystate") for section in sections),
        "trims": any(section.trims for section in sections),
        "buffered": not all(section.uses("direct") for section in sections),
        "as_written": True,
        "workload": _together(sections, workloads),
        "section_workloads": [workload.recorded() for workload in workloads],
        "estimate": _estimate(sections, workloads, frame),
        "measured": True,
        "point": {},
        "run": 1,
    }


def _stand_ins(threads: int) -> list[Section]:
    """fio seeds a thread by its number, so each stage's own fio would draw the addresses of the stage before.

    These threads touch nothing, and take up the numbers of the earlier stages. A randseed would turn randrepeat off.
    """
    idle = {"ioengine": "null", "size": "4k", "stats": "0", "exit_what": "group", "numjobs": str(threads)}
    unheld = {"exec_prerun": "true", "exec_postrun": "true"}
    return [Section("_earlier_threads", "", "", 0, idle | unheld, {})] if threads else []


def _adding(section: Section, added: FioOptions) -> Section:
    return replace(section, options=section.options | {name: str(value) for name, value in added.items()})


def _with_options(planner: JobFile, section: Section) -> Section:
    """With the method's options under its own, and the user's over them."""
    own = step_job.options_of(section)
    laid = planner.engine.options(planner.phase, {"fio": own})
    if laid["ioengine"] != "io_uring":
        # Some of io_uring's own are those of another engine too.
        laid = own | laid
    if laid.get("randrepeat") == 0:
        # fio would take a seed that no one could record.
        laid.setdefault("randseed", planner.frame.job_seed(planner.name, section.name))
    if planner.frame.read_only and section.is_mix and section.read_pct == 100:
        # With --readonly, fio refuses even a mix that has no writes.
        laid["rw"] = re.sub("readwrite|rw", "read", str(laid["rw"]))
    kept = {name: value for name, value in laid.items() if job_options.suits(name, str(laid["ioengine"]))}
    return _adding(replace(section, options={}), kept)


def _scaled(section: Section, frame: Frame) -> Section:
    changed: FioOptions = {}
    for name, typed in section.options.items():
        ends = values.ends(typed)
        if name in _TIMES and frame.time_scale != 1:
            # fio judges a steady state in whole seconds.
            least_s = 2 if name == "steadystate_duration" else 0
            times = [max(frame.seconds(f"{values.seconds(end):f}s"), least_s) for end in ends]
            changed[name] = "-".join(str(fio_time(seconds) or 0) for seconds in times)
        elif name in (*_AMOUNTS, "number_ios") and frame.size_scale != 1 and not typed.endswith(("%", "z")):
            unit = 1 if name == "number_ios" else max(*section.sizes(), ALIGNMENT)
            amounts = [max(round_down(frame.bytes(count), unit), min(unit, count)) for count in map(section.read, ends)]
            changed[name] = "-".join(map(str, amounts))
    return _adding(section, changed)


def _confined(section: Section, frame: Frame) -> Section:
    """fio takes shares, and its default size, of the whole drive. Here they are of the part that may be used."""
    region = job_workload.region(section, frame.capacity)
    size = min(region.size, frame.capacity - region.last_offset)
    places: FioOptions = {"offset": region.offset, "offset_increment": region.increment, "size": max(size, 1)}
    return _adding(replace(section, options={k: v for k, v in section.options.items() if k != "filesize"}), places)


def _together(sections: list[Section], workloads: list[Workload]) -> records.Workload:
    """What the sections have in common. What they differ in is None."""
    first, *others = [dict(workload.recorded()) for workload in workloads]
    differing = [key for key in _LABELS if any(other[key] != first[key] for other in others)]
    common = cast(records.Workload, first | dict.fromkeys(differing))
    if any(section.reads_back or section.uses("trim_percentage") for section in sections):
        common["read_pct"] = None
    if others:
        common |= {"bytes": None, "rate_iops": None, "every_block": False}
    return common | {"threads": sum(workload.threads for workload in workloads)}


def _estimate(sections: list[Section], workloads: list[Workload], frame: Frame) -> estimate.Estimate:
    """Sections that run at once share the drive, so their amounts take as long as one after another."""
    speeds = estimate.assumed_speeds(frame.kind)
    ends: dict[str, float] = {}
    written = 0.0
    for section, workload in zip(sections, workloads):
        own = estimate.of_workload(workload, speeds)
        sharing = 1 if workload.rate_iops else len(sections)
        seconds = min(own["seconds"] * sharing, (workload.time_s or float("inf")) + (workload.ramp_s or 0))
        start = max(section.seconds("startdelay"), ends.get(section.options.get("wait_for", ""), 0))
        ends[section.name] = start + seconds * (1 + section.reads_back)
        written += own["written_bytes"] * seconds / (own["seconds"] * sharing or 1)
    return {"seconds": round(max(ends.values()), 3), "written_bytes": round(written)}

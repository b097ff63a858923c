"""Judges an ended fio step by the work it did, since fio can exit with 0 after doing none."""

from __future__ import annotations

from pathlib import Path

from .. import fio_output, fio_step
from ..errors import UserError
from ..records.workload import Workload
from .step import Step

# udev or a monitor may read a few blocks, which changes no figure. Any foreign write counts.
HARMLESS_READ_BYTES = 2**20
_NOT_STARTED = "Not all of its threads had started: check the bench's memory, and its hard limit on open files"


def fio_fault(step: Step, result: Path) -> str | None:
    """Fill in the step's line and jobs, and say what went wrong, if anything."""
    assert step.process
    folder, line = step.process.folder, step.line
    line |= {"section": step.node["sections"][0], "output": f"{folder.relative_to(result)}/fio.json"}
    said = step.said = step.process.tidy()
    if step.node["workload"]["log"]:
        line["logs_watched"] = step.process.threads_logging >= step.node["threads"]
        line["logs"] = {
            kind: [f"{path.relative_to(result)}.gz" for path in sorted(folder.glob(f"*_{kind}.*.log"))]
            for kind in ("bw", "iops", "clat")
        }
    try:
        document = fio_output.read(folder / "fio.json")
        step.jobs = {job.name: job for job in fio_step.jobs_of(document, line)}
    except UserError:
        why = said.strip().splitlines()[0][:300] if said.strip() else "it was killed"
        return f"fio ended with no results: {why}" + ("" if step.process.has_all_threads else f". {_NOT_STARTED}")
    jobs = list(step.jobs.values())
    if starts := [_started(step, job) for job in jobs if job.started]:
        line["measured_start"] = round(max(starts), 4)
    # One job's error ends the others too, so the error comes first.
    for job in sorted(jobs, key=lambda job: (not job.error, job.fell_under_floor(said))):
        stalled_throughout = not job.error and not job.ios and step.ramp_s
        if job.fault and not stalled_throughout:
            fault = "the job fell under its minimum rate" if job.fell_under_floor(said) else job.fault
            return fault if len(jobs) == 1 else f"in job {job.name}, {fault}"
    if "as_written" in line:
        # Too many options can end such a job for its work to tell.
        return "fio ended early: something else stopped it" if "terminating on signal" in said else None
    return _cut_short(step.node["workload"], jobs)


def _cut_short(workload: Workload, jobs: list[fio_output.Job]) -> str | None:
    moved, ran = sum(job.bytes for job in jobs), max(job.runtime_s for job in jobs)
    if (workload["bytes"] and moved >= workload["bytes"] - _uncounted(workload)) or jobs[0].steady or not moved:
        return None
    if workload["time_s"] and ran >= 0.98 * workload["time_s"] - 0.05:
        return None
    return f"fio ended early, after {moved:,} bytes and {ran:g} s; something else may have stopped it"


def _uncounted(workload: Workload) -> int:
    """The most that fio can leave out of its totals in the instant of ramp that a steady-state job is given.

    At the end of a pass of sprandom, it leaves out its last queue.
    """
    return workload["buffer_bytes"] if workload["until_steady"] or "sprandom" in workload else 0


def _started(step: Step, job: fio_output.Job) -> float:
    """The end of the job's ramp by the journal's clock. fio gives it by the bench's, which may have been set since."""
    due = step.line["start"] + step.ramp_s
    readings = [(job.started or 0) - ahead_s for ahead_s in step.clock_ahead_s]
    return max(min(readings, key=lambda reading: abs(reading - due), default=due), step.line["start"])


def io_start(step: Step) -> float:
    return step.line["start"] if step.ramp_s else step.line.get("measured_start") or step.line["start"]


def io_end(step: Step) -> float:
    """When the step's last I/O completed. The runner learns of it later. Buffered writes go on until our own sync."""
    jobs = [] if step.node.get("buffered") else step.jobs.values()
    ends = [_started(step, job) + job.runtime_s for job in jobs if job.started]
    return min(max(ends), step.line["end"]) if ends and max(ends) > step.line["start"] else step.line["end"]


def foreign_io(step: Step) -> dict[str, int] | None:
    """What the device counted beyond our own I/O. None where that can't be told."""
    if step.traffic is None or step.runs_alone:
        return None
    ours = _own_bytes(step)
    if ours is None:
        return None
    extra = {key: max(step.traffic[key] - ours[key], 0) for key in ours}
    return extra | {"read_bytes": extra["read_bytes"] if extra["read_bytes"] > HARMLESS_READ_BYTES else 0}


def _own_bytes(step: Step) -> dict[str, int] | None:
    """The most that the step itself can have read and written."""
    reported = {
        "read_bytes": sum(job.read.bytes for job in step.jobs.values()),
        "write_bytes": sum(job.write.bytes for job in step.jobs.values()),
    }
    if not step.process:
        return reported
    # fio leaves a ramp out of its totals. The kernel's account of the process has it, and fio's own files too.
    charged = step.process.charged
    accounted = all(charged[key] >= count for key, count in reported.items())
    if step.ramp_s or "as_written" in step.node:
        return charged if accounted else None
    most = {key: count + _uncounted(step.node["workload"]) for key, count in reported.items()}
    return {key: min(count, charged[key]) for key, count in most.items()} if accounted else most

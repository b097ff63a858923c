"""The jobs of a step, from fio's output. Those of someone's own job file run at once, and count as one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .fio_output import Job, entries, job, together, within
from .records.files import Json
from .records.journal import Line


def jobs_of(document: Json, line: Line) -> list[Job]:
    """One for each section, or one for all that has the name of the first."""
    if "as_written" not in line:
        return [job(document, name) for name in line.get("sections") or [line["section"]]]
    jobs = entries(document)
    return [replace(_as_one(jobs, _span_s(jobs, line)), name=line["section"])]


def _span_s(jobs: list[Job], line: Line) -> float:
    """From the first measured I/O to the last."""
    lengths = [each.runtime_s + each.read_back_s for each in jobs]
    starts = [(each.started or 0) if line.get("late_threads") else 0 for each in jobs]
    ran = [(start, start + length) for start, length in zip(starts, lengths) if length] or [(0, 0)]
    return max(end for _, end in ran) - min(start for start, _ in ran)


def _as_one(jobs: Sequence[Job], runtime_s: float) -> Job:
    """Entries of one fio, which together took this long."""
    verdicts = [each.steady for each in jobs if each.steady is not None]
    return replace(
        jobs[0],
        **vars(within(jobs, runtime_s)),
        read=within([each.read for each in jobs], runtime_s),
        write=within([each.write for each in jobs], runtime_s),
        trim=within([each.trim for each in jobs], runtime_s),
        error=next((each.error for each in jobs if each.error), 0),
        options={name: value for each in reversed(jobs) for name, value in each.options.items()},
        started=min((each.started for each in jobs if each.started), default=None),
        steady=all(verdicts) if verdicts else None,
        steady_at_zero=any(each.steady_at_zero for each in jobs),
        impossible_latency=any(each.impossible_latency for each in jobs),
        longest_wait_us=max(each.longest_wait_us for each in jobs),
        syncs=together([each.syncs for each in jobs]),
        total_latency=tuple(together(parts) for parts in zip(*(each.total_latency for each in jobs))),
        cpu_share=sum(each.cpu_share for each in jobs) / len(jobs),
    )

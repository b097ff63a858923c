"""A point's samples over time: all threads and directions together, with a 0 for each window of a stall."""

from dataclasses import replace
from itertools import chain, repeat

import numpy as np

from ...module_utils.errors import UserError
from ...module_utils.fio_output import Job
from ...module_utils.records import step_words
from ...module_utils.records.journal import Line
from ...module_utils.records.workload import Workload
from ..result import limits
from ..result.folder import Result
from ..result.summary import Point
from . import log_threads, steps
from .log_threads import Thread
from .log_windows import Timing
from .sample_store import Samples, SampleStore

# fio 3.33 counts the ramp's I/O into the first row after it. This version is known not to.
_CLEAN_FIRST_ROW = (3, 41)
_BYTES_TOLERANCE = 1.03
_ENOUGH_TO_ADD_UP = 20
# fio's helper may wake a little more often than once a window. Room that is not used takes no memory.
_SPARE_ROOM = 1.05


def samples(result: Result, point: Point) -> Samples | None:
    """The samples of a point of the summary. None if it was not logged, or if its files can't be used."""
    try:
        return of_steps(result, steps.reported(result, point))
    except UserError:
        return None


def of_steps(result: Result, lines: list[Line]) -> Samples | None:
    """These steps joined in time, or None if one was not logged. A UserError names an unusable file."""
    if not lines or not all((line.get("logs") or {}).get("bw") for line in lines):
        return None
    jobs = [steps.job(result, line) for line in lines]
    # A row takes over a byte however well it is gzipped, so a real point is never too long.
    most = limits.ANY_SAMPLES + sum(result.raw_file(line["logs"]["bw"][0]).stat().st_size for line in lines)
    expected = sum(job.runtime_s for job in jobs) * 1000 / result.plan["sample_ms"]
    if expected > most:
        raise UserError(
            f"A point ({step_words.where(lines[0])}) has over {most:,} samples, "
            "the most that are read for logs this small."
        )
    store, time_s, moved_bytes = SampleStore(int(_SPARE_ROOM * expected)), 0.0, 0
    for line, job in zip(lines, jobs):
        part = _append_step(store, result, line, job)
        part.time_s[:] += time_s
        part.moved_bytes[:] += moved_bytes
        time_s, moved_bytes = time_s + job.runtime_s, moved_bytes + job.bytes
    return store.since(0)


def _append_step(store: SampleStore, result: Result, line: Line, job: Job) -> Samples:
    window_ms, first = result.plan["sample_ms"], len(store)
    paths = {kind: [result.raw_file(name) for name in line["logs"].get(kind, [])] for kind in ("bw", "iops", "clat")}
    timing = _timing(line, job, window_ms)
    skip_first = bool(line["workload"].get("ramp_s")) and job.fio_version < _CLEAN_FIRST_ROW
    try:
        if len(paths["iops"]) < len(paths["bw"]):
            raise UserError("a thread has no IOPS log.")
        threads = list(map(Thread, paths["bw"], paths["iops"], chain(paths["clat"], repeat(None))))
        log_threads.append(store, threads, timing, skip_first, not job.impossible_latency)
        if not timing.can_stall and _moved(store.since(first)) > _BYTES_TOLERANCE * job.bytes:
            # Rows that cover whole gaps add up to more than was moved, so fio did pause.
            store.cut(first)
            log_threads.append(store, threads, replace(timing, can_stall=True), skip_first, not job.impossible_latency)
    except UserError as error:
        raise UserError(f"The logs beside {line['output']} can't be used: {error}") from None
    found = store.since(first)
    _spread_pass_ends(found, line["workload"], job, window_ms)
    moved = _moved(found)
    # What is still queued when a job ends is in no row.
    queued = (line["workload"].get("qd") or 1) * (line["workload"].get("threads") or 1) * job.bytes / job.ios
    if len(found.time_s) >= _ENOUGH_TO_ADD_UP and not 0.5 * (job.bytes - queued) <= moved <= 1.5 * job.bytes:
        raise UserError(f"{line['logs']['bw'][0]} adds up to {moved:,.0f} bytes, but its job moved {job.bytes:,}.")
    if moved > job.bytes:
        # fio rounds each window's length down to whole ms, which overstates a rate by up to 1%.
        found.moved_bytes[:] *= job.bytes / moved
    return found


def _timing(line: Line, job: Job, window_ms: int) -> Timing:
    runtime_ms, planned_ms = job.runtime_s * 1000, (line["workload"].get("time_s") or 0) * 1000
    # With no I/O that waited for about a window, a drive that was kept busy can't have stalled.
    can_stall = job.longest_wait_us / 1000 >= 0.9 * window_ms or steps.is_paced(job, line)
    return Timing(window_ms, runtime_ms, planned_ms if runtime_ms >= planned_ms else 0, can_stall)


def _spread_pass_ends(found: Samples, workload: Workload, job: Job, window_ms: int) -> None:
    """After each pass over its range, fio waits for its whole queue and then counts it at once.

    Where a queue takes longer than a window, that looks like a stall and a burst, though the drive never paused.
    """
    pass_bytes = workload.get("range_bytes") or 0
    if not 0 < pass_bytes < (workload.get("bytes") or 0):
        return
    edges = np.flatnonzero(np.diff(found.iops == 0, prepend=False))
    for start, burst in zip(edges[::2], edges[1::2]):
        before, after = found.moved_bytes[start], found.moved_bytes[burst]
        ends_a_pass = before * 0.99 // pass_bytes < after * 1.01 // pass_bytes
        if ends_a_pass and (burst - start) * window_ms <= 2 * (job.lat_mean_us or 0) / 1000:
            # The wait begins inside the window before the first 0.
            span = slice(max(start - 1, 0), burst + 1)
            for rate in (found.bw_bytes_s, found.iops):
                rate[span] = rate[span].mean(dtype=np.float64)
            found.lat_mean_us[span] = found.lat_mean_us[burst]
            found.moved_bytes[start : burst + 1] = np.linspace(before, after, burst + 2 - start)[1:]


def _moved(found: Samples) -> float:
    return float(found.moved_bytes[-1]) if len(found.moved_bytes) else 0.0

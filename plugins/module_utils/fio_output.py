"""fio's JSON output, as checked numbers in bytes, seconds and µs. Latency is the completion latency by default."""

from __future__ import annotations

import gzip
import json
import math
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .errors import UserError
from .histogram import Histogram, merge
from .records.files import Json

MAX_OUTPUT_BYTES = 16 * 2**20
DIRECTIONS = ("read", "write", "trim")

_CHUNK_BYTES = 2**20
_JSON_START = re.compile(r'\{\s*"fio version"')
_TOO_FEW_FILES = "fio could not open the drive for each of its threads; raise the bench's hard limit on open files"
# The bench is Linux, whatever the controller is, so these numbers are not taken from errno.
_ERRORS = {
    1: "the kernel did not permit the I/O",
    5: "the drive returned an I/O error",
    6: "the drive is gone",
    9: _TOO_FEW_FILES,
    11: "the kernel is short of threads or of slots for I/O; raise the sysctl fs.aio-max-nr, or lower the queue depth",
    12: "there was too little memory, or too little that may be locked",
    13: "access to the drive was denied",
    16: "the drive is in use",
    19: "the drive is gone",
    22: "the drive or the kernel refused the job's block size or options",
    24: _TOO_FEW_FILES,
    28: "the drive is gone or has shrunk, or the disk under a scratch file is full",
    30: "the drive has become read-only",
    61: "the drive reported a medium error",
    84: "the data that was read back is not what was written",
    95: "the drive or the kernel does not support one of the job's options, such as polling",
    110: "the drive timed out",
}


@dataclass(frozen=True)
class Work:
    """What one direction, or several together, did. A latency that was not measured is None."""

    bytes: int
    ios: int
    iops: float
    bw_bytes_s: float
    runtime_s: float
    lat_mean_us: float | None
    lat_stdev_us: float | None
    lat_max_us: float | None
    timed_ios: int
    histogram: Histogram


NOTHING = Work(0, 0, 0.0, 0.0, 0.0, None, None, None, 0, Histogram())


@dataclass(frozen=True)
class Job(Work):
    """One job entry. Its own figures are those of all directions together."""

    name: str
    error: int
    read: Work
    write: Work
    trim: Work
    options: dict[str, str]
    fio_version: tuple[int, ...]
    started: float | None
    steady: bool | None
    # fio takes a whole window without any I/O for a steady state.
    steady_at_zero: bool
    impossible_latency: bool
    longest_wait_us: float
    # Its fsync and fdatasync calls, whose wait is in no I/O's latency.
    syncs: Work
    # For each direction, the latency with submission included.
    total_latency: tuple[Work, ...]
    # The share of its time that a thread spent on a CPU, as a mean of the threads.
    cpu_share: float

    def uses(self, *options: str) -> bool:
        """Whether any of these fio options was turned on."""
        return any(self.options.get(option, "0") != "0" for option in options)

    @property
    def read_back_s(self) -> float:
        """What the reads that verify a job's writes add to its time. fio times them apart."""
        only_writes = re.match("(rand)?(trim)?write", self.options.get("rw", "")) and not self.uses("verify_backlog")
        return min(self.read.runtime_s, self.write.runtime_s) if only_writes else 0

    def fell_under_floor(self, said: str) -> bool:
        """fio gives a missed minimum rate the code of an I/O error. Only its messages tell the two apart."""
        missed = re.search(rf"\b{re.escape(self.name)}: rate_(iops_)?min=\w+(/s)? not met", said)
        return self.error == 5 and bool(missed) and "io_u error" not in said

    @property
    def fault(self) -> str | None:
        """Why this job is no clean measurement. fio exits with 0 after some of these."""
        if self.error:
            return f"{_ERRORS.get(self.error) or os.strerror(min(self.error, 4095)).lower()} (fio error {self.error})"
        if not self.ios or not self.runtime_s:
            return "fio completed no I/O at all"
        if self.impossible_latency:
            return (
                "fio's completion latency is longer than its total latency, which is impossible; "
                "with sqthread_poll, use fio 3.36 or later"
            )
        return None


def chunks(path: Path, limit: int) -> Iterator[bytes]:
    """A raw file's content, unzipped if need be. Past the limit it is refused, so a gzip bomb costs little."""
    size = 0
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            while chunk := stream.read(_CHUNK_BYTES):
                size += len(chunk)
                if size > limit:
                    raise UserError(f"{path.name} holds more than {limit // 2**20} MiB, the most that is read.")
                yield chunk
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{path.name} can't be read: {getattr(error, 'strerror', None) or error}.") from None


def read(path: Path) -> Json:
    """The last JSON document in fio's output. Text, and interim figures that a signal asked for, can come before it."""
    zipped = path.with_name(path.name + ".gz")
    if not path.exists() and zipped.exists():
        path = zipped
    text = b"".join(chunks(path, MAX_OUTPUT_BYTES)).decode("utf-8", "replace")
    start = max((found.start() for found in _JSON_START.finditer(text)), default=None)
    if start is None:
        said = f" It begins: {text.strip().splitlines()[0][:200]}" if text.strip() else ""
        raise UserError(f"{path.name} holds no results from fio.{said}")
    try:
        document: Json = json.JSONDecoder().raw_decode(text, start)[0]
    except (ValueError, RecursionError):
        raise UserError(f"{path.name} is cut short or damaged: fio's JSON in it can't be read.") from None
    return document


def job(document: Json, name: str | None = None) -> Job:
    """The job entry of this name, or the first."""
    return entries(document, name)[0]


def entries(document: Json, name: str | None = None) -> list[Job]:
    """Those of this name, or all. Without group_reporting, each thread has one."""
    try:
        found = [_job(entry, document) for entry in document["jobs"] if name is None or entry["jobname"] == name]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise UserError(f"fio's output lacks a figure, or holds one that can't be right ({error!s:.80}).") from None
    if not found:
        raise UserError("fio's output holds no job" + (f" named {name}." if name else "."))
    return found


def together(parts: Sequence[Work]) -> Work:
    """Work done at the same time, such as the directions of a mix: rates add up."""
    return _combine(
        parts,
        iops=sum(part.iops for part in parts),
        bw_bytes_s=sum(part.bw_bytes_s for part in parts),
        runtime_s=max(part.runtime_s for part in parts),
    )


def in_turn(parts: Sequence[Work]) -> Work:
    """Work done one part after another: rates are amount ÷ time over all parts."""
    runtime_s = sum(part.runtime_s for part in parts)
    if len(parts) == 1 or not runtime_s:
        return together(parts)
    return within(parts, runtime_s)


def within(parts: Sequence[Work], runtime_s: float) -> Work:
    """Work done in this time, in whatever order."""
    return _combine(
        parts,
        iops=sum(part.ios for part in parts) / (runtime_s or math.inf),
        bw_bytes_s=sum(part.bytes for part in parts) / (runtime_s or math.inf),
        runtime_s=runtime_s,
    )


def _combine(parts: Sequence[Work], iops: float, bw_bytes_s: float, runtime_s: float) -> Work:
    active = [part for part in parts if part.ios or part.timed_ios]
    # The latency of only some of the parts would pass for that of all.
    timed = active if all(part.timed_ios for part in active) else []
    moments = [(part.timed_ios, part.lat_mean_us or 0.0, part.lat_stdev_us or 0.0) for part in timed]
    count = sum(part.timed_ios for part in timed)
    mean = sum(n * part_mean for n, part_mean, _ in moments) / max(count, 1)
    squares = sum((n - 1) * stdev**2 + n * (part_mean - mean) ** 2 for n, part_mean, stdev in moments)
    return Work(
        bytes=sum(part.bytes for part in parts),
        ios=sum(part.ios for part in parts),
        iops=iops,
        bw_bytes_s=bw_bytes_s,
        runtime_s=runtime_s,
        lat_mean_us=mean if count else None,
        lat_stdev_us=math.sqrt(squares / (count - 1)) if count > 1 else None,
        lat_max_us=max((part.lat_max_us or 0.0 for part in timed), default=None),
        timed_ios=count,
        histogram=merge(part.histogram for part in timed)
        if all(part.histogram.bins for part in timed)
        else Histogram(),
    )


def _job(entry: Json, document: Json) -> Job:
    blocks = [entry[direction] for direction in DIRECTIONS]
    impossible = any(_impossible_latency(block) for block in blocks)
    reads, writes, trims = (_direction(block, timed=not impossible) for block in blocks)
    total = together([reads, writes, trims])
    steady = entry.get("steadystate")
    options = {**document.get("global options", {}), **entry.get("job options", {})}
    return Job(
        **vars(total),
        name=str(entry["jobname"]),
        error=int(_number(entry["error"])),
        read=reads,
        write=writes,
        trim=trims,
        options={key: str(value) for key, value in options.items()},
        fio_version=tuple(int(part) for part in re.findall(r"\d{1,4}", document["fio version"])[:2]),
        started=_number(entry.get("job_start", 0)) / 1000 or None,
        steady=bool(steady["attained"]) if steady else None,
        steady_at_zero=bool(steady and steady["attained"] and steady.get("data", {}).get("bw_mean") == 0),
        impossible_latency=impossible,
        longest_wait_us=max(_number(block[key]["max"]) for block in blocks for key in ("clat_ns", "lat_ns")) / 1000,
        syncs=_timing(entry.get("sync", {}).get("lat_ns")),
        total_latency=tuple(_timing(block["lat_ns"]) for block in blocks),
        cpu_share=(_number(entry.get("usr_cpu", 0)) + _number(entry.get("sys_cpu", 0))) / 100,
    )


def _impossible_latency(block: Json) -> bool:
    """Completion latency is a part of total latency."""
    total_ns = _number(block["lat_ns"]["mean"])
    return total_ns > 0 and _number(block["clat_ns"]["mean"]) > 1.05 * total_ns + 1000


def _direction(block: Json, timed: bool) -> Work:
    latency = block["clat_ns"]
    ios, iops, runtime_s = (
        int(_number(block["total_ios"])),
        _number(block["iops"]),
        int(_number(block["runtime"])) / 1000,
    )
    # fio's IOPS leaves out the I/Os that were queued when the ramp ended, though its bytes and its time include
    # them. In a short job with a deep queue that is a third of the figure; otherwise fio's own number is kept.
    if runtime_s and (completed := int(_number(latency.get("N", 0)))) > 1.001 * ios:
        ios, iops = completed, completed / runtime_s
    return replace(
        _timing({"N": block["total_ios"], **latency} if timed else None),
        bytes=int(_number(block["io_bytes"])),
        ios=ios,
        iops=iops,
        bw_bytes_s=_number(block["bw_bytes"]),
        runtime_s=runtime_s,
    )


def _timing(latency: Json | None) -> Work:
    """A block of latencies alone, as work that moved nothing."""
    if not latency or not _number(latency["max"]) or not (count := int(_number(latency.get("N", 0)))):
        return NOTHING
    bins = {int(_number(int(ns))): int(_number(ios)) for ns, ios in latency.get("bins", {}).items() if ios}
    return replace(
        NOTHING,
        lat_mean_us=_number(latency["mean"]) / 1000,
        lat_stdev_us=_number(latency["stddev"]) / 1000 if count > 1 else None,
        lat_max_us=_number(latency["max"]) / 1000,
        timed_ios=count,
        histogram=Histogram(bins, _number(latency["max"])) if bins else Histogram(),
    )


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not (value == 0 or 1e-9 < value < 2**64):
        raise ValueError(f"{value!r} is no amount")
    return value

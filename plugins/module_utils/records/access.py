"""What planned steps do to their target: whether they only read it, and which parts they read before writing them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Union

from ..errors import UserError
from .journal import Line
from .plan import Node, PlannedPhase, leaves
from .step_kinds import FIO, kind_of
from .workload import Workload

Record = Union[Node, Line]
# The first byte, and the one after the last.
Span = tuple[int, int]
_EVERYTHING: Span = (0, 2**63)


def workloads(record: Record) -> list[Workload]:
    jobs: list[Node] = record.get("jobs") or []  # type: ignore[assignment]
    return record.get("section_workloads") or [each["workload"] for each in (record, *jobs) if "workload" in each]


def require_only_reads(phase: str, nodes: list[Node]) -> None:
    for node in leaves(nodes):
        if not _only_reads(node):
            raise UserError(
                f"drive_read_only is set, and the phase {phase!r} {_what_it_does(node)}. No consent overrides this. "
                "Choose a method that only reads, or leave out the other phases with run_skip. To measure writes "
                "beside your data, name a folder in drive_directory instead of the drive."
            )


def _only_reads(node: Node) -> bool:
    """An allow-list, so that a new kind of step is refused until someone has thought about it."""
    kind, jobs = kind_of(node), workloads(node)
    is_fio = (kind.tool == FIO or kind.expands) and not kind.code
    reads = bool(jobs) and all(job["read_pct"] == 100 for job in jobs) and not node.get("trims")
    return kind.idle or (is_fio and reads)


def _what_it_does(node: Node) -> str:
    kind, shares = kind_of(node), {job["read_pct"] for job in workloads(node)}
    if kind.purges:
        return "purges the drive"
    if kind.discards or None in shares or node.get("trims"):
        return "trims the drive"
    if "database" in node:
        return "loads a database onto the drive"
    return (
        "writes to the drive"
        if shares - {100} or kind.verifies
        else f"has a step ({node['kind']}) that may change the drive"
    )


class UnwrittenRead(NamedTuple):
    record: Record
    # What no step before it has written, and what a purge or a trim has emptied since.
    untouched: list[Span]
    emptied: list[Span]


def unwritten_reads(records: Iterable[Record]) -> Iterator[UnwrittenRead]:
    """Of steps in their order, on a file that is new at the start and at each resume."""
    untouched: list[Span] = [_EVERYTHING]
    emptied: list[Span] = []
    for record in records:
        kind, jobs = kind_of(record), workloads(record)
        if kind.marks_break:
            untouched, emptied = [_EVERYTHING], []
        if kind.purges or kind.discards:
            gone = _EVERYTHING if kind.purges else _region(record)
            untouched, emptied = _without(untouched, gone), [*_without(emptied, gone), gone]
        for span in (_span(job) for job in jobs if job.get("read_pct")):
            found = UnwrittenRead(record, _within(untouched, span), _within(emptied, span))
            if found.untouched or found.emptied:
                yield found
        written = [*map(_span, filter(_writes_every_block, jobs))]
        for span in written + [_region(record)] * (kind.verifies == "write"):
            untouched, emptied = _without(untouched, span), _without(emptied, span)


def to_write_first(phases: Iterable[PlannedPhase]) -> list[Span]:
    """The parts of a new file that these phases would read as they found them, in order and each once."""
    # The runner keeps a phase that is `within` another to what that one wrote.
    nodes = [node for phase in phases if not phase.get("within") for node in phase["nodes"]]
    spans: list[Span] = []
    for start, end in sorted({span for read in unwritten_reads(leaves(nodes)) for span in read.untouched}):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _region(record: Record) -> Span:
    start = record.get("offset_bytes", 0)
    return start, start + record.get("length_bytes", 0)


def _span(job: Workload) -> Span:
    start = job.get("offset_bytes") or 0
    return start, start + (job.get("range_bytes") or 0)


def _writes_every_block(job: Workload) -> bool:
    """For certain: a job that a clock or a rule can end may stop anywhere."""
    in_turn = job.get("pattern") == "seq" or job.get("every_block")
    ends_early = job.get("time_s") or job.get("until_steady")
    enough = (job.get("bytes") or 0) >= (job.get("range_bytes") or 0)
    return bool(job.get("read_pct") == 0 and in_turn and enough and not ends_early)


def _within(spans: list[Span], other: Span) -> list[Span]:
    return _not_empty((max(start, other[0]), min(end, other[1])) for start, end in spans)


def _without(spans: list[Span], other: Span) -> list[Span]:
    return _within(spans, (_EVERYTHING[0], other[0])) + _within(spans, (other[1], _EVERYTHING[1]))


def _not_empty(spans: Iterable[Span]) -> list[Span]:
    return [(start, end) for start, end in spans if start < end]

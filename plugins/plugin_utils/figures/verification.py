"""A phase's verification: its verdict, and a point each for its writing and its reading."""

from collections.abc import Iterator
from dataclasses import replace

from ...module_utils.fio_output import NOTHING
from ...module_utils.records.journal import Line
from ...module_utils.records.step_kinds import kind_of
from ...module_utils.records.verification import REQUEST_BYTES, THREADS, Stretch
from ..result.summary import PhaseSummary, Point
from ..result.verification import ReadSpeed, Verification
from ..vocabulary.units import show
from . import latency
from .points import Measured, Phase


def of_phase(phase: Phase) -> PhaseSummary:
    """Nothing for a phase that did not begin one."""
    return {"verification": found} if (found := findings(phase)) else {}


def findings(phase: Phase) -> Verification | None:
    if not (lines := _lines(phase)):
        return None
    line = lines[-1]
    start, length = line["offset_bytes"], line["length_bytes"]
    read = line.get("verification", {}) if _reads(line) else {}
    stretches, ranges = read.get("stretches", []), read.get("bad_ranges", [])
    checked = sum(each["end_bytes"] - each["start_bytes"] for each in stretches)
    bad = sum(each["bad_bytes"] for each in stretches)
    finished = line["status"] == "ok" and checked == length
    return {
        "passed": not (bad or ranges) if finished else None,
        "usable_bytes": (ranges[0]["start_bytes"] - start if ranges else length) if finished else None,
        "start_bytes": start,
        "end_bytes": start + length,
        "checked_bytes": checked,
        "bad_bytes": bad if checked else None,
        "bad_ranges": ranges,
        "bad_ranges_cut": read.get("bad_ranges_cut", False),
        "read_speeds": [*map(_speed, stretches)],
    }


def bad_data(phase: Phase) -> Iterator[str]:
    """As a warning, the verdict follows the phase's figures into charts, tables and comparisons."""
    if (found := findings(phase)) and found["bad_ranges"]:
        yield f"{show(found['bad_bytes'], 'bytes')} did not come back as written. Don't trust this drive with data."


def measure(phase: Phase) -> list[Measured]:
    return [_point(line) for line in _lines(phase) if line["status"] == "ok"]


def _lines(phase: Phase) -> list[Line]:
    return [line for line in phase.lines if kind_of(line).verifies]


def _reads(line: Line) -> bool:
    return kind_of(line).verifies == "read"


def _speed(stretch: Stretch) -> ReadSpeed:
    return {
        "start_bytes": stretch["start_bytes"],
        "end_bytes": stretch["end_bytes"],
        "bw_bytes_s": stretch["moved_bytes"] / stretch["seconds"] or None,
        "bad_bytes": stretch["bad_bytes"],
    }


def _point(line: Line) -> Measured:
    stretches, read_pct = line.get("verification", {}).get("stretches", []), 100 * _reads(line)
    ios, moved = sum(each["ios"] for each in stretches), sum(each["moved_bytes"] for each in stretches)
    seconds = sum(each["seconds"] for each in stretches)
    figures: Point = {
        "pattern": "seq",
        "block_bytes": REQUEST_BYTES,
        "qd": 1,
        "threads": THREADS,
        "read_pct": read_pct,
        "iops": ios / seconds if ios else None,
        "bw_bytes_s": moved / seconds if ios else None,
        "ios": ios,
        "qd_reached": None,
        "runtime_s": seconds,
        "written_bytes": 0 if read_pct else moved,
        **latency.figures(NOTHING),
        "steps": [line["id"]],
        "reported_steps": [line["id"]] if ios else [],
    }
    point = Measured({"read_pct": read_pct}, {1: [line]}, figures=figures)
    if ios:
        point.work = replace(
            NOTHING, bytes=moved, ios=ios, iops=ios / seconds, bw_bytes_s=moved / seconds, runtime_s=seconds
        )
        point.all_written_bytes = figures["written_bytes"]
    else:
        figures["reason"] = "No I/O succeeded."
    return point

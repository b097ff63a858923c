"""The journal: one JSON line for each ended step. The runner appends to it, and every figure starts from it."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TypedDict, cast

from ..errors import UserError
from .manifest import FlashCount, Reading
from .plan import Described, Node
from .step_kinds import kind_of
from .verification import Pass


class Verdict(TypedDict):
    passed: bool
    why: str | None
    stage: str
    judged: str
    iops: float | None


class Found(TypedDict):
    """How a search ended, and the steps that this rests on."""

    load: int | None
    iops: float | None
    steps: list[str]
    reason: str | None


class Line(Described, total=False):
    """Every line has the first six. The rest depend on its kind, and on what happened."""

    id: str
    phase: str
    kind: str
    start: float
    end: float
    status: str
    message: str
    # The place of its node in the phase.
    node: int
    ends_phase: bool
    # It only brought the drive back into a state. A resume lists the steps that it `discards`.
    replay: bool
    discards: list[str]
    health: list[Reading]
    # Only on a drive that counts its flash writes: its counts, and what the kernel sent it in this step, ramp and all.
    flash: list[FlashCount]
    sent_bytes: int
    # The bytes that another program read and wrote meanwhile.
    foreign: dict[str, int]
    purge: dict[str, object]
    section: str
    output: str
    counters: str
    logs: dict[str, list[str]]
    logs_watched: bool
    measured_start: float
    # The drive's idle time before it: not asked for, or an `idle` with `planned_s` and `actual_s`.
    gap_s: float
    idle: dict[str, float]
    # It could not follow at once: it awaited a verdict, or fio's start.
    awaited: bool
    unready: bool
    trial: Verdict
    job_error: str
    io_error: bool
    search: Found
    verification: Pass


def begun(number: int, phase: str, node: Node) -> Line:
    """A step's line, with what its node says of it."""
    described = cast(Described, {key: value for key, value in node.items() if key in Described.__annotations__})
    return {"id": f"{number:04d}-{phase}", "phase": phase, "kind": node["kind"], **described}


def next_number(lines: list[Line]) -> int:
    return 1 + max((int(line["id"].split("-")[0]) for line in lines), default=0)


def read(path: Path) -> list[Line]:
    """Every whole line. A last line that a crash cut short is left out."""
    if not path.exists():
        return []
    lines: list[Line] = []
    for number, text in enumerate(path.read_bytes().split(b"\n")[:-1], 1):
        try:
            line = json.loads(text)
        except ValueError:
            line = None
        if not isinstance(line, dict) or not {"id", "phase", "kind", "start", "end", "status"} <= line.keys():
            raise UserError(f"{path.name}, line {number} is damaged. Restore the file from a copy of the result.")
        lines.append(cast(Line, line))
    return lines


def drop_torn_line(path: Path) -> None:
    """Cut off an unfinished last line, so that the next one starts on its own."""
    if path.exists():
        os.truncate(path, path.read_bytes().rfind(b"\n") + 1)


def encoded(line: Line) -> str:
    return json.dumps(line, separators=(",", ":")) + "\n"


def append(path: Path, line: Line) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(encoded(line))
        file.flush()
        os.fsync(file.fileno())


def counted(lines: list[Line]) -> list[Line]:
    """The steps that figures may use: those that a resume neither discarded nor only replayed."""
    discarded = {step for line in lines if kind_of(line).marks_break for step in line["discards"]}
    return [line for line in lines if not (kind_of(line).marks_break or line["id"] in discarded or line.get("replay"))]


def finished_phases(lines: list[Line]) -> set[str]:
    return {line["phase"] for line in counted(lines) if line.get("ends_phase") and line["status"] == "ok"}

"""Sets each claim of a datasheet beside the measurement of the same workload, and never beside a merely near one."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ...module_utils.records.plan import Axes
from ...module_utils.records.step_kinds import FIO, kind_of
from ..result.attached import Claim, DiskMarkResult
from ..result.folder import Result
from ..result.summary import PhaseSummary, Point
from ..vocabulary.metrics import value
from ..vocabulary.quantities import higher_is_better

_RANDOM_BYTES = 4096
_LEAST_SEQUENTIAL_BYTES = 128 * 1024
_ZEROS = "Not judged: measured with zeros as data."

# By phase, each point that a datasheet may quote: its place among the points, and its range in bytes.
Quotable = dict[str, list[tuple[int, int | None]]]


class Candidate(NamedTuple):
    figures: Point
    phase: str | None = None
    axes: Axes | None = None
    file: str | None = None
    tool: str = "fio"
    zeros: bool | None = False
    # Datasheets quote a depth of a sweep over the whole drive, so such a point comes first.
    preference: tuple[bool, float] = (False, 0)
    # Its run's id, where several runs are searched.
    run: str | None = None
    # It stands in only where no other fits: a burst, say, would beat every steady state.
    reserve: bool = False

    @property
    def depth(self) -> int:
        return (self.figures["qd"] or 0) * (self.figures["threads"] or 1)

    @property
    def is_sound(self) -> bool:
        return not (self.zeros or self.reserve)


def judge(claims: list[Claim], measured: Iterable[Candidate]) -> list[Claim]:
    """An entry for each claim and each tool that measured it. One, if none did."""
    tools: dict[str, list[Candidate]] = {}
    for each in measured:
        tools.setdefault(each.tool, []).append(each)
    judged = []
    for claim in claims:
        alike = [[each for each in candidates if _is_alike(claim, each.figures)] for candidates in tools.values()]
        chosen = [found for candidates in alike if (found := _choose(claim, candidates))]
        judged += [_beside(claim, each) for each in chosen] or [_alone(claim, list(chain(*alike)))]
    return judged


def as_typed(judged: list[Claim]) -> list[Claim]:
    """Each once, and with no measurement."""
    bare: list[Claim] = [
        {**claim, "measured": None, "measured_pct": None, "met": None, "measured_by": None, "reason": None}
        for claim in judged
    ]
    return [claim for at, claim in enumerate(bare) if claim not in bare[:at]]


def quotable(result: Result, phases: dict[str, PhaseSummary]) -> Quotable:
    found: Quotable = {}
    for name, phase in phases.items():
        for at, point in enumerate(phase["points"]):
            line = result.steps[point["reported_steps"][-1]] if point["reported_steps"] else None
            workload = line["workload"] if line and kind_of(line).tool == FIO and "trial" not in line else None
            # Such work is held back, or on its way to another state, and no datasheet quotes it.
            if workload and workload.get("qd") and not any(map(workload.get, ("sync", "rate_iops", "until_steady"))):
                found.setdefault(name, []).append((at, workload.get("range_bytes")))
    return found


def of_fio(points: Quotable, phases: dict[str, PhaseSummary]) -> Iterator[Candidate]:
    for name, places in points.items():
        for at, range_bytes in places:
            point = phases[name]["points"][at]
            axes = {key: point.get(key) for key in phases[name]["axes"]}
            yield Candidate(point, name, axes, preference=("qd" in axes or "threads" in axes, range_bytes or math.inf))


def of_saved_texts(results: list[DiskMarkResult]) -> Iterator[Candidate]:
    for row in results:
        if (speed := row["bw_bytes_s"]) and row["direction"] != "mix":
            block, reads = row["block_bytes"], 100 * (row["direction"] == "read")
            work = Point(
                pattern=row["pattern"], block_bytes=block, qd=row["qd"], threads=row["threads"], read_pct=reads
            )
            figures: Point = {**work, "bw_bytes_s": speed, "iops": speed / block}
            yield Candidate(figures, file=row["file"], tool=row["tool"], zeros=row["zeros"])


def _is_alike(claim: Claim, figures: Point) -> bool:
    block = figures["block_bytes"] or 0
    if claim["block_bytes"]:
        same_size = block == claim["block_bytes"]
    else:
        same_size = block == _RANDOM_BYTES if claim["pattern"] == "rnd" else block >= _LEAST_SEQUENTIAL_BYTES
    same_work = (figures["pattern"], figures["read_pct"]) == (claim["pattern"], claim["read_pct"])
    return same_size and same_work and bool(value(figures, claim["metric"]))


def _depth(claim: Claim) -> int | None:
    """A latency with no depth is one at QD1. A rate with none is an "up to"."""
    if claim["qd"]:
        return claim["qd"] * claim["threads"]
    return None if higher_is_better(claim["metric"]) else 1


def _choose(claim: Claim, alike: list[Candidate]) -> Candidate | None:
    if (depth := _depth(claim)) is None:
        return max(alike, key=lambda each: (each.is_sound, value(each.figures, claim["metric"])), default=None)
    return max(
        (each for each in alike if each.depth == depth),
        key=lambda each: (each.is_sound, each.preference, each.figures["threads"] == claim["threads"]),
        default=None,
    )


def _beside(claim: Claim, chosen: Candidate) -> Claim:
    metric, figures = claim["metric"], chosen.figures
    measured = value(figures, metric)
    judged: Claim = {
        **claim,
        "measured": measured,
        "measured_pct": 100 * measured / claim["claimed"],
        "met": measured >= claim["claimed"] if higher_is_better(metric) else measured <= claim["claimed"],
        "measured_by": {
            "phase": chosen.phase,
            "point": chosen.axes,
            "file": chosen.file,
            "block_bytes": figures["block_bytes"],
            "qd": figures["qd"],
            "threads": figures["threads"],
            "few_samples": metric.removeprefix("lat_us.") in (figures.get("few_samples") or ()),
            "tool": chosen.tool,
            "zeros": chosen.zeros,
        },
    }
    if chosen.run and (by := judged["measured_by"]):
        by["run"] = chosen.run
    return {**judged, "measured_pct": None, "met": None, "reason": _ZEROS} if chosen.zeros else judged


def _alone(claim: Claim, alike: list[Candidate]) -> Claim:
    depths = ", ".join(map(str, sorted({each.depth for each in alike})))
    reason = f"Not measured at QD{_depth(claim)}, only at QD {depths}." if alike else "This run did not measure it."
    return {**claim, "reason": reason}

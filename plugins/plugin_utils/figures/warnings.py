"""When not to trust a number, and the sentences that say so."""

import math
from collections.abc import Iterator
from typing import Any

from ...module_utils.records import step_words
from ...module_utils.records.step_kinds import kind_of
from ..result.folder import Result
from ..result.summary import Point
from ..vocabulary import metrics
from ..vocabulary.schema import as_list
from ..vocabulary.units import describe
from . import curves, health, latency, settling, steps
from .points import Measured, Phase

FULL_QUEUE_SHARE = 0.75
STAGGER_SHARE = 0.05
# Threads take a moment to report that their I/O is over.
_REPORTING_S = 0.1

_BRIEF_QUEUES = 4
_MOST_NAMED = 3


def _which(some: list[Measured], phase: Phase) -> str:
    every = phase.points
    if len(every) == 1:
        return "in this phase"
    if len(some) == len(every):
        return "at every point"
    names = [describe(point.axes, point.axes) for point in some[:_MOST_NAMED]]
    return f"at {len(some)} of {len(every)} points ({'; '.join(names)}{'; …' if some[_MOST_NAMED:] else ''})"


def _flagged(phase: Phase, key: str, value: bool) -> list[Measured]:
    return [point for point in phase.points if point.figures.get(key) is value]


def unstable(phase: Phase) -> Iterator[str]:
    if some := _flagged(phase, "stable", False):
        worst = max(point.figures["rse_pct"] or 0 for point in some)
        yield f"The repeats never agreed {_which(some, phase)}: the RSE is up to {worst:.1f}%."


def not_steady(phase: Phase) -> Iterator[str]:
    if _flagged(phase, "steady", False):
        yield "The work ended before the drive became steady, so what follows is not its steady state."


def not_settled(phase: Phase) -> Iterator[str]:
    if some := [point for point in phase.points if phase.unsettled.keys() & point.figures["steps"]]:
        cause = next(phase.unsettled[step] for step in some[0].figures["steps"] if step in phase.unsettled)
        yield f"The random writes {_which(some, phase)} were not in steady state, however flat they look: {cause}."
    elif some := [point for point in phase.points if _never_settled(phase, point.figures)]:
        lax = ", though the method's own rule passed" * bool(some[0].figures.get("steady"))
        yield f"The drive never settled {_which(some, phase)}{lax}. {metrics.value(some[0].figures, 'settling.reason')}"
    elif any(point.figures["read_pct"] not in (None, 100) for point in phase.points):
        for name, earlier in phase.earlier.items():
            if name in as_list(phase.method.get("needs")) and any(map(_swung, earlier["points"])):
                yield f"The drive never settled in {earlier['title']}, so these writes are not its steady state."


def _never_settled(phase: Phase, point: Point) -> bool:
    """A plain sequential fill is only to cover the drive, and is not meant to settle."""
    meant_to = "steady" in point or point["pattern"] != "seq" or "settling" in phase.method.get("figures", [])
    return meant_to and metrics.value(point, "settling.settled") is False


def _swung(point: Point) -> bool:
    """It was to reach a steady state, and its speed shows that it didn't. Free flash is told step by step instead."""
    found = point.get("settling")
    return bool("steady" in point and found and found["settled"] is False and found["reason"] != settling.TOO_FAST)


def wrapped(phase: Phase) -> Iterator[str]:
    if some := _flagged(phase, "wrapped", True):
        yield f"The writes came round to the start of their range {_which(some, phase)}, and overwrote their own data."


def few_samples(phase: Phase) -> Iterator[str]:
    def uses(metric: str, shown: Any) -> bool:
        if isinstance(shown, (dict, list)):
            return any(uses(metric, item) for item in (shown.values() if isinstance(shown, dict) else shown))
        return bool(shown == metric)

    shares = [curves.CONSISTENCY_PERCENTILE] if uses("consistency_pct", phase.method) else []
    by_score = [score for score in phase.method.get("scores", {}).values() if "percentile" in score]

    def is_short(figures: Point) -> bool:
        own = [score["percentile"] for score in by_score if metrics.matches(figures, score.get("where", {}))]
        no_window = "steady_strict" in figures and figures["steady_strict"] is None
        return no_window or not all(curves.resolves(figures["samples"] or 0, share) for share in [50, *shares, *own])

    if some := [
        point for point in phase.points if point.figures.get("samples") is not None and is_short(point.figures)
    ]:
        yield (
            f"Too few samples were logged {_which(some, phase)}, as few as "
            f"{min(point.figures['samples'] or 0 for point in some)}: figures from them are rough or missing."
        )
    if some := [point for point in phase.points if "99" in point.figures["few_samples"]]:
        yield f"Fewer than {latency.few(some[0].figures)} lie beyond the 99% latency {_which(some, phase)}."


def queue_not_full(phase: Phase) -> Iterator[str]:
    tags = phase.result.queue_tags or math.inf

    def share(point: Measured) -> float:
        depth, reached = point.figures["qd"] or 1, point.figures["qd_reached"]
        # At depth 1 the shortfall is only the time between one I/O and the next.
        return 1 if depth <= 1 or reached is None else reached / min(depth * (point.figures["threads"] or 1), tags)

    def is_brief(point: Measured) -> bool:
        """Filling and draining the queue are then much of the job."""
        return (point.figures["ios"] or 0) < _BRIEF_QUEUES * (point.figures["qd"] or 1) * (
            point.figures["threads"] or 1
        )

    if some := [point for point in phase.points if share(point) < FULL_QUEUE_SHARE]:
        cause = "The work was too short to fill it" if all(map(is_brief, some)) else "The bench may be the limit"
        yield (
            f"The queue was not full {_which(some, phase)}: IOPS × mean latency gives as little as "
            f"{100 * min(map(share, some)):.0f}% of the queue depth. {cause}."
        )


def host_limited(phase: Phase) -> Iterator[str]:
    def shown_by(evidence: str) -> list[Measured]:
        return [point for point in phase.points if point.figures.get("host_limited") == evidence]

    if some := shown_by("probe"):
        probe = next(probe for probe in phase.probes if probe.phase == phase.plan["name"] and probe.gains)
        yield (
            f"The bench's CPU was the limit {_which(some, phase)}, and the drive can do more: in a probe, twice the "
            f"threads at the same total depth did {probe.iops:,.0f} IOPS, against {probe.control_iops:,.0f}."
        )
    if some := shown_by("cpu_time"):
        yield (
            f"The bench's CPU may have been the limit {_which(some, phase)}: fio kept its cores busy. CPU time is "
            "weaker evidence than a probe with more threads, and none could settle it here."
        )
    if some := shown_by("other_probe"):
        yield (
            f"The bench's CPU may have been the limit {_which(some, phase)}: a probe of other reads found its limit "
            "near this IOPS. That is weaker evidence than a probe of this work, which could not be had."
        )


def backlog(phase: Phase) -> Iterator[str]:
    def spoiled(point: Measured) -> bool:
        return any(metrics.value(point.figures, key) for key in ("backlog", "read.backlog", "write.backlog"))

    if some := [point for point in phase.points if spoiled(point)]:
        fate = "withheld" if phase.result.plan.get("withholds_backlog") else "kept as first published, and marked"
        yield (
            f"I/Os fell due while earlier ones were held up {_which(some, phase)}, and fio does not count that wait. "
            f"The mean latency is too low, and the percentiles that this spoils are {fate}."
        )


def io_error(phase: Phase) -> Iterator[str]:
    # Outside a search, an error fails the run.
    failed = [
        line for line in phase.lines if line["status"] == "ok" and "trial" in line and not line["trial"]["passed"]
    ]
    if errors := [(line, error) for line in failed for error in steps.io_errors(phase.result, line)]:
        yield (
            f"A trial{step_words.aside(errors[0][0])} ended in an error, not at a limit of the method: {errors[0][1]}. "
            "The search says nothing of the drive's speed. Check the drive and the kernel's log."
        )


def staggered(phase: Phase) -> Iterator[str]:
    def excess(point: Measured) -> float:
        lines = [line for line in point.lines if line["id"] in point.figures["reported_steps"]]
        # A trial lasts until the slowest of its several jobs has ended.
        timed = all(line.get("measured_start") and "trial" not in line for line in lines)
        if not (point.work and timed and (point.figures["threads"] or 1) > 1):
            return 0
        return sum(line["end"] - line["measured_start"] - _REPORTING_S for line in lines) / point.work.runtime_s - 1

    if some := [point for point in phase.points if excess(point) > STAGGER_SHARE]:
        yield (
            f"The threads did not all run at once {_which(some, phase)}. fio divides their I/O by the time of one, "
            f"so IOPS and speed may be up to {100 * max(map(excess, some)):,.0f}% too high."
        )


def impossible_latency(phase: Phase) -> Iterator[str]:
    if some := [point for point in phase.points if point.impossible_latency]:
        yield f"fio gave an impossible latency {_which(some, phase)}, which is left out. Use fio 3.36 or later."


def link_downgraded(result: Result) -> Iterator[str]:
    for when, link in (("Before", result.manifest["drive"].get("link")), ("After", result.manifest.get("link_after"))):
        if link and link.get("downgraded"):
            yield (
                f"{when} the run, the link was at {health.link_rate(link)}, "
                f"and the drive can do {health.link_rate(link, 'max_')}."
            )


def media_errors(result: Result) -> Iterator[str]:
    if count := sum(rise for rise, _ in health.rises(result, "media_errors")):
        yield f"The drive's count of media errors rose by {count:,.0f} during the run."


def resumed(result: Result) -> Iterator[str]:
    if resumes := [line for line in result.journal if kind_of(line).marks_break]:
        times = "once" if len(resumes) == 1 else f"{len(resumes)} times"
        yield f"The run was interrupted, and resumed {times}. Unfinished work was done again, and counts once."


def damaged(result: Result) -> Iterator[str]:
    damage = result.damage
    yield from damage[:_MOST_NAMED]
    if damage[_MOST_NAMED:]:
        yield f"summary.json lists {len(damage) - _MOST_NAMED} more under damage."
    if damage:
        yield "Figures that rest on an unusable raw file are withheld."

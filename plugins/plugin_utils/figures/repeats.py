"""Which of a point's runs are reported, by each repeat rule."""

from ...module_utils import rules
from ...module_utils.fio_output import Job
from ...module_utils.records.plan import Rule
from ..result.summary import Point
from . import latency


def is_finished(repeat: Rule, iops: list[float]) -> bool:
    """Whether the rule had all the runs that it wanted. Anything less is not the method's figure."""
    if repeat["rule"] == "fixed":
        return len(iops) >= repeat["times"] + repeat.get("warm_up", 0)
    if repeat["rule"] == "rse":
        stable = len(iops) >= repeat["at_least"] and rules.is_stable(iops, int(repeat["window"]), repeat["below_pct"])
        return stable or len(iops) >= repeat["at_most"]
    # Rounds end with their phase.
    return False


def pick(repeat: Rule, iops: list[float]) -> list[int]:
    """The indexes of the runs to report. Where there are several, their mean is reported."""
    if repeat["rule"] == "fixed":
        runs, report = list(range(int(repeat.get("warm_up", 0)), len(iops))), repeat.get("report", "median")
    else:
        runs = list(range(len(iops)))[-int(repeat["window"]) :]
        report = "median" if repeat["rule"] == "rse" else "mean"
    ranked = sorted(runs, key=lambda run: iops[run])
    if report == "median":
        # Of two middle runs the slower, so that all figures come from one real run.
        return ranked[(len(ranked) - 1) // 2 :][:1]
    if report == "best":
        return ranked[-1:]
    return sorted(ranked[1:-1]) if report == "trimmed_mean" and len(runs) > 2 else runs


def agreement(repeat: Rule, iops: list[float]) -> Point:
    """How well the runs that the rule looked at agree."""
    if repeat["rule"] == "fixed":
        return {"rse_pct": rules.rse_pct(iops[int(repeat.get("warm_up", 0)) :])}
    window = int(repeat["window"])
    figures: Point = {"rse_pct": rules.rse_pct(iops[-window:])}
    if repeat["rule"] == "rse":
        figures["stable"] = rules.is_stable(iops, window, repeat["below_pct"])
    return figures


def steadiness(repeat: Rule, iops: list[float], runs: list[list[Job]]) -> Point:
    """Whether the tracked point of a sweep in rounds became steady."""
    window, values = int(repeat["window"]), iops
    if repeat.get("metric", "iops") != "iops":
        # The runner decided by the last job of each round.
        values = [latency.totals(run[-1:])["total_lat_mean_us"] or 0 for run in runs]
    change = rules.fitted_change_pct(values[-window:]) if len(values) >= window else None
    return {
        "steady": rules.is_steady(values, window, repeat["span_pct"], repeat["change_pct"]),
        "steady_strict": None if change is None else change <= repeat["change_pct"],
        "steady_change_pct": change,
    }

"""Runs a search: turns each trial that its rule asks for into a step, and judges it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator

from ..backlog import Backlog
from ..histogram import Histogram
from ..records.plan import FioOptions, Node, SearchJob
from ..records.workload import Workload, fio_rate
from .search_rules import RULES, Trial, Verdict, failed
from .step import Step, Walk, until_judged


def trials(node: Node, new: Callable[[Node], Step]) -> Walk:
    judged = next(job for job in node["jobs"] if job["judged"])
    search = RULES[node["rule"]["rule"]](node["rule"])
    trial = next(search)
    for number in itertools.count(1):
        step = new(_fio_node(node, judged, trial, number))
        step.turn = f"trial {number}"
        yield step
        yield from until_judged(step)
        verdict = _verdict(step, node, judged["section"], trial)
        step.line["trial"] = {
            "passed": verdict.passed,
            "why": verdict.why,
            "stage": trial.stage,
            "judged": judged["section"],
            "iops": verdict.iops,
        }
        if step.line.get("io_error"):
            step.line["search"] = failed(verdict, f"The search ended at a load of {trial.load}")
            return
        try:
            trial = search.send(verdict)
        except StopIteration as end:
            step.line["search"] = end.value
            return


def _fio_node(node: Node, judged: SearchJob, trial: Trial, number: int) -> Node:
    workloads = {job["section"]: _at_load(job, trial) for job in node["jobs"]}
    changes: dict[str, FioOptions] = {}
    for job in node["jobs"]:
        workload = workloads[job["section"]]
        changes[job["section"]] = {"runtime": f"{round(trial.seconds * 1000)}ms", "randseed": job["seed"] + number}
        if job["scales"] == "threads":
            changes[job["section"]]["numjobs"] = workload["threads"]
        elif job["scales"] == "rate":
            changes[job["section"]]["rate"] = fio_rate(workload)
    return {
        "kind": "fio",
        "job": node["job"],
        "changes": changes,
        "sections": list(workloads),
        "threads": sum(workload["threads"] for workload in workloads.values()),
        "trims": any(job["trims"] for job in node["jobs"]),
        "buffered": any(job["buffered"] for job in node["jobs"]),
        "measured": True,
        "point": {node["load"]: trial.load},
        "run": 1,
        "workload": workloads[judged["section"]],
        "estimate": {"seconds": trial.seconds, "written_bytes": 0},
    }


def _at_load(job: SearchJob, trial: Trial) -> Workload:
    workload = job["workload"] | {"time_s": trial.seconds}
    if job["scales"] == "threads":
        workload["threads"] *= trial.load
    if job["scales"] and workload["rate_iops"]:
        workload["rate_iops"] *= trial.load
    return workload


def _verdict(step: Step, node: Node, judged: str, trial: Trial) -> Verdict:
    if "job_error" in step.line:
        return Verdict(step.line["id"], False, None, step.line.pop("job_error"), job_error=True)
    job = step.jobs[judged]
    missed = [_rates_missed(step, node, trial), _latencies_missed(job.histogram, node)]
    if offered := step.node["workload"]["rate_iops"]:
        missed.append(_backlog_missed(Backlog.of(job.histogram, step.node["workload"], offered), node))
    why = next(itertools.chain(*missed), None)
    return Verdict(step.line["id"], why is None, job.iops, why)


def _rates_missed(step: Step, node: Node, trial: Trial) -> Iterator[str]:
    for job in node["jobs"]:
        if not (offered := _at_load(job, trial)["rate_iops"]):
            continue
        name = job["section"]
        # By count, since a paced thread's last sleep can stretch the time that fio reports.
        if node["held_pct"] and (share_pct := 100 * step.jobs[name].ios / (offered * trial.seconds)) < node["held_pct"]:
            yield f"job {name} did {math.floor(share_pct * 10) / 10:g}% of its {offered:,g} IOPS"
        if allowed_s := node.get("max_lag_s"):
            lag_s = max(trial.seconds - step.jobs[name].ios / offered, step.jobs[name].longest_wait_us / 1e6)
            if lag_s > allowed_s:
                yield f"job {name} fell {lag_s:.3g} s behind its rate, and {allowed_s:g} s are allowed"


def _latencies_missed(histogram: Histogram, node: Node) -> Iterator[str]:
    for limit in node["latency"]:
        latency = histogram.percentile_us(limit["percentile"])
        if latency is None or latency > limit["at_most_us"]:
            where = "at worst" if limit["percentile"] == 100 else f"at {limit['percentile']}%"
            found = "not measured" if latency is None else f"{latency / 1000:.4g} ms"
            yield f"latency {where} was {found}, over the limit of {limit['at_most_us'] / 1000:g} ms"
    for limit in node["slow"]:
        share = histogram.share_over(limit["over_us"])
        if share is None:
            yield "latency was not measured"
        elif round(100 * share, 9) >= limit["below_pct"]:
            yield (
                f"{100 * share:.3g}% of I/Os took over {limit['over_us'] / 1000:g} ms, "
                f"and under {limit['below_pct']:g}% may"
            )


def _backlog_missed(backlog: Backlog, node: Node) -> Iterator[str]:
    """The same limits, with each I/O counted from its arrival."""
    for limit in node["latency"]:
        share_pct = round(100 * (backlog.share_over(limit["at_most_us"]) or 0), 9)
        if share_pct > round(100 - limit["percentile"], 9):
            yield _from_arrival(share_pct, limit["at_most_us"], f"{100 - limit['percentile']:g}")
    for limit in node["slow"]:
        share_pct = round(100 * (backlog.share_over(limit["over_us"]) or 0), 9)
        if share_pct >= limit["below_pct"]:
            yield _from_arrival(share_pct, limit["over_us"], f"under {limit['below_pct']:g}")


def _from_arrival(share_pct: float, limit_us: float, allowed: str) -> str:
    return f"with their backlog, about {share_pct:.3g}% of I/Os took over {limit_us / 1000:g} ms, and {allowed}% may"

"""The `search` step, for the highest load that passes: its keys, and what they ask of each other."""

from ..vocabulary.quantities import METRICS
from ..vocabulary.schema import Schema, Spec, by_rule, choice, flag, listed, name, percent, quantity, table, whole
from . import coherence_workload
from .document import Problems
from .schema_workload import WORKLOAD_KEYS
from .steps import bodies, measures

MOST_THREADS = 1024
_NOT_A_LOAD = ("pattern", "steps", "passed", "why", "stage", "held", "reason", "read", "write", "lat_us", "runs")

_SEARCH_KEYS: dict[str, Schema] = {
    "load": name("What the load is called in the results, such as readers."),
    "jobs": {
        "description": "The workloads of a trial, by name. They run at once.",
        "type": "object",
        "minProperties": 1,
        "maxProperties": 16,
        "propertyNames": name("A job's name."),
        "additionalProperties": table(
            "A workload, without `bytes` or `time`.",
            {
                **{
                    key: value
                    for key, value in WORKLOAD_KEYS.items()
                    if key not in ("bytes", "time", "parts", "ramp", "idle", "idle_after", "until_steady")
                },
                "scales": choice("What the load multiplies.", "threads", "rate"),
                "judged": flag("The one job whose latency decides a trial, and whose IOPS is the score."),
            },
        ),
    },
    "passes": table(
        "When a trial passes. No job may fall under its `floor` either. With a `rate`, latency counts from arrival.",
        {
            "latency": listed(
                "Limits on the judged job's latency.",
                table(
                    "One limit.",
                    {"percentile": percent("100 is the maximum."), "at_most": quantity("positive_time", "The limit.")},
                    "percentile",
                    "at_most",
                ),
            ),
            "slow": listed(
                "Limits on the share of the judged job's I/Os that are slow.",
                table(
                    "One limit.",
                    {
                        "over": quantity("positive_time", "An I/O that takes longer than this is slow."),
                        "below_pct": percent("Their share must be under this."),
                    },
                    "over",
                    "below_pct",
                ),
            ),
            "held_pct": percent("Each job with a `rate` must do at least this share of the I/Os offered."),
            "max_lag": quantity(
                "positive_time",
                "No job with a `rate` may end further behind it than this, or wait longer for one I/O. Not scaled.",
            ),
        },
    ),
    "from": whole("The first load.", maximum=1024),
    "to": whole("The highest load that is tried.", maximum=1024),
}
SCHEMA = by_rule(
    "Find the highest load that passes.",
    {
        "double_then_bisect": table(
            "Double the load until a trial fails, then bisect. If the last trial fails, step down until a load is "
            "confirmed.",
            {
                **_SEARCH_KEYS,
                "double_time": quantity("positive_time", "A trial's length while doubling."),
                "bisect_time": quantity("positive_time", "A trial's length while bisecting."),
                "confirm": table(
                    "What confirms a load.",
                    {
                        "time": quantity("positive_time", "A trial's length."),
                        "trials": whole("Trials that must pass.", maximum=20),
                    },
                    "time",
                    "trials",
                ),
                "error_fails_below": whole("A fall under a `floor` below this load ends the search as a fail."),
            },
            *_SEARCH_KEYS,
            "double_time",
            "bisect_time",
            "confirm",
        ),
        "step_down": table(
            "Start at a load that fails, doubling `from` if need be. Step down until a load passes a short trial and "
            "then a full one, and bisect between it and the last that failed.",
            {
                **_SEARCH_KEYS,
                "step_pct": whole("Each step lowers the load by this share, and by at least 1.", maximum=90),
                "screen_time": quantity("positive_time", "The short trial's length."),
                "time": quantity("positive_time", "The full trial's length."),
            },
            *_SEARCH_KEYS,
            "step_pct",
            "screen_time",
            "time",
        ),
    },
)


def loads(phase: Spec) -> list[str]:
    """What the phase's search calls its load, which is an axis of its points."""
    return [search["load"] for search in bodies(phase, "search")]


def demands_rate(phase: Spec) -> bool:
    return any("held_pct" in search["passes"] for search in bodies(phase, "search"))


def problems(phase: Spec, search: Spec) -> Problems:
    for title, job in search["jobs"].items():
        yield from ((["jobs", title], problem) for problem in coherence_workload.of_job(job))
        if job.get("scales") == "threads" and (job["pattern"] == "seq" or job.get("every_block")):
            yield ["jobs", title], "`scales: threads` needs `pattern: rnd` without every_block."
        if job.get("scales") == "threads" and job.get("threads", 1) * search["to"] > MOST_THREADS:
            yield ["jobs", title], f"the highest load would take over {MOST_THREADS} threads. Lower `to`."
        if job.get("log") and not job.get("judged"):
            yield ["jobs", title], "only the judged job can have `log`. Remove it."
        if job.get("scales") == "rate" and "rate" not in job:
            yield ["jobs", title], "`scales: rate` needs a rate."
    if sum(bool(job.get("judged")) for job in search["jobs"].values()) != 1:
        yield ["jobs"], "mark exactly one job `judged: true`."
    if not any("scales" in job for job in search["jobs"].values()):
        yield ["jobs"], "the load changes nothing. Give a job `scales`."
    for key in ("held_pct", "max_lag"):
        if key in search["passes"] and not any("rate" in job for job in search["jobs"].values()):
            yield ["passes", key], "no job has a `rate` to hold. Give one, or remove this."
    if search["load"] in (*METRICS, "rate_iops", *_NOT_A_LOAD):
        yield ["load"], f"{search['load']} already names a figure of every point. Choose another name, such as load."
    if search["from"] > search["to"]:
        yield ["from"], "`from` is above `to`. Swap them."
    if len(loads(phase)) > 1 or measures(phase) or {"sweep", "repeat"} & phase.keys():
        yield [], "a search needs a phase of its own, with no sweep, repeat or `measure` step."

"""Plans the experiment behind `host_limited`: do twice the threads do more, at the same total queue depth?

It only reads, and only prolongs a stretch of reads, so it changes no state of the drive and leaves it no idle time.
"""

from dataclasses import replace

from ...module_utils.records.plan import SHORTEST_PROBE_S, FioOptions, Node
from ...module_utils.records.step_kinds import kind_of
from ..method.fio_options import PACING
from .frame import round_down
from .job_file import JobFile, fio_node
from .workload import Workload, fio_options

LONGEST_S = 1.0


def name(planner: JobFile) -> str:
    return f"{planner.name}-probe"


def job(planner: JobFile) -> str:
    return f"jobs/{name(planner)}.fio"


def added(planner: JobFile, nodes: list[Node], cpus: int) -> tuple[list[Node], dict[str, FioOptions]]:
    """The phase's nodes with a probe after its last measured reads, and the sections of the probe's job file."""
    reading = [index for index, node in enumerate(nodes) if _only_reads(node)]
    jobs = [inner for index in reading for inner in _jobs(nodes[index])]
    jobs = [node for node in jobs if _can_split(planner.by_section[node["sections"][0]], node, cpus)]
    probes, sections = [], {}
    for pattern in dict.fromkeys(node["workload"]["pattern"] for node in jobs):
        asked = min((node for node in jobs if node["workload"]["pattern"] == pattern), key=_ease_for_a_core)
        control = _brief(planner.by_section[asked["sections"][0]], asked)
        # The control comes second, so that a cache that warms up speaks against a warning.
        for role, workload in (("threads", _split(control)), ("control", control)):
            section = f"probe-{pattern}-{role}"
            seed = planner.frame.job_seed(name(planner), section)
            sections[section] = fio_options(workload, section, seed, planner.frame.capacity)
            marks: Node = {"measured": False, "probe": role, "point": asked["point"], "run": 1}
            probes.append(fio_node(job(planner), section, workload, planner.frame) | marks)
    after = max(reading, default=0) + 1
    return [*nodes[:after], *probes, *nodes[after:]], sections


def _jobs(node: Node) -> list[Node]:
    return [inner for inner in node.get("runs", [[node]])[0] if not kind_of(inner).idle]


def _only_reads(node: Node) -> bool:
    jobs = _jobs(node)
    # Nothing is added to what someone's own job does.
    ours = [inner for inner in jobs if inner.get("measured") and "as_written" not in inner]
    return bool(jobs) and ours == jobs and all(inner["workload"]["read_pct"] == 100 for inner in jobs)


def _can_split(workload: Workload, node: Node, cpus: int) -> bool:
    paced = workload.rate_iops or any(workload.fio.get(option) for option in PACING)
    # With sqthread_poll, each of fio's threads has one of the kernel's spinning beside it.
    cores = 2 * workload.threads * (2 if workload.fio.get("sqthread_poll") else 1)
    pinned = {"cpus_allowed", "sqthread_poll_cpu"} & workload.fio.keys()
    return bool(
        workload.qd > 1
        and workload.fio["direct"]
        and not (paced or pinned)
        and cores <= cpus
        and _split(workload).range_bytes
        and _seconds(node) >= SHORTEST_PROBE_S
    )


def _seconds(node: Node) -> float:
    return node["estimate"]["seconds"] - (node["workload"]["ramp_s"] or 0)


def _ease_for_a_core(node: Node) -> tuple[float, ...]:
    """Least for the point at which a drive does the most I/Os."""
    workload = node["workload"]
    return workload["mean_block_bytes"], -workload["qd"] * workload["threads"], workload["range_bytes"]


def _brief(workload: Workload, node: Node) -> Workload:
    seconds = min(round(_seconds(node), 3), LONGEST_S)
    return replace(workload, bytes=None, time_s=seconds, ramp_s=None, until_steady=None, floor=None, log=False)


def _split(workload: Workload) -> Workload:
    threads = 2 * workload.threads
    whole = round_down(workload.range_bytes, workload.block_bytes * threads)
    return replace(workload, threads=threads, qd=workload.qd // 2, range_bytes=whole)

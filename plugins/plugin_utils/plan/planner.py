"""Planning: a pure function of the method, the drive, the bench and the variables."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass

from ...module_utils.errors import UserError
from ...module_utils.records import plan as records
from ...module_utils.records.manifest import FORMAT_VERSION, Deviation, Drive
from ...module_utils.records.plan import Estimate, FioOptions, Node, PlannedPhase
from ...module_utils.records.standing import Resources
from ..method import step_job, sweep
from ..method.fio_options import SYNCING
from ..vocabulary.quantities import POINT_KEYS
from ..vocabulary.schema import Spec
from ..vocabulary.settings import Settings
from . import cache_axis, estimate, jobs, result_size, selection, sprandom, storable, target_fit, thread_probe
from .engine import Engine, unusable_options
from .frame import Frame, UnfitError
from .phase import PhasePlanner
from .workload import SAMPLE_MS, Workload

AS_PUBLISHED = {"run_time_scale": 1, "run_size_scale": 1, "drive_spare_pct": 0, "run_fio_options": {}}
# fio keeps its logs in memory until it exits.
LOG_ROW_MEMORY = 240
# What the controller needs to make figures and charts of a sample: 160 bytes for one direction, and more for a mix.
SAMPLE_MEMORY = 240


@dataclass(frozen=True)
class Plan:
    data: records.Plan
    jobs: dict[str, str]
    deviations: list[Deviation]


def plan(method: Spec, drive: Drive, bench: Resources, settings: Settings) -> Plan:
    frame = Frame.of(drive, settings, cache_axis.obstacle(drive))
    engine = Engine(method.get("fio", {}), settings["run_fio_options"], unusable_options(drive, bench))
    left_out = selection.left_out(method, settings["run_only"], settings["run_skip"])
    shortcut = sprandom.Shortcut(method, frame, settings.get("run_sprandom_spare_pct"), drive["capacity_bytes"])
    unfit: set[str] = set()
    probe_files: dict[str, str] = {}
    phases, planners, trimmed_from, job_threads = [], [], None, 0
    for phase in method["phases"]:
        planner = PhasePlanner(phase, frame, engine, trimmed_from, bool(settings["drive_spare_pct"]), job_threads)
        job_threads += step_job.threads(phase)
        nodes, reason = [], left_out.get(phase["name"])
        try:
            _check_fit(phase, frame, unfit)
            nodes = [] if reason else planner.nodes()
            target_fit.require_true_syncs(drive, planner.workloads)
        except UnfitError as error:
            unfit.add(phase["name"])
            nodes, reason = [], reason or str(error)
        if not reason:
            nodes = shortcut.applied(planner, nodes)
            target_fit.require(drive, phase["name"], nodes)
            nodes, probe_sections = thread_probe.added(planner, nodes, bench["cpus"])
            if probe_sections:
                probe_files[thread_probe.job(planner)] = jobs.render(
                    method["name"], thread_probe.name(planner), probe_sections
                )
            nodes = cache_axis.closed(nodes) + planner.rest(phase.get("rest_after", 0), {"trailing": True})
            trimmed_from = planner.trimmed_from
            planners.append(planner)
        phases.append(_entry(planner, nodes, reason))
    planned = [phase for phase in phases if phase["status"] == "planned"]
    if not planned:
        raise UserError(
            f"No chosen phase can run on this drive. {[p['reason'] for p in phases if p['name'] not in left_out][-1]}"
        )
    planned[-1]["nodes"] = [node for node in planned[-1]["nodes"] if not node.get("trailing")]
    planned[-1]["estimate"] = estimate.total(planned[-1]["nodes"])
    sizes = result_size.of_phases(planned)
    storable.check_size(sizes)
    for planner in planners:
        for workload in planner.workloads:
            storable.check_workload(planner.name, workload)
    workloads = [workload for planner in planners for workload in planner.workloads]
    speeds = estimate.assumed_speeds(frame.kind)
    data: records.Plan = {
        "format_version": FORMAT_VERSION,
        "capacity_bytes": frame.capacity,
        "sample_ms": SAMPLE_MS,
        "withholds_backlog": True,
        "assumed_speeds": asdict(speeds),
        "estimate": estimate.total(phases) | {"memory_bytes": _memory(workloads, speeds)},
        "probes": _probes(workloads, frame),
        "phases": phases,
    }
    data["estimate"]["written_bytes"] += target_fit.written_first_bytes(drive, planned)
    files = {
        planner.job: jobs.render(method["name"], planner.name, planner.sections)
        for planner in planners
        if planner.sections
    }
    files |= {
        planner.job: jobs.render_as_written(method["name"], planner.name, planner.as_written)
        for planner in planners
        if planner.as_written
    }
    files |= probe_files
    record_bytes = storable.checked_bytes(data, settings) + sum(map(len, files.values()))
    data["estimate"] |= _result(sum(sizes.values(), Counter()), record_bytes, len(files), planned)
    of_drive = shortcut.deviations() + _rounding(frame) + cache_axis.deviations(drive, planned)
    return Plan(data, files, _deviations(settings, planned) + of_drive + list(engine.deviations.values()))


def _check_fit(phase: Spec, frame: Frame, unfit: set[str]) -> None:
    if reason := frame.misfit(phase.get("only_if")):
        raise UnfitError(reason)
    if missing := [name for name in phase.get("needs", []) if name in unfit]:
        raise UnfitError(f"It needs {missing[0]}, which this drive can't run.")


def _entry(planner: PhasePlanner, nodes: list[Node], reason: str | None) -> PlannedPhase:
    phase = planner.phase
    tracked = next(({"track": node["track"]} for node in nodes if "track" in node), {})
    return {
        "name": phase["name"],
        "title": phase["title"],
        "needs": phase.get("needs", []),
        "status": "skipped" if reason else "planned",
        "reason": reason,
        "axes": [POINT_KEYS.get(axis, axis) for axis in sweep.axes(phase.get("sweep", {}))],
        # Only planning turns the point that a rule tracks into numbers.
        "repeat": phase["repeat"] | tracked if "repeat" in phase and not reason else None,
        "skipped_points": planner.skipped_points,
        "nodes": nodes,
        "estimate": estimate.total(nodes),
        "within": phase.get("within"),
    }


def _deviations(settings: Settings, planned: list[PlannedPhase]) -> list[Deviation]:
    deviations: list[Deviation] = [
        {"what": name, "expected": expected, "actual": settings.get(name)}
        for name, expected in AS_PUBLISHED.items()
        if settings.get(name) != expected
    ]
    needed = [name for name in settings["run_skip"] if any(name in phase["needs"] for phase in planned)]
    if needed:
        deviations.append(
            {"what": "run_skip", "expected": [], "actual": needed, "reason": "Phases that ran depend on these."}
        )
    return deviations


def _rounding(frame: Frame) -> list[Deviation]:
    if not frame.rounded:
        return []
    actual, reason = sorted(set(frame.rounded.values())), f"The drive has {frame.logical_block} B blocks."
    return [{"what": "block_bytes", "expected": sorted(frame.rounded), "actual": actual, "reason": reason}]


def _result(size: Counter[str], record_bytes: int, job_files: int, phases: list[PlannedPhase]) -> Estimate:
    files = size["files"] + job_files
    return {
        "result_bytes": size["stored"] + record_bytes,
        "result_files": files,
        # The logs are gzipped only when the run ends.
        "bench_bytes": size["unzipped"] + record_bytes + files * result_size.BLOCK_BYTES,
        "report_memory_bytes": result_size.longest_point(phases) * SAMPLE_MEMORY,
    }


def _memory(workloads: list[Workload], speeds: estimate.Speeds) -> int:
    rows = [
        int(estimate.of_workload(workload, speeds)["seconds"] * 1000 / SAMPLE_MS)
        * workload.threads
        * (1 + (0 < workload.write_share < 1))
        if workload.log
        else 0
        for workload in workloads
    ]
    memory = sorted(workload.memory_bytes + count * LOG_ROW_MEMORY for workload, count in zip(workloads, rows))
    # The next fio is ready while the last one still runs.
    return sum(memory[-2:])


# Locked memory, slots for I/O, and open files.
_DEMANDS: tuple[Callable[[Workload], int], ...] = (
    lambda workload: workload.buffer_bytes,
    lambda workload: workload.qd * workload.threads,
    lambda workload: workload.threads,
)


def _probes(workloads: list[Workload], frame: Frame) -> list[FioOptions]:
    """For each set of engine options, short reads with the most that it asks of the kernel. --parse-only tries none."""
    largest: dict[tuple[str, int], Workload] = {}
    for number, demand in enumerate(_DEMANDS):
        for workload in sorted(workloads, key=demand):
            largest[repr(_engine_of(workload)), number] = workload
    probes = [
        _engine_of(workload)
        | {"bs": workload.block_bytes, "iodepth": workload.qd, "size": workload.range_bytes}
        | ({"numjobs": workload.threads} if workload.threads > 1 else {})
        | {"runtime": f"{round(min(max(frame.time_scale, 0.05), 1) * 1000)}ms"}
        for (_, number), workload in largest.items()
        if not number or workload.threads > 1
    ]
    return list({repr(probe): probe for probe in probes}.values())


def _engine_of(workload: Workload) -> FioOptions:
    return {name: value for name, value in workload.fio.items() if name not in (*SYNCING, "end_fsync", "randrepeat")}

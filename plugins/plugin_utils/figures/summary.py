"""Every figure of a result but those of its attachments. It is a function of the folder's content alone."""

from dataclasses import replace

from ...module_utils.records import journal
from ...module_utils.records.manifest import FORMAT_VERSION, Manifest
from ...module_utils.text import capacity
from ..result.folder import Result
from ..result.summary import DriveSummary, Figures, PhaseSummary
from ..vocabulary.score_kinds import unit
from . import (
    amplification,
    free_flash,
    hardware,
    health_verdict,
    host_limit,
    knees,
    oltp,
    points,
    recovery,
    scans,
    scores,
    verification,
    warning_kinds,
)

_UNNAMED = {"file": "Scratch file", "nvme": "NVMe drive", "sata": "SATA drive"}


def summarise(result: Result) -> Figures:
    manifest, method = result.manifest, result.manifest["method"]
    methods = {phase["name"]: phase for phase in result.method["phases"]}
    finished = journal.finished_phases(result.journal)
    phases: dict[str, PhaseSummary] = {}
    found, damage = [], list(result.damage)
    probes, unsettled = host_limit.probes(result), free_flash.unsettled_steps(result)
    for plan in result.plan["phases"]:
        lines = [line for line in result.steps.values() if line["phase"] == plan["name"]]
        phase = points.Phase(
            result, methods[plan["name"]], plan, lines, plan["name"] in finished, probes, unsettled, phases
        )
        phase.points.extend([*points.measure(phase), *oltp.measure(phase), *verification.measure(phase)])
        phases[plan["name"]] = _phase(phase)
        found += warning_kinds.of_phase(phase)
        damage += [fault for point in phase.points for fault in point.damage]
    damage = list(dict.fromkeys(damage))
    return {
        "format_version": FORMAT_VERSION,
        "status": manifest["run"]["status"],
        "reason": manifest["run"].get("reason"),
        "exact": not manifest["deviations"] and not damage,
        "drive": _drive(manifest),
        "hardware": hardware.of_result(result),
        "health": health_verdict.of_result(result),
        "method": {"name": method["name"], "title": method["title"], "fingerprint": method["fingerprint"]},
        "deviations": manifest["deviations"],
        "damage": damage,
        "warnings": found + warning_kinds.of_run(replace(result, damage=damage)),
        "phases": phases,
    }


def _phase(phase: points.Phase) -> PhaseSummary:
    status, reason = _status(phase)
    # These two add to the points' figures, which scores may use.
    recovered, bent = list(recovery.of_phase(phase)), list(knees.of_phase(phase))
    values, missing = scores.compute(phase, recovered)
    summary: PhaseSummary = {
        "title": phase.plan["title"],
        "status": status,
        "reason": reason,
        "axes": phase.plan.get("axes", []),
        "points": [point.figures for point in phase.points],
        "skipped_points": phase.plan.get("skipped_points", []),
        "scores": values,
        "units": {name: unit(spec) for name, spec in phase.method.get("scores", {}).items()},
        "missing": missing,
    }
    if "weighted" in phase.method:
        summary["weighted"] = scores.weighted(phase)
    if recovered:
        summary["recovery"] = recovered
    if bent:
        summary["knees"] = bent
    if scanned := list(scans.of_phase(phase)):
        summary["scans"] = scanned
    return summary | verification.of_phase(phase) | amplification.of_phase(phase)


def _status(phase: points.Phase) -> tuple[str, str | None]:
    run = phase.result.manifest["run"]
    if phase.complete:
        return "complete", None
    if phase.plan["status"] == "skipped":
        return "skipped", phase.plan.get("reason") or "The plan left it out."
    if not phase.lines:
        return "not_run", {
            "failed": "The run failed before this phase.",
            "stopped": "The run was stopped before this phase.",
            "running": "No step of this phase has ended yet.",
        }.get(run["status"], "The journal has no step of this phase.")
    if failed := [line for line in phase.lines if line["status"] not in ("ok", "stopped")]:
        return "failed", failed[0].get("message") or run.get("reason") or "A step failed."
    if run["status"] == "running":
        return "running", "Only the steps that have ended are shown."
    if "stopped" in (run["status"], phase.lines[-1]["status"]):
        return "stopped", run.get("reason") or "The run was stopped in this phase."
    return "failed", run.get("reason") or "The phase did not reach its end."


def _drive(manifest: Manifest) -> DriveSummary:
    drive = manifest["drive"]
    model = drive.get("model") or _UNNAMED.get(drive.get("kind") or "", "Block device")
    name = model if "file_system" in drive else f"{model} {capacity(drive['capacity_bytes'])}"
    return {
        "name": str(manifest["variables"].get("drive_name") or "") or name,
        "model": drive.get("model"),
        "capacity_bytes": drive["capacity_bytes"],
        "rehearsal": drive["rehearsal"],
        "simulated": bool(drive.get("simulated")),
        "read_only": bool(drive.get("read_only")),
        "file_system": drive["file_system"]["type"] if "file_system" in drive else None,
    }

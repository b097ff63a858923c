"""The checks of a phase's `within`."""

from collections.abc import Iterator

from ..vocabulary.schema import Spec
from . import steps, sweep

_PLAIN_STEPS = {"measure", "prepare", "rest"}


def problems(phase: Spec, earlier: list[Spec]) -> Iterator[str]:
    if "within" not in phase:
        return
    name = phase["within"]
    if name not in phase.get("needs", []):
        yield f"list {name} under `needs` too, so that it always runs first."
    elif not any(each["name"] == name and _is_one_write(each) for each in earlier):
        yield (
            f"{name} must be one sequential write from the start of the drive, with one thread and no sweep, repeat, "
            "ramp or `within`. Only then is it known how far it got."
        )
    if not _kinds(phase) <= _PLAIN_STEPS:
        yield "this is for a phase of `measure`, `prepare` and `rest` steps. Move the others to a phase of their own."
    if "offset" in sweep.axes(phase.get("sweep", {})) or any({"offset", "zones"} & job.keys() for job in _jobs(phase)):
        yield "the jobs must begin at the start of the drive, and have no zones. Remove `offset` and `zones`."


def _kinds(phase: Spec) -> set[str]:
    return {steps.split(step)[0] for step in phase["steps"]}


def _jobs(phase: Spec) -> list[Spec]:
    return steps.measures(phase) + steps.bodies(phase, "prepare")


def _is_one_write(phase: Spec) -> bool:
    jobs = _jobs(phase)
    if len(jobs) != 1 or not _kinds(phase) <= _PLAIN_STEPS or {"sweep", "repeat", "within"} & phase.keys():
        return False
    job = jobs[0]
    in_order = (job["pattern"], job.get("read_pct"), job.get("threads", 1)) == ("seq", 0, 1)
    return in_order and not {"offset", "ramp"} & job.keys() and "percentage_random" not in job.get("fio", {})

"""The `job` step of a method file: sections of an fio job file, in fio's own words."""

from functools import lru_cache

from ...module_utils.records.plan import FioOptions
from ..vocabulary.schema import Spec, text
from . import steps
from .document import Problems
from .job import text as job_text
from .job.section import JobError, Section

SCHEMA = text(
    "Run these sections of an fio job file at once, and report them as one point. The defaults and units are fio's "
    "own. See [fio job files](job-files.md).",
    2**20,
)
_FIOS_OWN = ("measure", "prepare", "search", "job")


@lru_cache(maxsize=256)
def sections(body: str) -> list[Section]:
    job = job_text.read(body)
    if len(job.stages) > 1:
        raise job.stages[1][0].error("stonewall", "a step's sections run at once. Give the rest a phase of their own.")
    return job.stages[0]


def threads(phase: Spec) -> int:
    return sum(
        section.threads
        for kind, body in map(steps.split, phase["steps"])
        if kind == "job"
        for section in sections(body)
    )


def options_of(section: Section) -> FioOptions:
    """With the two defaults in which fio differs from a method."""
    typed = {"ioengine": section.engine, "direct": "0", **section.options}
    return {name: int(value) if value in ("0", "1") else value for name, value in typed.items()}


def jobs(phase: Spec, body: str) -> list[Spec]:
    return [{"fio": options_of(section)} for section in sections(body)]


def problems(phase: Spec, body: str) -> Problems:
    try:
        sections(body)
    except JobError as error:
        yield [], f"in the job's text, {error}"
    if sum(steps.split(step)[0] in _FIOS_OWN for step in phase["steps"]) > 1 or {"sweep", "repeat"} & phase.keys():
        yield [], "a job needs a phase of its own, with no sweep, repeat or other work of fio."

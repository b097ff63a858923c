"""A journal line's own fio job, read from the raw files."""

from ...module_utils import fio_output, fio_step
from ...module_utils.errors import UserError
from ...module_utils.records import step_words
from ...module_utils.records.journal import Line
from ..method.fio_options import PACING
from ..result.folder import Result
from ..result.summary import Point


class NothingMeasuredError(UserError):
    """A sound output that has no figures in it."""


def job(result: Result, line: Line) -> fio_output.Job:
    """The job of a step that ended well; of a search trial, the judged one. A UserError names an unusable file."""
    path = result.raw_file(line["output"])
    try:
        document = fio_output.read(path)
        if "trial" in line:
            found = fio_output.job(document, line["trial"]["judged"])
        else:
            found = fio_step.jobs_of(document, line)[0]
    except UserError as error:
        raise UserError(f"{line['output']} can't be used: {error}") from None
    if found.error:
        raise UserError(f"{line['output']} is no measurement: {found.fault}.")
    if not found.ios or not found.runtime_s:
        raise NothingMeasuredError(f"No I/O completed in the measured time{step_words.aside(line)}.")
    return found


def jobs(result: Result, line: Line) -> list[fio_output.Job]:
    """All the jobs of a step, such as those of a trial, however they ended."""
    return fio_step.jobs_of(fio_output.read(result.raw_file(line["output"])), line)


def parts(result: Result, line: Line) -> dict[str, dict[str, fio_output.Work]]:
    """Of someone's own job: each section or group that fio reports, by direction, over its own time."""
    found: dict[str, dict[str, list[fio_output.Work]]] = {}
    for entry in fio_output.entries(fio_output.read(result.raw_file(line["output"]))):
        for direction in fio_output.DIRECTIONS:
            if (work := getattr(entry, direction)).ios:
                found.setdefault(entry.name, {}).setdefault(direction, []).append(work)
    return {
        name: {way: fio_output.within(works, max(work.runtime_s for work in works)) for way, works in ways.items()}
        for name, ways in found.items()
    }


def io_errors(result: Result, line: Line) -> list[str]:
    """The errors of a step's jobs, other than a missed minimum rate. A file that is damaged shows none."""
    try:
        failed = [job for job in jobs(result, line) if job.error]
        messages = result.raw_file(line["output"].removesuffix(".json") + ".txt")
        said = b"".join(fio_output.chunks(messages, fio_output.MAX_OUTPUT_BYTES)).decode(errors="replace")
    except UserError:
        return []
    return [f"in job {job.name}, {job.fault}" for job in failed if not job.fell_under_floor(said)]


def reported(result: Result, point: Point) -> list[Line]:
    """The steps behind a point's figures. Of a repeated point, those of the runs that its rule picked."""
    return [result.steps[step] for step in point["reported_steps"]]


def is_paced(job: fio_output.Job, line: Line) -> bool:
    """Whether fio held the job back, so that the drive may have had nothing to do."""
    return bool(line["workload"].get("rate_iops")) or job.uses(*PACING)

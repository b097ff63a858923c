"""An fio job file as a method: a phase for each stage, with its scores and charts."""

from collections.abc import Iterator
from pathlib import PurePath

from ....module_utils.text import printable
from ...vocabulary.schema import Spec
from . import policy, stages, text
from .section import JobError, Section, can_be_logged

MOST_STAGES = 200
_MOST_HEADLINES, _MOST_IN_A_CHART = 8, 16
_RATES = {"rnd": ("iops", "IOPS"), "seq": ("bw_bytes_s", "speed")}


def method(content: str, file_name: str) -> Spec:
    job = text.read(content)
    if len(job.stages) > MOST_STAGES:
        raise JobError(job.stages[MOST_STAGES][0].line, "", f"a job may have {MOST_STAGES} stonewalls. Split the file.")
    phases: list[Spec] = []
    needs: list[str] = []
    for stage in stages.separate(job):
        phases.append(_phase(stage, needs, len(phases) < _MOST_HEADLINES, [phase["title"] for phase in phases]))
        # A resume, and run_only, bring the drive into the state that the stages before have left.
        needs = needs if all(each.only_reads for each in stage.sections) else [phases[-1]["name"]]
    return {
        "name": text.slug(PurePath(file_name).stem, "job"),
        "title": f"fio job {printable(file_name, 120)}",
        "assumed": list(_assumed(job)),
        "phases": phases,
        **({"overview": list(_overview(phases))} if len(phases) > 1 else {}),
    }


def _phase(stage: stages.Stage, needs: list[str], headline: bool, taken: list[str]) -> Spec:
    sections = stage.sections
    labels = list(dict.fromkeys(printable(each.label, 40) for each in sections))
    title = " + ".join(labels) if len(labels) <= 2 else f"{labels[0]} + {len(labels) - 1} more"
    title = f"{title} ({sections[0].name})" if title in taken else title
    described = "; ".join(dict.fromkeys(each.description.rstrip(".") for each in sections if each.description))
    what = f"{len(sections)} sections at once, from" if len(sections) > 1 else "The section at"
    where = f"{what} line {sections[0].line} of the job file"
    rate, _ = _RATES[sections[0].pattern]
    scores = {
        metric: {"kind": "value", "metric": metric, "title": f"{title:.100}, {name}"}
        | ({"headline": True} if headline and metric == rate else {})
        for metric, name in _RATES.values()
    }
    over_time = {"name": "over_time", "title": "{phase} over time", "kind": "timeline", "x": "time", "y": rate}
    return {
        "name": sections[0].name,
        "title": title,
        "summary": f"{where}: {printable(described, 1000)}." if described else f"{where}.",
        **({"needs": needs} if needs else {}),
        "steps": [
            *([{"rest": f"{round(stage.delay_s, 3):.3f}s"}] if stage.delay_s else []),
            {"job": text.written(sections)},
        ],
        "scores": scores | {"p99_us": {"kind": "value", "metric": "lat_us.99", "title": f"{title:.100}, 99% latency"}},
        "charts": [
            *[over_time] * can_be_logged(sections),
            {"name": "tail", "title": "{phase}: latency", "kind": "tail"},
        ],
    }


def _overview(phases: list[Spec]) -> Iterator[Spec]:
    # A method may have 24 charts at its top, and each phase has its own too.
    for first in range(0, min(len(phases), 8 * _MOST_IN_A_CHART), _MOST_IN_A_CHART):
        shown = {"from": [{"phase": phase["name"]} for phase in phases[first : first + _MOST_IN_A_CHART]]}
        part = f"_{first // _MOST_IN_A_CHART + 1}" if first else ""
        yield {"name": f"speed{part}", "title": "Speed", "kind": "bars", "y": "bw_bytes_s", **shown}
        yield {"name": f"iops{part}", "title": "Throughput", "kind": "bars", "y": "iops", **shown}
        columns = ["bw_bytes_s", "iops", "lat_mean_us", "lat_us.99", "lat_us.99.99"]
        yield {"name": f"all{part}", "title": "The jobs", "kind": "table", "columns": columns, **shown}


def _assumed(job: text.Job) -> Iterator[str]:
    yield "No purge or preconditioning is added, so the job meets the drive in whatever state it was left."
    replaced = f", in place of the file's own {_listed(job.of_the_target)}" if job.of_the_target else ""
    yield f"Every section ran on the one guarded target{replaced}."
    if job.of_the_output:
        yield f"The result's own logs and figures replace the file's {_listed(job.of_the_output)}."
    if buffered := _those(job, [not each.uses("direct") for each in job.sections]):
        yield f"Without direct=1, {buffered} measured the bench's page cache as much as the drive."
    shallow = [each.engine in policy.SYNCHRONOUS and each.number("iodepth", 1) > 1 for each in job.sections]
    if any(shallow):
        yield f"A synchronous engine has one I/O in flight, so {_those(job, shallow)} ran at QD1, despite iodepth."
    if any(each.uses("startdelay") for stage in job.stages[1:] for each in stage):
        yield "A startdelay counts from the start of the file. Only earlier jobs that are time_based count towards it."


def _listed(lines: dict[str, int]) -> str:
    return ", ".join(f"{name} (line {line})" for name, line in lines.items())


def _those(job: text.Job, chosen: list[bool]) -> str:
    names: list[Section] = [section for section, is_chosen in zip(job.sections, chosen) if is_chosen]
    if len(names) > 1 and all(chosen):
        return "every section"
    return ", ".join(f"[{printable(each.label, 40)}]" for each in names[:8]) + " and others" * (len(names) > 8)

"""Cuts a job at its stonewalls, so that each stage does in an fio of its own what it would have done in one for all."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from . import values
from .section import Section
from .text import Job


class Stage(NamedTuple):
    # The rest before it, where all of its sections start late.
    delay_s: float
    sections: list[Section]


def separate(job: Job) -> Iterator[Stage]:
    # fio turns exitall on for the whole file, wherever it stands.
    exits = {"exitall": "1"} if any("exitall" in each.options for each in job.sections) else {}
    least_elapsed_s = 0.0
    for stage in job.stages:
        for each in stage:
            if exits and each.options.get("exit_what") == "all" and stage is not job.stages[-1]:
                raise each.error("exit_what", "with exitall, the later sections would never run. Use stonewall here.")
        delay_s = max(min(_delays(each)[0] for each in stage) - least_elapsed_s, 0)
        least_elapsed_s += delay_s
        yield Stage(delay_s, [_alone(each, stage, exits, least_elapsed_s) for each in stage])
        least_elapsed_s += max(
            each.seconds("ramp_time") + each.seconds("runtime") * each.uses("time_based") for each in stage
        )


def _delays(section: Section) -> list[float]:
    return [values.seconds(end) for end in values.ends(section.options.get("startdelay", "0"))]


def _alone(section: Section, stage: list[Section], exits: dict[str, str], elapsed_s: float) -> Section:
    options = {name: value for name, value in section.options.items() if name not in ("stonewall", "startdelay")}
    options = {"ioengine": section.engine, "direct": "0", **options, **exits}
    if options.get("wait_for") not in [each.name for each in stage]:
        options.pop("wait_for", None)
    # fio counts a delay from the start of the whole file.
    if any(left_ms := [max(round(1000 * (delay_s - elapsed_s)), 0) for delay_s in _delays(section)]):
        options["startdelay"] = "-".join(f"{each}ms" for each in left_ms)
    return replace(section, options=options)

"""Renders a phase's job file. Only checked names and numbers reach it, and never the device."""

from ...module_utils.records.plan import FioOptions
from ..method.fio_options import ALLOWED, IO_URING_ONLY
from ..method.job import text
from ..method.job.section import Section
from ..vocabulary.templates import TEMPLATES, environment

_JOB, _AS_WRITTEN = map(environment(TEMPLATES / "fio").get_template, ("phase.fio.j2", "job.fio.j2"))


def render(method: str, phase: str, sections: dict[str, FioOptions]) -> str:
    first = next(iter(sections.values()))
    common = {
        name: value
        for name, value in first.items()
        if name in ALLOWED and name != "rate" and all(options.get(name) == value for options in sections.values())
    }
    if "ioengine" not in common:
        # fio knows an engine's options only after the engine is named.
        common = {name: value for name, value in common.items() if name not in IO_URING_ONLY}
    together = [name for name, options in sections.items() if "new_group" in options]
    example = together or list(sections)[:1]
    return _JOB.render(method=method, phase=phase, common=common, sections=sections, together=together, example=example)


def render_as_written(method: str, phase: str, sections: list[Section]) -> str:
    common: FioOptions = {"thread": 1, "allow_file_create": 0, "verify_state_save": 0, "exitall_on_error": 1}
    if not any("exitall" in section.options for section in sections):
        common["exit_what"] = "all"
    return _AS_WRITTEN.render(method=method, phase=phase, common=common, sections=text.written(sections))

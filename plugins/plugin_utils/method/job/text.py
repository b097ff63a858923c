"""Reads the text of an fio job file as fio does, and writes checked sections back. No line is passed on unread."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from . import options, policy, values
from .section import JobError, Section

MOST_SECTIONS, MOST_THREADS, MOST_DEPTH = 1000, 1024, 65536


@dataclass
class Job:
    # A stage is the sections from one stonewall to the next, which run at once.
    stages: list[list[Section]] = field(default_factory=list)
    # The options that were left out, each with the first line that has it.
    of_the_target: dict[str, int] = field(default_factory=dict)
    of_the_output: dict[str, int] = field(default_factory=dict)

    @property
    def sections(self) -> list[Section]:
        return [section for stage in self.stages for section in stage]


@dataclass
class _Block:
    header: str
    line: int
    entries: list[tuple[int, str, str | None]] = field(default_factory=list)


def looks_like_one(text: str) -> bool:
    return next((bool(re.fullmatch(r"\[[^\[\]]+\]", line)) for _, line in _lines(text)), False)


def read(text: str) -> Job:
    """A JobError names the line and the option that is refused."""
    job, inherited, sections = Job(), Section("", "", "", 0, {}, {}), list[Section]()
    for block in _blocks(text):
        own = _laid_over(inherited, block, job)
        # As in fio, which compares only the first six letters.
        if block.header.startswith("global"):
            inherited = own
            continue
        if len(sections) == MOST_SECTIONS:
            raise JobError(block.line, "", f"a job may have {MOST_SECTIONS:,} sections. Split the file.")
        sections.append(_finished(own, block, sections))
        if not job.stages or sections[-1].uses("stonewall"):
            job.stages.append([])
        job.stages[-1].append(sections[-1])
        if sum(each.threads for each in job.stages[-1]) > MOST_THREADS:
            raise own.error("numjobs", f"over {MOST_THREADS:,} threads would run at once. Use fewer.")
    if not sections:
        raise JobError(1, "", "there is no job to run. Add a section other than [global], such as [read].")
    return job


def written(sections: Sequence[Section]) -> str:
    """The engine comes first, since fio knows its options only then. The order of the others makes no difference."""
    return "".join(
        f"[{section.name}]\n"
        + "".join(f"{name}={section.options[name]}\n" for name in sorted(section.options, key=_order))
        for section in sections
    )


def _order(name: str) -> tuple[bool, str]:
    return name != "ioengine", name


def slug(text: str, fallback: str) -> str:
    plain = re.sub("[^a-z0-9]+", "_", text.lower()).strip("_")
    return (plain if re.match("(?!global)[a-z]", plain) else f"{fallback}_{plain}")[:40].rstrip("_")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        # A forum's code fence is no option either.
        if content := re.split("[#;]|^```", line, maxsplit=1)[0].strip():
            yield number, content


def _blocks(text: str) -> Iterator[_Block]:
    block = None
    for number, line in _lines(text):
        if line.startswith("["):
            yield from filter(None, [block])
            block = _Block(_header(number, line), number)
        elif not block:
            raise JobError(number, "", f"{line!r:.80} stands before the first section. Remove it, or start it with #.")
        elif line.startswith("include"):
            block.entries.append((number, "include", None))
        else:
            name, equals, value = line.partition("=")
            block.entries.append((number, name.strip(), value.strip() if equals else None))
    yield from filter(None, [block])


def _header(number: int, line: str) -> str:
    if not line.endswith("]") or not line[1:-1].strip():
        raise JobError(number, "", f"{line!r:.80} is no section. Write one such as [read], on a line of its own.")
    if line[1:-1].strip().lower() == "global" and not line.startswith("[global"):
        raise JobError(number, "", f"fio would run {line} as a job, and share none of its options. Write [global].")
    return line[1:-1]


def _laid_over(inherited: Section, block: _Block, job: Job) -> Section:
    own = replace(inherited, line=block.line, options=dict(inherited.options), lines=dict(inherited.lines))
    for line, typed, value in block.entries:
        try:
            name = options.canonical(typed)
            if options.is_kept(name):
                name, value = options.checked(name, value)
                _require_one_base(name, value, inherited)
                own.options[name], own.lines[name] = _merged(name, value, own.options.get(name, "")), line
            elif name in policy.LABELS:
                own = replace(own, label=value or "") if name == "name" else replace(own, description=value or "")
            elif name == "nrfiles" and values.number(value or "1") > 1:
                raise ValueError("it spreads the work over several files, and there is one target. Remove it.")
            elif name not in policy.IDLE:
                (job.of_the_target if name in policy.OF_THE_TARGET else job.of_the_output).setdefault(name, line)
        except ValueError as problem:
            raise JobError(line, typed, problem) from None
    return own


def _require_one_base(name: str, value: str, inherited: Section) -> None:
    has_units = any(re.search("[0-9][kmgtp]", each, re.IGNORECASE) for each in inherited.options.values())
    if name == "kb_base" and has_units and value != str(inherited.kb_base):
        raise ValueError("sizes above it were read with another base. Move it to the first [global].")


def _merged(name: str, value: str, earlier: str) -> str:
    """An empty entry keeps what was set before."""
    if name not in options.BY_DIRECTION or not earlier or all(value.split(",")):
        return value
    return ",".join(new or old for new, old in zip(values.by_direction(value), values.by_direction(earlier)))


def _finished(own: Section, block: _Block, earlier: list[Section]) -> Section:
    for name in [name for name in own.options if not options.suits(name, own.engine)]:
        if own.lines[name] > block.line or not earlier:
            engines = " or ".join(options.FACTS[name]["engines"])
            raise own.error(name, f"the engine {own.engine} has no such option. Remove it, or use {engines}.")
        del own.options[name]
    if not own.threads or own.depth > MOST_DEPTH:
        raise own.error("iodepth" if own.threads else "numjobs", f"give a number from 1 to {MOST_DEPTH:,}.")
    if not all(0 < size <= 2**31 for size in own.sizes()):
        raise own.error("bs", "a block size must be from 1 byte to 2g.")
    for name in options.EXTENTS:
        if own.options.get(name, "").endswith("z") and not own.uses("zonesize"):
            raise own.error(name, "it counts zones, whose size is not given. Add zonesize.")
    if "wait_for" in own.options:
        awaited = [each for each in earlier if each.label == own.options["wait_for"]]
        if len(awaited) != 1:
            raise own.error("wait_for", "it must name exactly one earlier job.")
        own.options["wait_for"] = awaited[0].name
    wanted, taken = slug(block.header, "job"), {each.name for each in earlier}
    names = itertools.chain([wanted], (f"{wanted}_{number}" for number in itertools.count(2)))
    return replace(own, name=next(name for name in names if name not in taken), label=own.label or block.header)

"""What a section of a job will do to one drive, for the checks, the estimates and the labels. fio gets none of this."""

from typing import NamedTuple

from ...module_utils.errors import UserError
from ..method import step_job
from ..method.fio_options import IO_URING_ONLY, SYNCING
from ..method.job import values
from ..method.job.section import Section
from .frame import ALIGNMENT, Frame, UnfitError, round_down
from .workload import Workload

_TRIED_OUT = ("ioengine", "direct", "cpus_allowed", "numa_cpu_nodes", *IO_URING_ONLY)


class Region(NamedTuple):
    """Of the first thread. Each further one starts an increment later."""

    offset: int
    size: int
    increment: int
    last_offset: int
    # Where the options ask the last thread's region to end, which may be past the end of the target.
    asked_end: int


def region(section: Section, capacity: int) -> Region:
    offset, increment = (_extent(section, name, capacity, ALIGNMENT) for name in ("offset", "offset_increment"))
    size = _extent(section, "size", capacity, min(section.sizes()))
    last = offset + increment * (section.threads - 1)
    asked_end = last + (0 if section.options.get("size", "").endswith("%") else size)
    if "filesize" in section.options:
        asked_end = section.read(values.ends(section.options["filesize"])[-1])
        size = asked_end - offset
    return Region(offset, min(size or capacity, capacity - offset), increment, last, asked_end)


def _extent(section: Section, name: str, whole: int, unit: int) -> int:
    typed = section.options.get(name, "0")
    if typed.endswith("%"):
        return round_down(whole * int(typed[:-1]) // 100, unit)
    return int(typed[:-1]) * section.number("zonesize") if typed.endswith("z") else section.number(name)


def of(section: Section, frame: Frame, phase: str) -> Workload:
    sizes, place = section.sizes(), region(section, frame.capacity)
    _require_fit(section, place, frame, phase)
    runtime_s, repeats = section.seconds("runtime") or None, section.threads * section.number("loops", 1)
    amount = _extent(section, "io_size", place.size, 1) or min(
        _extent(section, "size", frame.capacity, 1) or place.size, place.size
    )
    return Workload(
        pattern=section.pattern,
        block_bytes=max(sizes),
        qd=section.depth,
        threads=section.threads,
        read_pct=section.read_pct,
        offset_bytes=place.offset,
        range_bytes=min(place.last_offset + place.size, frame.capacity) - place.offset,
        bytes=None
        if runtime_s and section.uses("time_based")
        else repeats * min(amount, section.number("number_ios") * max(sizes) or amount),
        time_s=runtime_s,
        ramp_s=section.seconds("ramp_time") or None,
        rate_iops=_offered(section, sizes),
        every_block=section.pattern == "rnd"
        and not section.uses("norandommap")
        and section.options.get("random_distribution", "random") == "random",
        sizes=[(size, max(round(pct), 1)) for size, pct in sizes.items()] if len(sizes) > 1 else [],
        arrivals="poisson" if section.options.get("rate_process") == "poisson" else "even",
        fio={name: value for name, value in step_job.options_of(section).items() if name in _TRIED_OUT}
        | dict.fromkeys(filter(section.uses, SYNCING), 1),
    )


def _offered(section: Section, sizes: dict[int, float]) -> float | None:
    """A cap counts for each thread and direction. In a mix, the drive's speed decides which of them binds."""
    if section.is_mix or section.trims or len(sizes) > 1:
        return None
    iops, speed = (
        values.by_direction(section.options.get(name, ""))[not section.read_pct] for name in ("rate_iops", "rate")
    )
    return section.threads * (section.read(iops or "0") or section.read(speed or "0") / max(sizes)) or None


def _require_fit(section: Section, place: Region, frame: Frame, phase: str) -> None:
    if section.trims and frame.kind == "file":
        raise UnfitError("fio can't trim a file. Run this on a drive, or rehearse it on a loop device.")
    # fio stops at the end of a drive, and would make a file longer.
    needed = max(place.last_offset + max(section.sizes()), place.asked_end if frame.kind == "file" else 0)
    if needed > frame.capacity:
        raise frame.too_small(phase, needed)
    if place.size < max(section.sizes()):
        raise UserError(f"Job {section.name}: its size is less than one of its blocks. Raise size, or lower bs.")
    odd = [count for count in (*section.sizes(), place.offset, section.number("ba")) if count % frame.logical_block]
    if odd and section.uses("direct"):
        trap = " In fio, 4k is 4096 and 4KiB is 4000." * (not odd[0] % 1000)
        raise UserError(
            f"Job {section.name}: with direct=1, block sizes and offsets must be multiples of the target's "
            f"{frame.logical_block} B blocks, and {odd[0]} is none. Change the job, or use another target.{trap}"
        )

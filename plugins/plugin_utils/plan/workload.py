"""One workload in exact bytes and seconds, and the fio options that run it."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import cast

from ...module_utils.errors import UserError
from ...module_utils.records import workload as records
from ...module_utils.records.plan import FioOptions
from ...module_utils.records.workload import fio_rate, thread_rates
from ..method.sweep import whole_if_possible
from ..vocabulary import amounts
from ..vocabulary.schema import Spec
from .frame import Frame, UnfitError, round_down

SAMPLE_MS = 100
# fio fits its line through one sample a second, and a line needs two.
SHORTEST_STEADY_WINDOW = 2
RATE_TOLERANCE = 0.01


@dataclass(frozen=True)
class Workload:
    pattern: str
    block_bytes: int
    qd: int
    threads: int
    read_pct: int | None
    offset_bytes: int
    range_bytes: int
    bytes: int | None
    time_s: float | None = None
    ramp_s: float | None = None
    rate_iops: float | None = None
    until_steady: records.UntilSteady | None = None
    floor: records.Floor | None = None
    every_block: bool = False
    log: bool = False
    # A mix's sizes, each with its share. `block_bytes` is then the largest.
    sizes: list[tuple[int, int]] = field(default_factory=list)
    align_bytes: int | None = None
    zones: list[dict[str, int]] = field(default_factory=list)
    arrivals: str = "even"
    fio: FioOptions = field(default_factory=dict)

    @property
    def trims(self) -> bool:
        return self.read_pct is None

    @property
    def write_share(self) -> float:
        return 0 if self.read_pct is None else 1 - self.read_pct / 100

    @property
    def mean_block_bytes(self) -> float:
        return _mean(self.sizes) if self.sizes else self.block_bytes

    @property
    def window_s(self) -> int:
        return self.until_steady["window_s"] if self.until_steady else 0

    @property
    def buffer_bytes(self) -> int:
        return self.block_bytes * self.qd * self.threads

    @property
    def memory_bytes(self) -> int:
        """fio's buffers, and its map of visited blocks: a bit for each, and a little for the levels above."""
        return self.buffer_bytes + (self.range_bytes // self.block_bytes // 8 * 64 // 63 if self.every_block else 0)

    def recorded(self) -> records.Workload:
        return cast(records.Workload, {key: value for key, value in vars(self).items() if key != "fio"}) | {
            "block_bytes": None if self.sizes else self.block_bytes,
            "mean_block_bytes": self.mean_block_bytes,
            "buffer_bytes": self.buffer_bytes,
            "sizes": [{"block_bytes": size, "pct": pct} for size, pct in self.sizes],
            "sync": bool(self.fio.get("sync")),
            "ioengine": str(self.fio["ioengine"]),
        }


def resolve(typed: Spec, fio: FioOptions, frame: Frame, phase: str) -> tuple[Workload, Workload | None]:
    """The workload, and the small one that writes what its whole blocks leave of the region."""
    if typed.get("trim") and frame.kind == "file":
        raise UnfitError("fio can't trim a scratch file. Rehearse this on a loop device.")
    sizes = _sizes(typed, frame, buffered := not fio["direct"])
    block, threads, parts = sizes[-1][0], typed.get("threads", 1), typed.get("parts", 1)
    covers = typed["pattern"] == "seq" or bool(typed.get("every_block"))
    offset, length = frame.region(typed, block, phase)
    # Threads that cover the region take a slice of it each.
    whole = round_down(length, block * threads if covers else block)
    if not whole:
        raise frame.too_small(phase, offset + block * threads)
    total = frame.bytes(typed["bytes"]) // parts if "bytes" in typed else None
    passes = total // length if total and covers and typed.get("read_pct") == 0 else 0
    has_tail = bool(passes and whole < length and not {"time", "until_steady"} & typed.keys())
    if total is not None:
        total -= passes * (length - whole) if has_tail else 0
        total = max(round_down(total, block * threads), block * threads)
    workload = Workload(
        pattern=typed["pattern"],
        block_bytes=block,
        qd=typed.get("qd", 1),
        threads=threads,
        read_pct=typed.get("read_pct"),
        offset_bytes=offset,
        range_bytes=whole,
        bytes=total,
        time_s=frame.seconds(typed["time"], parts) if "time" in typed else None,
        ramp_s=frame.seconds(typed.get("ramp", 0)) or None,
        rate_iops=_iops(typed["rate"], _mean(sizes)) if "rate" in typed else None,
        until_steady=_steady(typed["until_steady"], frame) if "until_steady" in typed else None,
        floor=_floor(typed["floor"], _mean(sizes)) if "floor" in typed else None,
        every_block=bool(typed.get("every_block")),
        log=bool(typed.get("log")),
        sizes=sizes if len(sizes) > 1 else [],
        align_bytes=frame.block(typed["align"], bool(typed.get("round_up")), buffered) if "align" in typed else None,
        zones=typed.get("zones", []),
        arrivals=typed.get("arrivals", "even"),
        fio=fio,
    )
    if workload.zones and whole < 100 * max(block, workload.align_bytes or 0):
        raise frame.too_small(phase, offset + 100 * max(block, workload.align_bytes or 0))
    check_arrivals(workload, phase)
    return workload, _tail(workload, length - whole, passes) if has_tail else None


def check_arrivals(workload: Workload, phase: str) -> None:
    """fio draws Poisson arrivals from whole I/Os a second, and then from whole microseconds, and says nothing."""
    if workload.arrivals != "poisson" or not workload.rate_iops:
        return
    for wanted in thread_rates(workload.recorded()):
        gap_us = 10**6 // max(round(wanted), 1)
        if gap_us < 1 or abs(10**6 / (gap_us - 0.5) / wanted - 1) > RATE_TOLERANCE:
            fix = "Use more threads." if wanted > 1000 else "Choose a rate or threads that make this a whole number."
            raise UserError(
                f"Phase {phase}: {workload.rate_iops:g} IOPS is {wanted:.4g} a second for each thread and direction, "
                f"which fio's Poisson arrivals would miss by over {RATE_TOLERANCE:.0%}. {fix}"
            )


def _sizes(typed: Spec, frame: Frame, buffered: bool) -> list[tuple[int, int]]:
    """Each block size with its share, smallest first."""
    shares: Counter[int] = Counter()
    for each in typed["bs"] if isinstance(typed["bs"], list) else [{"size": typed["bs"], "pct": 100}]:
        shares[frame.block(each["size"], bool(typed.get("round_up")), buffered)] += each["pct"]
    return sorted(shares.items())


def _mean(sizes: list[tuple[int, int]]) -> float:
    return sum(size * pct for size, pct in sizes) / 100


def _tail(main: Workload, length: int, passes: int) -> Workload:
    block = length if length < main.block_bytes else math.gcd(length, main.block_bytes)
    offset = main.offset_bytes + main.range_bytes
    bare = Workload("seq", block, 1, 1, 0, offset, length, length * passes)
    return replace(bare, fio=main.fio)


def _iops(typed: object, block: float) -> float:
    number, unit = amounts.rate(typed)
    return whole_if_possible(number if unit == "iops" else number / block)


def _steady(typed: Spec, frame: Frame) -> records.UntilSteady:
    window = max(math.ceil(frame.seconds(typed["window"])), SHORTEST_STEADY_WINDOW)
    return {"metric": typed["metric"], "slope_pct": typed["slope_pct"], "window_s": window}


def _floor(typed: Spec, block: float) -> records.Floor:
    # Not scaled: over a few milliseconds, any job that is paced falls under its floor.
    return {"bytes_s": int(_iops(typed["rate"], block) * block), "over_s": amounts.seconds(typed["over"])}


def fio_options(workload: Workload, section: str, seed: int, capacity: int) -> FioOptions:
    """Plain numbers only, since fio reads 4KiB as 4000."""
    w = workload
    mixed = w.read_pct not in (None, 0, 100)
    direction = "trim" if w.trims else "rw" if mixed else "read" if w.read_pct else "write"
    sliced = w.threads > 1 and (w.pattern == "seq" or w.every_block)
    size = w.range_bytes // w.threads if sliced else w.range_bytes
    smallest = w.sizes[0][0] if w.sizes else w.block_bytes
    options: dict[str, float | str | None] = {
        # Otherwise a second pass repeats the first one's order, which a drive finds as easy as sequential writes.
        "randrepeat": 0,
        "rw": direction if w.pattern == "seq" else f"rand{direction}",
        "rwmixread": w.read_pct if mixed else None,
        "bs": None if w.sizes else w.block_bytes,
        "bssplit": ":".join(f"{size}/{pct}" for size, pct in w.sizes) or None,
        # Otherwise fio cuts each size down to a multiple of the smallest.
        "bs_unaligned": 1 if any(size % smallest for size, _ in w.sizes) else None,
        "blockalign": w.align_bytes,
        "random_distribution": "zoned:" + ":".join(f"{z['io_pct']}/{z['space_pct']}" for z in w.zones)
        if w.zones
        else None,
        "iodepth": w.qd,
        "numjobs": w.threads if w.threads > 1 else None,
        "offset": w.offset_bytes,
        "size": size,
        "offset_increment": size if sliced else None,
        # fio ends a mix once less than its largest size is left.
        "io_size": w.bytes // w.threads + (w.block_bytes if w.sizes else 0) if w.bytes else None,
        "time_based": 1 if w.bytes is None else None,
        "runtime": fio_time(w.time_s),
        "ramp_time": fio_time(w.ramp_s),
        "norandommap": 1 if w.pattern == "rnd" and not w.every_block else None,
        "random_generator": "tausworthe64"
        if w.pattern == "rnd" and (min(smallest, w.align_bytes or smallest) < 4096 or capacity > 2**44)
        else None,
        "randseed": seed,
    }
    if w.rate_iops:
        options["rate"] = fio_rate(w.recorded())
    if w.arrivals == "poisson":
        options["rate_process"] = "poisson"
    if w.floor:
        options |= {"rate_min": w.floor["bytes_s"] // w.threads, "rate_cycle": max(round(w.floor["over_s"] * 1000), 1)}
    if w.until_steady:
        rule = w.until_steady
        options |= {
            "steadystate": f"{rule['metric']}_slope:{rule['slope_pct']}%",
            "steadystate_duration": rule["window_s"],
        }
    if w.log:
        options |= log_options(section)
    return w.fio | {name: w.fio.get(name, value) for name, value in options.items() if value is not None}


def log_options(name: str) -> FioOptions:
    return {**{f"write_{kind}_log": name for kind in ("bw", "iops", "lat")}, "log_avg_msec": SAMPLE_MS}


def fio_time(seconds: float | None) -> int | str | None:
    if not seconds:
        return None
    return int(seconds) if seconds == int(seconds) else f"{round(seconds * 1000)}ms"

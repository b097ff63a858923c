"""One section of a job, with all that it inherits, and what its options mean to fio."""

from collections.abc import Sequence
from dataclasses import dataclass

from . import policy, values

# Logs are kept in memory, and stored as five files for each thread.
_MOST_LOGGED_THREADS = 64
_PACING = ("rate", "rate_iops", "thinktime", "flow", "latency_target")


class JobError(ValueError):
    def __init__(self, line: int, what: str, problem: object) -> None:
        super().__init__(f"line {line}{f' ({what[:80]})' if what else ''}: {problem}")


@dataclass(frozen=True)
class Section:
    # Safe for a job file, a shell and a path. The labels are the author's own text.
    name: str
    label: str
    description: str
    line: int
    options: dict[str, str]
    lines: dict[str, int]

    def error(self, option: str, problem: str) -> JobError:
        return JobError(self.lines.get(option, self.line), option, problem)

    def uses(self, *options: str) -> bool:
        return any(self.options.get(option, "0") not in ("0", "none", "null") for option in options)

    def number(self, option: str, default: int = 0) -> int:
        return self.read(self.options[option].strip(",").partition(",")[0]) if option in self.options else default

    def read(self, text: str) -> int:
        return values.number(text, self.kb_base)

    def seconds(self, option: str) -> float:
        """Of a range, its end."""
        return values.seconds(values.ends(self.options.get(option, "0"))[-1])

    @property
    def kb_base(self) -> int:
        return int(self.options.get("kb_base", "1024")[:4])

    @property
    def engine(self) -> str:
        return self.options.get("ioengine", "psync")

    @property
    def threads(self) -> int:
        return self.number("numjobs", 1)

    @property
    def depth(self) -> int:
        return 1 if self.engine in policy.SYNCHRONOUS else self.number("iodepth", 1)

    @property
    def _rw(self) -> str:
        return self.options.get("rw", "read").replace(",", ":").partition(":")[0]

    @property
    def pattern(self) -> str:
        return "rnd" if self._rw.startswith("rand") and self.number("percentage_random", 100) else "seq"

    @property
    def is_mix(self) -> bool:
        return self._rw.removeprefix("rand") in ("rw", "readwrite")

    @property
    def only_reads(self) -> bool:
        return self._rw.endswith("read") and not self.trims

    @property
    def trims(self) -> bool:
        """A zone is reset by a command like a trim."""
        resets = self.options.get("zonemode") == "zbd" and not self._rw.endswith("read")
        return "trim" in self._rw or self.uses("trim_percentage") or resets

    @property
    def read_pct(self) -> int | None:
        """None for trims alone."""
        if self.is_mix:
            return self.number("rwmixread", 50)
        return 100 if self._rw.endswith("read") else None if self._rw.endswith("trim") else 0

    @property
    def reads_back(self) -> bool:
        """Whether it verifies what it writes."""
        checks = self.uses("verify", "verify_pattern") and self.options.get("do_verify") != "0"
        return checks and self.read_pct not in (100, None)

    def sizes(self) -> dict[int, float]:
        """Each block size with its share of the I/Os, in percent. Of a range, its two ends."""
        reads = self.read_pct
        shares = [0, 0, 100] if reads is None else [reads, 100 - reads, 0]
        if self.uses("bs_is_seq_rand"):
            shares = [0, 100, 0] if self.pattern == "rnd" else [100, 0, 0]
        found: dict[int, float] = {}
        for direction, share in enumerate(shares):
            for size, pct in self._sizes_of(direction).items() if share else ():
                found[size] = found.get(size, 0) + pct * share / 100
        return dict(sorted(found.items()))

    def _sizes_of(self, direction: int) -> dict[int, float]:
        split, span, plain = (
            values.by_direction(self.options.get(name, ""))[direction] for name in ("bssplit", "bsrange", "bs")
        )
        if split:
            return values.split(split, self.kb_base)
        ends = {self.read(end) for end in values.ends(span or plain or "4096")}
        return dict.fromkeys(ends, 100 / len(ends))


def starts_late(section: Section) -> bool:
    return bool(section.seconds("startdelay") or "wait_for" in section.options)


def can_be_logged(stage: Sequence[Section]) -> bool:
    """Samples are summed over threads that start together, and that keep the drive busy."""
    irregular = any(
        starts_late(each) or each.uses(*_PACING, "verify", "verify_pattern", "pre_read") or each.number("loops", 1) > 1
        for each in stage
    )
    ramps = {each.seconds("ramp_time") for each in stage}
    return not irregular and len(ramps) == 1 and sum(each.threads for each in stage) <= _MOST_LOGGED_THREADS

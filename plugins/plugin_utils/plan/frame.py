"""Turns a method's amounts and times into exact numbers for one drive and one scale."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from fractions import Fraction

from ...module_utils.errors import UserError
from ...module_utils.records.manifest import Drive
from ..method import sweep
from ..vocabulary import amounts
from ..vocabulary.schema import Spec
from ..vocabulary.settings import Settings

# Flash is mapped in units of at least 4 KiB, so no region starts inside one.
ALIGNMENT = 4096
SHORTEST_SECONDS = 0.001


class UnfitError(Exception):
    """This drive can't do a workload, which is then skipped with this reason."""


@dataclass(frozen=True)
class Frame:
    capacity: int
    logical_block: int
    indirection_unit: int
    kind: str
    time_scale: float
    size_scale: float
    seed: int
    read_only: bool = False
    # Why the drive's write cache can't be switched.
    fixed_cache: str | None = None
    # Block sizes that were rounded up for this drive, and to what.
    rounded: dict[int, int] = field(default_factory=dict)

    @classmethod
    def of(cls, drive: Drive, settings: Settings, fixed_cache: str | None = None) -> Frame:
        block = drive["logical_block_bytes"]
        usable = int(drive["capacity_bytes"] * (1 - Fraction(str(settings["drive_spare_pct"])) / 100))
        return cls(
            capacity=round_down(usable, max(block, ALIGNMENT) if settings["drive_spare_pct"] else block),
            logical_block=block,
            indirection_unit=drive.get("indirection_unit_bytes") or ALIGNMENT,
            kind=drive["kind"],
            time_scale=settings["run_time_scale"],
            size_scale=settings["run_size_scale"],
            seed=settings["run_seed"] or 0,
            read_only=drive.get("read_only", False),
            fixed_cache=fixed_cache,
        )

    def share(self, count: int) -> amounts.Amount:
        """An exact number of bytes, as an amount that no scale changes."""
        return amounts.Amount(Fraction(count, self.capacity), True)

    def bytes(self, typed: object) -> int:
        amount = amounts.amount(typed)
        return int(amount.value * (self.capacity if amount.is_share else Fraction(str(self.size_scale))))

    def seconds(self, typed: object, parts: int = 1) -> float:
        nominal = amounts.seconds(typed) / parts
        return max(round(nominal * self.time_scale, 3), SHORTEST_SECONDS) if nominal else 0

    def block(self, typed: object, round_up: bool = False, buffered: bool = False) -> int:
        size = self.indirection_unit if typed == "IU" else amounts.size(typed)
        if size % self.logical_block and round_up:
            return self.rounded.setdefault(size, size + -size % self.logical_block)
        if size % self.logical_block and not buffered:
            raise UnfitError(f"The drive has {self.logical_block} B blocks, so it can't do {size} B I/O.")
        return size

    def region(self, typed: Spec, unit: int, phase: str) -> tuple[int, int]:
        """The offset and length that `offset` and `range` or `end` name. The length may end in part of a unit."""
        offset = round_down(self.bytes(typed.get("offset", 0)), max(unit, ALIGNMENT))
        end = self.bytes(typed.get("end", "100%"))
        if "end" in typed and end < offset + unit:
            raise self.too_small(phase, (offset + unit) * self.capacity // max(end, 1))
        length = max(self.bytes(typed["range"]) if "range" in typed else end - offset, unit)
        if offset + length > self.capacity:
            raise self.too_small(phase, offset + length)
        return offset, length if offset + length == self.capacity else round_down(length, unit)

    def misfit(self, only_if: str | None) -> str | None:
        """Why this drive does not meet a condition, if it doesn't."""
        if only_if == "large_iu" and self.indirection_unit <= ALIGNMENT:
            return "Only for an indirection unit over 4 KiB. If the datasheet gives one, set drive_indirection_unit."
        if only_if == "file_system" and self.kind != "file":
            return "Only on a file system. Mount one on the drive, and set drive_directory to a folder there instead."
        # A rehearsal stands in for an NVMe drive.
        if only_if in ("nvme", "sata") and (only_if == "sata") != (self.kind == "sata"):
            return f"Only for {'SATA' if only_if == 'sata' else 'NVMe'} drives."
        if only_if == "writable" and self.read_only:
            return "Only for a drive that may be written to."
        if only_if == "read_only" and not self.read_only:
            return "Only with drive_read_only."
        return None

    def places(self, spec: list[object] | Spec) -> list[amounts.Amount]:
        """The values of a sweep over `offset`. A series is added up exactly, or rounding would add a last place."""

        def exact(typed: object) -> Fraction:
            amount = amounts.amount(typed)
            return amount.value if amount.is_share else amount.value * Fraction(str(self.size_scale)) / self.capacity

        return [amounts.Amount(share, True) for share in sweep.series(spec, exact)]

    def job_seed(self, *names: str) -> int:
        return int.from_bytes(hashlib.sha256(repr((self.seed, *names)).encode()).digest()[:4], "big") >> 1

    def too_small(self, phase: str, needed: int) -> UserError:
        return UserError(
            f"The target is too small for the method: phase {phase} needs {amounts.show_bytes(needed)}, and it has "
            f"{amounts.show_bytes(self.capacity)}. Use a larger target, or shrink the method's fixed amounts with a "
            f"run_size_scale below {self.size_scale}."
        )


def round_down(count: int, unit: int) -> int:
    return count - count % unit

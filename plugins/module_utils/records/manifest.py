"""manifest.json: the drive, the bench, the tools and the variables of a run."""

from __future__ import annotations

from typing import TypedDict

from .hardware import Hardware
from .write_cache import CacheSwitch

FORMAT_VERSION = 1


class _Deviation(TypedDict):
    what: str
    expected: object
    actual: object


class Deviation(_Deviation, total=False):
    reason: str | None


class Reading(TypedDict, total=False):
    """SMART. What a drive does not tell is None. Only a reading in the journal has a `time`."""

    time: float
    temperature_c: int | None
    warning_limit_c: int | None
    critical_limit_c: int | None
    warning_minutes: int | None
    critical_minutes: int | None
    throttle_events: int | None
    throttle_seconds: int | None
    media_errors: int | None
    written_bytes: int | None
    read_bytes: int | None
    used_pct: int | None
    power_on_hours: int | None
    critical_warning: int | None


class FlashCount(TypedDict):
    """The drive's lifetime counts of bytes written to its flash, and by the host, read at one moment."""

    time: float
    flash_bytes: int
    host_bytes: int


class FlashLog(TypedDict):
    # Why the drive gives no count of flash writes, as a sentence; None if it gives one.
    absent: str | None
    # After the run's last step. The other counts are in the journal.
    last: FlashCount | None


class Link(TypedDict):
    speed: str
    width: int | None
    max_speed: str | None
    max_width: int | None
    downgraded: bool
    cpu_attached: bool | None


class DriveBelow(TypedDict):
    path: str
    model: str
    serial: str | None
    capacity_bytes: int


class FileSystem(TypedDict):
    type: str
    # The mount options that bear on speed.
    options: list[str]
    # What lies between it and its drives, from the top down.
    layers: list[str]
    drives: list[DriveBelow]
    # None where it was not tried.
    direct_io: bool | None


class Drive(TypedDict, total=False):
    kind: str
    rehearsal: bool
    # Nothing ran: a model made the raw files up.
    simulated: bool
    # It is only read, and so may hold data or be mounted.
    read_only: bool
    # Only for a new file in a folder. `path` is then that folder, and `capacity_bytes` the size of the file.
    file_system: FileSystem
    path: str
    key: str
    serial: str | None
    namespace: int | None
    model: str
    firmware: str | None
    capacity_bytes: int
    logical_block_bytes: int
    indirection_unit_bytes: int | None
    preferred_write_bytes: int | None
    queue_tags: int | None
    lba_format: int | None
    write_cache: str | None
    cache_switch: CacheSwitch
    power_state: int | None
    pci_address: str | None
    numa_node: int | None
    link: Link | None
    hardware: Hardware
    # None where the run has no purge.
    purge: str | None
    ata_erase_minutes: int | None
    deviations: list[Deviation]
    # The fields of drive.target.Request: what the user named, and consented to.
    request: dict[str, object]
    busy: bool
    warnings: list[str]
    # Set while the run's own file system may be on the drive.
    file_system_uuid: str | None


class HostFacts(TypedDict):
    cpu_model: str | None
    cpus: int
    smt: bool | None
    ram_bytes: int | None
    ram_available_bytes: int | None
    bios: str | None
    board: str | None
    kernel: str
    cmdline: str | None
    distribution: str | None
    architecture: str


class Condition(TypedDict):
    name: str
    expected: str
    actual: str
    # None where it takes a drive to tell.
    met: bool | None
    fix: str | None
    # It is not met, and the host role can set it.
    tunable: bool


class Host(TypedDict):
    facts: HostFacts
    conditions: list[Condition]


class Tool(TypedDict, total=False):
    version: str
    pinned: bool


class MethodId(TypedDict):
    name: str
    title: str
    fingerprint: str


class Course(TypedDict):
    status: str
    reason: str | None
    started: float | None
    ended: float | None


class _Manifest(TypedDict):
    format_version: int
    id: str
    bench: str
    collection_version: str
    method: MethodId
    variables: dict[str, object]
    seed: int | None
    host: Host
    drive: Drive
    tools: dict[str, Tool]
    deviations: list[Deviation]
    # `before` and `after` the run.
    smart: dict[str, Reading | None]
    link_after: Link | None
    run: Course


class Manifest(_Manifest, total=False):
    flash_log: FlashLog
    # Only in a copy without identifiers, with the names of the files that could not be cleaned.
    redacted: bool
    left_out: list[str]


def identity(manifest: Manifest) -> list[object]:
    """What tells two runs with one id apart, and stays through a resume."""
    return [manifest.get("seed"), manifest.get("drive", {}).get("key")]

"""What a plan must heed on a target that is only read, or is a new file in a folder."""

from ...module_utils.errors import UserError
from ...module_utils.records import access
from ...module_utils.records.manifest import Drive
from ...module_utils.records.plan import Node, PlannedPhase, leaves
from ...module_utils.records.step_kinds import kind_of
from ..method.fio_options import SYNCING
from .frame import UnfitError
from .workload import Workload

# By their sources, these log nothing of a file that no name leads to.
_SYNC_ONLY_NAMED_FILES = ("btrfs", "zfs")


def require(drive: Drive, phase: str, nodes: list[Node]) -> None:
    if drive.get("read_only"):
        access.require_only_reads(phase, nodes)
    if "file_system" not in drive:
        return
    system = drive["file_system"]
    if any("database" in node for node in leaves(nodes)):
        raise UserError(
            f"The phase {phase!r} makes a file system of its own for a database, so it needs a whole drive and can't "
            "run in drive_directory. Choose another method, or leave the phase out with run_skip."
        )
    if system["direct_io"] is False and any(map(_needs_direct_io, leaves(nodes))):
        raise UserError(
            f"The phase {phase!r} needs direct I/O (O_DIRECT), and the file system of {drive['path']} "
            f"({system['type']}) has none, so the figures would be those of the page cache. Choose a drive_directory "
            "on another file system, or a method whose jobs are all buffered."
        )


def require_true_syncs(drive: Drive, workloads: list[Workload]) -> None:
    system = drive["file_system"]["type"] if "file_system" in drive else None
    if system in _SYNC_ONLY_NAMED_FILES and any(each.fio.get(name) for each in workloads for name in SYNCING):
        raise UnfitError(
            f"On {system}, a sync of the unnamed file of drive_directory does not reach the drive, and would look far "
            "too fast. Measure syncs in a scratch file, with drive_path and drive_size."
        )


def written_first_bytes(drive: Drive, phases: list[PlannedPhase]) -> int:
    return sum(end - start for start, end in access.to_write_first(phases)) if "file_system" in drive else 0


def _needs_direct_io(node: Node) -> bool:
    if "jobs" in node:
        return not all(job["buffered"] for job in node["jobs"])
    return kind_of(node).loads and not node.get("buffered")

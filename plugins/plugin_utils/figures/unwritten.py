"""Finds reads of blocks that may hold no data, which are answered without a look at the flash."""

from ...module_utils.records import access
from ...module_utils.records.journal import Line
from ...module_utils.records.step_kinds import FIO, kind_of
from ..result.folder import Result
from ..vocabulary.units import is_number

_READ_ONLY = (
    "The run wrote nothing, so it can't tell which blocks hold data. Reads of unwritten blocks flatter a drive: it "
    "answers them without reading its flash. The emptier it is, the more these figures overstate it."
)
_HOLES = (
    "This phase read a part of the file that a purge or a trim had emptied, and that no step had written in full "
    "since. The file system answers such reads without the drive, so these figures flatter it. Fill the range first."
)


def reads(result: Result) -> dict[str | None, str]:
    drive = result.manifest["drive"]
    if drive.get("read_only"):
        return {None: _READ_ONLY}
    if "file_system" not in drive:
        return {}
    # What no step had touched, the runner wrote first.
    found = (read.record for read in access.unwritten_reads(map(_checked, result.journal)) if read.emptied)
    return {str(line.get("phase")): _HOLES for line in found if line.get("id") in result.steps}


def _checked(line: Line) -> Line:
    """Only what opening a result has checked, since it may be a stranger's."""
    known: Line = {"id": line["id"], "phase": line["phase"], "kind": line["kind"]}
    if kind_of(line).tool == FIO and line["status"] == "ok":
        known |= {"workload": line["workload"], "section_workloads": line.get("section_workloads", [])}
    if is_number(line.get("offset_bytes")) and is_number(line.get("length_bytes")):
        known |= {"offset_bytes": line["offset_bytes"], "length_bytes": line["length_bytes"]}
    return known

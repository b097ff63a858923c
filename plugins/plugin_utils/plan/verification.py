"""Plans a verification: the step that writes its region, and the one that reads it back."""

from ...module_utils.records.plan import Node
from ...module_utils.records.verification import MOST_STRETCHES, REQUEST_BYTES
from ..vocabulary.schema import Spec
from . import estimate
from .frame import Frame
from .job_file import JobFile

# The queue runs empty at the end of each stretch, which would show in the speed of a shorter one.
SHORTEST_STRETCH = "1GiB"


def nodes(planner: JobFile, typed: Spec) -> list[Node]:
    frame = planner.frame
    offset, length = frame.region(typed, frame.logical_block, planner.name)
    if planner.trimmed_from and offset + length > planner.trimmed_from:
        planner.trimmed_from = None
    speeds = estimate.assumed_speeds(frame.kind)
    region: Node = {"offset_bytes": offset, "length_bytes": length, "block_bytes": frame.logical_block}
    return [
        {
            "kind": "verify_write",
            "point": {"read_pct": 0},
            **region,
            "estimate": {"seconds": round(length / speeds.write_bytes_s, 3), "written_bytes": length},
        },
        {
            "kind": "verify_read",
            "point": {"read_pct": 100},
            **region,
            "stretch_bytes": _stretch_bytes(frame, length),
            "estimate": {"seconds": round(length / speeds.read_bytes_s, 3), "written_bytes": 0},
        },
    ]


def _stretch_bytes(frame: Frame, length: int) -> int:
    wanted = max(frame.bytes(SHORTEST_STRETCH), length // MOST_STRETCHES + 1)
    return wanted + -wanted % REQUEST_BYTES

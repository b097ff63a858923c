"""Plans a sweep over the drive's write cache: which points the drive can have, and the steps that switch it."""

from ...module_utils.records.manifest import Deviation, Drive
from ...module_utils.records.plan import Axes, Node, PlannedPhase, SkippedPoint, leaves
from ...module_utils.records.step_kinds import STEP_KINDS, kind_of
from ...module_utils.records.write_cache import AXIS, UNCHANGED
from . import estimate

_STEP = "write_cache"


def obstacle(drive: Drive) -> str | None:
    """Why the cache can't be switched. In a preview nobody has asked the drive, and its kind decides."""
    if drive.get("read_only"):
        return "drive_read_only changes no setting of the drive."
    if "cache_switch" in drive:
        return drive["cache_switch"]["absent"]
    return None if drive["kind"] in ("nvme", "sata") else "This target has no write cache to switch."


def fitted(points: list[Axes], reason: str | None) -> tuple[list[Axes], list[SkippedPoint]]:
    """Where the cache can't be switched, its settings are skipped, and each point is measured once without one."""
    if not (reason and AXIS in points[0]):
        return points, []
    settings = dict.fromkeys(point[AXIS] for point in points if point[AXIS] != UNCHANGED)
    distinct = dict.fromkeys(tuple((point | {AXIS: UNCHANGED}).items()) for point in points)
    return [*map(dict, distinct)], [{"point": {AXIS: setting}, "reason": reason} for setting in settings]


def switched(nodes: list[Node], values: Axes, reason: str | None) -> list[Node]:
    """One run of a point, under its setting. A resume can start at a purge, so the setting follows each."""
    if reason or AXIS not in values:
        return nodes
    found = [] if kind_of(nodes[0]).purges else [_node(values[AXIS])]
    for node in nodes:
        found += [node, _node(values[AXIS])] if kind_of(node).purges else [node]
    return found


def closed(nodes: list[Node]) -> list[Node]:
    """A phase that switches the cache ends by putting it back."""
    return [*nodes, _node(UNCHANGED)] if _switches(nodes) else nodes


def deviations(drive: Drive, phases: list[PlannedPhase]) -> list[Deviation]:
    stands_in = "cache_switch" in drive and drive["cache_switch"]["stand_in"]
    if not (stands_in and any(_switches(phase["nodes"]) for phase in phases)):
        return []
    reason = "A loop device has no cache to switch. Where it is called disabled, the kernel only sent no flushes."
    return [{"what": AXIS, "expected": "the drive's own", "actual": "the kernel's stand-in", "reason": reason}]


def _switches(nodes: list[Node]) -> bool:
    return any(node["kind"] == _STEP for node in leaves(nodes))


def _node(setting: str) -> Node:
    return {"kind": _STEP, "point": {AXIS: setting}, "estimate": estimate.idle(STEP_KINDS[_STEP].planned_s)}

"""What a reader must know of how a phase's figures came about, though nothing went wrong."""

from collections.abc import Collection, Iterator

from ...module_utils.host import conditions
from ..figures import sprandom
from ..figures.run_view import Run
from .model import Chart

WITHOUT_SYNC = "The latency of writes leaves out the sync that follows them, which is given as sync latency."


def on_chart(chart: Chart, run: Run, phases: Collection[str]) -> Iterator[str]:
    shown = [axis.quantity for axis in (chart.x, chart.y) if axis]
    timed = any(each.dimension == "latency" and not each.name.startswith("Sync") for each in shown)
    if timed and any(map(run.syncs, phases)):
        yield WITHOUT_SYNC
    yield from past_the_tags(run, phases)
    yield from _shortcut(run, phases)


def on_phase(run: Run, phase: str) -> Iterator[str]:
    if run.syncs(phase):
        yield WITHOUT_SYNC
    yield from past_the_tags(run, [phase])
    yield from _shortcut(run, [phase])
    found = [(each["name"], str(each["actual"])) for each in run.manifest["host"]["conditions"]]
    for kind in conditions.KINDS:
        if kind.splits_writes and (kind.name, kind.expected) in found and _writes_buffered(run, phase):
            yield (
                "Buffered writes reached the drive a page at a time, since the bench merges no requests "
                f"({kind.name}={kind.expected}). With host_accept={kind.name}, a bench keeps the setting that it has."
            )


def past_the_tags(run: Run, phases: Collection[str]) -> Iterator[str]:
    depths = [(point.get("qd") or 1) * (point.get("threads") or 1) for phase in phases for point in run.points(phase)]
    if (tags := run.queue_tags) and max(depths, default=0) > tags:
        yield f"This SATA drive takes {tags} commands at once. At a greater depth, the rest wait in the kernel."


def _shortcut(run: Run, phases: Collection[str]) -> Iterator[str]:
    if run.variable("run_sprandom_spare_pct") and sprandom.among(
        line for line in run.steps.values() if line["phase"] in phases and line.get("measured")
    ):
        yield sprandom.REMARK


def _writes_buffered(run: Run, phase: str) -> bool:
    # Nothing checks the shape of a stored plan's nodes, so this walk assumes none.
    def within(planned: object) -> bool:
        if isinstance(planned, dict):
            work = planned.get("workload")
            writes = isinstance(work, dict) and work.get("read_pct") not in (None, 100)
            return bool(planned.get("buffered") and writes) or any(map(within, planned.values()))
        return isinstance(planned, list) and any(map(within, planned))

    return within(run.planned(phase))

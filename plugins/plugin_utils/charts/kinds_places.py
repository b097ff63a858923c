"""The kind of chart that shows speed over the places of a drive."""

from collections.abc import Sequence

from ..result.findings import Scan
from ..vocabulary.metrics import matches
from ..vocabulary.quantities import Quantity, quantity
from ..vocabulary.schema import Spec
from ..vocabulary.units import describe, show
from . import finding_words, palette
from .model import Axis, Chart, Mark, Series
from .selection import Group, NothingToDraw

# A share, so that drives of any size fit one chart.
_PLACE = Quantity("Place on the drive", "percent")


def places(spec: Spec, groups: Sequence[Group]) -> Chart:
    chart = Chart(spec["name"], spec["title"], Axis(_PLACE, covers=(0, 100)), Axis(quantity("bw_bytes_s")))
    scans = [
        (group, scan)
        for group in groups
        for scan in group.run.figures(group.phase).get("scans", [])
        if any(matches(point, scan["point"]) for point in group.points)
    ]
    if not scans:
        raise NothingToDraw("it takes large reads in a deep queue, swept over `offset`")
    pens = [group.pen for group, _ in scans] if len(scans) <= len(groups) else palette.pens(len(scans))
    for (group, scan), pen in zip(scans, pens):
        run = group.run
        capacity = run.summary["drive"]["capacity_bytes"]
        xs = [50 * (place["start_bytes"] + place["end_bytes"]) / capacity for place in scan["places"]]
        name = ", ".join(filter(None, (group.label, describe(scan["point"], scan["point"], run.units))))
        chart.series.append(Series(name, xs, [place["bw_bytes_s"] for place in scan["places"]], pen, dots_every=0))
        if len(scans) == 1:
            _mark_slow(chart, scan, run.units)
    chart.notes.append("Places that hold no data read faster than those that do, so a step alone is no fault.")
    return chart


def _mark_slow(chart: Chart, scan: Scan, units: str) -> None:
    if not (limit := scan["slow_under_bytes_s"]):
        return
    line = chart.series[0]
    chart.marks.append(Mark("y", limit, f"Slow is under {show(limit, 'speed', units)}", palette.MUTED))
    if slow := [(x, y) for x, y in zip(line.x, line.y) if y < limit]:
        xs, ys = zip(*slow)
        pen = line.pen._replace(colour=palette.FINDING)
        chart.series.append(Series(finding_words.slow_count(scan, units), xs, ys, pen, joined=False))

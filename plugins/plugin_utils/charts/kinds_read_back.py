"""The kind of chart that shows how fast a verification read each part of its region, and which parts were bad."""

import math
from collections.abc import Sequence

from ..result.verification import ReadSpeed
from ..vocabulary.quantities import Quantity, quantity
from ..vocabulary.schema import Spec
from . import palette
from .model import Axis, Chart, Pen, Series
from .selection import Group, NothingToDraw

_PLACE = Quantity("Place on the drive", "bytes")


def read_back(spec: Spec, groups: Sequence[Group]) -> Chart:
    chart = Chart(spec["name"], spec["title"], Axis(_PLACE), Axis(quantity("bw_bytes_s")))
    for group in groups:
        found = group.run.figures(group.phase).get("verification")
        speeds = found["read_speeds"] if found else []
        if not (found and any(each["bw_bytes_s"] for each in speeds)):
            continue
        chart.x.covers = [*chart.x.covers, found["start_bytes"], found["end_bytes"]]
        sound = [not each["bad_bytes"] for each in speeds]
        faulty = group.pen._replace(dashed=True) if len(groups) > 1 else Pen(palette.FINDING, width=3)
        for wanted, words, pen in ((True, "all as written", group.pen), (False, "with bad blocks", faulty)):
            if any(each["bw_bytes_s"] and own == wanted for each, own in zip(speeds, sound)):
                label = group.label if all(sound) or group.pen == palette.CONTEXT else group.words(words)
                chart.series.append(Series(label, *_levels(speeds, wanted), pen, dots_every=0))
        if not all(each["bw_bytes_s"] for each in speeds):
            chart.notes.append("The line breaks where no read succeeded.")
    if not chart.series:
        raise NothingToDraw("nothing was read back")
    chart.notes.append(
        "No peak figure: it includes the check of the data. The start was written last, and may still be in a cache."
    )
    return chart


def _levels(speeds: Sequence[ReadSpeed], sound: bool) -> tuple[list[float], list[float]]:
    """A level for each stretch that is sound, or for each that is not."""
    heights = [(each["bw_bytes_s"] if sound != bool(each["bad_bytes"]) else None) or math.nan for each in speeds]
    places = [float(place) for each in speeds for place in (each["start_bytes"], each["end_bytes"])]
    return places, [height for height in heights for _ in range(2)]

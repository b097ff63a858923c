"""A long ranking, cut down to its ends and to what lies around the highlighted drive."""

from collections.abc import Mapping
from itertools import groupby

from ..charts.finding_words import counted
from ..charts.model import Bar, BarGroup, Chart
from .contests import MOST_SHOWN
from .entrants import Entrant

_TOP, _AROUND, _BOTTOM = 5, 4, 2
_TOP_ALONE = 18
_MOST_CENTRES = 3


def fill(chart: Chart, ranked: Mapping[Entrant, BarGroup]) -> list[Entrant]:
    """Give the chart its bars, and return those that it shows."""
    everyone = list(ranked)
    if len(everyone) <= MOST_SHOWN:
        chart.groups = list(ranked.values())
        return everyone
    values = [group.bars[0].value for group in ranked.values()]
    valued = sum(value is not None for value in values)
    centres = [at for at, each in enumerate(everyone) if each.highlighted or each.drive.baseline][:_MOST_CENTRES]
    kept = {*range(_TOP if centres else _TOP_ALONE), *range(valued - _BOTTOM, valued)}
    kept |= {at + step for at in centres for step in range(-_AROUND, _AROUND + 1)}
    # The row for a gap takes as much room as one drive.
    kept |= {at + 1 for at in kept if at + 2 in kept or at + 2 == len(everyone)}
    for is_kept, places in groupby(range(len(everyone)), kept.__contains__):
        if not is_kept:
            chart.groups.append(BarGroup("…", [Bar(None, "", counted(len(list(places)), "more drive"))]))
            continue
        for at in places:
            group = ranked[everyone[at]]
            # Equals share a place.
            place = 1 + values.index(values[at])
            chart.groups.append(group._replace(label=f"{place}. {group.label}") if at < valued else group)
    return [each for at, each in enumerate(everyone) if at in kept]

"""One test of a review: the drive's own chart, then its ranking, then every drive's curves."""

from collections.abc import Sequence
from typing import NamedTuple

from ..charts.model import Chart
from ..charts.selection import NothingToDraw
from . import differences, finding_tables, overlays, own_charts, rankings, tables
from .contests import MOST_SHOWN, Contest
from .entrants import Entrant
from .page import Block, Charts, Items, Section, Text, not_shown
from .rankings import Ranking

_MOST_ROWS = 8


class Drawn(NamedTuple):
    """A contest's charts, by the names that the method gives its charts and its scores."""

    own: dict[Entrant, dict[str, Chart]]
    rankings: dict[str, Chart]
    overlays: dict[str, list[Chart]]
    not_drawn: list[Text]

    @property
    def charts(self) -> list[Chart]:
        own = [chart for its in self.own.values() for chart in its.values()]
        return [*own, *self.rankings.values(), *(chart for its in self.overlays.values() for chart in its)]

    def chart(self, entrant: Entrant, name: str | None) -> Chart | None:
        """The nearest to this chart of the method that has the drive in it."""
        overlaid = [chart for its in (self.overlays.get(name or "", []), *self.overlays.values()) for chart in its]
        with_it = [
            chart for chart in overlaid if any(series.pen.colour == entrant.pen.colour for series in chart.series)
        ]
        return self.own.get(entrant, {}).get(name or "") or next(iter([*with_it, *self.charts]), None)


def draw(contest: Contest, ranked: Sequence[Ranking]) -> Drawn:
    drawn = Drawn(
        {entrant: own_charts.of(entrant, contest.phase) for entrant in own_charts.subjects(contest)},
        {each.score.name: rankings.score_chart(each) for each in ranked if each.entries[0].values},
        {},
        [],
    )
    for spec in contest.owner.charts(contest.phase):
        # With one drive, its own chart is the same picture.
        if len(contest.measured) == 1 and any(spec["name"] in own for own in drawn.own.values()):
            continue
        try:
            drawn.overlays[spec["name"]] = overlays.charts_of(spec, contest)
        except NothingToDraw as reason:
            drawn.not_drawn.append(not_shown(spec["title"], reason))
    for entrant in contest.measured:
        entrant.run.forget_samples()
    return drawn


def section(contest: Contest, drawn: Drawn, against_baseline: Sequence[differences.Differences]) -> Section:
    phase, spec = contest.phase, contest.owner.phases[contest.phase]
    blocks: list[Block] = [Text(spec["summary"], "The method asks:", "quiet")] if spec.get("summary") else []
    if troubles := [f"{each.name}. {why}" for each in contest.entrants if (why := each.run.trouble(phase))]:
        more = [f"And {len(troubles) - MOST_SHOWN} more drives."] * (len(troubles) > MOST_SHOWN)
        blocks.append(Items("Not complete", [*troubles[:MOST_SHOWN], *more], "warn"))
    blocks += [Charts(drawn.charts), *drawn.not_drawn, finding_tables.of_comparison(contest.few(_MOST_ROWS), phase)]
    runs = {run for entrant in contest.entrants for run in entrant.runs}
    by_point = [found for found in against_baseline if found.points and {found.theirs.run, found.ours.run} <= runs]
    if not drawn.charts and not by_point:
        blocks.append(tables.drives_table([(entrant.label, entrant.run) for entrant in contest.measured], phase))
    blocks += [differences.point_table(found, phase) for found in by_point]
    return Section(contest.title, blocks, part=contest.part)

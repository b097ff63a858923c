"""A drive's own charts of a phase, in its colour, as they open the phase in a review."""

from contextlib import suppress

from ..charts import kinds, palette
from ..charts.model import Chart, Pen
from ..charts.selection import NothingToDraw
from ..vocabulary.chart_kinds import CHART_KINDS
from . import findings
from .contests import Contest
from .entrants import Entrant

_MOST_SUBJECTS = 2


def subjects(contest: Contest) -> list[Entrant]:
    """The drives that the review is of: those highlighted, or else one that is alone."""
    others = [each for each in contest.measured if not each.drive.baseline]
    chosen = [each for each in contest.measured if each.highlighted] or others * (len(others) == 1)
    return sorted(chosen, key=lambda each: each.run.started)[-_MOST_SUBJECTS:]


def of(entrant: Entrant, phase: str) -> dict[str, Chart]:
    """The phase's first chart, and any other that shows a finding; by their names in the method."""
    run = entrant.run
    specs = [spec for spec in run.charts(phase) if CHART_KINDS[spec["kind"]].code]
    wanted = [findings.chart_for(run, phase, each.key) for each in findings.of_phase(run, phase) if each.sentence]
    # A score has its ranking.
    wanted += [spec["name"] for spec in specs if CHART_KINDS[spec["kind"]].compared != "never"][:1]
    found = {}
    for spec in (spec for spec in specs if spec["name"] in wanted):
        with suppress(NothingToDraw):
            chart = kinds.chart_of(run, spec, phase, _pens(entrant.pen))
            chart.name, chart.drive = f"{chart.name}-own", entrant.name
            # Whether a drive settled is lost under its first burst.
            settles = any(point.get("settling") for point in run.points(phase))
            found[spec["name"]] = kinds.with_zoom(chart)[-1] if settles else chart
    run.forget_samples()
    return found


def _pens(own: Pen) -> list[Pen]:
    """None has another drive's colour. More than three series keep the colours that tell their order."""
    colours = [
        own.colour,
        palette.blend(palette.MUTED, palette.PAPER, 0.25),
        palette.blend(own.colour, palette.PAPER, 0.55),
    ]
    return [palette.pen(at)._replace(colour=colour) for at, colour in enumerate(colours)]

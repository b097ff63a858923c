"""Findings as a report shows them: those of a phase, of a whole run, and of several runs."""

from collections.abc import Iterator, Mapping, Sequence

from ..charts import finding_words, kinds, palette, selection
from ..charts.model import Axis, Bar, BarGroup, Chart
from ..figures.knees import SHARE
from ..figures.run_view import Run
from ..result.summary import Point
from ..vocabulary.chart_kinds import CHART_KINDS
from ..vocabulary.metrics import matches
from ..vocabulary.quantities import TAIL_PERCENTILES, Quantity, quantity
from ..vocabulary.units import MISSING, show
from . import findings, tables
from .entrants import Entrant
from .page import Block, Charts, Items, Table, Text

_KNEE = f"The knee is the least depth that reaches {SHARE:.0%} of the sweep's best rate."
_SLOW_REGIONS = (
    "On an SSD, the usual cause is old data that has become hard to read. Back it up; writing it anew often brings the "
    "speed back. Other work on the drive, or heat, can look the same, so check the warnings and run this again."
)


def of_phase(run: Run, phase: str) -> Iterator[Block]:
    if found := [f"{each.what}: {each.words.rstrip('.')}." for each in findings.of_phase(run, phase)]:
        yield Items("Findings", found)


def stages(run: Run, phase: str) -> Table:
    axes, rows = run.axes(phase), []
    for point in run.points(phase):
        own = [show(point.get(axis), quantity(axis).dimension, run.units) for axis in axes]
        for number, stage in enumerate(point.get("stages") or (), 1):
            start, end = (show(each, "bytes", run.units) for each in (stage["start_bytes"], stage["end_bytes"]))
            lasted, speed = (
                show(stage["end_s"] - stage["start_s"], "duration"),
                show(stage["bw_bytes_s"], "speed", run.units),
            )
            rows.append([*own, str(number), start, end, lasted, speed])
    return Table("Stages", [*(quantity(axis).name for axis in axes), "Stage", "From", "To", "Lasted", "Speed"], rows)


def scans(run: Run, phase: str) -> Iterator[Block]:
    """These stand for the table of a phase's points, which has a row for each place and pass."""
    found = run.figures(phase).get("scans", [])
    axes = list(found[0]["point"])
    rows = [
        [
            *(show(scan["point"].get(axis), quantity(axis).dimension, run.units) for axis in axes),
            *(show(each, "bytes", run.units) for each in (region["start_bytes"], region["end_bytes"])),
            show(region["bw_bytes_s"], "speed", run.units),
        ]
        for scan in found
        for region in scan["slow_regions"] or ()
    ]
    if rows:
        yield Table("Slow regions", [*(quantity(axis).name for axis in axes), "From", "To", "Speed"], rows)
        yield Text(_SLOW_REGIONS, "What it means:")
    yield Text(f"The figures of each place are in tables/{phase}.csv.", tone="quiet")


def of_run(run: Run) -> list[Block]:
    return [*(table for table in (_knees(run), _tails(run)) if table.rows), *_amplification(run)]


def of_comparison(entrants: Sequence[Entrant], phase: str) -> Table:
    found = {entrant: {each.what: each.words for each in findings.of_phase(entrant.run, phase)} for entrant in entrants}
    columns = list(dict.fromkeys(what for own in found.values() for what in own))
    shown = [entrant for entrant in entrants if found[entrant]]
    rows = [
        [entrant.label + _doubt(entrant.run, phase), *(found[entrant].get(what, MISSING) for what in columns)]
        for entrant in shown
    ]
    bold = [index for index, entrant in enumerate(shown) if entrant.highlighted]
    return Table("Findings", ["Drive", *columns], rows, range(len(columns) + 1), bold_rows=bold)


def _knees(run: Run) -> Table:
    rows = [
        [_workload(run, phase, knee["point"]), finding_words.knee(knee, run.units) + _doubt(run, phase)]
        for phase in run.phases
        for knee in run.figures(phase).get("knees", [])
    ]
    return Table("The knee of each sweep", ["Workload", "QD, rate at median latency"], rows, [0, 1], _KNEE)


def _doubt(run: Run, phase: str) -> str:
    return f"\nWarning: {words}" if (words := run.disturbances([phase])) else ""


def _workload(run: Run, phase: str, axes: Mapping[str, object]) -> str:
    return ", ".join(filter(None, (run.title(phase), selection.describe(axes, axes, run.units))))


def _tails(run: Run) -> Table:
    """The points of the tail charts, and any other that the datasheet has one of these percentiles for."""
    metrics, names, points, claimed = [f"lat_us.{key}" for key in TAIL_PERCENTILES], [], [], []
    for phase in run.phases:
        charts = [spec for spec in run.charts(phase) if CHART_KINDS[spec["kind"]].sums_up_tails]
        charted = [point for spec in charts for point in selection.selected(run, selection.sources(spec, phase)[0])]
        for point in run.points(phase):
            claims = _claims(run, phase, point)
            if point in charted or claims.keys() & metrics:
                names.append(
                    _workload(run, phase, {axis: point.get(axis) for axis in run.axes(phase)}) + _doubt(run, phase)
                )
                points.append(point)
                # Makers seldom give a median, and their typical latency is the nearest thing.
                typical = f"{claims['lat_mean_us']} (typical)" if "lat_mean_us" in claims else MISSING
                claimed.append([claims.get(metrics[0], typical), claims.get(metrics[1], MISSING)])
    if not points:
        return Table("", [], [])
    made = tables.table("Median and tail latency", points, metrics, run.units, names)
    if not run.summary["attached"]["datasheet"]:
        return made
    head, *rows = (
        [row[0], row[1], sheet[0], row[2], sheet[1], *row[3:]]
        for row, sheet in zip([made.head, *made.rows], [["Datasheet (µs)"] * 2, *claimed])
    )
    return made._replace(head=head, rows=rows, word_columns=[0, 5])


def _claims(run: Run, phase: str, point: Point) -> dict[str, str]:
    """By metric, in µs."""
    sheet = run.summary["attached"]["datasheet"]
    return {
        claim["metric"]: f"{claim['claimed']:,.10g}"
        for claim in (sheet["claims"] if sheet else ())
        if (by := claim["measured_by"]) and by["phase"] == phase and matches(point, by["point"] or {})
    }


def _amplification(run: Run) -> Iterator[Block]:
    writing = {phase: figures for phase in run.phases if "write_amplification" in (figures := run.figures(phase))}
    if not any(figures["write_amplification"] for figures in writing.values()):
        reasons = dict.fromkeys(str(figures["write_amplification_reason"]) for figures in writing.values())
        yield from [Text(" ".join(reasons), "No write amplification.", "quiet")] if reasons else ()
        return
    chart = Chart("write_amplification", "Write amplification", Axis(Quantity("Flash writes ÷ host writes", "ratio")))
    chart.subtitle = "By the drive's own count of its flash writes · lower is better"
    for phase, figures in writing.items():
        bar = Bar(figures["write_amplification"], palette.pen(0).colour, figures["write_amplification_reason"] or "")
        chart.groups.append(BarGroup(run.title(phase), [bar]))
    yield Charts([kinds.signed(chart, run)])

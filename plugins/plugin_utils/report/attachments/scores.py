"""3DMark and SPECworkstation in a report."""

from collections.abc import Iterator, Sequence

from ...attached.scores import OVERALL, SPEC, SPEC_WORKLOADS, THREE_D_MARK
from ...charts.model import Bar, BarGroup, Chart
from ...figures.run_view import Run
from ...vocabulary.quantities import Quantity
from ...vocabulary.units import MISSING
from ..entrants import Entrant
from ..page import Charts, Section, Table
from .common import Standing, absence, bars, colour, pale, ranking

_SECTION = "3DMark and SPEC"
_TOOLS = {
    THREE_D_MARK: ("3DMark Storage", Quantity("Score", "count")),
    SPEC: ("SPECworkstation WPCstorage", Quantity("SPEC ratio", "ratio")),
}
_RULE = "Where the scores at 0% and 75% full are within 10%, only the larger is shown."
_SUBTITLE = "Typed by hand · higher is better"


def of_run(run: Run) -> Iterator[Section]:
    scores = run.summary["attached"]["scores"]
    if not scores:
        return
    charts = []
    for tool, workloads, suffix in (
        (THREE_D_MARK, [OVERALL], ""),
        (SPEC, [OVERALL], ""),
        (SPEC, SPEC_WORKLOADS, "workloads"),
    ):
        groups = [BarGroup(name, drawn) for name in workloads if (drawn := _bars(run, tool, name, colour(0)))]
        title, what = _TOOLS[tool]
        if groups:
            name, title = f"{tool}-{suffix}", f"{title}: {suffix}" if suffix else title
            charts.append(_explained(bars(run, name, title, what, _SUBTITLE, groups)))
    fills = sorted({row["fill_pct"] for row in scores})
    typed: dict[tuple[str, str], dict[float, str]] = {}
    for row in scores:
        typed.setdefault((row["tool"], row["workload"]), {})[row["fill_pct"]] = f"{row['score']:,}"
    rows = [[*test, *(by_fill.get(fill, MISSING) for fill in fills)] for test, by_fill in typed.items()]
    table = Table("Every score", ["Tool", "Workload", *(f"{fill}% full" for fill in fills)], rows, [0, 1])
    yield Section(_SECTION, [Charts(charts), table])


def of_comparison(everyone: Sequence[Entrant]) -> Iterator[Section]:
    tests = [(THREE_D_MARK, OVERALL), *((SPEC, workload) for workload in (OVERALL, *SPEC_WORKLOADS))]
    if charts := [_explained(chart) for test in tests for chart in _ranking(everyone, *test)]:
        having = [entrant for entrant in everyone if any(run.summary["attached"]["scores"] for run in entrant.runs)]
        yield Section(_SECTION, [*absence(everyone, having), Charts(charts)])


def _ranking(everyone: Sequence[Entrant], tool: str, workload: str) -> list[Chart]:
    def latest(entrant: Entrant) -> list[Bar]:
        return next(
            filter(None, (_bars(run, tool, workload, entrant.pen.colour) for run in reversed(entrant.runs))), []
        )

    drawn = {entrant: latest(entrant) for entrant in everyone}
    places = {entrant: Standing(max(bar.value or 0 for bar in its), its) for entrant, its in drawn.items() if its}
    title, what = _TOOLS[tool]
    name, title = (tool, title) if workload == OVERALL else (f"{tool}-{workload}", f"{title}: {workload}")
    return ranking(name, title, what, f"{_SUBTITLE} · ranked by each drive's larger score", everyone, places)


def _bars(run: Run, tool: str, workload: str, ink: str) -> list[Bar]:
    shown = run.summary["attached"]["scores_shown"]
    rows = [row for row in shown if (row["tool"], row["workload"]) == (tool, workload)]
    return [
        Bar(row["score"], pale(ink) if index else ink, f"{row['fill_pct']}% full")
        for index, row in enumerate(sorted(rows, key=lambda row: row["fill_pct"]))
    ]


def _explained(chart: Chart) -> Chart:
    chart.notes.insert(0, _RULE)
    return chart

"""A datasheet in a report: claimed beside measured, both in the maker's unit."""

from collections.abc import Iterator
from typing import Literal

from ...attached.diskmark_programs import CRYSTALDISKMARK
from ...charts import kinds, palette, selection
from ...charts.model import Axis, Bar, BarGroup, Chart, Mark
from ...figures.run_view import Run
from ...result.attached import Claim, Datasheet, MeasuredBy
from ...vocabulary.quantities import Quantity, higher_is_better, quantity
from ...vocabulary.units import MISSING, digits, show
from .. import setup_words
from ..page import Block, Charts, Section, Table, Text, Tile, Tiles
from .common import colour

_TITLE = "Datasheet"
HEAD = ["Claim", "Figure", "Claimed", "Measured", "Of the claim", "Met", "Measured in"]
NOTE = (
    "Makers test under conditions of their own: consumer drives mostly fresh and within the cache, as CrystalDiskMark "
    "does, and enterprise drives in steady state. Several threads count as their total queue depth."
)


def of_run(run: Run) -> Iterator[Section]:
    if not (sheet := run.summary["attached"]["datasheet"]):
        return
    blocks: list[Block] = [Text(sheet["source"], "Source:", "quiet")] if sheet["source"] else []
    blocks += [Tiles(list(derived(sheet))), Charts([kinds.signed(chart, run) for chart in charts(sheet)])]
    rows = [row(run, claim) for claim in sheet["claims"]]
    yield Section(_TITLE, [*blocks, Table("", HEAD, rows, [0, 1, 5, 6], NOTE)])


def chart_name(of_speeds: bool) -> str:
    return f"attached-datasheet-{'speed' if of_speeds else 'latency'}"


def charts(sheet: Datasheet) -> list[Chart]:
    """Not yet signed."""
    found = []
    for name, better in (("speed", True), ("latency", False)):
        claims = [claim for claim in sheet["claims"] if higher_is_better(claim["metric"]) is better]
        if any(claim["measured_pct"] for claim in claims):
            axis = Axis(Quantity("Measured ÷ claimed", "percent"))
            chart = Chart(chart_name(better), f"Against the datasheet: {name}", axis, groups=[*map(_group, claims)])
            chart.subtitle = f"{'Higher' if better else 'Lower'} is better"
            chart.marks.append(Mark("x", 100, "The claim", palette.INK))
            verdicts = {claim["met"] for claim in claims}
            chart.swatches = [(word, _ink(met)) for met, word in ((True, "Met"), (False, "Not met")) if met in verdicts]
            found.append(chart)
    return found


def derived(sheet: Datasheet) -> Iterator[Tile]:
    if endurance := sheet["endurance"]:
        years = f"over {endurance['warranty_years']:.3g} years" if endurance["warranty_years"] else ""
        if endurance["written_bytes"]:
            yield Tile("Endurance", f"{digits(endurance['written_bytes'] / 1e12, trim=True)} TBW", years)
        elif years:
            yield Tile("Warranty", years.removeprefix("over "))
        claimed = f"The maker says {endurance['claimed_dwpd']:g}" if endurance["claimed_dwpd"] else ""
        if dwpd := endurance["dwpd"] or endurance["claimed_dwpd"]:
            basis = f"Of {show(endurance['capacity_bytes'], 'bytes')}, {years}" if endurance["dwpd"] else ""
            yield Tile("Drive writes per day", digits(dwpd, trim=True), ". ".join(filter(None, (basis, claimed))))
    if hold := sheet["hold_up"]:
        parts = f"{hold['capacitors']} × {hold['capacitance_f'] * 1e6:g} µF at {hold['voltage_v']:g} V"
        detail = f"{parts} hold {digits(hold['energy_j'])} J, spent with no loss at {hold['power_w']:g} W"
        yield Tile("Hold-up time, at most", show(hold["time_us"], "latency"), detail)


def _depth(work: Claim | MeasuredBy) -> str:
    return f"QD{work['qd']}" + (f" × {work['threads']}" if (work["threads"] or 1) > 1 else "")


def workload(claim: Claim) -> str:
    size = show(claim["block_bytes"], "size") if claim["block_bytes"] else ""
    way = {100: "read", 0: "write"}.get(claim["read_pct"], f"{claim['read_pct']}% reads")
    depth = _depth(claim) if claim["qd"] else "any QD" if higher_is_better(claim["metric"]) else "QD1"
    return " ".join(filter(None, (claim["pattern"].upper(), size, way))) + f", {depth}"


def in_its_unit(claim: Claim, key: Literal["claimed", "measured"]) -> str:
    if (figure := claim[key]) is None:
        return MISSING
    value, unit = figure / claim["unit_size"], claim["unit"]
    number = f"{value:,.10g}" if key == "claimed" else digits(value)
    return f"{number}{'' if unit.endswith(' IOPS') else ' '}{unit}"


def reservations(run: Run) -> list[str]:
    """Why the run's figures may not be those that a maker means."""
    by_its_method = [run.summary["method"]["title"]] * bool(run.method.get("caveat"))
    return [*by_its_method, *setup_words.access(run).values()]


def origin(run: Run, claim: Claim) -> str:
    if not (by := claim["measured_by"]):
        return str(claim["reason"])
    point = by["point"] or {}
    axes = [axis for axis in point if axis not in ("qd", "threads", "block_bytes", "pattern")]
    parts = (
        run.title(by["phase"]) if by["phase"] else f"{by['tool']} ({by['file']})",
        selection.describe(point, axes, run.units),
        f"{show(by['block_bytes'], 'size')}, {_depth(by)}",
        *(reservations(run) if by["phase"] else ()),
        "fewer than 10 I/Os beyond it" * by["few_samples"],
        "not judged: zeros as data" * bool(by["zeros"]),
    )
    return ", ".join(filter(None, parts))


def row(run: Run, claim: Claim) -> list[str]:
    return [
        workload(claim),
        quantity(claim["metric"]).name,
        in_its_unit(claim, "claimed"),
        in_its_unit(claim, "measured"),
        show(claim["measured_pct"], "percent"),
        show(claim["met"], "text"),
        origin(run, claim),
    ]


def _ink(met: bool | None) -> str:
    return colour(0 if met else 5)


def _group(claim: Claim) -> BarGroup:
    figure = "" if higher_is_better(claim["metric"]) else f": {quantity(claim['metric']).name.lower().split()[0]}"
    by = claim["measured_by"]
    tool = f" ({by['tool'].replace(CRYSTALDISKMARK, 'CDM')})" if by and by["file"] else ""
    measured = in_its_unit(claim, "measured").partition(" ")[0]
    remark = claim["reason"] or f"{measured} vs {in_its_unit(claim, 'claimed')}"
    return BarGroup(f"{workload(claim)}{figure}{tool}", [Bar(claim["measured_pct"], _ink(claim["met"]), remark)])

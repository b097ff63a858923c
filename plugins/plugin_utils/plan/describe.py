"""A plan, as lines for the terminal."""

from ...module_utils.records.manifest import Deviation
from ...module_utils.records.plan import Estimate, Plan
from ..result import limits
from ..vocabulary.amounts import show_bytes, show_seconds
from ..vocabulary.text_table import text_table


def total(plan: Plan) -> str:
    return (
        f"about {show_seconds(plan['estimate']['seconds'])} and {show_bytes(plan['estimate']['written_bytes'])} written"
    )


def table(plan: Plan) -> list[str]:
    rows = [_row(phase["name"], phase["estimate"], phase["reason"]) for phase in plan["phases"]]
    lines = text_table(
        ["Phase", "Hours", "TB written", ""], [*rows, _row("Total", plan["estimate"], None)], right=(1, 2)
    )
    speeds, estimate = plan["assumed_speeds"], plan["estimate"]
    return [
        *(f"  {line}" for line in lines),
        f"  Result: about {show_bytes(estimate['result_bytes'])} in {estimate['result_files']:,} files, within the "
        f"limits of {show_bytes(limits.PLANNED_BYTES)} and {limits.PLANNED_FILES:,} files.",
        f"  Speeds assumed: {speeds['read_bytes_s'] / 1e6:,.0f} MB/s read and {speeds['write_bytes_s'] / 1e6:,.0f} "
        "MB/s write; "
        f"random 4 KiB, {speeds['read_iops']:,.0f} and {speeds['write_iops']:,.0f} IOPS; "
        f"at QD1, {speeds['read_latency_s'] * 1e6:.0f} and {speeds['write_latency_s'] * 1e6:.0f} µs.",
        "  Hours and writes take repeats and steady-state rules to stop at the first chance.",
    ]


def deviations(found: list[Deviation]) -> list[str]:
    return [
        f"  Deviation: {item['what']} is {item['actual']}, not {item['expected']}. {item.get('reason') or ''}".rstrip()
        for item in found
    ]


def _row(name: str, estimate: Estimate, reason: str | None) -> list[str]:
    if reason:
        return [name, "", "", f"skipped. {reason}"]
    return [name, f"{estimate['seconds'] / 3600:.2f}", f"{estimate['written_bytes'] / 1e12:.3f}", ""]

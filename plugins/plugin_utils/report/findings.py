"""What a phase's curves say of the drive, in words."""

from collections.abc import Iterator
from typing import NamedTuple

from ..charts import finding_words
from ..charts.selection import describe
from ..figures.run_view import Run
from ..result.findings import Recovery, Scan, Stalls
from ..result.summary import Point
from ..vocabulary.chart_kinds import CHART_KINDS
from ..vocabulary.schema import Spec, as_list
from ..vocabulary.units import digits, show

_GRAVE_S = 1
# The figure in which a finding shows, where no chart marks it.
_SHOWN_AS = {"stalls": "consistency_pct"}


class Finding(NamedTuple):
    # It heads a column where runs are compared, so it is the same for every drive.
    what: str
    words: str
    # Its key in summary.json, and the point or sweep that it is of.
    key: str
    where: str = ""
    # What follows the drive's name among a review's findings. Empty where nothing was found, or a table has it.
    sentence: str = ""
    # It is told of any drive, and not only of the one under review.
    grave: bool = False


def of_phase(run: Run, phase: str) -> Iterator[Finding]:
    figures, points = run.figures(phase), run.points(phase)
    for point in points:
        own = describe(point, run.axes(phase), run.units)
        for finding in (*_of_stages(point, run.units), *_of_settling(point, run.units)):
            yield finding._replace(what=_named(own, finding.what), where=own)
    for recovery in figures.get("recovery", []):
        found = finding_words.recovery(recovery, run.units)
        words = ". ".join(filter(None, (found, recovery["reason"])))
        own = describe(recovery["point"], recovery["point"], run.units)
        yield Finding(_named(own, "cache"), words, "recovery", own, _recovered(recovery, run.units))
    for knee in figures.get("knees", []):
        what = _named(describe(knee["point"], knee["point"], run.units), "knee")
        yield Finding(what, finding_words.knee(knee, run.units), "knees")
    for scan in figures.get("scans", []):
        yield _of_scan(scan, run.units)
    if stalls := [each for point in points if (each := point.get("stalls"))]:
        total: Stalls = {
            "count": sum(each["count"] for each in stalls),
            "total_s": sum(each["total_s"] for each in stalls),
            "longest_s": max(each["longest_s"] for each in stalls),
        }
        words = finding_words.stalls(total) if total["count"] else ""
        yield Finding(
            "Stalls", words or "none", "stalls", "", words and f"had {words}.", total["longest_s"] >= _GRAVE_S
        )
    if ratio := figures.get("write_amplification"):
        flash, host = (
            show(figures.get(key), "bytes", run.units) for key in ("flash_written_bytes", "host_written_bytes")
        )
        yield Finding(
            "Write amplification", f"{digits(ratio)} ({flash} to the flash for {host})", "write_amplification"
        )


def chart_for(run: Run, phase: str, key: str) -> str | None:
    """The name of the phase's chart that shows a finding or a score best."""
    metric = next((score.metric for score in run.scores(phase) if score.name == key), _SHOWN_AS.get(key))

    def fitness(spec: Spec) -> tuple[bool, ...]:
        own = key in (*CHART_KINDS[spec["kind"]].marks, *as_list(spec.get("score")))
        return own, not own and metric in as_list(spec.get("y"))

    drawn = [spec for spec in run.charts(phase) if CHART_KINDS[spec["kind"]].code]
    return max(drawn, key=fitness)["name"] if drawn else None


def _recovered(found: Recovery, units: str) -> str:
    rate, full = finding_words.recovery_rate(found, units), finding_words.full_recovery(found, units)
    if rate:
        return f"got its cache {rate} while idle{f', and it was {full}' if full else ''}."
    return f"had its cache {full} of idle time." if full else ""


def _of_scan(scan: Scan, units: str) -> Finding:
    own, count = describe(scan["point"], scan["point"], units), finding_words.slow_count(scan, units)
    slowest, fastest = (show(each, "speed", units) for each in (scan["slowest_bytes_s"], scan["fastest_bytes_s"]))
    finding = Finding(_named(own, "across the drive"), "", "scans", own)
    if not (regions := scan["slow_regions"]):
        return finding._replace(words=f"{count}. {scan['reason'] or f'Its places read at {slowest} to {fastest}.'}")
    worst = finding_words.region(min(regions, key=lambda region: region["bw_bytes_s"]), units)
    words = f"{count}{'. The slowest is' if regions[1:] else ','} {worst}. Its fastest place reads at {fastest}."
    return finding._replace(words=words, sentence=f"has {words}", grave=True)


def _named(point: str, what: str) -> str:
    return f"{point}, {what}" if point else what.capitalize()


def _of_stages(point: Point, units: str) -> Iterator[Finding]:
    if not (stages := point.get("stages")):
        return
    after = point.get("after_cache")
    speeds = [show(stage["bw_bytes_s"], "speed", units) for stage in stages]
    steps = [f"{speed} up to {show(stage['end_bytes'], 'bytes', units)}" for speed, stage in zip(speeds, stages[:-1])]
    if after and after["found_in"] == "latency":
        steps[0] += " (a cache that shows in latency alone)"
    words = ", then ".join([*steps, speeds[-1]]) if steps else f"{speeds[0]} throughout"
    verb = "wrote" if point.get("read_pct") == 0 else "ran at"
    yield Finding("stages", words, "stages", sentence=f"{verb} {words}.")
    if after:
        yield Finding("after the cache", finding_words.after_cache(after, units), "after_cache")


def _of_settling(point: Point, units: str) -> Iterator[Finding]:
    if not (found := point.get("settling")):
        return
    took = f"The writes went on for {finding_words.took(found['time_s'], found['drive_writes'])} in all."
    if found["settled"]:
        rate = show(found["bw_bytes_s"], "speed", units) if point["pattern"] == "seq" else show(found["iops"], "iops")
        words = f"settled at {rate}, {finding_words.settled_after(found)}."
        yield Finding("steady state", f"{words} {took}", "settling", sentence=words)
    else:
        words = f"{finding_words.verdict(found)}. {found['reason']} {took}"
        never = found["settled"] is False
        yield Finding("steady state", words, "settling", sentence=words * never, grave=never)

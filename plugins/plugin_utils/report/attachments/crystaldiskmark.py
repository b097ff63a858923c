"""CrystalDiskMark and KDiskMark in a report. As in the method, random 4 KiB at QD1 is charted apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...attached.diskmark_programs import CRYSTALDISKMARK, KDISKMARK
from ...charts.model import Bar, BarGroup, Chart
from ...figures.run_view import Run
from ...result.attached import DiskMarkFile
from ...vocabulary.quantities import quantity
from ...vocabulary.units import MISSING, show
from ..entrants import Entrant
from ..page import Block, Charts, Section, Table, Text
from .common import Standing, absence, bars, colour, pale, ranking

_SPEED = quantity("bw_bytes_s")
_DIRECTIONS = ("read", "write", "mix")
_COLOURS = {"read": colour(0), "write": colour(1), "mix": colour(2)}
_LEFT_OUT = "SEQ128K Q32T1"
_APART = "RND4K Q1T1"
_ZEROS = "zeros as data"
_ABOUT_KDISKMARK = (
    "KDiskMark runs fio on Linux, so its results are not ranked with CrystalDiskMark's. Its MB is 1,024,000 bytes, "
    "so speeds in MB/s are 2.4% higher here than in its text. That text does not say whether the data was zeros."
)

# By a test's name as the program shows it, its speed in each direction.
Tests = dict[str, dict[str, int | None]]


class _Saved(NamedTuple):
    about: DiskMarkFile
    tests: Tests


def of_run(run: Run) -> Iterator[Section]:
    for tool in (CRYSTALDISKMARK, KDISKMARK):
        files, charts = _files(run, tool), []
        for about, tests in files:
            parts = ((tool.lower(), tool, _main(tests)), (f"{tool.lower()}-qd1", f"{tool}: QD1", _apart(tests)))
            charts += [_chart(run, name, title, about, some) for name, title, some in parts if some]
        if files:
            yield Section(tool, [*_preface(tool), Charts(charts), *(_table(run, *saved) for saved in files)])


def of_comparison(everyone: Sequence[Entrant]) -> Iterator[Section]:
    for tool in (CRYSTALDISKMARK, KDISKMARK):
        profiles: dict[str, dict[Entrant, _Saved]] = {}
        for entrant in everyone:
            # The latest run's come first, in order of precedence. Zeros come last.
            files = [saved for run in reversed(entrant.runs) for saved in _files(run, tool)]
            files.sort(key=lambda saved: bool(saved.about["zeros"]))
            for saved in files:
                if not saved.about["zeros"] or files[0].about["zeros"]:
                    profiles.setdefault(_profile(saved.about), {}).setdefault(entrant, saved)
        if profiles:
            commonest_first = sorted(profiles.items(), key=lambda each: (-len(each[1]), each[0] != "Default"))
            charts = [chart for profile, its in commonest_first for chart in _rankings(tool, profile, its, everyone)]
            ranked = [each for _, its in commonest_first for each in its.items()]
            missing = absence(everyone, [entrant for entrant, _ in ranked])
            yield Section(
                tool, [*_preface(tool), *missing, Charts(charts), _ranked_files(ranked), _side_by_side(ranked)]
            )


def _preface(tool: str) -> list[Block]:
    return [Text(_ABOUT_KDISKMARK, "", "quiet")] if tool == KDISKMARK else []


def _files(run: Run, tool: str) -> list[_Saved]:
    files = run.summary["attached"]["crystaldiskmark_files"]
    return [_Saved(about, _tests(run, about)) for about in files if about["tool"] == tool]


def _profile(about: DiskMarkFile) -> str:
    """Version 6 has no profiles, and a mix adds to a profile's tests without changing them."""
    return (about["profile"] or "").partition("[")[0].strip().title() or "Default"


def _table(run: Run, about: DiskMarkFile, tests: Tests) -> Table:
    directions = [way for way in _DIRECTIONS if any(way in speeds for speeds in tests.values())]
    rows = [
        [name, *(show(speeds.get(way), "speed", run.units) for way in directions)] for name, speeds in tests.items()
    ]
    keys = ("profile", "test", "mode", "date", "comment")
    facts = [f"{key.title()}: {fact}" for key in keys if (fact := about.get(key))]
    facts += [f"The mix is {about['mix_read_pct']}% reads"] * (about["mix_read_pct"] is not None)
    return Table(_words(about), ["Test", *map(str.title, directions)], rows, [0], " · ".join(facts))


def _rankings(tool: str, profile: str, files: dict[Entrant, _Saved], everyone: Sequence[Entrant]) -> Iterator[Chart]:
    """Every chart has only tests that all of its drives ran."""
    shown = {entrant: _main(saved.tests) for entrant, saved in files.items()}
    counts = Counter(name for tests in shown.values() for name in tests)

    def having(test: str) -> dict[Entrant, _Saved]:
        return {entrant: saved for entrant, saved in files.items() if any(saved.tests.get(test, {}).values())}

    charted: set[str] = set()
    unranked = set(files)
    # The commonest sequential test leads, and among equals the first in the program's order.
    for test in sorted(counts, key=lambda name: (not name.startswith("SEQ"), -counts[name])):
        its = having(test)
        if test not in charted and (len(its) > 1 or unranked & its.keys()):
            beside = [name for name in counts if name not in {test, *charted} and having(name).keys() == its.keys()]
            name, title = (f"{tool}-{test.replace(' ', '-')}", f"{tool}: {test}") if charted else (tool, tool)
            yield from _ranking(name, title, profile, [test, *beside], its, everyone)
            charted |= {test, *beside}
            unranked -= its.keys()
    yield from _ranking(f"{tool}-qd1", f"{tool}: QD1", profile, [_APART], having(_APART), everyone)


def _ranking(
    name: str, title: str, profile: str, tests: list[str], files: dict[Entrant, _Saved], everyone: Sequence[Entrant]
) -> Iterator[Chart]:
    """By the read of the first of `tests`."""

    def drawn(saved: _Saved) -> Iterator[Bar]:
        for test in tests:
            for bar in _bars(saved.about, saved.tests[test], _DIRECTIONS[:2], test * (len(tests) > 1)):
                yield bar._replace(colour=pale(bar.colour)) if test[:3] != tests[0][:3] else bar

    places = {
        entrant: Standing(its.tests[tests[0]].get("read"), [*drawn(its)], bool(its.about["zeros"]))
        for entrant, its in files.items()
    }
    subtitle = f"{profile} profile · ranked by {tests[0]} read · higher is better"
    for chart in ranking(name.lower(), title, _SPEED, subtitle, everyone, places):
        chart.swatches = [(way.title(), _COLOURS[way]) for way in _DIRECTIONS[:2]]
        if any(test[:3] != tests[0][:3] for test in tests):
            chart.notes.append("Pale bars are random I/O.")
        if any(saved.about["zeros"] for saved in files.values()):
            chart.notes.append("Zeros flatter a drive that compresses, so such results come last.")
        yield chart


def _ranked_files(ranked: list[tuple[Entrant, _Saved]]) -> Table:
    data = {True: "zeros", False: "random", None: "not stated"}
    rows = [
        [
            each.label,
            its["file"],
            *(str(its.get(key) or MISSING) for key in ("version", "profile", "test")),
            data[its["zeros"]],
        ]
        for each, (its, _) in ranked
    ]
    note = (
        "Only the same test in the same profile is ranked. Of a drive's several files, zeros count only if it has no "
        "other; then the latest run's, of the emptiest drive is taken, and among equals the first by name."
    )
    return Table("", ["Drive", "File", "Version", "Profile", "Test", "Data"], rows, range(6), note)


def _side_by_side(ranked: list[tuple[Entrant, _Saved]]) -> Table:
    rows = [
        [
            test,
            _profile(about),
            each.label + f" ({_ZEROS})" * bool(about["zeros"]),
            *(show(tests[test].get(way), "speed", each.run.units) for way in _DIRECTIONS[:2]),
        ]
        for test in dict.fromkeys(name for _, saved in ranked for name in saved.tests)
        for each, (about, tests) in ranked
        if test in tests
    ]
    return Table("Every test", ["Test", "Profile", "Drive", "Read", "Write"], rows, range(3))


def _tests(run: Run, about: DiskMarkFile) -> Tests:
    tests: Tests = {}
    for row in run.summary["attached"]["crystaldiskmark"]:
        if row["file"] == about["file"]:
            size = f"{row['block_bytes'] >> 10}K" if row["block_bytes"] % 2**20 else f"{row['block_bytes'] >> 20}M"
            name = f"{row['pattern'].upper()}{size} Q{row['qd']}T{row['threads']}"
            # A user can set two rows of the program to the same test.
            while row["direction"] in tests.get(name, {}):
                name += ", again"
            tests.setdefault(name, {})[row["direction"]] = row["bw_bytes_s"]
    return tests


def _main(tests: Tests) -> Tests:
    """Version 6 has no other sequential test than the one that the method leaves out, so there it stays."""
    others = any(name.startswith("SEQ") and not name.startswith(_LEFT_OUT) for name in tests)
    hidden = (_APART, _LEFT_OUT) if others else (_APART,)
    return {name: speeds for name, speeds in tests.items() if name not in hidden and any(speeds.values())}


def _apart(tests: Tests) -> Tests:
    return {name: speeds for name, speeds in tests.items() if name == _APART and any(speeds.values())}


def _bars(about: DiskMarkFile, speeds: dict[str, int | None], directions: Sequence[str], test: str = "") -> list[Bar]:
    def remark(way: str) -> str:
        return ", ".join(filter(None, (test, "Not run" * (not speeds[way]), _ZEROS * bool(about["zeros"]))))

    return [Bar(speeds[way], _COLOURS[way], remark(way)) for way in directions if way in speeds]


def _words(about: DiskMarkFile) -> str:
    used = f"{about['used_pct']}% full" if about["used_pct"] is not None else ""
    zeros = _ZEROS * bool(about["zeros"])
    return " · ".join(filter(None, (about["file"], about["version"] and f"version {about['version']}", used, zeros)))


def _chart(run: Run, name: str, title: str, about: DiskMarkFile, tests: Tests) -> Chart:
    groups = [BarGroup(test, _bars(about, speeds, _DIRECTIONS)) for test, speeds in tests.items()]
    chart = bars(run, name, title, _SPEED, _words(about), groups)
    chart.swatches = [(way.title(), _COLOURS[way]) for way in _DIRECTIONS if any(way in its for its in tests.values())]
    return chart

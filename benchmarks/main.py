"""`make bench`: prints each figure beside its target, and fails if one is missed. Arguments choose benchmarks."""

from __future__ import annotations

import os
import statistics
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import library
import live
import long_point
import overhead
import power
import reporting
import running

from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import fio_archive
from support import synthetic
from support.ansible import Lab

# What, the figure, how it came about, and its target.
Row = tuple[str, float, str, str, float]


def report_rows(lab: Lab, _: Path) -> Iterator[Row]:
    full, tenfold = (synthetic.write(lab.folder, "essd", multiple=multiple, seed=multiple) for multiple in (1, 10))
    (seconds, _), (longer, memory) = reporting.rebuild(full), reporting.rebuild(tenfold)
    yield (
        "Rebuild with 10 × the samples ÷ full size",
        longer / seconds,
        f"{longer:.1f} s and {seconds:.1f} s",
        "at most",
        12,
    )
    yield "Its peak memory, MiB", memory / 2**20, "", "at most", 1024
    yield "A full-size result's archive, MB", Path(f"{full}.tar.gz").stat().st_size / 1e6, "", "at most", 50
    yield "Its report.html, MB", (full / "report.html").stat().st_size / 1e6, "", "at most", 5


def library_rows(lab: Lab, _: Path) -> Iterator[Row]:
    for method in ("cssd", "essd"):
        folders = library.write(lab.folder / method, method, 300)
        first, second = (library.compare(folders[:100], lab.folder / method) for _ in range(2))
        detail = f"{second.cpu_s:.1f} and {first.cpu_s:.1f} CPU seconds"
        yield f"100 {method} results again ÷ the first time", second.cpu_s / first.cpu_s, detail, "at most", 0.25
        large = library.compare(folders, lab.folder / method)
        yield f"Memory for 300 {method} results, MiB", large.peak_bytes / 2**20, "200 of them new", "at most", 512


def long_point_rows(lab: Lab, _: Path) -> Iterator[Row]:
    folder = long_point.write_essd(lab)
    peak_bytes, detail = long_point.rebuild(folder)
    yield "Memory to report a 122 TB drive, MiB", peak_bytes / 2**20, detail, "at most", 1024
    alone = long_point.read(folder)
    yield "To read its longest point, MiB", alone.peak_bytes / 2**20, str(alone), "at most", 600
    slower = long_point.read(folder, times=2)
    yield "Held for a drive half as fast, MiB", slower.held_bytes / 2**20, str(slower), "at most", 600
    mix = long_point.read(long_point.write_crowded(lab))
    yield "Beside the samples of 16 mixed threads, MiB", mix.working_bytes / 2**20, str(mix), "at most", 64


def overhead_rows(lab: Lab, _: Path) -> Iterator[Row]:
    found = overhead.measure(lab)
    runner, control, planted = found["runner"], found["control"], found["planted"]
    yield "IOPS under the runner ÷ bare fio", runner.median, str(runner), "at least", 0.98
    yield "Control: bare fio ÷ bare fio", control.median, str(control), "at least", 0.99
    yield "With a planted cost of 2% ÷ bare fio", planted.median, str(planted), "at most", 0.99
    yield "From that interval up to the control's", control.low - planted.high, "", "at least", 0


def live_rows(lab: Lab, _: Path) -> Iterator[Row]:
    ratio, reports = live.speed(lab)
    yield "IOPS during live reports ÷ bare fio", ratio.median, f"{ratio}; {reports} reports", "at least", 0.98


def live_gap_rows(lab: Lab, _: Path) -> Iterator[Row]:
    during, between, cpu_s = live.gaps(lab)
    one, other = statistics.median(during), statistics.median(between)
    medians = f"medians of {len(during)} and {len(between)} gaps: {one:.0f} ms and {other:.0f} ms"
    yield "What a live report adds to an idle gap, ms", one - other, medians, "at most", 1
    yield "The longest gap during one, ms", max(during), f"{max(between)} ms between them", "at most", 50
    yield "Its CPU time on the bench, s", cpu_s, "", "at most", 2


def power_rows(*_: object) -> Iterator[Row]:
    found = power.measure()
    yield "Memory for a day of power at 1 kHz, MiB", found.peak_bytes / 2**20, power.describe(found), "at most", 1024


BENCHMARKS: dict[str, Callable[[Lab, Path], object]] = {
    "overhead": overhead_rows,
    "gap": lambda *given: [("Idle gap ÷ that of two bare fio runs", *running.gap(*given), "at most", 0.25)],
    "logs": lambda lab, _: [("Idle gap after 3 hours of logs, ms", *running.gap_after_long_logs(lab), "at most", 50)],
    "live": live_rows,
    "live_gap": live_gap_rows,
    "tail": lambda *given: [("Tail chart from bins ÷ numpy on the log", *reporting.tail_chart(*given), "at most", 0.2)],
    "report": report_rows,
    "library": library_rows,
    "long": long_point_rows,
    "controller": lambda *given: [("Controller CPU a bench, 16 ÷ 1", *running.controller(*given), "at most", 1.25)],
    "power": power_rows,
}


def main(names: list[str]) -> int:
    if unknown := set(names) - BENCHMARKS.keys():
        sys.exit(f"No benchmark is called {unknown.pop()}. Choose from: {', '.join(BENCHMARKS)}.")
    missed = 0
    with tempfile.TemporaryDirectory() as prefix:
        with tarfile.open(fio_archive.archive(os.uname().machine)) as archive:
            archive.extractall(prefix)
        fio = Path(prefix, "bin/fio")
        for name in names or BENCHMARKS:
            with tempfile.TemporaryDirectory() as folder, Lab(Path(folder), fio) as lab:
                for what, figure, detail, bound, target in BENCHMARKS[name](lab, fio):
                    holds = figure >= target if bound == "at least" else figure <= target
                    missed += not holds
                    print(
                        f"{what:<44}{figure:8.4g}  {bound} {target:<5} {'holds ' if holds else 'MISSED'}  {detail}",
                        flush=True,
                    )
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

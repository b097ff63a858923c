"""What report.yml does with its variables: one run is rebuilt, and several are compared."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..charts import gnuplot
from ..figures import verification_words
from ..figures.run_view import Run
from ..library import drives, sources
from ..result import archive
from . import build, comparison_folder, comparison_summary, headline, redacted_copy
from .gate import Verdict
from .options import USUAL, Options


class Outcome(NamedTuple):
    report: Path
    status: str
    exact: bool
    lines: list[str]
    gate: Verdict | None = None
    # Of one run: the sentences of each verification that failed.
    bad_data: str | None = None


def report(runs: Sequence[str], folder: str | None, options: Options = USUAL) -> Outcome:
    given = sources.find(runs)
    found = given.runs
    if len(found) > 1 or options.baseline or options.drives or options.latest:
        gnuplot.require()
        out_dir = Path(folder).absolute() if folder else _default_folder(found, options)
        made = comparison_folder.write(given, out_dir, options)
        return Outcome(
            out_dir / "report.html", made.status, made.exact, list(comparison_summary.lines(made)), made.gate
        )
    if options.redact:
        run = redacted_copy.write(found[0], Path(folder or "redacted").absolute(), options)
        lines = [*headline.lines(run), headline.redaction(run), f"To publish: {run.result.path}{sources.SUFFIX}"]
    else:
        run = _rebuilt(found[0], folder, options)
        lines = headline.lines(run)
    bad_data = verification_words.failure(run.summary["phases"], run.units)
    return Outcome(run.result.path / "report.html", run.summary["status"], run.summary["exact"], lines, None, bad_data)


def _rebuilt(given: Path, folder: str | None, options: Options) -> Run:
    path = sources.unpack_to_keep(given, Path(folder) if folder else given.parent) if given.is_file() else given
    run = build.load(path, options.units)
    run.name = drives.given_name(run, options.names) or run.name
    build.write(run, options)
    # An archive that was given stays as it came.
    if path == given:
        archive.pack(path)
    return run


def _default_folder(runs: Sequence[Path], options: Options) -> Path:
    beside = options.reproduced and not options.redact
    return runs[0].with_name(f"{runs[0].name}-differences") if beside else Path.cwd() / "comparison"

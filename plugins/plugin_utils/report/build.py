"""Everything that is made from a result's raw files."""

from pathlib import Path

from ..figures import tables
from ..figures.run_view import Run
from ..library.loading import load
from ..result import archive
from ..result.summary import Summary
from . import figure_rows, publish, sections
from .options import USUAL, Options
from .staging import staged


def write(run: Run, options: Options = USUAL) -> None:
    """The figures, and then the report with its charts. The figures are kept even if gnuplot fails."""
    with staged(run.result.path) as staging:
        publish.write_summary(run.summary, staging)
        tables.write(run.summary, staging)
        figure_rows.write([(run.id, run.name, run.summary)], staging)
    with staged(run.result.path) as staging:
        publish.write_page(sections.page(run, options.title), staging, run.units, options.theme)


def rebuild(path: Path | str, units: str = "MB") -> Summary:
    """Write a result folder's figures and report, and its archive beside it. Returns the summary."""
    run = load(path, units)
    write(run)
    archive.pack(run.result.path)
    return run.summary

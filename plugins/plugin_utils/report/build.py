"""Everything that is made from a result's raw files."""

from pathlib import Path

from ..attached import folder as attachments
from ..figures import tables
from ..figures.run_view import Run
from ..figures.summary import summarise
from ..result import archive
from ..result.folder import open_result
from ..result.summary import Summary
from . import figure_rows, markdown, publish, sections
from .staging import staged


def load(path: Path | str, units: str = "MB") -> Run:
    """A run with figures made afresh: a summary.json that is already there may say anything."""
    result = open_result(Path(path))
    figures = summarise(result)
    attached = attachments.summarise(result, figures["phases"])
    figures["warnings"] += attachments.warnings(attached)
    return Run(result, {**figures, "attached": attached}, units)


def write(run: Run) -> None:
    """The figures, and then the report with its charts. The figures are kept even if gnuplot fails."""
    with staged(run.result.path) as staging:
        publish.write_summary(run.summary, staging)
        tables.write(run.summary, staging)
        figure_rows.write([(str(run.manifest["id"]), run.name, run.summary)], staging)
    with staged(run.result.path) as staging:
        page = sections.page(run)
        publish.write_page(page, staging, run.units)
        markdown.write(page, staging)


def rebuild(path: Path | str, units: str = "MB") -> Summary:
    """Write a result folder's figures and report, and its archive beside it. Returns the summary."""
    run = load(path, units)
    write(run)
    archive.pack(run.result.path)
    return run.summary

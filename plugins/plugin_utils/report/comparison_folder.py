"""Write a comparison of several drives, or of runs with a baseline."""

import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ...module_utils.errors import UserError
from ..library import choosing, drives, sources
from ..library.shelf import Shelf, make_ids_distinct, redact
from . import comparison_page, comparison_summary, figure_rows, publish
from .comparison import Comparison
from .options import USUAL, Options
from .staging import staged

_WRITTEN = ("report.html", "summary.json", "charts")
# A comparison whose summary has no `drives` wrote neither of these, so beside one they are the user's.
_WRITTEN_WITH_DRIVES = ("report.md", "figures.csv")
_MOST_REASONS = 10
_NAMELESS = "An entry whose name report_redact leaves out."


def compare(paths: Sequence[Path | str], out_dir: Path | str, options: Options = USUAL) -> Comparison:
    return write(sources.find(paths), Path(out_dir), options)


def write(found: sources.Found, folder: Path, options: Options) -> Comparison:
    """The runs are only read."""
    check_free(folder)
    with tempfile.TemporaryDirectory(prefix="ssdlab-") as scratch:
        made = gather(found, Shelf(options.units, Path(scratch)), options)
        page = comparison_page.page(made)
    folder.mkdir(parents=True, exist_ok=True)
    with staged(folder) as staging:
        publish.write_summary(comparison_summary.summary(made), staging)
        figure_rows.write([(each.run.id, each.name, each.run.summary) for each in made.runs], staging)
        publish.write_page(page, staging, options.units, options.theme)
    return made


def gather(found: sources.Found, shelf: Shelf, options: Options) -> Comparison:
    variable = "run_from" if options.reproduced else "report_baseline"
    baseline = shelf.baseline(options.baseline, variable) if options.baseline else None
    # A library may hold its own baseline.
    others = [path for path in found.runs if not (baseline and sources.same_run(path, baseline.path))]
    if not others and found.searched:
        raise UserError("report_runs holds no run but the baseline itself. Name the run to set against it.")
    runs, left_out = shelf.all(others or found.runs)
    if not runs:
        raise UserError("\n  ".join(["No run can be read:", *(each.reason for each in left_out[:_MOST_REASONS])]))
    units = drives.units([*runs, baseline] if baseline else runs, options.names)
    units = choosing.kept(units, options.drives, options.latest, baseline)
    prefixes = ("Theirs: ", "Ours: ") if options.reproduced else ("Baseline: ", "")
    unread, foreign = [each.in_short for each in left_out], [path.name for path in found.foreign]
    if options.redact:
        redactor = redact([run for unit in units for run in unit.runs])
        options = options._replace(title=options.title and redactor.typed(options.title))
        # What can't be read can't tell which of its words are identifiers.
        unread, foreign = [_NAMELESS] * len(unread), [_NAMELESS] * len(foreign)
    make_ids_distinct([run for unit in units for run in unit.runs])
    return Comparison(drives.drives(units, baseline, prefixes), options, unread, foreign)


def check_free(folder: Path) -> None:
    """A comparison replaces an earlier comparison, and nothing else."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"report_dir: {folder} is not a folder. Name a new or an empty one.")
    if (folder / "manifest.json").exists():
        raise UserError(f"report_dir: {folder} is a result. Name a new or an empty folder for the comparison.")
    try:
        earlier = json.loads((folder / "summary.json").read_bytes()) if (folder / "summary.json").is_file() else {}
        ours = [*_WRITTEN, *_WRITTEN_WITH_DRIVES * ("drives" in earlier)] * (earlier["kind"] == "comparison")
    except (ValueError, KeyError, TypeError):
        ours = []
    if taken := [
        name for name in (*_WRITTEN, *_WRITTEN_WITH_DRIVES) if name not in ours and os.path.lexists(folder / name)
    ]:
        raise UserError(
            f"report_dir: a comparison would replace {', '.join(taken)} in {folder}, "
            "which are not from an earlier one. Name a new or an empty folder."
        )

"""Write a comparison of several runs, or of ours with someone else's."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ...module_utils.errors import UserError
from . import build, comparison_page, publish, sources
from .comparison import Comparison
from .entrants import line_up
from .staging import staged

_WRITTEN = ("report.html", "summary.json", "charts")


def compare(
    paths: Sequence[Path | str],
    out_dir: Path | str,
    units: str = "MB",
    highlight: str | None = None,
    baseline: Path | str | None = None,
) -> Comparison:
    """Write report.html, summary.json and charts/ in `out_dir`. The runs are only read."""
    folder = Path(out_dir)
    _check_free(folder)
    with tempfile.TemporaryDirectory(prefix="ssdlab-") as scratch:
        runs = [build.load(sources.as_folder(path, Path(scratch)), units) for path in sources.find(paths)]
        theirs = build.load(sources.as_folder(Path(baseline), Path(scratch)), units) if baseline else None
        made = Comparison(line_up(runs, highlight, theirs), first_is_theirs=bool(theirs))
        page = comparison_page.page(made)
    folder.mkdir(parents=True, exist_ok=True)
    with staged(folder) as staging:
        publish.write_summary(made.summary(), staging)
        publish.write_page(page, staging, units)
    return made


def _check_free(folder: Path) -> None:
    """A comparison replaces an earlier comparison, and nothing else."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"report_dir: {folder} is not a folder. Name a new or an empty one.")
    if (folder / "manifest.json").exists():
        raise UserError(f"report_dir: {folder} is a result. Name a new or an empty folder for the comparison.")
    taken = [name for name in _WRITTEN if (folder / name).exists() or (folder / name).is_symlink()]
    try:
        earlier = (folder / "summary.json").is_file() and json.loads((folder / "summary.json").read_bytes())["kind"]
    except (ValueError, KeyError, TypeError):
        earlier = None
    if taken and earlier != "comparison":
        raise UserError(
            f"report_dir: a comparison would replace {', '.join(taken)} in {folder}, "
            "which are not from an earlier one. Name a new or an empty folder."
        )

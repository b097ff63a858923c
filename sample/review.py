"""The whole sample: every run with its report, and the review of them all."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts import gnuplot
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, comparison_folder
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.options import Options

from . import runs
from .drives import DRIVES, SPRINTER
from .traits import Traits

# The longest work comes first, so that no core waits at the end.
LINE_UPS = {"essd": DRIVES, "cssd_extended": tuple(drive for drive in DRIVES if not drive.enterprise)}
HIGHLIGHTED = SPRINTER
# Each takes some hundreds of MB.
_MOST_PROCESSES = 4


def run_folder(out: Path, traits: Traits, method: str) -> Path:
    return out / "runs" / runs.run_id(traits, method)


def write(out: Path) -> Iterator[Path]:
    """Yields each folder when its report is written."""
    gnuplot.require()
    each_run = [(drive, method) for method, drives in LINE_UPS.items() for drive in drives]
    folders = [run_folder(out, *each) for each in each_run]
    for folder in folders:
        _check_ours(folder)
    comparison_folder.check_free(out)
    if (out / "summary.json").exists():
        _check_ours(out)
    (out / "runs").mkdir(parents=True, exist_ok=True)
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_PROCESSES))
    try:
        yield from (report.result() for report in [pool.submit(_run, out, *each) for each in each_run])
    finally:
        pool.shutdown(cancel_futures=True)
    comparison_folder.compare(folders, out, Options(highlight=HIGHLIGHTED.name))
    yield out


def _run(out: Path, traits: Traits, method: str) -> Path:
    folder = run_folder(out, traits, method)
    # A folder that was cut short would have no manifest to show whose it is.
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder.parent) as scratch:
        written = runs.write(Path(scratch), traits, method)
        if folder.exists():
            shutil.rmtree(folder)
        written.rename(folder)
    build.rebuild(folder)
    return folder


def _check_ours(folder: Path) -> None:
    if folder.is_symlink() or (folder.exists() and not _holds_only_simulated(folder)):
        raise UserError(f"The sample would replace {folder}, which is not from an earlier sample. Move that away.")


def _holds_only_simulated(folder: Path) -> bool:
    try:
        if (folder / "manifest.json").exists():
            return json.loads((folder / "manifest.json").read_bytes())["drive"]["simulated"] is True
        if not any(folder.iterdir()):
            return True
        return all(run["drive"]["simulated"] for run in json.loads((folder / "summary.json").read_bytes())["runs"])
    except (OSError, ValueError, KeyError, TypeError):
        return False

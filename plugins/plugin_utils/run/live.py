"""The report of a run so far. Its folder gets no raw files, so that nothing takes it for a result."""

import shutil
from pathlib import Path

from ...module_utils.records.standing import Packed, Standing
from ..charts import gnuplot
from ..library import drives
from ..report import build, headline
from ..report.options import Options
from ..report.staging import staged
from ..result.folder import DERIVED
from ..vocabulary import theme
from ..vocabulary.settings import Settings
from . import arrival, lines


def report(fetched: Path, packed: Packed, standing: Standing, settings: Settings) -> tuple[Path, list[str]]:
    """Its page, and its lines for the terminal."""
    folder = arrival.live_folder(Path(settings["results_dir"]), packed["id"])
    try:
        gnuplot.require()
        run = build.load(arrival.checked(fetched, packed), settings["report_units"])
        run.name = drives.given_name(run, settings["report_names"]) or run.name
        if run.summary["status"] == "running":
            run.summary["reason"] = _what_must_wait(standing, run.units)
        if run.summary["status"] != "complete":
            run.stamp = " · ".join(filter(None, ["UNFINISHED", run.stamp]))
        build.write(run, Options(title=settings["report_title"], theme=theme.read(settings["report_theme"])))
        folder.mkdir(exist_ok=True)
        with staged(folder) as staging:
            for name in DERIVED:
                if (run.result.path / name).exists():
                    (run.result.path / name).rename(staging / name)
        return folder / "report.html", headline.lines(run)
    finally:
        shutil.rmtree(fetched.parent, ignore_errors=True)


def _what_must_wait(standing: Standing, units: str) -> str:
    now = f"{lines.progress(standing, units)}. " if standing["status"] == "running" else ""
    return (
        f"{now}fio gives a job's figures and logs only when the job ends, so nothing of the running job is shown. "
        "A phase's scores wait for its last job, and the drive's health afterwards for the end of the run."
    )

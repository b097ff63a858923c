"""Checks report_baseline before a run, so that no day's work ends in a gate that can't judge it."""

import tempfile
from pathlib import Path

from ...module_utils.errors import UserError
from ..library.shelf import Shelf, ShelvedRun
from ..report import gate, setup_words
from ..vocabulary.settings import Settings
from .work import Work


def require_usable(work: Work, reproduce: bool) -> None:
    settings = work["settings"]
    if not (path := settings["report_baseline"]):
        return
    if reproduce:
        raise UserError("report_baseline does not go with reproduce.yml, whose baseline is run_from. Leave it out.")
    with tempfile.TemporaryDirectory(prefix="ssdlab-") as scratch:
        baseline = Shelf(settings["report_units"], Path(scratch)).baseline(path, "report_baseline")
    if settings["report_tolerance_pct"] is None:
        return
    gate.scores_of(baseline)
    if baseline.summary["method"]["fingerprint"] != work["fingerprint"]:
        raise UserError(
            f"report_baseline: {baseline.id} did other work than this run would, so it can't be a gate for it. "
            "Give the method and settings that its report lists under Conditions, or name another baseline."
        )
    _require_same_setup(baseline, settings)


def _require_same_setup(baseline: ShelvedRun, settings: Settings) -> None:
    """What the gate asks for beyond the fingerprint, as far as it is known without the bench."""
    drive, in_folder = baseline.manifest["drive"], bool(settings["drive_directory"])
    share = "run_sprandom_spare_pct"
    pairs: dict[str, tuple[object, object]] = {
        "drive_read_only": (bool(drive.get("read_only")), settings["drive_read_only"]),
        "drive_directory": ("file_system" in drive, in_folder),
        **({"drive_size": (baseline.variable("drive_size"), settings["drive_size"])} if in_folder else {}),
        share: (baseline.variable(share), settings["run_sprandom_spare_pct"]),
    }
    for name, (theirs, ours) in pairs.items():
        if theirs != ours:
            there, here = (setup_words.words(each or False) for each in (theirs, ours))
            raise UserError(
                f"report_baseline: {baseline.id} can't be a gate for this run, since they differ in {name}: {there} "
                f"there, and {here} here. Set it as the baseline had it, or name another baseline."
            )

"""Checks report_baseline before a run, so that no day's work ends in a gate that can't judge it."""

import os
import tempfile
from pathlib import Path

from ...module_utils.errors import UserError
from ..library.shelf import Shelf
from ..report import gate
from .work import Work


def require_usable(work: Work, reproduce: bool) -> None:
    settings = work["settings"]
    if not (path := settings["report_baseline"]):
        return
    if reproduce:
        raise UserError("report_baseline does not go with reproduce.yml, whose baseline is run_from. Leave it out.")
    try:
        with tempfile.TemporaryDirectory(prefix="ssdlab-") as scratch:
            baseline = Shelf(settings["report_units"], Path(scratch)).one(Path(os.path.realpath(path)))
    except UserError as error:
        raise UserError(f"report_baseline: {error}") from None
    if settings["report_tolerance_pct"] is None:
        return
    gate.scores_of(baseline)
    if baseline.summary["method"]["fingerprint"] != work["fingerprint"]:
        raise UserError(
            f"report_baseline: {baseline.id} did other work than this run would, so it can't be a gate for it. "
            "Give the method and settings that its report lists under Conditions, or name another baseline."
        )

"""What the controller must have. It is checked before a run, so that no report fails after a day's work."""

import importlib.util
import os
import shlex
import sys
from pathlib import Path

from ...module_utils.errors import UserError
from ...module_utils.records.files import free_bytes
from ...module_utils.records.plan import Estimate
from ...module_utils.records.standing import BALLAST_BYTES, Resources
from ..vocabulary.amounts import show_bytes

# By the name that is imported.
PACKAGES = {
    "yaml": "PyYAML",
    **{name: name for name in ("chardet", "jinja2", "jmespath", "jsonschema", "numpy", "tabulate")},
}
# Charts, the report, and the archive's second copy of them.
REPORT_BYTES = 64 * 2**20


def require_packages() -> None:
    if missing := [package for module, package in PACKAGES.items() if importlib.util.find_spec(module) is None]:
        raise UserError(
            f"The controller's Python lacks {', '.join(missing)}. Run: {shlex.quote(sys.executable)} -m pip install "
            f"{' '.join(missing)}"
        )


def require_room_for(estimates: list[Estimate], bench: Resources, results_dir: Path) -> None:
    """For runs that the bench does in turn. Each is compressed when it ends."""
    results = [estimate["result_bytes"] for estimate in estimates]
    # Each folder, and its archive beside it.
    require_room(results_dir, 2 * sum(results) + REPORT_BYTES * (len(results) - 1))
    needed = (
        sum(results)
        + max((each["bench_bytes"] - each["result_bytes"] for each in estimates), default=0)
        + BALLAST_BYTES
    )
    if bench["free_bytes"] < needed:
        raise UserError(
            f"The bench has {show_bytes(bench['free_bytes'])} free in {bench['state_root']}, and the "
            f"{'run' if len(results) == 1 else 'queue'} may need {show_bytes(needed)}. "
            "Free some space, or set run_state_dir."
        )


def require_room(results_dir: Path, result_bytes: int) -> None:
    nearest = next(place for place in (results_dir, *results_dir.parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise UserError(f"results_dir: {nearest} is not a folder that you can write to. Name another.")
    needed, free = result_bytes + REPORT_BYTES, free_bytes(results_dir)
    if free < needed:
        raise UserError(
            f"The controller has {show_bytes(free)} free in {results_dir}, and the result may need "
            f"{show_bytes(needed)}. "
            "Free some space, or set results_dir."
        )

"""One result, with all its figures."""

from pathlib import Path

from ..attached import folder as attachments
from ..figures.run_view import Run, outline
from ..figures.summary import summarise
from ..result.folder import open_result


def load(path: Path | str, units: str = "MB") -> Run:
    """A run with figures made afresh: a summary.json that is already there may say anything."""
    result = open_result(Path(path))
    figures = summarise(result)
    attached = attachments.summarise(result, figures["phases"])
    figures["warnings"] += attachments.warnings(attached)
    return Run(outline(result), {**figures, "attached": attached}, units, lambda: result)

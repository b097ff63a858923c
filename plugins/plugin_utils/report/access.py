"""What a report says of a run that did not have a whole drive to itself."""

from collections.abc import Iterator

from ..figures.run_view import Run
from ..vocabulary.units import show
from . import setup_words
from .page import Text


def unlike(theirs: Run, ours: Run) -> str:
    """A sentence, if the two did not reach their drives in the same way."""
    there, here = (setup_words.access(run).get("Access", "the whole drive") for run in (theirs, ours))
    return "" if there == here else f"Access: {there} there, and {here} here."


def opening(run: Run) -> Iterator[Text]:
    drive = run.manifest["drive"]
    if drive.get("read_only"):
        text = "The run wrote nothing, and measured the drive as it found it, with other programs free to use it."
        yield Text(text, "Read-only.", "warn")
    if "file_system" in drive:
        system = drive["file_system"]
        layers = f", through {', '.join(system['layers'])}" if system["layers"] else ""
        below = setup_words.drives_below(system, run.units) or "no drive that could be found"
        yield Text(
            f"The target was a new file of {show(drive['capacity_bytes'], 'size')} in {system['type']}, on {below}"
            f"{layers}. The figures include the file system's own work, and any other program's use of the drive, "
            "which can't be told from it.",
            "Taken through a file system.",
            "warn",
        )

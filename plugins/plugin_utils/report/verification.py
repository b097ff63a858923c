"""A verification as a report shows it: its verdict at the top, and its bad ranges in its phase."""

from collections.abc import Iterator

from ..figures import verification_words
from ..figures.run_view import Run
from ..vocabulary.units import show
from .page import Block, Table, Text

_TONES = {True: "good", False: "bad", None: "warn"}


def verdicts(run: Run) -> Iterator[Block]:
    own = {phase: found for phase in run.phases if (found := run.figures(phase).get("verification"))}
    for phase, found in own.items():
        lead, text = verification_words.verdict(found, run.units)
        tone = "bad" if found["bad_ranges"] else _TONES[found["passed"]]
        yield Text(text, f"{run.title(phase)}: {lead}" if len(own) > 1 else lead, tone)


def bad_ranges(run: Run, phase: str) -> Iterator[Block]:
    found = run.figures(phase).get("verification")
    if not (found and found["bad_ranges"]):
        return
    rows, unlisted = [], found["bad_bytes"] or 0
    for bad in found["bad_ranges"]:
        start, end = bad["start_bytes"], bad["end_bytes"]
        unlisted -= end - start
        rows.append(
            [f"{start:,}", f"{end - 1:,}", show(end - start, "bytes", run.units), verification_words.cause(bad)]
        )
    cut = f"The list is cut after {len(rows)} ranges. Another {show(unlisted, 'bytes', run.units)} beyond them is bad."
    yield Table("Bad ranges", ["First byte", "Last byte", "Size", "Found"], rows, [3], cut * found["bad_ranges_cut"])

"""The sections that attached files add to a report and to a comparison."""

from collections.abc import Iterator, Sequence

from ...attached.folder import problems
from ...figures.run_view import Run
from ...result.attached import AttachedFile
from ...vocabulary.templates import TEMPLATES
from ..contests import Contest
from ..entrants import Entrant
from ..page import Block, Items, Listing, Section, Table, Text
from . import crystaldiskmark, power, scores

BLANKS = ("scores.csv", "datasheet.yml", "power.yml")

_FILES = (
    ("*.txt", "The saved text of CrystalDiskMark 6 to 9, or of KDiskMark"),
    ("scores.csv", "The scores of 3DMark Storage and SPECworkstation, typed by hand"),
    ("power.csv", "A power analyser's export: time, and total power or each rail, with units in the header"),
    ("power.yml", "When that trace starts, with its time zone; its columns and units, if the header lacks them"),
    ("datasheet.yml", "The maker's claims, endurance and capacitors"),
)


def of_run(run: Run) -> Iterator[Section]:
    for part in (crystaldiskmark, scores, power):
        yield from part.of_run(run)


def explanation(run: Run) -> Iterator[Section]:
    files = run.summary["attached"]["files"]
    blocks: list[Block] = [
        Text(
            "Results from other tools go in the folder attached/, beside this report; make it if it is not there. "
            "They appear here, in summary.json and in comparisons once the report is rebuilt: "
            "ansible-playbook ssdlab.bench.report -e report_runs=FOLDER. ssdlab.bench does not run those tools, "
            "can't check where their results came from, and never changes a file there. All of them go into the "
            "archive."
        ),
        Table("What can be attached", ["Name", "Holds"], _FILES, [0, 1]),
        Table("In this run", ["File", "Read"], [[file["file"], _outcome(file)] for file in files], [0, 1]),
        *(Listing(f"A blank {name} to copy", (TEMPLATES / "attached" / name).read_text("utf-8")) for name in BLANKS),
    ]
    yield Section("Attached files", blocks, minor=not files)


def of_comparison(everyone: Sequence[Entrant], contests: Sequence[Contest]) -> Iterator[Section]:
    """Each of `everyone` is a drive with all its runs."""
    yield from crystaldiskmark.of_comparison(everyone)
    yield from scores.of_comparison(everyone)
    yield from power.of_comparison(everyone, contests)


def faults(runs: Sequence[tuple[str, Run]]) -> Iterator[Block]:
    if found := [f"{name}: {problem}" for name, run in runs for problem in problems(run.summary["attached"])]:
        yield Items("Attached files that need a look", found, "warn")


def _outcome(file: AttachedFile) -> str:
    if not file["read"]:
        return "no: see the warnings at the top"
    return "yes, with warnings at the top" if file["problems"] else "yes"

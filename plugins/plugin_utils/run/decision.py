"""What a command does on a bench, given the runs that it and the command's other benches already have."""

from dataclasses import dataclass
from typing import TypedDict

from ...module_utils.records.standing import Command, Standing
from ..vocabulary.queue import target_of
from ..vocabulary.settings import Settings
from . import differences
from .company import Company, ids
from .work import QueueWork, Work, runs_of

# What is asked for: the same run, one with other settings, a restart, or this very run by its id.
COLUMNS = ("same", "other", "restart", "named")
# docs/running.md shows this table, and a test compares the two. "Waiting" means that the command has unfinished work.
TABLE = {
    "none": ("start", "start", "start", "leave"),
    "running": ("follow", "refuse", "replace", "follow"),
    "interrupted": ("resume", "refuse", "replace", "resume"),
    "complete, waiting": ("follow", "follow", "replace", "follow"),
    "complete": ("follow", "replace", "replace", "follow"),
    "collected, waiting": ("keep", "keep", "start", "keep"),
    "collected": ("start", "start", "start", "keep"),
}


@dataclass(frozen=True)
class Decision:
    move: str
    # The run that the move is about: the bench's own, or the receipt of a collected one.
    subject: Standing | None
    # Why a finished bench waits, or how the settings differ.
    why: str
    # What a run that is started belongs to.
    command: Command


class Entry(TypedDict):
    work: Work
    # How it stands in a queue that is resumed.
    before: Standing | None
    leftover_uuid: str | None


def decide(bench: str, found: list[Standing], work: Work | QueueWork, company: Company) -> Decision:
    """`found` is what is `in_the_way`. A queue counts as one run."""
    settings = work["settings"]
    named = settings["run_resume"] or settings["run_give_up"]
    run = next((each for each in found if named in ids(each)), found[0] if found else None)
    chosen = _decide(bench, run, work, company)
    others = [each for each in found if each is not run and each["status"] != "complete"]
    if chosen.move == "replace" and others and not settings["run_restart"]:
        return Decision("refuse", others[0], differences.in_words(differences.between(others[0], work)), chosen.command)
    return chosen


def in_the_way(runs: list[Standing], queue: Standing | None, work: Work | QueueWork) -> list[Standing]:
    """With no target, or no namespace where several have a run, the drive role says what to choose from."""
    targets = [target_of(run["settings"]) for run in runs_of(work)]
    is_clear = all(each["path"] or (each["serial"] and ("entries" in work or len(runs) == 1)) for each in targets)
    return [*([queue] if queue and (queue["here"] or "entries" in work) else []), *(runs if is_clear else [])]


def unfinished(work: QueueWork, move: str, found: list[Standing]) -> list[Entry]:
    """What is to be checked and handed over."""
    earlier = [run for each in found for run in each.get("entries", [each])]
    resumed: list[Standing | None] = [*found[0]["entries"]] if move == "resume" else [None] * len(work["entries"])
    entries: list[Entry] = []
    for asked, before in zip(work["entries"], resumed):
        target = target_of(asked["settings"])
        left = [run["drive"].get("file_system_uuid") for run in earlier if differences.target(run) == target]
        if not before or before["status"] not in ("complete", "collected"):
            entries.append({"work": asked, "before": before, "leftover_uuid": next(filter(None, left), None)})
    return entries


def _decide(bench: str, run: Standing | None, work: Work | QueueWork, company: Company) -> Decision:
    settings = work["settings"]
    subject = run or company.finished(bench)
    differing = differences.between(subject, work) if subject else []
    waiting = company.keeps_waiting(bench, subject) if subject else None
    row = _row(subject, bool(waiting))
    column = _column(subject, settings, bool(differing), company.remembered(bench))
    move = TABLE[row][COLUMNS.index(column)] if column else "keep" if row.startswith("collected") else "leave"
    if move == "replace" and settings["run_give_up"] and subject and differences.writes_to_what_it_read(subject, work):
        # A command that names a run may do no more to the drive than that run did.
        move = "refuse"
    why = differences.in_words(differing) if move == "refuse" else None
    return Decision(move, subject, why or waiting or "", _command(bench, run, settings, company))


def _command(bench: str, run: Standing | None, settings: Settings, company: Company) -> Command:
    new = company.command_for(bench)
    if not settings["run_give_up"]:
        return new
    # The new run takes the old one's place in the command that started that.
    records = [*filter(None, [run]), *company.remembered(bench)]
    old = next((record["command"] for record in records if record["id"] == settings["run_give_up"]), None)
    return (old or new | {"starts": [bench], "unseen": []}) | {"gave_up": settings["run_give_up"]}


def _row(subject: Standing | None, waiting: bool) -> str:
    status = subject["status"] if subject else "none"
    if status in ("complete", "collected"):
        return f"{status}, waiting" if waiting else status
    return "interrupted" if status in ("stopped", "failed") else status


def _column(subject: Standing | None, settings: Settings, differs: bool, remembered: list[Standing]) -> str | None:
    """None where the command names another run."""
    started_by = (subject["command"] if subject else None) or Command()
    named = settings["run_resume"] or settings["run_give_up"]
    if not named:
        # A restart that is repeated finds its own run, which it does not give up.
        repeated = started_by.get("restart") and not differs
        return "restart" if settings["run_restart"] and not repeated else "other" if differs else "same"
    unfinished = bool(subject and subject["status"] not in ("complete", "collected"))
    if subject and named in (ids(subject) if settings["run_resume"] else [started_by.get("gave_up")]):
        return "other" if differs and unfinished else "named"
    if subject and subject["status"] != "collected":
        return "restart" if subject["id"] == settings["run_give_up"] else None
    # It was given up, and the command ended before the new run had started.
    given_up = [last["id"] for last in remembered[-1:] if last["ended_as"] != "complete"]
    return "restart" if settings["run_give_up"] in given_up else None

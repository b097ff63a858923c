"""What a command does on a bench, given the runs that it and the command's other benches already have."""

from dataclasses import dataclass

from ...module_utils.records.standing import Command, Standing
from ..vocabulary.settings import Settings
from .bundle import LABELS, RECORDED_VARIABLES
from .company import Company
from .work import Work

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


def decide(bench: str, run: Standing | None, work: Work, company: Company) -> Decision:
    settings = work["settings"]
    subject = run or company.finished(bench)
    differences = _differences(subject, work) if subject else []
    waiting = company.keeps_waiting(bench, subject) if subject else None
    row = _row(subject, bool(waiting))
    column = _column(subject, settings, bool(differences), company.remembered(bench))
    move = TABLE[row][COLUMNS.index(column)] if column else "keep" if row.startswith("collected") else "leave"
    if move == "replace" and settings["run_give_up"] and _only_reads(subject) and not settings["drive_read_only"]:
        # A command that names a run may do no more to the drive than that run did.
        move = "refuse"
    why = "\n".join(f"  {name}: {old} then, {new} now" for name, old, new in differences) if move == "refuse" else None
    return Decision(move, subject, why or waiting or "", _command(bench, run, settings, company))


def _only_reads(run: Standing | None) -> bool:
    return bool(run and run.get("variables", {}).get("drive_read_only"))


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
    if subject and (subject["id"] if settings["run_resume"] else started_by.get("gave_up")) == named:
        return "other" if differs and unfinished else "named"
    if subject and subject["status"] != "collected":
        return "restart" if subject["id"] == settings["run_give_up"] else None
    # It was given up, and the command ended before the new run had started.
    given_up = [last["id"] for last in remembered[-1:] if last["ended_as"] != "complete"]
    return "restart" if settings["run_give_up"] in given_up else None


def _differences(run: Standing, work: Work) -> list[tuple[str, object, object]]:
    settings = work["settings"]
    pairs: list[tuple[str, object, object]] = [("run_method", run["method"]["name"], work["method"]["name"])]
    # A receipt has only the fingerprint.
    if "variables" in run:
        then = {"drive_read_only": False, **run["variables"]}
        pairs += [(name, then.get(name), settings.get(name)) for name in RECORDED_VARIABLES if name not in LABELS]
        pairs += [("run_seed", run["seed"], settings["run_seed"])] if work["seed_given"] else []
    found = [(name, old, new) for name, old, new in pairs if _unordered(old) != _unordered(new)]
    if not found and run["method"]["fingerprint"] != work["fingerprint"]:
        found.append(("the method's fingerprint", run["method"]["fingerprint"][:12], work["fingerprint"][:12]))
    return [(name, _shown(old), _shown(new)) for name, old, new in found]


def _unordered(value: object) -> object:
    return sorted(value) if isinstance(value, list) else value


def _shown(value: object) -> object:
    return "not set" if value in (None, [], {}) else value

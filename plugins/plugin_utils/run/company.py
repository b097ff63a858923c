"""The benches of one command, and whether it still has unfinished work on any of them.

All that is known comes from the benches, so any controller gives the same answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypedDict

from ...module_utils.records.standing import Command, Standing


class Sighting(TypedDict):
    # The one that the bench is asked for.
    method: str
    history: list[Standing]


@dataclass(frozen=True)
class Company:
    # None for one that could not be looked at.
    benches: dict[str, Sighting | None]
    invocation: str
    now: float
    restart: bool
    # The id of the command whose work an earlier use of the role has taken up in this invocation.
    continued: str | None = None

    def remembered(self, bench: str) -> list[Standing]:
        """The receipts of the bench's target, in the order of their collection."""
        receipts = [record for record in self._history(bench) if record["here"] and record["collection"]]
        return sorted(receipts, key=_collected_at)

    def finished(self, bench: str) -> Standing | None:
        """The receipt of the target's last complete run of this method."""
        return next((record for record in self._own(bench) if record["ended_as"] == "complete"), None)

    def keeps_waiting(self, bench: str, subject: Standing) -> str | None:
        """Why this bench's finished run must not be done again yet."""
        is_ours = self._is_asked(bench, subject) and _command_id(subject) != self.invocation
        return next(self._unfinished(bench, subject), None) if is_ours and not self._is_owed(bench, "starts") else None

    def command_for(self, bench: str) -> Command:
        unseen = [name for name, seen in self.benches.items() if seen is None]
        return {
            "id": self.continued or self.invocation,
            "at": self.now,
            "benches": sorted(self.benches),
            "restart": self.restart,
            "starts": [name for name in self.benches if name == bench or not (name in unseen or self._is_kept(name))],
            "unseen": unseen,
        }

    def knows(self, run_id: str) -> bool:
        return None in self.benches.values() or any(
            run_id in (*ids(record), (record["command"] or {}).get("gave_up"))
            for bench in self.benches
            for record in self._history(bench)
        )

    def _unfinished(self, bench: str, subject: Standing) -> Iterator[str]:
        if started_by := _command_id(subject):
            if started_by == self.continued:
                yield "this command is going on with the play that started it"
            for run in filter(_is_open, self._history(bench)):
                if _command_id(run) == started_by and run["id"] != subject["id"]:
                    yield f"{run['id']} is unfinished"
        others = [name for name in self.benches if name != bench]
        yield from (f"{name} could not be asked about its run" for name in others if self.benches[name] is None)
        yield from (f"{run['id']} is unfinished" for name in others for run in self._own(name) if _is_open(run))
        # A bench that was out of reach may have had its run before that, so it has waited up to here.
        if self._is_owed(bench, "unseen"):
            return
        yield from (f"{name} has not had its run" for name in others if self._is_owed(name, "starts", "unseen"))
        for receipt in filter(None, map(self.finished, self.benches)):
            to_compare = (receipt["collection"] or {}).get("to_compare")
            if to_compare and set(to_compare) <= set(self.benches):
                yield "the comparison is not built"

    def _is_owed(self, bench: str, *lists: Literal["starts", "unseen"]) -> bool:
        """Whether this command, when it was given before, had the bench in such a list, and it has had no run since."""
        if self.benches[bench] is None or any(map(_is_open, self._own(bench))):
            return False
        # On any target, since a drive may have been swapped.
        asked = [record for record in self._history(bench) if self._is_asked(bench, record)]
        receipts = [record for record in asked if record["ended_as"] == "complete" and record["collection"]]
        commands = [record["command"] for other in self.benches for record in self._own(other) if record["command"]]
        return any(
            any(bench in command[name] for name in lists) and not any(_fulfils(each, command) for each in receipts)
            for command in commands
            if (command["benches"], command["restart"]) == (sorted(self.benches), self.restart)
        )

    def _is_kept(self, bench: str) -> bool:
        receipt = self.finished(bench)
        if not receipt or (self.restart and not (receipt["command"] or {}).get("restart")):
            return False
        return bool(self.keeps_waiting(bench, receipt))

    def _history(self, bench: str) -> list[Standing]:
        """Two benches of an inventory may be one machine."""
        records = seen["history"] if (seen := self.benches[bench]) else []
        return [record for record in records if record["here"] or record["bench"] == bench]

    def _own(self, bench: str) -> list[Standing]:
        return [record for record in self._history(bench) if record["here"] and self._is_asked(bench, record)]

    def _is_asked(self, bench: str, record: Standing) -> bool:
        return bool((seen := self.benches[bench]) and record["method"] and record["method"]["name"] == seen["method"])


def ids(run: Standing) -> list[str]:
    """A queue also answers to the ids of its entries."""
    return [each["id"] for each in (run, *run.get("entries", []))]


def _fulfils(receipt: Standing, command: Command) -> bool:
    own = receipt["command"] or Command(at=0, restart=False)
    # A restart is not content with the run that it was to replace.
    since = _collected_at(receipt) if own["restart"] or not command["restart"] else own["at"]
    return since >= command["at"] or own.get("id") == command["id"]


def _collected_at(receipt: Standing) -> float:
    return receipt["collection"]["at"] if receipt["collection"] else 0


def _is_open(record: Standing) -> bool:
    return record["status"] != "collected"


def _command_id(record: Standing) -> str | None:
    return (record["command"] or {}).get("id")

"""A checked queue, or what is left of one, made ready to hand to its bench."""

import base64
from pathlib import Path
from typing import cast

from ...module_utils.records.files import Json
from ...module_utils.records.standing import ENTRY_PREFIX, Command, Handover, Resources, Standing
from . import bundle, controller
from .launch import Launch
from .work import QueueWork

_RECORDED = ("id", "bench", "method", "variables", "seed", "drive")


class QueueLaunch:
    def __init__(
        self, name: str, work: QueueWork, bench: Resources, entries: list[Json], resume: Standing | None
    ) -> None:
        """`name` is the bench's, and `entries` are as the module run_queue documents them."""
        self._name, self._work, self._bench, self._entries, self._resume = name, work, bench, entries, resume
        if resume:
            self._id, *self._ids = (each["id"] for each in (resume, *resume["entries"]))
        else:
            methods = ["queue", *(entry["method"]["name"] for entry in work["entries"])]
            self._id, *self._ids = bundle.new_ids(name, methods, Path(work["settings"]["results_dir"]))
        self._launches = {
            _number(entry): Launch(name, entry["work"], bench, entry["drive"], entry["host"], entry["tools"])
            for entry in entries
            if "refusal" not in entry
        }

    def planned(self) -> list[tuple[int, Standing]]:
        """With the number of each."""
        found = []
        for number, launch in self._launches.items():
            manifest = cast(Json, launch.manifest(self._ids[number - 1]))
            folder = f"{self._bench['state_root']}/{ENTRY_PREFIX}{number}-{manifest['drive']['key']}"
            asked = {key: manifest[key] for key in _RECORDED} | {"folder": folder}
            found.append((number, cast(Standing, asked | {"estimate": launch.plan.data["estimate"]})))
        return found

    def require_room(self) -> None:
        """Nothing is fetched while a run is measured, so the bench holds all the results at once."""
        estimates = [launch.plan.data["estimate"] for launch in self._launches.values()]
        controller.require_room_for(estimates, self._bench, Path(self._work["settings"]["results_dir"]))

    def handover(self, command: Command | None, urls: list[str | None]) -> Json:
        """The arguments of the module on the bench."""
        asked = dict(self.planned())
        entries = [self._handover(entry, asked, command) for entry in self._entries]
        method = {"name": self._work["method"]["name"], "title": "", "fingerprint": self._work["fingerprint"]}
        record = {
            "id": self._id,
            "bench": self._name,
            "method": method,
            "command": command,
            "entries": [*asked.values()],
        }
        return {
            "root": self._bench["state_root"],
            **({"resumes": self._id} if self._resume else {"record": record}),
            "code": base64.b64encode(bundle.pack({})).decode(),
            "bundles": [entry.pop("bundle", "") for entry in entries],
            "notify_urls": [url or "" for url in urls],
            "entries": entries,
        }

    def _handover(self, entry: Json, asked: dict[int, Standing], command: Command | None) -> Handover:
        number, before = _number(entry), entry["before"]
        if "refusal" in entry:
            return {"folder": before["folder"], "refusal": entry["refusal"]}
        # One that never began is planned anew, for the bench as it is today.
        resume = before if before and before["begun"] else None
        return self._launches[number].handover(
            self._ids[number - 1], (before or asked[number])["folder"], command, resume
        )


def _number(entry: Json) -> int:
    return int(entry["work"]["settings"]["entry"])

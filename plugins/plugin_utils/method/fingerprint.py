"""A hash of what a method does to a drive. Two runs with the same one did the same work."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, TypedDict

from ...module_utils.records.step_kinds import kind_of
from ..vocabulary import amounts
from ..vocabulary.schema import Spec
from . import steps

# The variables that change the work. A reproduced run takes these, and the seed.
VARIABLES = ("run_time_scale", "run_size_scale", "run_only", "run_skip", "drive_spare_pct", "run_fio_options")
# The keys that only say how a result is shown. Every other key counts, so a new one can't be missed.
METHOD_PRESENTATION = frozenset({"format_version", "name", "title", "caveat", "source", "assumed", "overview"})
PHASE_PRESENTATION = frozenset({"title", "summary", "assumed", "figures", "scores", "weighted", "charts", "columns"})


class PhaseWork(TypedDict):
    # Of the phase and of those that it comes `after`, which are all since the last purge. They leave the drive's state.
    hash: str
    after: list[str]


def fingerprint(method: Spec, settings: Mapping[str, object]) -> str:
    variables = {name: sorted(value) if isinstance(value := settings[name], list) else value for name in VARIABLES}
    return _hash(method, method["phases"], variables)


def of_phases(method: Spec) -> dict[str, PhaseWork]:
    found: dict[str, PhaseWork] = {}
    chain: list[Spec] = []
    for phase in method["phases"]:
        first = [steps.split(step)[0] for step in phase.get("steps", [])[:1]]
        chain = [phase] if first and kind_of({"kind": first[0]}).purges else [*chain, phase]
        found[phase["name"]] = {"hash": _hash(method, chain, {}), "after": [each["name"] for each in chain[:-1]]}
    return found


def _hash(method: Spec, chosen: list[Spec], variables: Mapping[str, object]) -> str:
    phases = [
        # The order of a sweep's axes is the order of the work, so it counts.
        _without(phase, PHASE_PRESENTATION) | {"sweep": list(phase.get("sweep", {}).items())}
        for phase in chosen
    ]
    others = _without(method, METHOD_PRESENTATION | {"fio", "phases"})
    work = _canonical({"fio": method.get("fio", {}), "phases": phases, "variables": variables, "others": others})
    return hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()


def _without(table: Spec, keys: frozenset[str]) -> Spec:
    return {key: value for key, value in table.items() if key not in keys}


def _canonical(value: Any) -> Any:
    """One spelling for each quantity: 4k is 4 KiB, and 60s is 1min."""
    if isinstance(value, dict):
        return {key: _canonical(item) for key, item in value.items() if item not in ({}, [])}
    if isinstance(value, (list, tuple)):
        return [_canonical(item) for item in value]
    for read in (_amount, amounts.seconds, amounts.rate) if isinstance(value, str) else ():
        try:
            return read(value)
        except ValueError:
            continue
    return float(value) if isinstance(value, (int, float)) else value


def _amount(typed: object) -> float | str:
    amount = amounts.amount(typed)
    return f"{amount.value} of the drive" if amount.is_share and amount.value else float(amount.value)

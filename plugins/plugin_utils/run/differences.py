"""How the work that a command asks for differs from a run, or a queue, that a bench has."""

from collections.abc import Mapping
from typing import Any, cast

from ...module_utils.records.standing import Standing
from ..vocabulary.queue import target_of
from .bundle import LABELS, RECORDED_VARIABLES
from .work import QueueWork, Work, runs_of

# What, and its values then and now.
Difference = tuple[str, object, object]


def between(run: Standing, work: Work | QueueWork) -> list[Difference]:
    # A receipt in brief has only its method's name and fingerprint, which for a queue cover the entries.
    if ("entries" not in run and "entries" not in work) or "folder" not in run:
        return _of_one(run, cast(Work, work))
    then = f"a queue of {len(run['entries'])}" if "entries" in run else "one run"
    now = f"a queue of {len(runs_of(work))}" if "entries" in work else "one run"
    if then != now:
        return [("the work", then, now)]
    found: list[Difference] = []
    for number, (entry, asked) in enumerate(zip(run["entries"], runs_of(work)), 1):
        old, new = (
            " ".join(map(str, filter(None, each.values()))) for each in (target(entry), target_of(asked["settings"]))
        )
        own = [("the drive", old, new)] * (old != new) + _of_one(entry, asked)
        found += [(f"entry {number}, {name}", old, new) for name, old, new in own]
    return found


def _of_one(run: Standing, work: Work) -> list[Difference]:
    settings = work["settings"]
    pairs: list[Difference] = [("run_method", run["method"]["name"], work["method"]["name"])]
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


def in_words(differences: list[Difference]) -> str:
    return "\n".join(f"  {name}: {old} then, {new} now" for name, old, new in differences)


def writes_to_what_it_read(old: Standing, work: Work | QueueWork) -> bool:
    if "entries" not in old and "entries" not in work:
        return bool(old.get("variables", {}).get("drive_read_only")) and not work["settings"]["drive_read_only"]
    then = [(target(run), run.get("variables", {}).get("drive_read_only")) for run in old.get("entries", [old])]
    now = [(target_of(run["settings"]), run["settings"]["drive_read_only"]) for run in runs_of(work)]
    return any(not reads and (target, True) in then and (target, False) not in then for target, reads in now)


def target(run: Standing) -> dict[str, Any]:
    """As it was typed."""
    request: Mapping[str, Any] = run["drive"].get("request", {})
    return target_of({f"drive_{name}": request.get(name) for name in ("serial", "namespace", "path", "directory")})

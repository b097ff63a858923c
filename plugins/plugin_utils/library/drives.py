"""Which runs are of one drive, and what each drive is called."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypeVar

from ...module_utils.text import capacity
from ..charts import palette
from ..charts.model import Pen
from ..figures.run_view import Run
from ..method.fingerprint import PhaseWork
from .shelf import ShelvedRun

_Thing = TypeVar("_Thing")


@dataclass(eq=False)
class Unit:
    """One physical drive."""

    # Oldest first.
    runs: list[ShelvedRun]
    # All that a user may call it: its recorded names, model, serial, benches and runs. No report shows these.
    aliases: dict[ShelvedRun, set[str]]


@dataclass(eq=False)
class Drive:
    """A unit as a review shows it. Two firmwares of a unit are two of these."""

    unit: Unit
    runs: list[ShelvedRun]
    name: str
    baseline: bool = False
    highlighted: bool = False
    pen: Pen = field(default=palette.CONTEXT)

    @property
    def firmware(self) -> str:
        return _joined(run.firmware for run in self.runs)

    def naming(self, run: ShelvedRun) -> str:
        """One of its runs, in as few words as tell it from the others."""
        alike = [each for each in self.runs if each.method_name == run.method_name]
        return self.name if len(self.runs) == 1 else f"{self.name}, {run.id if len(alike) > 1 else run.method_name}"


def grouped(things: Iterable[_Thing], key: Callable[[_Thing], Hashable]) -> list[list[_Thing]]:
    groups: dict[Hashable, list[_Thing]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return list(groups.values())


def folded(name: object) -> str:
    return " ".join(str(name or "").casefold().split())


def given_name(run: Run, names: Mapping[str, str]) -> str | None:
    """What report_names calls a run's drive."""
    known = {folded(key): name for key, name in names.items()}
    return known.get(folded(run.manifest["drive"].get("serial"))) or known.get(folded(run.summary["drive"]["name"]))


def units(runs: Iterable[ShelvedRun], names: Mapping[str, str]) -> list[Unit]:
    """This also gives each run the name that report_names has for it."""
    by_serial = {folded(key) for key in names}

    def key(run: ShelvedRun) -> Hashable:
        drive = run.manifest["drive"]
        if folded(drive.get("serial")) in by_serial:
            return folded(run.name)
        if drive.get("serial"):
            return drive["serial"], drive.get("model"), str(drive.get("namespace")), capacity(drive["capacity_bytes"])
        # With no serial, a name that somebody chose is all there is to go by.
        return folded(run.name) if _is_named(run) else (run.name, run.manifest["bench"])

    in_order = sorted(runs, key=lambda run: run.started)
    for run in in_order:
        run.name = given_name(run, names) or run.name
    return [Unit(own, {run: _aliases(run) for run in own}) for own in grouped(in_order, key)]


def drives(of: Iterable[Unit], baseline: ShelvedRun | None, prefixes: tuple[str, str]) -> list[Drive]:
    """`prefixes` go before the name of the baseline, and of the others."""
    found = []
    for unit in of:
        if baseline in unit.runs and baseline:
            found.append(Drive(unit, [baseline], baseline.name, baseline=True))
        found += [Drive(unit, own, _name(own)) for own in _variants([run for run in unit.runs if run is not baseline])]
    _tell_apart(found, lambda drive: drive.firmware and f"firmware {drive.firmware}")
    for drive in found if baseline else ():
        drive.name = prefixes[not drive.baseline] + drive.name
    _tell_apart(found, lambda drive: _joined(run.manifest["bench"] for run in drive.runs))
    _tell_apart(found, lambda drive: _joined(run.manifest["drive"].get("serial") for run in drive.runs))
    _tell_apart(found, lambda drive: f"{datetime.fromtimestamp(drive.runs[0].started, UTC):%Y-%m-%d}")
    _tell_apart(found, lambda drive: f"drive {[each for each in found if each.name == drive.name].index(drive) + 1}")
    return found


def _variants(runs: list[ShelvedRun]) -> list[list[ShelvedRun]]:
    """Firmwares, and names that the user typed, part a unit's runs where those would else pass for repeats."""
    named = [run for run in runs if _is_named(run)]
    traits: list[Callable[[ShelvedRun], Hashable]] = [
        lambda run: run.firmware,
        lambda run: folded(run.name if _is_named(run) else _name(named) if named else ""),
    ]
    groups = [runs] if runs else []
    for trait in traits:
        groups = [part for group in groups for part in (grouped(group, trait) if _clash(group, trait) else [group])]
    return groups


def _clash(runs: Sequence[ShelvedRun], trait: Callable[[ShelvedRun], Hashable]) -> bool:
    works = Counter(work for work, _ in {(each["hash"], trait(run)) for run in runs for each in _measured(run)})
    methods = Counter(method for method, _ in {(run.method_name, trait(run)) for run in runs})
    return max([*works.values(), *methods.values()]) > 1


def _measured(run: ShelvedRun) -> list[PhaseWork]:
    return [work for phase, work in run.work.items() if run.points(phase)]


def _is_named(run: Run) -> bool:
    return bool(run.variable("drive_name")) or run.name != run.summary["drive"]["name"]


def _name(runs: Sequence[ShelvedRun]) -> str:
    """That of report_names, else the latest that was typed, else the latest."""
    return max(reversed(runs), key=lambda run: (run.name != run.summary["drive"]["name"], _is_named(run))).name


def _aliases(run: ShelvedRun) -> set[str]:
    drive = run.manifest["drive"]
    known = (run.name, run.summary["drive"]["name"], drive.get("model"), drive.get("serial"), run.manifest["bench"])
    return {folded(alias) for alias in (*known, run.id) if alias}


def _joined(values: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, values)))


def _tell_apart(everyone: Sequence[Drive], detail: Callable[[Drive], str]) -> None:
    for twins in grouped(everyone, lambda drive: drive.name):
        details = [detail(twin) for twin in twins] if len(twins) > 1 else []
        for twin, own in zip(twins, details if len(set(details)) > 1 else ()):
            twin.name += f" ({own})" if own else ""

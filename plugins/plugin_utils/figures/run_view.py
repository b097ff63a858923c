"""A result with its figures, as charts and reports look at it."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, NamedTuple

from ...module_utils.records.journal import Line
from ...module_utils.records.manifest import Manifest
from ...module_utils.records.plan import PlannedPhase
from ..result.folder import Result
from ..result.summary import PhaseSummary, Point, Summary
from ..vocabulary import metrics
from ..vocabulary.chart_kinds import CHART_KINDS
from ..vocabulary.quantities import AXES, Quantity, quantity
from ..vocabulary.schema import Spec
from ..vocabulary.units import show
from . import series
from .warning_kinds import WARNING_KINDS, in_words

_NOT_MEASURED = {
    "skipped": "Skipped",
    "not_run": "Not run",
    "failed": "Failed",
    "stopped": "Stopped",
    "running": "Unfinished",
}
_KEPT_SAMPLES = 2_000_000
_NAMING_AXES = ("x", "series", "label_by", "columns", "where", "except", "compare")


class Score(NamedTuple):
    phase: str
    name: str
    spec: Spec
    metric: str
    value: Any
    why_missing: str
    without_sync: bool = False

    @property
    def title(self) -> str:
        return str(self.spec.get("title", self.name)) + ", without the sync" * self.without_sync

    @property
    def quantity(self) -> Quantity:
        return quantity(self.metric)

    def shown(self, units: str) -> str:
        return self.why_missing if self.value is None else show(self.value, self.quantity.dimension, units)

    @property
    def verdict(self) -> str:
        if self.value is None or not metrics.PASS_LIMITS.keys() & self.spec:
            return ""
        return "pass" if metrics.passes(self.spec, self.value) else "fail"


class Outline(NamedTuple):
    """What a report needs of a result's records, short of its plan and journal."""

    manifest: Manifest
    method: Spec
    # Those of each phase's sweep, then the load of its search, which only the journal has.
    axes: dict[str, list[str]]
    queue_tags: int | None


def outline(result: Result) -> Outline:
    axes = {each["name"]: list(each.get("axes") or []) for each in result.plan["phases"]}
    for line in result.steps.values():
        axes[line["phase"]] += [key for key in line.get("point") or {} if key not in axes[line["phase"]]]
    return Outline(result.manifest, result.method, axes, result.queue_tags)


class Run:
    def __init__(self, about: Outline, summary: Summary, units: str, opened: Callable[[], Result]) -> None:
        """`opened` is called only for what the figures don't hold, so a large comparison opens few results."""
        self.outline = about
        self.manifest, self.method, self._axes, self.queue_tags = about
        self.summary, self.units, self._opened = summary, units, opened
        self.id, self.damage = self.manifest["id"], summary["damage"]
        self.name, self.rehearsal = summary["drive"]["name"], summary["drive"]["rehearsal"]
        self.simulated = summary["drive"]["simulated"]
        # The method's phases that this run has figures or a status for, less those for the other way to open a drive.
        other_way = "writable" if self.manifest["drive"].get("read_only") else "read_only"
        self.phases: dict[str, Spec] = {
            each["name"]: each
            for each in self.method["phases"]
            if each["name"] in summary["phases"] and each.get("only_if") != other_way
        }
        self._samples: dict[int, series.Samples | None] = {}

    @property
    def result(self) -> Result:
        return self._opened()

    @property
    def steps(self) -> dict[str, Line]:
        return self.result.steps

    def variable(self, name: str, default: Any = None) -> Any:
        value = self.manifest["variables"].get(name)
        return default if value is None else value

    def title(self, phase: str) -> str:
        return str(self.phases.get(phase, {}).get("title", phase))

    def charts(self, phase: str | None) -> list[Spec]:
        """Those of a phase, or with None of the overview, with {phase} and `load` replaced by what they stand for."""
        specs = []
        for typed in self.phases[phase].get("charts", []) if phase else self.method.get("overview", []):
            spec = self.with_load(typed, phase or typed["from"][0]["phase"])
            for key in spec.keys() & {"from", "beside"}:
                spec[key] = [self.with_load(source, source["phase"]) for source in spec[key]]
            specs.append(spec | {"title": spec["title"].replace("{phase}", self.title(phase))} if phase else spec)
        for name, kind in CHART_KINDS.items() if phase else ():
            listed = any(name in (spec["kind"], spec["name"]) for spec in specs)
            if kind.implied_by and kind.implied_by[0] in self.figures(phase or "") and not listed:
                specs.insert(0, {"name": name, "kind": name, "title": kind.implied_by[1]})
        return specs

    def with_load(self, spec: Spec, phase: str) -> Spec:
        """A copy in which the axis `load` has the name that the phase gives its last axis."""

        def named(axes: Any) -> Any:
            if isinstance(axes, dict):
                return {named(axis): wanted for axis, wanted in axes.items()}
            if isinstance(axes, list):
                return [named(axis) for axis in axes]
            return self.axes(phase)[-1] if axes == "load" and self.axes(phase) else axes

        return {key: named(value) if key in _NAMING_AXES else value for key, value in spec.items()}

    def figures(self, phase: str) -> PhaseSummary:
        return self.summary["phases"].get(phase, {})

    def points(self, phase: str, of: str = "points") -> list[Point]:
        figures = self.figures(phase)
        if of == "points":
            return list(figures.get("points", []))
        # A weighted value is no steadier than its parts.
        unstable = [point for point in figures.get("points", []) if point.get("stable") is False]
        return [
            {
                **row,
                "stable": not any(
                    all(part.get(axis) == row.get(axis) for axis in AXES.keys() & row) for part in unstable
                ),
            }
            for row in figures.get("weighted", [])
        ]

    def planned(self, phase: str) -> PlannedPhase | None:
        return next((each for each in self.result.plan["phases"] if each["name"] == phase), None)

    def axes(self, phase: str) -> list[str]:
        return self._axes.get(phase, [])

    def samples(self, point: Point) -> series.Samples | None:
        """Those of the last few points are kept, since a phase draws several charts from the same."""
        if id(point) not in self._samples:
            if sum(len(each.time_s) for each in self._samples.values() if each) > _KEPT_SAMPLES:
                self._samples.clear()
            self._samples[id(point)] = series.samples(self.result, point)
        return self._samples[id(point)]

    def forget_samples(self) -> None:
        self._samples.clear()

    def trouble(self, phase: str) -> str:
        """Why a phase is not complete; empty if it is."""
        figures = self.figures(phase)
        if figures.get("status") == "complete":
            return ""
        word = _NOT_MEASURED.get(figures.get("status", ""), "Not in this method")
        return f"{word}: {figures['reason']}" if figures.get("reason") else word

    def disturbances(self, phases: Collection[str]) -> str:
        """The warnings about these phases that a chart can't show by itself, and so must carry in words."""
        return "; ".join(WARNING_KINDS[kind].on_charts for kind in self._disturbed_by(phases))

    def doubts(self, score: Score) -> str:
        """The same in a few words, so that a score never stands alone where its phase has such a warning."""
        kinds = self._disturbed_by([score.phase]) if score.value is not None else []
        kinds = [kind for kind in kinds if not WARNING_KINDS[kind].only_latency or metrics.is_io_latency(score.metric)]
        return f"warning: {in_words(kinds)}" if kinds else ""

    def warnings_on(self, phase: str, metric: str = "") -> list[str]:
        """Every kind of warning that bears on this figure of a phase, those that a chart shows too."""
        kinds = {each["kind"] for each in self.summary["warnings"] if each["phase"] in (None, phase)}
        timed = quantity(metric).dimension == "latency"
        return [name for name, kind in WARNING_KINDS.items() if name in kinds and (timed or not kind.only_latency)]

    def _disturbed_by(self, phases: Collection[str]) -> list[str]:
        kinds = {each["kind"] for each in self.summary["warnings"] if each["phase"] is None or each["phase"] in phases}
        return [name for name, kind in WARNING_KINDS.items() if kind.on_charts and name in kinds]

    def syncs(self, phase: str) -> bool:
        """Whether the phase measured writes that a sync of their own followed."""
        return any("sync_us" in point and point.get("read_pct") != 100 for point in self.points(phase))

    def scores(self, phase: str | None = None) -> list[Score]:
        return [
            Score(
                name,
                key,
                spec,
                self._unit(name, key),
                self.figures(name).get("scores", {}).get(key),
                self.trouble(name) or self.figures(name)["missing"].get(key) or "Not measured",
                metrics.is_io_latency(self._unit(name, key)) and self.syncs(name),
            )
            for name, each in self.phases.items()
            if phase in (None, name)
            for key, spec in each.get("scores", {}).items()
        ]

    def _unit(self, phase: str, score: str) -> str:
        return str(self.figures(phase).get("units", {}).get(score, score))

    @property
    def scaling(self) -> str:
        scales = (("times", self.variable("run_time_scale", 1)), ("sizes", self.variable("run_size_scale", 1)))
        return ", ".join(f"{what} × {scale}" for what, scale in scales if scale != 1)

    @cached_property
    def stamp(self) -> str:
        """What every chart of this run must admit."""
        count = len(self.summary["deviations"])
        parts = ["REHEARSAL, not a drive's result"] if self.rehearsal else []
        if self.scaling:
            parts.append(f"{'scaled' if parts else 'SCALED RUN'}: {self.scaling}")
        if count and not parts:
            names = ", ".join(dict.fromkeys(str(each["what"])[:40] for each in self.summary["deviations"][:4]))
            parts.append(f"NOT EXACT, {count} deviation{'s' * (count != 1)}: {names}{', …' * (count > 4)}")
        if self.damage:
            parts.append("FILES DAMAGED OR EDITED")
        parts += ["READ-ONLY"] * bool(self.manifest["drive"].get("read_only"))
        parts += ["THROUGH A FILE SYSTEM"] * ("file_system" in self.manifest["drive"])
        return " · ".join(["SIMULATED, nothing was measured"] * self.simulated + parts)

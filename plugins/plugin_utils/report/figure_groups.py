"""Every figure of a summary, in groups that share their place: a point, a stage, a claim."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ..result.attached import Attached, Claim, Datasheet, MeanOfCovered, PointPower, Power
from ..result.findings import AfterCache, Settling, Stalls
from ..result.summary import PhaseSummary, Point, Summary
from ..vocabulary import metrics
from ..vocabulary.quantities import DIRECTIONS, ON_EVERY_POINT, POINT_KEYS
from .figure_units import unit_of

AXES = tuple(dict.fromkeys(("pass", *ON_EVERY_POINT, *POINT_KEYS.values(), "write_cache")))
PLACE = (*AXES, "load_name", "load", "trial", "stage", "repeat", "file", "entry", "tool", "fill_pct")

_UNEXPLAINED = "Not measured, or not found."
_NOT_A_LOAD = {*AXES, *Point.__annotations__, *PointPower.__annotations__}
# Where one of these is null, each figure in it is missing.
_NESTED = {"after_cache": AfterCache, "settling": Settling, "stalls": Stalls}
_READ_PCT = {"read": 100, "write": 0}


class Figure(NamedTuple):
    name: str
    value: float | None
    unit: str
    reason: str = ""
    caveat: str = ""


class Group(NamedTuple):
    source: str
    # None for what belongs to the whole run, or to no run.
    phase: str | None
    # By the keys of PLACE. Any other is ignored.
    place: Mapping[str, object]
    figures: Iterable[Figure]


def groups(summary: Summary) -> Iterator[Group]:
    for name, phase in summary["phases"].items():
        yield Group("score", name, {}, _scores(phase))
        yield from _points(name, phase)
        yield from _findings(name, phase)
    attached = summary["attached"]
    yield from _other_tools(attached)
    if attached["power"]:
        yield from _power(attached["power"])
    if attached["datasheet"]:
        yield from _datasheet(attached["datasheet"])


def _figure(name: str, value: float | None, unit: str, reason: str | None = None, caveat: str = "") -> Figure:
    return Figure(name, None, unit, reason or _UNEXPLAINED) if value is None else Figure(name, value, unit, "", caveat)


def _numbers(
    record: Mapping[str, Any], but: Iterable[str] = (), prefix: str = "", reason: str | None = None
) -> Iterator[Figure]:
    """Each number or flag in it, and each null that stands for one. So a new figure needs only its unit."""
    reason, skipped = record.get("reason") or reason, set(but)
    for key, value in record.items():
        if key in skipped:
            continue
        name = prefix + key
        if isinstance(value, (int, float)):
            yield Figure(name, value, unit_of(name))
        elif isinstance(value, dict):
            yield from _numbers(value, (), f"{name}.", reason)
        elif value is None and key in _NESTED:
            yield from _numbers(dict.fromkeys(_NESTED[key].__annotations__), (), f"{name}.", reason)
        elif value is None and (unit := unit_of(name)):
            yield _figure(name, None, unit, reason)


def _scores(phase: PhaseSummary) -> Iterator[Figure]:
    for name, value in phase["scores"].items():
        # What has no unit is the load of a search, by the method's name for it.
        unit = unit_of(phase["units"][name]) or unit_of("load")
        yield _figure(name, value, unit, phase["reason"] or phase["missing"].get(name))


def _placed(points: Iterable[Mapping[str, Any]]) -> Iterator[tuple[dict[str, Any], Mapping[str, Any]]]:
    """The points of one phase, each after its place. A search may try one load twice, so its trials are numbered."""
    trials = 0
    for point in points:
        place = {axis: point.get(axis) for axis in AXES}
        if "passed" in point:
            trials += 1
            load = next((key for key in point if key not in _NOT_A_LOAD), None)
            place |= {"trial": trials, "load_name": load, "load": point[load] if load else None}
        yield place, point


def _points(name: str, phase: PhaseSummary) -> Iterator[Group]:
    for place, point in _placed(phase["points"]):
        yield Group("point", name, place, _of_point(point, place))
        for number, iops in enumerate(point.get("runs") or (), 1):
            yield Group("repeat", name, place | {"repeat": number}, _numbers({"iops": iops}))
        for number, stage in enumerate(point.get("stages") or (), 1):
            yield Group("stage", name, place | {"stage": number}, _numbers(stage))
    for skipped in phase["skipped_points"]:
        rates = _numbers({"iops": None, "bw_bytes_s": None}, reason=skipped["reason"])
        yield Group("point", name, skipped["point"], rates)
    for row in phase.get("weighted", []):
        yield Group("weighted", name, row, _numbers(row, AXES, reason="One of its parts is missing."))


def _of_point(point: Mapping[str, Any], place: Mapping[str, Any]) -> Iterator[Figure]:
    parts = {"": point, **{f"{way}.": point[way] for way in DIRECTIONS if point.get(way)}}
    rough = {
        prefix + (key if key.startswith("sync_") else f"lat_us.{key}")
        for prefix, part in parts.items()
        for key in part.get("few_samples") or ()
    }
    has_backlog = any(part.get("backlog") for part in parts.values())
    for figure in _numbers(point, (*AXES, place.get("load_name") or "")):
        if has_backlog and metrics.backlogged(point, figure.name):
            withheld = "It is withheld: a backlog of the offered load spoils it."
            yield _figure(figure.name, figure.value, figure.unit, withheld, "backlog")
        elif figure.name in rough:
            yield _figure(figure.name, figure.value, figure.unit, figure.reason, "few_samples")
        else:
            yield figure._replace(reason=point.get("why") or "") if figure.name == "passed" else figure


def _findings(name: str, phase: PhaseSummary) -> Iterator[Group]:
    for knee in phase.get("knees", []):
        yield Group("knee", name, knee["point"], _numbers(knee, ["point"]))
    for recovery in phase.get("recovery", []):
        yield Group("recovery", name, recovery["point"], _numbers(recovery, ["point"]))
    for scan in phase.get("scans", []):
        yield Group("scan", name, scan["point"], _numbers(scan, ["point", "slow_regions"]))
        for number, region in enumerate(scan["slow_regions"] or (), 1):
            yield Group("slow_region", name, scan["point"] | {"entry": number}, _numbers(region))
    own = {key: value for key, value in phase.items() if not isinstance(value, dict)}
    yield Group("phase", name, {}, _numbers(own | {"reason": phase.get("write_amplification_reason")}))


def _other_tools(attached: Attached) -> Iterator[Group]:
    files = {each["file"]: each for each in attached["crystaldiskmark_files"]}
    for number, test in enumerate(attached["crystaldiskmark"], 1):
        file = files[test["file"]]
        reads = _READ_PCT.get(test["direction"], file["mix_read_pct"])
        place = {**test, "entry": number, "read_pct": reads, "fill_pct": file["used_pct"]}
        caveat = "zeros_as_data" * bool(test["zeros"])
        figure = _figure("bw_bytes_s", test["bw_bytes_s"], unit_of("bw_bytes_s"), caveat=caveat)
        yield Group("crystaldiskmark", None, place, [figure])
    for score in attached["scores"]:
        yield Group("typed_score", None, score, [Figure(score["workload"], score["score"], "score")])


def _power(power: Power) -> Iterator[Group]:
    def mean(kind: str, found: MeanOfCovered) -> Figure:
        caveat = "partly_covered" * (found["covered_steps"] < found["steps"])
        return _figure(f"{kind}.mean_w", found["mean_w"], unit_of("mean_w"), found["reason"], caveat)

    file = {"file": power["file"]}
    yield Group("power", None, file, [mean("rest", power["rest"])])
    for name, means in power["phases"].items():
        yield Group("power", name, file, [mean(kind, found) for kind, found in means.items()])
        for place, point in _placed(each for each in power["points"] if each["phase"] == name):
            yield Group("power", name, place | file, _numbers(point, (*AXES, "passed", place.get("load_name") or "")))


def _datasheet(sheet: Datasheet) -> Iterator[Group]:
    for number, claim in enumerate(sheet["claims"], 1):
        by = claim["measured_by"]
        place = {**claim, "entry": number, "file": (by and by["file"]) or sheet["file"]}
        yield Group("claim", by["phase"] if by else None, place, _of_claim(claim))
    yield Group("datasheet", None, {"file": sheet["file"]}, _numbers(sheet, reason="The datasheet does not give it."))


def _of_claim(claim: Claim) -> Iterator[Figure]:
    caveat = "few_samples" if claim["measured_by"] and claim["measured_by"]["few_samples"] else ""
    values = {key: metrics.value(claim, key) for key in ("claimed", "measured", "measured_pct", "met")}
    for key, value in values.items():
        name = f"{claim['metric']}.{key}"
        yield _figure(name, value, unit_of(name), claim["reason"], "" if key == "claimed" else caveat)

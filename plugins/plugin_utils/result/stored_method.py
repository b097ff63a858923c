"""The method in a result, read for its report and never checked as a method to run.

The rules for writing a method may tighten, and a stored one must open all the same. So this shape has only what
figures and charts read, and takes its choices from what they can do. It may be loosened, and never tightened.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils.errors import UserError
from ..method import coherence_charts, document, load
from ..vocabulary.chart_kinds import CHART_KINDS
from ..vocabulary.metrics import PASS_LIMITS
from ..vocabulary.quantities import ASKED_FIGURES
from ..vocabulary.references import COLUMN, points
from ..vocabulary.schema import Kind, Schema, Spec, array, each, listed, named, record, text_like, when
from ..vocabulary.score_kinds import SCORE_KINDS
from . import shapes


def _kinds(common: Schema, kinds: Mapping[str, Kind]) -> Schema:
    """The keys of another kind would mislead this one's reader."""
    absent: Schema = {key: {"not": {}} for kind in kinds.values() for key in (*kind.needs, *kind.may)}
    own = [
        when("kind", key, record({**kind.needs}, absent | {**kind.needs, **kind.may})) for key, kind in kinds.items()
    ]
    return {**record({"kind": {"enum": list(kinds)}}), "allOf": [common, *own]}


_TEXT: Schema = {"type": "string", "maxLength": 2000}
_FLAG: Schema = {"type": "boolean"}
_NUMBER: Schema = {"type": "number"}
_KEY: Schema = {"type": "string", "pattern": "^[a-z][a-z0-9_]{0,63}$"}
_SCORE = _kinds(record({"title": _TEXT}, {"headline": _FLAG, **dict.fromkeys(PASS_LIMITS, _NUMBER)}), SCORE_KINDS)
_SELECTION = {**each(points(""), "where except"), "label": _TEXT}
_SOURCES = each(listed("", record({"phase": _KEY}, _SELECTION), at_most=16), "from beside")
_CHART = _kinds(
    record({"name": _KEY, "title": _TEXT}, {"compare": {"anyOf": [_FLAG, points("")]}, **_SOURCES, **_SELECTION}),
    CHART_KINDS,
)
_PHASE = record(
    {"name": text_like("[a-z][a-z0-9_]{0,63}"), "title": _TEXT},
    {
        "summary": _TEXT,
        "assumed": array(_TEXT),
        "steps": array({"properties": {"search": record({"passes": record({}), "load": _KEY})}}),
        "figures": array({"enum": list(ASKED_FIGURES)}),
        "scores": named("", _KEY, _SCORE, 64),
        "weighted": record({"over": _KEY, "weights": listed("", {**_NUMBER, "minimum": 0, "maximum": 1}, 1, 1000)}),
        "charts": listed("", _CHART, 0, 24),
        "columns": listed("", COLUMN, at_most=16),
    },
)
_METHOD = record(
    {"phases": listed("", _PHASE, at_most=200)},
    {
        "caveat": _TEXT,
        "source": record({}, each(_TEXT, "title author url revision")),
        "assumed": array(_TEXT),
        "overview": listed("", {**_CHART, "required": ["kind", "from"]}, 0, 24),
    },
)


def read(path: Path) -> document.Document:
    stored = document.read(path.read_bytes(), str(path), document.WRITTEN_OUT)
    if fault := _fault(stored.data):
        raise UserError(
            f"{path} is damaged: {fault}. Restore the file from a copy of the result, or if a later release of "
            "ssdlab.bench wrote it, upgrade."
        )
    return stored


def require_storable(method: Spec) -> None:
    """Write the method out and read it back, as its result will."""
    try:
        back = document.read(load.Method(method).as_yaml().encode(), "method.yml", document.WRITTEN_OUT).data
    except UserError:
        raise UserError(f"{method['name']}: {load.TOO_LONG}") from None
    fault = _fault(back) if back == method else "a value of it does not come back from YAML as it was"
    if fault := fault or shapes.fault({"title": method["title"]}, {}):
        raise UserError(f"{method['name']}: a result could not hold this method: {fault}. Change or remove that.")


def _fault(method: Any) -> str | None:
    if misfit := shapes.misfit(method, _METHOD):
        return misfit
    if len({phase["name"] for phase in method["phases"]}) < len(method["phases"]):
        return "two phases have one name"
    return next((problem.partition(". ")[0] for _, problem in coherence_charts.loose_ends(method)), None)

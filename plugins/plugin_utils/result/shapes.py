"""What a result's manifest, plan and journal must look like. Unknown keys pass, since later releases may add some."""

from __future__ import annotations

from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from ...module_utils.errors import UserError

Schema = dict[str, Any]

_DEEPEST = 24
_LARGEST = 2**64
_SMALLEST = 1e-12


def _object(required: Schema, optional: Schema | None = None) -> Schema:
    return {"type": "object", "required": list(required), "properties": {**required, **(optional or {})}}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _or_null(schema: Schema) -> Schema:
    return {**schema, "type": [schema["type"], "null"]}


def _each(schema: Schema, keys: str) -> Schema:
    return dict.fromkeys(keys.split(), schema)


def _when(key: str, value: Any, then: Schema) -> Schema:
    return {"if": {"properties": {key: {"const": value}}, "required": [key]}, "then": then}


def _text_like(pattern: str) -> Schema:
    # $ also matches before a last newline.
    return {"type": "string", "pattern": f"^{pattern}$", "not": {"type": "string", "pattern": "\n"}}


_TEXT: Schema = {"type": "string"}
_FLAG: Schema = {"type": "boolean"}
_AMOUNT: Schema = {"type": "number", "minimum": 0}
_COUNT: Schema = {"type": "integer", "minimum": 1}
_TIME: Schema = {"type": "number", "minimum": 0, "maximum": 2**35}
_NAME = _text_like("[a-z][a-z0-9_]{0,63}")
_RAW_PATH = _text_like("raw(/[A-Za-z0-9_][A-Za-z0-9_.=+-]{0,200}){1,4}")
_ANY_TEXT, _ANY_FLAG, _ANY_AMOUNT = _or_null(_TEXT), _or_null(_FLAG), _or_null(_AMOUNT)

_POINT: Schema = {
    "type": "object",
    "propertyNames": _NAME,
    "properties": {"pattern": _TEXT},
    "additionalProperties": _AMOUNT,
}
_READINGS = {
    **_each({"type": ["number", "null"]}, "temperature_c warning_limit_c critical_limit_c"),
    **_each(_ANY_AMOUNT, "throttle_events throttle_seconds media_errors written_bytes read_bytes used_pct"),
    **_each(_ANY_AMOUNT, "power_on_hours warning_minutes critical_minutes"),
}
_HEALTH = _or_null(_object({}, _READINGS))
_LINK = _or_null(_object({}, _each(_ANY_FLAG, "downgraded cpu_attached")))

MANIFEST = _object(
    {
        "format_version": _COUNT,
        "id": _TEXT,
        "bench": _TEXT,
        "method": _object(_each(_TEXT, "name title fingerprint")),
        "variables": _object(
            {},
            {
                **_each(_ANY_TEXT, "drive_name run_notes drive_purge report_units"),
                **_each(_ANY_AMOUNT, "run_time_scale run_size_scale drive_spare_pct"),
                **_each(_or_null(_list(_TEXT)), "run_only run_skip host_accept"),
                "run_fio_options": _or_null(_object({})),
            },
        ),
        "host": _object(
            {
                "facts": _object({}, _each(_ANY_AMOUNT, "cpus ram_bytes ram_available_bytes")),
                "conditions": _list(_object({"name": _TEXT, "expected": {}, "actual": {}, "met": _ANY_FLAG})),
            }
        ),
        "drive": _object(
            {"capacity_bytes": _COUNT, "rehearsal": _FLAG},
            {
                **_each(_ANY_TEXT, "kind path serial model firmware purge"),
                **_each(_ANY_AMOUNT, "logical_block_bytes indirection_unit_bytes preferred_write_bytes queue_tags"),
                "link": _LINK,
            },
        ),
        "tools": _object({"fio": _object({"version": _TEXT}, {"pinned": _FLAG})}),
        "deviations": _list(_object({"what": _TEXT, "expected": {}, "actual": {}})),
        "run": _object(
            {"status": {"enum": ["complete", "stopped", "failed"]}},
            {"reason": _ANY_TEXT, **_each(_or_null(_TIME), "started ended")},
        ),
    },
    {"smart": _object({}, _each(_HEALTH, "before after")), "link_after": _LINK, "collection_version": _TEXT},
)

_REPEAT: Schema = {
    **_or_null(_object({"rule": {"enum": ["rse", "fixed", "rounds"]}})),
    "allOf": [
        _when("rule", "rse", _object({**_each(_COUNT, "at_least at_most window"), "below_pct": _AMOUNT})),
        _when(
            "rule",
            "fixed",
            _object(
                {"times": _COUNT},
                {
                    "warm_up": {"type": "integer", "minimum": 0},
                    "report": {"enum": ["median", "mean", "trimmed_mean", "best"]},
                },
            ),
        ),
        _when(
            "rule",
            "rounds",
            _object({**_each(_COUNT, "at_most window"), **_each(_AMOUNT, "span_pct change_pct"), "track": _POINT}),
        ),
    ],
}
_REPEAT["allOf"] = [{"if": {"type": "object"}, "then": rule} for rule in _REPEAT["allOf"]]

PLAN = _object(
    {
        "capacity_bytes": _COUNT,
        "sample_ms": {"type": "integer", "minimum": 10, "maximum": 60_000},
        "phases": _list(
            _object(
                {"name": _NAME, "title": _TEXT, "status": {"enum": ["planned", "skipped"]}},
                {
                    "reason": _ANY_TEXT,
                    "axes": _list(_NAME),
                    "repeat": _REPEAT,
                    "skipped_points": _list(_object({"point": _POINT, "reason": _TEXT})),
                },
            )
        ),
    }
)

_WORKLOAD = _object(
    {},
    {
        **_each(_ANY_TEXT, "pattern arrivals"),
        **_each(_ANY_AMOUNT, "block_bytes qd threads read_pct offset_bytes range_bytes bytes time_s ramp_s rate_iops"),
        "until_steady": _or_null(_object({"metric": {"enum": ["bw", "iops"]}, **_each(_AMOUNT, "slope_pct window_s")})),
    },
)
_FIO_STEP = _object(
    {"section": _TEXT, "output": _RAW_PATH, "workload": _WORKLOAD},
    {"sections": _list(_TEXT), "logs": _or_null(_object({}, _each(_list(_RAW_PATH), "bw iops clat")))},
)
_OLTP_STEP = _object({"output": _RAW_PATH, "point": _POINT, "threads": _COUNT}, {"counters": _RAW_PATH})

JOURNAL_LINE: Schema = {
    **_object(
        {**_each(_TEXT, "id kind status"), "phase": _ANY_TEXT, **_each(_TIME, "start end")},
        {
            "message": _ANY_TEXT,
            **_each(_ANY_FLAG, "replay ends_phase measured tail"),
            "point": _or_null(_POINT),
            "run": _or_null(_COUNT),
            "gap_s": {"type": ["number", "null"]},
            "idle": _object(_each(_AMOUNT, "planned_s actual_s")),
            "probe": _TEXT,
            "measured_start": _or_null(_TIME),
            "health": _list(_object({"time": _TIME}, _READINGS)),
            "foreign": _or_null(_object(_each(_AMOUNT, "read_bytes write_bytes"))),
            "trial": _object({"passed": _FLAG, "judged": _TEXT}, _each(_ANY_TEXT, "why stage")),
            "search": _object({"load": _ANY_AMOUNT}, {"reason": _ANY_TEXT, "steps": _list(_TEXT)}),
        },
    ),
    "allOf": [
        _when("kind", "resume", _object({"discards": _list(_TEXT)})),
        _when("kind", "fio", _when("status", "ok", _FIO_STEP)),
        _when("kind", "oltp", _when("status", "ok", _OLTP_STEP)),
    ],
}


def check(data: Any, schema: Schema, name: str) -> None:
    fault = _unusable(data, _DEEPEST)
    if not fault and (error := best_match(Draft202012Validator(schema).iter_errors(data))):
        place = ".".join(str(key) for key in error.absolute_path) or "its top level"
        wrong = "is not allowed here" if error.validator in ("pattern", "not") else f"is wrong: {error.message:.200}"
        fault = f"{place!r:.200} {wrong}"
    if fault:
        raise UserError(f"{name} is damaged: {fault}. Restore the file from a copy of the result.")


def _unusable(data: Any, depth: int) -> str | None:
    """JSON can hold what arithmetic, or a UTF-8 file, can't."""
    if isinstance(data, (dict, list)):
        if not depth:
            return "it is nested too deeply"
        items = [*data, *data.values()] if isinstance(data, dict) else data
        return next(filter(None, (_unusable(item, depth - 1) for item in items)), None)
    if isinstance(data, (int, float)) and data and not _SMALLEST < abs(data) < _LARGEST:
        return "it holds a number that is out of range"
    if isinstance(data, str) and not data.isascii() and any("\ud800" <= letter <= "\udfff" for letter in data):
        return "it holds text that is not valid Unicode"
    return None

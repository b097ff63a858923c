"""What a result's manifest, plan and journal must look like. Unknown keys pass, since later releases may add some."""

from collections.abc import Iterable
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from ...module_utils.errors import UserError
from ...module_utils.records.step_kinds import FIO, STEP_KINDS, SYSBENCH
from ..vocabulary.schema import Schema, array, each, or_null, record, text_like, when
from . import verification

_DEEPEST = 24
_LARGEST = 2**64
_SMALLEST = 1e-12
# Under these keys is what a drive said. NVMe counts in 128 bits, and its data in units of 512,000 bytes.
_READING_KEYS, LARGEST_COUNTER = ("smart", "health", "flash", "flash_log"), 2**160

_TEXT: Schema = {"type": "string"}
_FLAG: Schema = {"type": "boolean"}
_AMOUNT: Schema = {"type": "number", "minimum": 0}
_COUNT: Schema = {"type": "integer", "minimum": 1}
_TIME: Schema = {"type": "number", "minimum": 0, "maximum": 2**35}
_NAME = text_like("[a-z][a-z0-9_]{0,63}")
_RAW_PATH = text_like("raw(/[A-Za-z0-9_][A-Za-z0-9_.=+-]{0,200}){1,4}")
_ANY_TEXT, _ANY_FLAG, _ANY_AMOUNT = or_null(_TEXT), or_null(_FLAG), or_null(_AMOUNT)

_POINT: Schema = {
    "type": "object",
    "propertyNames": _NAME,
    "properties": each(_TEXT, "pattern write_cache"),
    "additionalProperties": _AMOUNT,
}
# A tool that prints a counter as a signed number makes a large one negative.
_COUNTER: Schema = {"type": ["number", "null"]}
_CELSIUS = {**_COUNTER, "minimum": -_LARGEST, "maximum": _LARGEST}
_READINGS = {
    **each(_CELSIUS, "temperature_c warning_limit_c critical_limit_c"),
    **each(_COUNTER, "throttle_events throttle_seconds media_errors written_bytes read_bytes used_pct"),
    **each(_COUNTER, "power_on_hours warning_minutes critical_minutes"),
}
HEALTH = or_null(record({}, _READINGS))
_LINK = or_null(record({}, each(_ANY_FLAG, "downgraded cpu_attached")))
_WHOLE: Schema = {"type": "integer", "minimum": 0}
_ANY_WHOLE = or_null(_WHOLE)
_FLASH_COUNT = record({"time": _TIME, **each(_WHOLE, "flash_bytes host_bytes")})
_LBA_FORMAT = record(
    {
        **each(_WHOLE, "number data_bytes"),
        **each(_ANY_WHOLE, "metadata_bytes relative_performance"),
        "in_use": _ANY_FLAG,
    }
)
_POWER_STATE = record(
    {"number": _WHOLE, "operational": _ANY_FLAG, **each(_ANY_AMOUNT, "max_power_w entry_latency_us exit_latency_us")}
)
_HARDWARE = record(
    {},
    {
        "lba_formats": or_null(array(_LBA_FORMAT)),
        "power_states": or_null(array(_POWER_STATE)),
        **each(_ANY_FLAG, "apst_supported apst_enabled"),
        "apst_transitions": or_null(array(record(each(_WHOLE, "from_state to_state idle_ms")))),
        **each(_CELSIUS, "warning_limit_c critical_limit_c"),
        **each(or_null(array(_CELSIUS)), "throttle_range_c throttle_thresholds_c"),
        **each(_ANY_WHOLE, "max_payload_bytes max_payload_supported_bytes max_read_request_bytes max_request_bytes"),
        **each(_ANY_TEXT, "iommu sata_link_policy"),
        "sata_power_features": {**or_null(record({})), "additionalProperties": _FLAG},
    },
)

MANIFEST = record(
    {
        "format_version": _COUNT,
        "id": _TEXT,
        "bench": _TEXT,
        "method": record(each(_TEXT, "name title fingerprint")),
        "variables": record(
            {},
            {
                **each(_ANY_TEXT, "drive_name run_notes drive_purge report_units"),
                **each(_ANY_AMOUNT, "run_time_scale run_size_scale drive_spare_pct run_sprandom_spare_pct"),
                **each(or_null(array(_TEXT)), "run_only run_skip host_accept"),
                "run_fio_options": or_null(record({})),
            },
        ),
        "host": record(
            {
                "facts": record({}, each(_ANY_AMOUNT, "cpus ram_bytes ram_available_bytes")),
                "conditions": array(record({"name": _TEXT, "expected": {}, "actual": {}, "met": _ANY_FLAG})),
            }
        ),
        "drive": record(
            {"capacity_bytes": _COUNT, "rehearsal": _FLAG},
            {
                **each(_ANY_TEXT, "kind path serial model firmware purge"),
                **each(_ANY_AMOUNT, "logical_block_bytes indirection_unit_bytes preferred_write_bytes queue_tags"),
                "read_only": _FLAG,
                "file_system": record(
                    {
                        "type": _TEXT,
                        **each(array(_TEXT), "options layers"),
                        "drives": array(
                            record({**each(_TEXT, "path model"), "capacity_bytes": _AMOUNT}, {"serial": _ANY_TEXT})
                        ),
                    }
                ),
                "link": _LINK,
                "hardware": _HARDWARE,
            },
        ),
        "tools": record({"fio": record({"version": _TEXT}, {"pinned": _FLAG})}),
        "deviations": array(record({"what": _TEXT, "expected": {}, "actual": {}})),
        "run": record(
            {"status": {"enum": ["complete", "stopped", "failed", "running"]}},
            {"reason": _ANY_TEXT, **each(or_null(_TIME), "started ended")},
        ),
    },
    {
        "smart": record({}, each(HEALTH, "before after")),
        "link_after": _LINK,
        "collection_version": _TEXT,
        "flash_log": record({"absent": _ANY_TEXT, "last": or_null(_FLASH_COUNT)}),
        "redacted": _FLAG,
        "left_out": array(_TEXT),
    },
)

_REPEAT: Schema = {
    **or_null(record({"rule": {"enum": ["rse", "fixed", "rounds"]}})),
    "allOf": [
        when("rule", "rse", record({**each(_COUNT, "at_least at_most window"), "below_pct": _AMOUNT})),
        when(
            "rule",
            "fixed",
            record(
                {"times": _COUNT},
                {
                    "warm_up": {"type": "integer", "minimum": 0},
                    "report": {"enum": ["median", "mean", "trimmed_mean", "best"]},
                },
            ),
        ),
        when(
            "rule",
            "rounds",
            record({**each(_COUNT, "at_most window"), **each(_AMOUNT, "span_pct change_pct"), "track": _POINT}),
        ),
    ],
}
_REPEAT["allOf"] = [{"if": {"type": "object"}, "then": rule} for rule in _REPEAT["allOf"]]

PLAN = record(
    {
        "capacity_bytes": _COUNT,
        "sample_ms": {"type": "integer", "minimum": 10, "maximum": 60_000},
        "phases": array(
            record(
                {"name": _NAME, "title": _TEXT, "status": {"enum": ["planned", "skipped"]}},
                {
                    "reason": _ANY_TEXT,
                    "axes": array(_NAME),
                    "repeat": _REPEAT,
                    "skipped_points": array(record({"point": _POINT, "reason": _TEXT})),
                },
            )
        ),
    }
)

_WORKLOAD = record(
    {},
    {
        **each(_ANY_TEXT, "pattern arrivals"),
        **each(_ANY_AMOUNT, "block_bytes qd threads read_pct offset_bytes range_bytes bytes time_s ramp_s rate_iops"),
        "until_steady": or_null(record({"metric": {"enum": ["bw", "iops"]}, **each(_AMOUNT, "slope_pct window_s")})),
    },
)
_FIO_STEP = record(
    {"section": _TEXT, "output": _RAW_PATH, "workload": _WORKLOAD},
    {
        "sections": array(_TEXT),
        "section_workloads": array(_WORKLOAD),
        "logs": or_null(record({}, each(array(_RAW_PATH), "bw iops clat"))),
    },
)
_OLTP_STEP = record({"output": _RAW_PATH, "point": _POINT, "threads": _COUNT}, {"counters": _RAW_PATH})
_BY_TOOL = {FIO: _FIO_STEP, SYSBENCH: _OLTP_STEP}

JOURNAL_LINE: Schema = {
    **record(
        {**each(_TEXT, "id kind status"), "phase": _ANY_TEXT, **each(_TIME, "start end")},
        {
            "message": _ANY_TEXT,
            **each(_ANY_FLAG, "replay ends_phase measured tail as_written"),
            "point": or_null(_POINT),
            "run": or_null(_COUNT),
            "gap_s": {"type": ["number", "null"]},
            "idle": record(each(_AMOUNT, "planned_s actual_s")),
            "probe": _TEXT,
            "measured_start": or_null(_TIME),
            "health": array(record({"time": _TIME}, _READINGS)),
            "flash": array(_FLASH_COUNT),
            "sent_bytes": _WHOLE,
            "foreign": or_null(record(each(_AMOUNT, "read_bytes write_bytes"))),
            "trial": record({"passed": _FLAG, "judged": _TEXT}, each(_ANY_TEXT, "why stage")),
            "search": record({"load": _ANY_AMOUNT}, {"reason": _ANY_TEXT, "steps": array(_TEXT)}),
        },
    ),
    "allOf": [
        when(
            "kind", name, when("status", "ok", _BY_TOOL[kind.tool]) if kind.tool else record({"discards": array(_TEXT)})
        )
        for name, kind in STEP_KINDS.items()
        if kind.tool or kind.marks_break
    ]
    + [when("kind", name, verification.LINE) for name, kind in STEP_KINDS.items() if kind.verifies],
}


def check(data: Any, schema: Schema, name: str) -> None:
    if found := fault(data, schema):
        raise UserError(f"{name} is damaged: {found}. Restore the file from a copy of the result.")


def fault(data: Any, schema: Schema) -> str | None:
    if found := _unusable(data, _DEEPEST, _LARGEST):
        return f"{_place(found[0])} {found[1]}"
    return misfit(data, schema)


def misfit(data: Any, schema: Schema) -> str | None:
    error = best_match(Draft202012Validator(schema).iter_errors(data))
    if not error:
        return None
    wrong = "is not allowed here" if error.validator in ("pattern", "not") else f"is wrong: {error.message:.200}"
    return f"{_place(error.absolute_path)} {wrong}"


def _place(keys: Iterable[Any]) -> str:
    return f"{'.'.join(map(str, keys)) or 'its top level'!r:.200}"


def _unusable(data: Any, depth: int, largest: int) -> tuple[list[Any], str] | None:
    """JSON can hold what arithmetic, or a UTF-8 file, can't. The place of the first such value, and what is wrong."""
    if isinstance(data, (dict, list)):
        if not depth:
            return [], "is nested too deeply"
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            inner = LARGEST_COUNTER if key in _READING_KEYS else largest
            if found := _unusable(key, 0, largest) or _unusable(item, depth - 1, inner):
                return [key, *found[0]], found[1]
    elif isinstance(data, (int, float)) and data and not _SMALLEST < abs(data) < largest:
        return [], "is a number that is out of range"
    elif isinstance(data, str) and not data.isascii() and any("\ud800" <= letter <= "\udfff" for letter in data):
        return [], "is text that is not valid Unicode"
    return None

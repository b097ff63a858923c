"""A step in words, for messages. Its id and its job's section are names for files, and not for readers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .journal import Line
from .step_kinds import FIO, kind_of
from .write_cache import DISABLED, ENABLED, UNCHANGED

# As charts word them. The bench has no access to the controller's vocabulary.
_AXES = {
    "pass": "Pass {}",
    "qd": "QD{}",
    "threads": "T{}",
    "read_pct": "{}% reads",
    "idle_s": "{} s idle",
    "rate_iops": "{} IOPS offered",
    "multiple": "{}×",
}
_WORDS = {"seq": "sequential", "rnd": "random", **{key: f"Cache {key}" for key in (ENABLED, DISABLED, UNCHANGED)}}
_SIZES = ("B", "KiB", "MiB", "GiB", "TiB")
_PLACES = ("B", "kB", "MB", "GB", "TB")


def what(step: Mapping[str, Any], with_run: bool = True) -> str:
    """Of a plan's node or a journal line: "QD1, 0% reads, run 2", "preparing", "purge". A lone job has no words."""
    kind = kind_of(step)
    if not kind.tool:
        return kind.noun or str(step["kind"]).replace("_", " ")
    if step.get("probe"):
        return "probe of the bench's CPU"
    prepares = kind.tool == FIO and step.get("measured") is False and not step.get("tail")
    parts = ["preparing"] * prepares + [_axis(key, value) for key, value in (step.get("point") or {}).items()]
    if with_run and (step.get("run") or 1) > 1:
        parts.append(f"run {step['run']}")
    return ", ".join(filter(None, parts))


def aside(line: Line) -> str:
    """To follow a clause: " (QD1, run 2)", or nothing."""
    return f" ({words})" if (words := what(line)) else ""


def where(line: Line) -> str:
    """For a message that stands outside its phase: "in rw_ratio: QD1, 0% reads"."""
    return ": ".join(filter(None, (f"in {line['phase']}", what(line))))


def _axis(key: str, value: Any) -> str:
    if not isinstance(value, (int, float)):
        return _WORDS.get(str(value), str(value or ""))
    if key == "offset_bytes":
        power = max((power for power in range(len(_PLACES)) if value >= 1000**power), default=0)
        return f"at {_digits(value / 1000**power)} {_PLACES[power]}"
    if key.endswith("_bytes"):
        power = max((power for power in range(len(_SIZES)) if value >= 1024**power), default=0)
        return f"{_digits(value / 1024**power)} {_SIZES[power]}"
    return _AXES[key].format(_digits(value)) if key in _AXES else f"{_digits(value)} {key.replace('_', ' ')}"


def _digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

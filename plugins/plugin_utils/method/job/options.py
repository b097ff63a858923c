"""Checks one option of a job, by the policy and by what the pinned fio says of it. A ValueError names cause and fix."""

import difflib
import json
import re
from pathlib import Path
from typing import TypedDict

from ...vocabulary.suggest import suggestion
from . import policy, values


class Facts(TypedDict, total=False):
    type: str
    alias: str
    choices: list[str]
    min: int
    max: int
    engines: list[str]


FACTS_FILE = Path(__file__).with_name("fio_facts.json")
FACTS: dict[str, Facts] = json.loads(FACTS_FILE.read_bytes())
# Amounts of the target. Each may also be a share of it, or a count of zones.
EXTENTS = ("size", "io_size", "offset", "offset_increment", "zoneskip")
# These may have a value each for reads, writes and trims.
BY_DIRECTION = (
    *("bs", "ba", "bsrange", "bssplit", "rate", "rate_iops", "rate_min", "rate_iops_min"),
    *("percentage_random", "max_latency", "cmdprio_percentage"),
)
LONGEST_VALUE = 1000

# Some of fio's own examples say threads, and fio takes them.
_ALIASES = {facts["alias"]: name for name, facts in FACTS.items() if "alias" in facts} | {"threads": "thread"}
_ENGINE_ALIASES = {"aio": "libaio", "linuxaio": "libaio"}
_KEPT = (*policy.PASSED, *policy.PASSED_WITH_ENGINE)
_KNOWN = (*_KEPT, *policy.LABELS, *policy.OF_THE_TARGET, *policy.OF_THE_OUTPUT, *policy.IDLE)
# Nothing here quotes, expands, comments or starts a section.
_PLAIN = re.compile(r"[A-Za-z0-9_.,:/%+-]+")
_PATTERN = re.compile(r'(?:[0-9a-fA-FxX-]|%o|"[A-Za-z0-9_ .,:+-]*")+')
# fio calls these text, and reads them as numbers.
_AMOUNTS = (
    "number_ios",
    "randseed",
    "zonesize",
    "zonerange",
    "zonecapacity",
    "lockmem",
    "verify_backlog",
    "trim_backlog",
)
# Times that are in µs unless they have a unit.
_TIMES = ("thinktime", "thinktime_spin", "thinktime_iotime", "max_latency", "latency_target", "latency_window")


def canonical(typed: str) -> str:
    """The option's own name, if the job may have it."""
    name = _ALIASES.get(typed, typed)
    if name in policy.REFUSED:
        raise ValueError(f"it {policy.REFUSED[name]}, which a job may not do here. Remove it.")
    if name not in _KNOWN:
        near = difflib.get_close_matches(typed[:100].lower(), [*_KNOWN, *_ALIASES], n=1)
        fix = f"Did you mean {near[0]}?" if near else "Remove it."
        raise ValueError(f"this option is unknown, or not for a local drive. {fix}")
    return name


def is_kept(name: str) -> bool:
    return name in _KEPT


def suits(name: str, engine: str) -> bool:
    return engine in FACTS.get(name, {}).get("engines", [engine])


def checked(name: str, value: str | None) -> tuple[str, str]:
    """A kept option, in one spelling. Of two that undo each other, one stands for both."""
    facts = FACTS[name]
    if value is None and facts["type"] != "switch":
        raise ValueError(f"it needs a value, as in {name}={facts.get('choices', [1])[0]}.")
    value = "1" if value is None else value
    _require_plain(name, value)
    if name == "ioengine":
        return name, _engine(value)
    if name != "wait_for":
        _require_fit(name, value, facts)
    if name == "buffered":
        return "direct", str(1 - int(value))
    return ("rwmixread", str(100 - values.number(value))) if name == "rwmixwrite" else (name, value)


def _require_plain(name: str, value: str) -> None:
    if "$" in value:
        raise ValueError("a job never reads the environment, or a keyword of the bench. Write the value itself.")
    if not 0 < len(value) <= LONGEST_VALUE:
        raise ValueError(f"its value must have 1 to {LONGEST_VALUE:,} characters.")
    if (name.endswith("_pattern") and "'" in value) or (name == "mem" and ":" in value):
        raise ValueError("with this value it uses another file, which a job may not do here. Remove the file's name.")
    if name.endswith("_pattern"):
        if not _PATTERN.fullmatch(value):
            raise ValueError('write the pattern with numbers, %o and plain words in quotes, as in 0xdeadbeef"ok".')
    elif name not in ("wait_for", "ioengine") and not _PLAIN.fullmatch(value):
        raise ValueError(f"{value!r:.80} is no plain value. Write it without spaces, quotes or arithmetic.")


def _engine(value: str) -> str:
    if (engine := _ENGINE_ALIASES.get(value, value)) in policy.ENGINES:
        return engine
    reason = policy.REFUSED_ENGINES.get(value, "is not built into fio here, so it would load code")
    raise ValueError(f"the engine {value!r:.80} {reason}. Use one of {', '.join(policy.ENGINES)}.")


def _require_fit(name: str, value: str, facts: Facts) -> None:
    head = re.split("[,:]", value)[0]
    if "choices" in facts and head not in facts["choices"]:
        raise ValueError(f"{head!r} is not a choice. {suggestion(head, facts['choices'])}")
    if facts["type"] in ("flag", "switch") and value not in ("0", "1"):
        raise ValueError(f"{value!r} is neither 0 nor 1.")
    if name in EXTENTS and re.fullmatch("[0-9]{1,9}[%z]", value):
        if name in ("size", "offset") and value.endswith("%") and int(value[:-1]) > 100:
            raise ValueError("it is over 100% of the target.")
        return
    for part in filter(None, value.split(",")) if name in BY_DIRECTION and value.strip(",") else [value]:
        if name == "bssplit":
            values.split(part, 1024)
        elif facts["type"] == "time" or name in _TIMES:
            for end in values.ends(part) if name == "startdelay" else [part]:
                values.seconds(end, in_us=name in _TIMES)
        elif name in ("bsrange", "filesize"):
            for end in values.ends(part):
                _require_within(values.number(end), facts)
        elif facts["type"] == "number" or name in (*EXTENTS, *_AMOUNTS):
            _require_within(values.number(part.removesuffix("%") if name == "offset_align" else part), facts)


def _require_within(number: int, facts: Facts) -> None:
    lowest, highest = facts.get("min", 0), facts.get("max", 2**63 - 1)
    if not lowest <= number <= highest:
        raise ValueError(f"{number} is out of range. Give a number from {lowest} to {highest}.")

"""The schema of a workload, and of a sweep over workloads."""

from ...module_utils.records.write_cache import DISABLED, ENABLED, UNCHANGED
from ..vocabulary.schema import Schema, choice, flag, listed, percent, quantity, table, whole
from . import fio_options

FILE_SYSTEM = "file_system"
ONLY_IF: Schema = choice(
    "Leave this out on other drives. `large_iu` is an indirection unit over 4 KiB. A rehearsal counts as NVMe. "
    "`read_only` is a run with drive_read_only, and `writable` any other. "
    "`file_system` is `drive_directory`, or a scratch file.",
    "large_iu",
    "nvme",
    "sata",
    "writable",
    "read_only",
    FILE_SYSTEM,
)
_BLOCK = quantity("block", "The block size, or IU for the drive's indirection unit.")
_SIZE_MIX = listed(
    "A mix of block sizes. The shares add up to 100.",
    table("One size.", {"size": _BLOCK, "pct": whole("Its share of the I/Os.", maximum=100)}, "size", "pct"),
    2,
)

WORKLOAD_KEYS: dict[str, Schema] = {
    "pattern": choice("Sequential or random addresses.", "seq", "rnd"),
    "bs": {
        "description": "The block size, IU for the drive's indirection unit, or a mix of sizes.",
        "if": {"type": "array"},
        "then": {**_SIZE_MIX, "maxItems": 64},
        "else": _BLOCK,
    },
    "round_up": flag(
        "Round a size that the drive can't do up to whole blocks, as a deviation. By default such work is skipped."
    ),
    "align": quantity("block", "Random addresses are multiples of this. Default: the (smallest) block size."),
    "zones": listed(
        "Split the region from its start into zones, each with its share of the I/Os. Both shares add up to 100.",
        table(
            "One zone.",
            {
                "space_pct": whole("Its share of the region.", maximum=100),
                "io_pct": whole("Its share of the I/Os.", 0, 100),
            },
            "space_pct",
            "io_pct",
        ),
        2,
    ),
    "qd": whole("The queue depth of each thread. Default 1, which is all that sync, psync and pvsync can do."),
    "threads": whole(
        "How many threads run the workload. With `seq` or `every_block`, each takes a slice of the region. Default 1.",
        maximum=1024,
    ),
    "read_pct": whole("The share of I/Os that are reads; the rest are writes.", 0, 100),
    "trim": flag("Trim instead of reading or writing."),
    "offset": quantity("amount", "Where the region starts. Default 0."),
    "range": quantity("positive_amount", "The region's length. Default: to the end of the drive."),
    "end": quantity("positive_amount", "Where the region ends, instead of `range`."),
    "bytes": quantity("positive_amount", "Stop after this much I/O, of all threads and both directions."),
    "time": quantity("positive_time", "Stop after this long. With `bytes`, whichever comes first."),
    "parts": whole("Split `bytes` and `time` over this many jobs in a row, for an `intervals` chart.", maximum=1000),
    "ramp": quantity("time", "Run this long before measuring. Needs `time`, and no `bytes`."),
    "idle": quantity("time", "Leave the drive idle for exactly this long first."),
    "idle_after": quantity("time", "Leave the drive idle for exactly this long afterwards, and between any `parts`."),
    "rate": quantity(
        "rate", "The offered load of all threads together. A sweep takes IOPS only. Latency is true only at `qd: 1`."
    ),
    "arrivals": choice(
        "How a `rate` is spread over time. Default: even. `poisson` takes its depth from `threads`.", "even", "poisson"
    ),
    "floor": table(
        "The job fails if it falls under this speed.",
        {
            "rate": quantity("rate", "The least speed."),
            "over": quantity("positive_time", "The time it is averaged over."),
        },
        "rate",
        "over",
    ),
    "every_block": flag("Visit each block once in each pass, where the default is independent draws."),
    "log": flag("Record speed and latency every 100 ms."),
    "until_steady": table(
        "Stop early by fio's steadystate rule. `bytes` or `time` is the cap.",
        {
            "metric": choice("What must be steady.", "bw", "iops"),
            "slope_pct": percent("The largest slope, in percent of the mean a second."),
            "window": quantity("positive_time", "For how long."),
        },
        "metric",
        "slope_pct",
        "window",
    ),
    "fio": fio_options.SCHEMA,
}
WORKLOAD = table("What fio does to the drive.", WORKLOAD_KEYS)

AXES: dict[str, Schema] = {
    "pass": whole("A counter: the same work again, as a point of its own."),
    "bs": _BLOCK,
    "write_cache": choice(
        "The setting of the drive's volatile write cache, which is put back when the phase ends. A drive that can't "
        "switch it is measured once, as `unchanged`.",
        ENABLED,
        DISABLED,
        UNCHANGED,
    ),
    **{key: WORKLOAD_KEYS[key] for key in ("pattern", "qd", "threads", "read_pct", "offset", "range", "idle", "rate")},
}


def _axis(value: Schema) -> Schema:
    series = table(
        "Values from one to another, both included. Give `step` or `times`.",
        {
            "from": {**value, "description": "The first value."},
            "to": {**value, "description": "The last value."},
            "step": {**value, "description": "Add this each time."},
            "times": {"type": "number", "exclusiveMinimum": 1, "description": "Multiply by this each time."},
        },
        "from",
        "to",
    )
    return {
        "description": value["description"],
        "type": ["array", "object"],
        "if": {"type": "object"},
        "then": {"title": "series", **series},
        "else": {"items": value, "minItems": 1, "uniqueItems": True},
    }


_CASE = table("One combination.", {**AXES, "only_if": ONLY_IF})
SWEEP = table(
    "A point for each combination. The first axis changes slowest.",
    {
        **{key: _axis(value) for key, value in AXES.items()},
        # Words make no series.
        **{
            key: {**listed(AXES[key]["description"], AXES[key]), "uniqueItems": True}
            for key in ("pattern", "write_cache")
        },
        "cases": listed("Values that change together. Each case gives the same axes.", _CASE),
    },
)

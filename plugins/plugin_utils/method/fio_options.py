"""The fio options that a method or `run_fio_options` may set. None of them names a file or runs a command."""

from __future__ import annotations

from typing import Any

Schema = dict[str, Any]


def _flag(description: str) -> Schema:
    return {"enum": [True, False, 0, 1], "description": description}


def _whole(description: str, maximum: int = 2**31 - 1) -> Schema:
    return {"type": "integer", "minimum": 0, "maximum": maximum, "description": description}


def _text(description: str, pattern: str, example: str) -> Schema:
    # `$` alone would let a newline through, and a newline starts another option.
    whole = f"^(?:{pattern})$(?!\\n)"
    return {"type": ["string", "integer"], "pattern": whole, "examples": [example], "description": description}


ALLOWED: dict[str, Schema] = {
    "ioengine": {"enum": ["io_uring", "libaio", "sync", "psync"], "description": "How fio submits I/O."},
    "direct": _flag("Bypass the page cache."),
    "sync": {
        "enum": [True, False, 0, 1, "dsync"],
        "description": "Open the drive with O_SYNC; with `dsync`, with O_DSYNC.",
    },
    "fsync": _whole("Flush after this many writes."),
    "fdatasync": _whole("Flush data after this many writes."),
    "end_fsync": _flag("Flush when the job ends."),
    "sqthread_poll": _flag("io_uring: a kernel thread polls for submissions."),
    "sqthread_poll_cpu": _whole("io_uring: the CPU of that thread.", 8191),
    "hipri": _flag("io_uring: poll for completions."),
    "registerfiles": _flag("io_uring: register the drive once."),
    "fixedbufs": _flag("io_uring: map the buffers once."),
    "nonvectored": _flag("io_uring: use plain reads and writes."),
    "randrepeat": _flag("Draw the same addresses again in each pass over the drive."),
    "random_distribution": _text("Skew the addresses.", r"random|(zipf|pareto|normal):[0-9]+(\.[0-9]+)?", "zipf:1.2"),
    "percentage_random": _whole("The share of I/Os that are random.", 100),
    "refill_buffers": _flag("New data for every write."),
    "scramble_buffers": _flag("Alter the data a little for every write."),
    "zero_buffers": _flag("Write zeros."),
    "buffer_compress_percentage": _whole("How compressible the data is.", 100),
    "dedupe_percentage": _whole("The share of writes that repeat earlier data.", 100),
    "iodepth_batch_submit": _whole("I/Os submitted at once.", 65536),
    "iodepth_batch_complete_min": _whole("The fewest completions taken at once.", 65536),
    "iodepth_batch_complete_max": _whole("The most completions taken at once.", 65536),
    "thinktime": _whole("Microseconds to wait between I/Os."),
    "rate": _text("A speed cap for each thread, in fio's own units.", "[0-9]{1,15}[kKmMgG]?", "50m"),
    "rate_iops": _whole("An IOPS cap for each thread."),
    "cpus_allowed": _text("The CPUs that fio may use.", "[0-9]+([,-][0-9]+)*", "2-5"),
    "cpus_allowed_policy": {"enum": ["shared", "split"], "description": "Whether each thread gets a CPU of its own."},
    "numa_cpu_nodes": _text("The NUMA nodes that fio may use.", "[0-9]+([,-][0-9]+)*", "0"),
}
IO_URING_ONLY = frozenset({"sqthread_poll", "sqthread_poll_cpu", "hipri", "registerfiles", "fixedbufs", "nonvectored"})
PACING = ("rate", "rate_iops", "thinktime")
SYNCHRONOUS_ENGINES = frozenset({"sync", "psync"})

SCHEMA: Schema = {
    "title": "fio option",
    "description": (
        "fio options, from an allow-list. A step's are laid over its phase's, those over the method's, and those over "
        "io_uring with direct I/O."
    ),
    "type": "object",
    "properties": ALLOWED,
    "additionalProperties": False,
}

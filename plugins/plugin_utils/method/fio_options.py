"""The fio options that a method or `run_fio_options` may set. None of them names a file or runs a command."""

from functools import partial

from ..vocabulary.schema import Schema, choice, table, text_like, whole

_whole = partial(whole, minimum=0, maximum=2**31 - 1)


def _flag(description: str) -> Schema:
    return choice(description, True, False, 0, 1)


def _text(description: str, pattern: str, example: str) -> Schema:
    return text_like(f"(?:{pattern})") | {
        "type": ["string", "integer"],
        "examples": [example],
        "description": description,
    }


ALLOWED: dict[str, Schema] = {
    "ioengine": choice("How fio submits I/O.", "io_uring", "libaio", "sync", "psync", "pvsync"),
    "direct": _flag("Bypass the page cache."),
    "sync": choice("Open the drive with O_SYNC; with `dsync`, with O_DSYNC.", True, False, 0, 1, "dsync"),
    "fsync": _whole("Flush after this many writes."),
    "fdatasync": _whole("Flush data after this many writes."),
    "end_fsync": _flag("Flush when the job ends."),
    "sqthread_poll": _flag("io_uring: a kernel thread polls for submissions."),
    "sqthread_poll_cpu": _whole("io_uring: the CPU of that thread.", maximum=8191),
    "hipri": _flag("io_uring: poll for completions."),
    "registerfiles": _flag("io_uring: register the drive once."),
    "fixedbufs": _flag("io_uring: map the buffers once."),
    "nonvectored": _flag("io_uring: use plain reads and writes."),
    "randrepeat": _flag("Draw the same addresses again in each pass over the drive."),
    "offset_increment": choice("With `seq` or `every_block`, all threads take the first slice of the region.", 0),
    "random_distribution": _text("Skew the addresses.", r"random|(zipf|pareto|normal):[0-9]+(\.[0-9]+)?", "zipf:1.2"),
    "percentage_random": _whole("The share of I/Os that are random.", maximum=100),
    "refill_buffers": _flag("New data for every write."),
    "scramble_buffers": _flag("Alter the data a little for every write."),
    "zero_buffers": _flag("Write zeros."),
    "buffer_compress_percentage": _whole("How compressible the data is.", maximum=100),
    "dedupe_percentage": _whole("The share of writes that repeat earlier data.", maximum=100),
    "iodepth_batch_submit": _whole("I/Os submitted at once.", maximum=65536),
    "iodepth_batch_complete_min": _whole("The fewest completions taken at once.", maximum=65536),
    "iodepth_batch_complete_max": _whole("The most completions taken at once.", maximum=65536),
    "thinktime": _whole("Microseconds to wait between I/Os."),
    "rate": _text("A speed cap for each thread, in fio's own units.", "[0-9]{1,15}[kKmMgG]?", "50m"),
    "rate_iops": _whole("An IOPS cap for each thread."),
    "cpus_allowed": _text("The CPUs that fio may use.", "[0-9]+([,-][0-9]+)*", "2-5"),
    "cpus_allowed_policy": choice("Whether each thread gets a CPU of its own.", "shared", "split"),
    "numa_cpu_nodes": _text("The NUMA nodes that fio may use.", "[0-9]+([,-][0-9]+)*", "0"),
}
IO_URING_ONLY = frozenset({"sqthread_poll", "sqthread_poll_cpu", "hipri", "registerfiles", "fixedbufs", "nonvectored"})
SYNCING = ("sync", "fsync", "fdatasync")
PACING = ("rate", "rate_iops", "thinktime")

SCHEMA = {"title": "fio option"} | table(
    "fio options, from an allow-list. A step's are laid over its phase's, those over the method's, and those over "
    "io_uring with direct I/O.",
    ALLOWED,
)

"""Every axis and metric, by its key in summary.json. A dot reaches into a point: lat_us.99.9."""

from typing import NamedTuple

PERCENTILES = ("50", "90", "99", "99.9", "99.99", "99.999", "99.9999")
# Those that sum a tail chart up.
TAIL_PERCENTILES = ("50", "99.999")
DIRECTIONS = ("read", "write")


class Quantity(NamedTuple):
    name: str
    dimension: str  # A key of units.LADDERS; any other is a plain number or word.
    label: str = "{}"  # How one value reads in a legend.
    meaning: str = ""  # For a chart's notes, where the name alone would not do.
    higher_is_better: bool | None = None
    typed_as: str = ""  # An axis's key in a method's sweep, where that differs.


def _more(name: str, dimension: str, **others: str) -> Quantity:
    return Quantity(name, dimension, **others, higher_is_better=True)


def _less(name: str, dimension: str) -> Quantity:
    return Quantity(name, dimension, higher_is_better=False)


def _latency(name: str) -> Quantity:
    return _less(name, "latency")


# What tells the points of a phase apart.
AXES = {
    "pass": Quantity("Pass", "count", label="Pass {}"),
    "qd": Quantity("Queue depth", "count", label="QD{}"),
    "threads": Quantity("Threads", "count", label="T{}"),
    "read_pct": Quantity("Share of reads", "percent", label="{} reads"),
    "pattern": Quantity("Pattern", "text"),
    "write_cache": Quantity("Write cache", "text", label="Cache {}"),
    "block_bytes": Quantity("Block size", "size", typed_as="bs"),
    "range_bytes": Quantity("Active range", "size", typed_as="range"),
    "offset_bytes": Quantity("Place on the drive", "bytes", label="at {}", typed_as="offset"),
    "idle_s": Quantity("Idle time", "seconds", label="{} idle", typed_as="idle"),
    "rate_iops": _more("Offered load", "iops", label="{} offered", typed_as="rate"),
    "load": _more("Load", "count"),  # Stands for the load of a search, whatever the method calls it.
    "readers": Quantity("Readers", "count", label="{} readers"),
    "multiple": Quantity("Load multiple", "count", label="{}×"),
}

_PER_DIRECTION = {
    "bw_bytes_s": _more("Speed", "speed"),
    "iops": _more("Throughput", "iops"),
    "lat_mean_us": _latency("Mean latency"),
    "lat_stdev_us": _latency("Latency deviation"),
    **{f"lat_us.{key}": _latency(f"{key}% latency") for key in PERCENTILES},
    "lat_us.50": _latency("Median latency"),
    "lat_us.max": _latency("Maximum latency"),
}

# What is measured at a point.
METRICS = {
    **_PER_DIRECTION,
    "sync_mean_us": _latency("Sync latency, mean"),
    **{f"sync_us.{key}": _latency(f"Sync latency, {key}%") for key in PERCENTILES},
    "sync_us.max": _latency("Sync latency, maximum"),
    "total_lat_mean_us": _latency("Mean total latency"),
    "total_lat_max_us": _latency("Maximum total latency"),
    "total_lat_stdev_us": _latency("Total latency deviation"),
    "consistency_pct": _more(
        "Consistency",
        "percent",
        meaning="Consistency is the 0.1th percentile of the 100 ms samples ÷ their mean. A stall counts as 0.",
    ),
    "written_bytes": _more("Written", "bytes"),
    "cache_bytes": _more("SLC cache", "bytes"),
    "after_cache.mean_bytes_s": _more("Mean after the cache", "speed"),
    "after_cache.median_bytes_s": _more("Median after the cache", "speed"),
    "after_cache.low1_bytes_s": _more("Bottom 1% after the cache", "speed"),
    "recovered_bytes": _more("Cache recovered", "bytes"),
    "stalls.count": _less("Stalls", "count"),
    "stalls.total_s": _less("Time stalled", "seconds"),
    "stalls.longest_s": _less("Longest stall", "seconds"),
    "settling.after_s": _less("Time to settle", "duration"),
    "settling.after_drive_writes": _less("Drive writes to settle", "count"),
    "settling.bw_bytes_s": _more("Settled speed", "speed"),
    "settling.iops": _more("Settled throughput", "iops"),
    "runtime_s": Quantity("Run time", "seconds"),
    "ios": Quantity("I/Os", "count"),
    "rse_pct": Quantity("RSE", "percent", higher_is_better=False),
    "tps": _more("Transactions", "tps"),
    **{
        f"{direction}.{key}": quantity._replace(name=f"{direction.title()} {quantity.name.lower()}")
        for direction in DIRECTIONS
        for key, quantity in _PER_DIRECTION.items()
    },
}

# What a series of samples runs along.
PROGRESS = {
    "time": Quantity("Time", "duration"),
    "capacity_pct": Quantity("Share of capacity written", "percent"),
    "drive_fills": Quantity("Drive fills", "count"),
}

_SCORE_UNITS = {
    "rounds": _less("Rounds", "count"),
    "variation_pct": _less("Variation", "percent"),
    "flag": _more("Flag", "count"),
    "usable_bytes": _more("Usable capacity", "bytes"),
    "recovery_s": _less("Idle time", "duration"),
}


class AskedFigure(NamedTuple):
    about: str
    keys: tuple[str, ...]


# What a phase's `figures` can add to its points.
ASKED_FIGURES = {
    "cache": AskedFigure(
        "the bytes written before the speed drops for good, and the stages", ("cache_bytes", "stages", "after_cache")
    ),
    "stages": AskedFigure("where the speed changes its level, and the speed after a cache", ("stages", "after_cache")),
    "settling": AskedFigure("whether, when and at what rate the drive settled", ("settling",)),
    "wrap": AskedFigure("whether the writes came round to the start of their range again", ("wrapped",)),
}

_ALL = {**AXES, **METRICS, **PROGRESS, **_SCORE_UNITS}

# What each key of a sweep is called in results.
POINT_KEYS = {about.typed_as: key for key, about in AXES.items() if about.typed_as}
# What `where` can ask of a point, besides its axes.
FLAGS = ("held", "knee", "passed", "stable", "wrapped")
ON_EVERY_POINT = ("pattern", "block_bytes", "qd", "threads", "read_pct")
SYNC_LATENCIES = tuple(key for key in METRICS if key.startswith("sync_"))
WEIGHABLE = ("iops", "bw_bytes_s", "lat_mean_us")


def quantity(key: str) -> Quantity:
    """The quantity behind a key. The load of a search, or a key from a later release, is a plain number."""
    words = key.replace("_", " ")
    return _ALL.get(key) or Quantity(words.capitalize(), "count", label=f"{{}} {words}" if key.isidentifier() else "{}")


def higher_is_better(metric: str) -> bool | None:
    """For a metric or a score's unit. None where neither way is better, as for an axis."""
    return quantity(metric).higher_is_better

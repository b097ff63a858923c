"""What a method file may hold, as a JSON Schema."""

from ..vocabulary.schema import Schema, by_rule, choice, listed, name, percent, quantity, table, text, whole
from . import fio_options, schema_shown, step_kinds
from .schema_workload import AXES, ONLY_IF, SWEEP, WORKLOAD

FORMAT_VERSION = 1


_WINDOW = whole("How many of the last runs count.", 2, 1000)
_REST = quantity("time", "The rest between runs or rounds. Default: the phase's `rest_between`.")
_AT_MOST = whole("The most runs.", 2, 1000)
REPEAT = by_rule(
    "Run each point more than once.",
    {
        "rse": table(
            "Repeat a point until its last runs agree, and report their median.",
            {
                "at_least": whole("The fewest runs.", 2, 1000),
                "at_most": _AT_MOST,
                "window": _WINDOW,
                "below_pct": percent("The relative standard error of IOPS that is small enough."),
                "rest": _REST,
            },
            "at_least",
            "at_most",
            "window",
            "below_pct",
        ),
        "fixed": table(
            "Repeat a point a set number of times.",
            {
                "times": whole("Runs that count.", maximum=1000),
                "warm_up": whole("Runs before those, which don't count. Default 0.", 0, 1000),
                "report": choice(
                    "`trimmed_mean` drops the best and the worst run.", "median", "mean", "trimmed_mean", "best"
                ),
                "rest": _REST,
            },
            "times",
            "report",
        ),
        "rounds": table(
            "Repeat the whole sweep until one point is steady, and report the mean of the last rounds.",
            {
                "at_most": _AT_MOST,
                "window": _WINDOW,
                "span_pct": percent("How far that point's figure may span, as a share of its mean."),
                "change_pct": percent("How far its fitted line may change, as a share of its mean."),
                "track": table("The point to watch: a value for each axis of the sweep, or {} with no sweep.", AXES),
                "metric": choice("The figure of that point to watch. Default: iops.", "iops", "total_lat_mean_us"),
                "rest": _REST,
            },
            "at_most",
            "window",
            "span_pct",
            "change_pct",
            "track",
        ),
    },
)

_ASSUMED = listed("Choices that the source leaves open. Every report lists them.", text("One choice."), 0)
PHASE = table(
    "One part of the method, with its own figures and charts.",
    {
        "name": name("The phase's name in variables, files and results."),
        "like": text(
            "Start from a copy of an earlier phase, or of METHOD/PHASE of a built-in method. `workload` and `fio` are "
            "merged, and other keys replaced. The other method's own `fio` is not copied."
        ),
        "without": listed("Keys of the copied phase to leave out.", name("A key.")),
        "title": text("Its heading in the report."),
        "summary": text("What is done, in one sentence."),
        "needs": listed("Earlier phases that leave the drive in the state this one starts from.", name("A phase."), 0),
        "within": name("Keep this phase's jobs inside what that phase, one sequential write, had time to cover."),
        "only_if": ONLY_IF,
        "fio": fio_options.SCHEMA,
        "workload": {**WORKLOAD, "description": "Defaults for the phase's `measure` steps."},
        "sweep": SWEEP,
        "steps": listed("What is done for each point.", step_kinds.SCHEMA),
        "repeat": REPEAT,
        "rest_between": quantity("time", "The rest between points, and between a point's runs."),
        "rest_after": quantity("time", "The rest before the next phase."),
        "assumed": _ASSUMED,
        **schema_shown.PHASE_KEYS,
    },
    "name",
)

METHOD: Schema = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "ssdlab.bench method",
    **table(
        "A way to test a drive, as plain data.",
        {
            "format_version": choice("The version of this format. Default 1.", FORMAT_VERSION),
            "name": name("The method's name in result folders."),
            "title": text("Its name in reports."),
            "caveat": text("What a reader must know of its figures. It stands above them."),
            "source": table(
                "Where the method was published.",
                {key: text(f"The source's {key}.") for key in ("title", "author", "url", "revision")},
                "title",
            ),
            "assumed": _ASSUMED,
            "fio": fio_options.SCHEMA,
            "phases": listed("The phases, in the order they run.", PHASE, at_most=200),
            "overview": schema_shown.OVERVIEW,
        },
        "name",
        "phases",
    ),
}

"""The kinds of chart. Stored results are read by these too, so a kind's keys may be loosened and never tightened."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from .quantities import DIRECTIONS, METRICS, PROGRESS
from .references import AXIS, COLUMN, METRIC, OF, SCORE
from .schema import Schema, choice, flag, listed, number, one_or_more, quantity


class ChartKind(NamedTuple):
    """Code asks for a kind's traits, and never for its name."""

    about: str
    # The module in charts/ that draws it, with a function of the kind's name. With none, it is a table of points.
    code: str | None
    needs: Mapping[str, Schema] = {}
    may: Mapping[str, Schema] = {}
    # Where a chart names no axis to run along: those that may vary within one series. The others split the series.
    series_spans: Literal["no_axis", "last_axis", "every_axis"] = "no_axis"
    # Its phase also gets a table of latency percentiles.
    shows_percentiles: bool = False
    # When a comparison draws it, with a series for each run. A chart's `compare` is the request.
    compared: Literal["unless_refused", "on_request", "never"] = "unless_refused"
    # A comparison ranks the runs by each point's value, unless `overlaid_as` can make a line of many points.
    ranks_points: bool = False
    # For a kind that has no room for several runs: the keys of the chart that a comparison draws in its place.
    overlaid_as: Mapping[str, object] = {}
    # The figures that a comparison draws, a chart for each, where the kind has no `y`.
    overlaid_metrics: tuple[str, ...] = ()
    # How many runs one chart can show, where that is fewer than there are colours.
    most_runs: int | None = None
    # A phase whose summary has this key gets such a chart, under this title, unless it lists one.
    implied_by: tuple[str, str] | None = None
    # The axis that it always runs along.
    along: str | None = None
    # Its points are in the report's table of tail latencies.
    sums_up_tails: bool = False
    # It is drawn from the raw files, so a large comparison has only a few drives in it.
    reads_files: bool = False
    # The findings that it marks, by their keys in summary.json.
    marks: tuple[str, ...] = ()


_SERIES = {"series": one_or_more("Draw one line, or one bar of each group, for each value of these axes.", AXIS)}
_CURVES = {**_SERIES, "log_y": flag("Use a logarithmic y axis.")}
_LOG_X = {"log_x": flag("Use a logarithmic x axis.")}
_Y = {"y": one_or_more("The figure to draw, or several that share a unit.", METRIC)}
_OF_A_JOB = [key for key in METRICS if key.startswith(("bw_", "iops", "lat_", "total_", "sync_"))]

CHART_KINDS = {
    "timeline": ChartKind(
        "The 100 ms samples of logged points.",
        "kinds_timeline",
        {
            "x": choice("What the samples run along.", *PROGRESS),
            "y": choice("The figure to draw.", "bw_bytes_s", "iops", "lat_mean_us", "written_bytes"),
        },
        _CURVES,
        most_runs=6,  # Samples are noisy.
        reads_files=True,
        marks=("stages", "settling", "stalls"),
    ),
    "intervals": ChartKind(
        "A figure of each job of a point, over time. It shows what samples lack, such as the maximum latency.",
        "kinds_steps",
        {"y": choice("The figure to draw.", *_OF_A_JOB)},
        _CURVES,
        reads_files=True,
    ),
    "sequence": ChartKind(
        "The jobs of points and phases in the order they ran, on one time axis that includes idle times.",
        "kinds_sequence",
        {"y": choice("The figure to draw.", "bw_bytes_s", "iops")},
        {**_CURVES, "mean_over": quantity("positive_time", "A logged job gets a dot for each such time. Default 1s.")},
        most_runs=6,
        reads_files=True,
    ),
    "lines": ChartKind(
        "A figure over an axis of the sweep, or over another figure.",
        "kinds_points",
        {"x": COLUMN | {"description": "An axis of the sweep, or a figure."}, **_Y},
        {
            **_CURVES,
            **_LOG_X,
            "of": OF,
            "label_by": AXIS | {"description": "Write this axis's value beside each dot."},
            "y_below": number("Leave out points from this value up (bytes, µs)."),
            "y_max": number("Where the y axis ends (bytes, µs).", exclusiveMinimum=0),
        },
        series_spans="last_axis",
    ),
    "bars": ChartKind(
        "A bar for each point; with `series` or several figures, a group of bars.",
        "kinds_points",
        _Y,
        {"x": one_or_more("The axes that name each bar or group.", AXIS), **_SERIES, "of": OF},
        series_spans="every_axis",
        ranks_points=True,
        overlaid_as={"kind": "lines"},
    ),
    "qos": ChartKind(
        "Latency percentiles over an axis of the sweep.",
        "kinds_points",
        {"x": AXIS | {"description": "An axis of the sweep."}},
        _LOG_X,
        shows_percentiles=True,
        compared="on_request",
        overlaid_as={"kind": "lines", "log_y": True},
        overlaid_metrics=("lat_us.99", "lat_us.99.99"),
    ),
    "tail": ChartKind(
        "The latency of every I/O, and of any syncs, by percentile.",
        "kinds_samples",
        {},
        {**_SERIES, "direction": choice("Only the reads, or only the writes, of a mix.", *DIRECTIONS)},
        shows_percentiles=True,
        sums_up_tails=True,
        reads_files=True,
    ),
    "distribution": ChartKind(
        "The latency of all but the slowest I/Os, on even scales.", "kinds_samples", {}, _SERIES, reads_files=True
    ),
    "recovery": ChartKind(
        "The cache that was back after each idle time. A phase with that figure has this chart unasked.",
        "kinds_recovery",
        along="idle_s",
        implied_by=("recovery", "Cache recovery"),
        reads_files=True,
        marks=("recovery",),
    ),
    "places": ChartKind(
        "Read speed over the places of the drive, with its slow regions. A phase that scans has this chart unasked.",
        "kinds_places",
        series_spans="every_axis",
        implied_by=("scans", "Read speed across the drive"),
        marks=("scans",),
    ),
    "read_back": ChartKind(
        "The read speed of a verification over its region. A phase that verifies has this chart unasked.",
        "kinds_read_back",
        series_spans="every_axis",
        implied_by=("verification", "Read speed over capacity"),
    ),
    "rounds": ChartKind(
        "A figure in each run or round of repeated points.",
        "kinds_steps",
        may={**_CURVES, "y": choice("The figure to draw. Default: iops.", *_OF_A_JOB)},
    ),
    "score": ChartKind(
        "Scores of the phase as bars, with any pass line.",
        "kinds_points",
        {"score": one_or_more("The score's name, or several that share a unit.", SCORE)},
        series_spans="every_axis",
        compared="never",  # Every score has its ranking already.
    ),
    "table": ChartKind(
        "A table with a row for each point.",
        None,
        {"columns": listed("The axes and figures to list.", COLUMN, at_most=16)},
        {"best": flag("Keep only the point with the most IOPS of each phase.")},
        compared="never",
    ),
}

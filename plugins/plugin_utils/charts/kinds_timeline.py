"""The kind of chart that shows a point's samples, with what was read off them."""

from collections.abc import Sequence

import numpy as np

from ..figures.series import Samples
from ..vocabulary.quantities import quantity
from ..vocabulary.schema import Spec
from ..vocabulary.units import is_number, show
from . import cloud, palette, timeline_marks
from .model import FEW_DOTS, Axis, Chart, Series
from .selection import Group, NothingToDraw
from .thinning import COLUMNS, thin
from .timeline_marks import Track

LONGEST_LINE = 1000
# A comparison of more runs keeps only their means, or its memory would be mostly clouds.
MOST_CLOUDS = 12
# A second chart is drawn where the top is this many times what all but the first burst and the rare spikes need.
_ZOOM_FROM = 2
_HEADROOM = 1.25


def timeline(spec: Spec, groups: Sequence[Group]) -> Chart:
    metric = spec["y"]
    x = Axis(quantity(spec["x"]), end=100 if spec["x"] == "capacity_pct" else None)
    chart = Chart(spec["name"], spec["title"], x, Axis(quantity(metric), spec.get("log_y", False)))
    one_run = all(group.run is groups[0].run for group in groups)
    clouded = one_run or len(groups) <= MOST_CLOUDS
    peaks, usual, close_up = [0.0], [0.0], None
    for group in groups:
        samples = None if group.pen == palette.CONTEXT else group.run.samples(group.points[0])
        if samples is None or not len(samples.time_s):
            continue
        track = Track(group, samples, spec["x"], metric, named=len(groups) > 1)
        chart.series.append(_series(chart, track, _legend(group, metric, one_run), clouded))
        if one_run:
            timeline_marks.add(chart, track)
        if metric != "written_bytes":
            peaks.append(float(np.fmax.reduce(track.heights, initial=0)))
            usual.append(_HEADROOM * _usual(track))
            close_up = close_up or (_around_the_cache(track) if one_run else None)
        if not one_run:
            group.run.forget_samples()
    if not chart.series:
        raise NothingToDraw("its points have no 100 ms samples; they were not logged, or ended too soon")
    if not spec.get("log_y"):
        chart.zoom = close_up or ((0, max(usual)) if 0 < _ZOOM_FROM * max(usual) <= max(peaks) else None)
    return chart


def _legend(group: Group, metric: str, one_run: bool) -> str:
    point, units, dimension = group.points[0], group.run.units, quantity(metric).dimension
    figure = show(point.get(metric), dimension, units)
    figure = f"{figure} in all" if metric == "written_bytes" else f"mean {figure}"
    if not one_run and metric == "bw_bytes_s" and is_number(point.get("cache_bytes")):
        figure += f", SLC cache {show(point['cache_bytes'], 'bytes', units)}"
    if (settling := point.get("settling")) and settling["settled"] is False:
        figure += ", never settled"
    elif settling and not one_run and settling.get(metric):
        figure += f", settled at {show(settling.get(metric), dimension, units)}"
    return group.words(figure)


def _series(chart: Chart, track: Track, name: str, clouded: bool) -> Series:
    along, heights, pen = track.along, track.heights, track.group.pen
    if track.metric == "written_bytes":
        xs, ys = thin(along, heights, COLUMNS // 2)
        xs, ys = [0, *map(track.x, xs)], [0, *ys]
        return Series(name, xs, ys, pen._replace(width=0.9 * pen.width), dots_every=int(len(xs) <= FEW_DOTS))
    if len(heights) <= LONGEST_LINE:
        if np.isnan(heights).any():
            chart.notes.append("The line breaks where the drive completed nothing.")
        pen = pen._replace(width=pen.width * (0.6 if len(heights) > 200 else 0.9))
        xs = [track.x(each) for each in along.tolist()]
        return Series(name, xs, heights.tolist(), pen, dots_every=int(len(xs) <= FEW_DOTS))
    xs, ys = cloud.means(along, heights, _weights(track.samples, track.metric))
    series = Series(name, [track.x(each) for each in xs], ys, pen._replace(width=0.7 * pen.width), dots_every=0)
    if not clouded:
        chart.notes.append("Each line is the running mean of the 100 ms samples.")
        return series
    dots = cloud.of(along, heights)
    series.cloud = dots._replace(x=track.x(dots.x))
    if steps := track.stages:
        series.x, series.y = steps.x, steps.y
    line = "has the mean of each stage" if steps else "is their running mean"
    chart.notes.append(f"Dots are 100 ms samples, stronger where more of them lie. The line {line}.")
    return series


def _weights(samples: Samples, metric: str) -> np.ndarray | None:
    return samples.iops if metric == "lat_mean_us" else None


def _usual(track: Track) -> float:
    """The height under which the series stays, once its first burst is over."""
    first = len(track.heights) // 4
    if after := track.group.points[0].get("after_cache"):
        first = track.index(after["start_bytes"]) + 1
    later = track.heights[first :: 1 + len(track.heights) // 100_000]
    later = later[~np.isnan(later)]
    return max(float(np.percentile(later, 95)), float(later.mean())) if len(later) >= FEW_DOTS else np.inf


def _around_the_cache(track: Track) -> tuple[float, float] | None:
    """A step of a few percent needs an axis that does not start at 0."""
    after = track.group.points[0].get("after_cache")
    if track.metric != "lat_mean_us" or not after or after["found_in"] != "latency":
        return None
    cached, rest = np.split(track.heights, [track.index(after["start_bytes"]) + 1])
    ends = np.array([np.nanpercentile(part, [2, 98]) for part in (cached, rest)])
    margin = float(np.ptp(ends)) / 2
    return max(float(ends.min()) - margin, 0), float(ends.max()) + margin

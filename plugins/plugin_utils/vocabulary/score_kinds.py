"""The kinds of score. Stored results are read by these too, so a kind's keys may be loosened and never tightened."""

from collections.abc import Mapping
from typing import NamedTuple

from .references import AXIS, METRIC, OF, SCORE, points
from .schema import Schema, Spec, choice, number, percent


class ScoreKind(NamedTuple):
    """figures/scores.py computes each."""

    about: str
    needs: Mapping[str, Schema] = {}
    may: Mapping[str, Schema] = {}
    # The metric that it is a value of, where its keys do not say.
    unit: str | None = None
    # What its phase must have, as method/coherence_scores.py names it. With none, any points will do.
    rests_on: tuple[str, ...] = ()
    ranked: bool = True
    # Words that go with its value.
    qualifier: str = ""


_WHERE = {"where": points("Only the points with this value, or one of these values, of each key.")}
_RATE = {"metric": choice("The rate to take. Default: bw_bytes_s.", "bw_bytes_s", "iops"), **_WHERE}
_METRIC, _PICK = {"metric": METRIC}, {**_WHERE, "of": OF}

SCORE_KINDS = {
    "overall_rate": ScoreKind("The amount of all points ÷ the time of all.", may=_RATE, rests_on=("fio",)),
    "sample_percentile": ScoreKind(
        "A nearest-rank percentile of the points' 100 ms samples, in which a stall is 0.",
        {"percentile": percent("Which percentile.")},
        _RATE,
        rests_on=("samples",),
    ),
    "variation": ScoreKind(
        "The standard deviation of a rate from second to second ÷ its mean.", {}, _RATE, "variation_pct", ("samples",)
    ),
    "written": ScoreKind("The bytes that the points wrote.", {}, _WHERE, "written_bytes", ("fio",), ranked=False),
    "value": ScoreKind("A metric of the one point that `where` leaves.", _METRIC, _PICK),
    "mean": ScoreKind("The mean of a metric over the points.", _METRIC, _PICK),
    "best": ScoreKind(
        "The best value of a metric: the lowest latency, or the highest of anything else.",
        _METRIC,
        _PICK,
        qualifier="at its best point",
    ),
    "lowest_reaching": ScoreKind(
        "The lowest value of an axis at which a rate reaches a share of its best.",
        {
            "axis": AXIS | {"description": "The axis, such as qd or threads."},
            "share_pct": number("The share of the best.", minimum=1, maximum=100),
        },
        {**_RATE, "report": METRIC | {"description": "Report this figure of that point instead of the axis value."}},
    ),
    "steady": ScoreKind(
        "Whether the drive became steady by the method's own rule.", unit="flag", rests_on=("steadiness",)
    ),
    "steady_strict": ScoreKind(
        "Whether the fitted line moved by at most the limit across the whole last window.",
        unit="flag",
        rests_on=("samples_or_rounds", "steadiness"),
    ),
    "rounds": ScoreKind(
        "How many rounds ran until the drive was steady; missing if it never was.", unit="rounds", rests_on=("rounds",)
    ),
    "search_iops": ScoreKind("The IOPS at the load that the search found.", unit="iops", rests_on=("search",)),
    "search_load": ScoreKind("The highest load that passed the search.", unit="load", rests_on=("search",)),
    "recovery_rate": ScoreKind(
        "How fast the cache comes back while the drive is idle.", {}, _WHERE, "bw_bytes_s", ("samples", "idle_times")
    ),
    "recovery_time": ScoreKind(
        "The idle time after which the cache is fully back.", {}, _WHERE, "recovery_s", ("samples", "idle_times")
    ),
    "verified": ScoreKind(
        "Whether every block of the phase's verification came back as written.", unit="flag", rests_on=("verification",)
    ),
    "usable": ScoreKind(
        "The bytes from the start of the verified region up to its first bad block.",
        unit="usable_bytes",
        rests_on=("verification",),
    ),
    "exceeds": ScoreKind(
        "Whether another score of the phase passes: it is over its `pass_over`, and under its `pass_under`.",
        {"score": SCORE | {"description": "The name of that score."}},
        unit="flag",
    ),
}


def unit(score: Spec) -> str:
    """The metric, or axis, that a score is a value of."""
    named = score.get("report") or score.get("axis") or score.get("metric", "bw_bytes_s")
    return SCORE_KINDS[score["kind"]].unit or str(named)

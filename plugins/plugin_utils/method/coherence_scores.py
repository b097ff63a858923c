"""The checks of a phase's scores and weights that a schema can't express. They run before a drive is touched."""

import math
from collections.abc import Iterator
from functools import partial

from ..vocabulary.metrics import has_verdict
from ..vocabulary.quantities import ASKED_FIGURES, FLAGS, ON_EVERY_POINT, POINT_KEYS, WEIGHABLE
from ..vocabulary.schema import Spec, as_list
from ..vocabulary.score_kinds import SCORE_KINDS
from ..vocabulary.suggest import suggestion
from . import steps, sweep
from .document import Problems
from .schema_workload import AXES
from .step_search import loads

_FROM_SAMPLES = ("consistency_pct", "stalls", "cache_bytes", "after_cache", "settling", "recovered_bytes")


def problems(phase: Spec) -> Problems:
    if "weighted" in phase:
        yield from ((["weighted"], problem) for problem in _weights(phase["weighted"], phase.get("sweep", {})))
    for name, score in phase.get("scores", {}).items():
        yield from ((["scores", name], problem) for problem in (*_keys(score, phase), *_needs(score, phase)))


def _weights(weighted: Spec, axes: Spec) -> Iterator[str]:
    axis, weights = weighted["over"], weighted["weights"]
    if "cases" in axes and axis in ("cases", *axes["cases"][0]):
        yield "weights go over an axis of its own, not over `cases`."
    elif axis not in axes:
        yield f"{axis} is not an axis of the sweep. {suggestion(axis, axes)}"
    elif len(weights) != (count := len(sweep.series(axes[axis], partial(sweep.nominal, axis)))):
        yield f"{axis} has {count} values, and there are {len(weights)} weights. Give one for each."
    if not math.isclose(sum(weights), 1, abs_tol=1e-3):
        yield f"the weights add up to {sum(weights):g}. Make them add up to 1."


def of_filter(key: str, wanted: Spec, known: list[str]) -> Iterator[str]:
    """For a score and for a chart alike."""
    for axis, values in wanted.items():
        if axis not in known:
            yield f"the points of this phase have no {axis}. {suggestion(axis, known)}"
        for value in as_list(values):
            if axis == "pattern" and value not in ("seq", "rnd"):
                yield f"`{key}` would match no point: a pattern is seq or rnd, not {value!r:.80}."
            elif axis == "write_cache" and value not in (words := AXES[axis]["enum"]):
                yield f"`{key}` would match no point: {axis} is one of {', '.join(words)}, not {value!r:.80}."
            elif axis not in ("pattern", "write_cache") and isinstance(value, str):
                form = "true or false" if axis in FLAGS else "a plain number, with sizes in bytes"
                yield f"`{key}` would match no point. Write {axis} as {form}."


def _keys(score: Spec, phase: Spec) -> Iterator[str]:
    axes = [POINT_KEYS.get(axis, axis) for axis in sweep.axes(phase.get("sweep", {}))]
    paced = ["rate_iops"] * any("rate" in measure for measure in steps.measures(phase))
    wanted = score.get("where", {}) | ({score["axis"]: []} if "axis" in score else {})
    yield from of_filter("where", wanted, [*axes, *loads(phase), *paced, *ON_EVERY_POINT, *FLAGS])


def _needs(score: Spec, phase: Spec) -> Iterator[str]:
    rests_on, metric = SCORE_KINDS[score["kind"]].rests_on, score.get("metric")
    measures = steps.measures(phase)
    logged = bool(measures) and all(measure.get("log") for measure in measures)
    in_rounds = phase.get("repeat", {}).get("rule") == "rounds"
    key = str(metric).partition(".")[0]
    from_samples = "samples" in rests_on or key in _FROM_SAMPLES
    if (from_samples or ("samples_or_rounds" in rests_on and not in_rounds)) and not logged:
        yield "this is computed from samples. Give each `measure` step `log: true`."
    givers = [name for name, figure in ASKED_FIGURES.items() if key in figure.keys]
    if givers and not set(givers) & set(phase.get("figures", [])):
        yield f"{metric} needs `figures: [{givers[-1]}]` in the phase."
    if ("idle_times" in rests_on or key == "recovered_bytes") and "idle" not in sweep.axes(phase.get("sweep", {})):
        yield "this needs a sweep over `idle`."
    if "steadiness" in rests_on and not in_rounds and not any("until_steady" in each for each in measures):
        yield "this needs a step with `until_steady`, or a repeat in rounds."
    if "rounds" in rests_on and not in_rounds:
        yield "this needs `repeat: {rule: rounds}`."
    if "search" in rests_on and not loads(phase):
        yield "this needs a `search` step."
    if "verification" in rests_on and not steps.bodies(phase, "verify"):
        yield "this needs a `verify` step."
    if score.get("of") == "weighted" and ("weighted" not in phase or metric not in WEIGHABLE):
        yield f"`of: weighted` needs `weighted` in the phase, and one of the metrics {', '.join(WEIGHABLE)}."
    if score.get("pass_over", -math.inf) >= score.get("pass_under", math.inf):
        yield "nothing could pass. Make `pass_over` less than `pass_under`, or keep one."
    if "score" in score and not has_verdict(phase["scores"].get(score["score"], {})):
        yield f"{score['score']} must be another score of this phase, a number with a `pass_over` or `pass_under`."

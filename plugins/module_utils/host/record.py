"""The bench and its conditions, as a result records them and the host role needs them."""

from __future__ import annotations

from ..drive import options
from ..records.files import Json
from . import conditions, facts, survey, verdict


def read(params: Json, check_mode: bool) -> dict[str, object]:
    target = options.target(params)
    path = target.path if target else None
    found = conditions.read(path, {"polling": params["polling"] and not (target and target.kind == "sata")})
    if params["read_only"] or params["directory"]:
        found = conditions.with_the_drive_left_alone(found)
    judged = verdict.judge(found, params["accept"], assume_tuned=check_mode and params["tuning"])
    host = {"facts": facts.describe(), "conditions": found, "deviations": judged.deviations, "polled": judged.polled}
    result: dict[str, object] = {"host": host, "path": path, "objection": judged.objection}
    return {**result, "survey": survey.describe()} if params["tuning"] else result

"""Tells the steps in which sprandom took the place of a method's preconditioning, and what that does to figures."""

from collections.abc import Iterable

from ...module_utils.records.journal import Line

NO_VERDICT = "sprandom took the place of the writes that the method's rule judges."
REMARK = (
    "With run_sprandom_spare_pct, this phase is a pass of fio's sprandom, which only writes and in whole indirection "
    "units, and then independent draws of the workload. Its course and its means are not those of the method."
)


def among(lines: Iterable[Line]) -> bool:
    return any(isinstance(work := line.get("workload"), dict) and "sprandom" in work for line in lines)

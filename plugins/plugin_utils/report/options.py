"""The report_ variables, checked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..vocabulary.theme import LIGHT, Theme


class Options(NamedTuple):
    units: str = "MB"
    title: str | None = None
    names: Mapping[str, str] = {}
    theme: Theme = LIGHT
    highlight: str | None = None
    drives: Sequence[str] = ()
    latest: bool = False
    baseline: str | None = None
    # The baseline is someone else's run, which ours reproduce.
    reproduced: bool = False
    tolerance_pct: float | None = None
    redact: bool = False

    @property
    def sides(self) -> tuple[str, str]:
        """What the baseline and a run beside it are called."""
        return ("theirs", "ours") if self.reproduced else ("baseline", "this run")


USUAL = Options()

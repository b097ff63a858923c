"""Several drives side by side: all that their report is made from."""

from collections.abc import Sequence

from ...module_utils.errors import UserError
from ..library import choosing
from ..library.drives import Drive, grouped
from ..library.shelf import ShelvedRun
from . import contests, differences, entrants, firmwares, gate, rankings
from .entrants import Entrant
from .options import Options

# Past this many runs, each is set against the baseline by its scores, and not point by point.
MOST_IN_DETAIL = 6


class Comparison:
    def __init__(self, drives: list[Drive], options: Options, unread: Sequence[str], foreign: Sequence[str]) -> None:
        """`unread` says why each run is left out that could not be read, and `foreign` names what is no run."""
        self.drives, self.options, self.units = drives, options, options.units
        self.unread, self.foreign = unread, foreign
        self.copies = _copies(drives)
        self.contests = contests.of_drives(drives, {run for drive in drives for run in _repeated(drive.runs)})
        contests.put_in_order(self.contests, drives)
        entrants.give_pens(drives, choosing.highlighted(drives, options.highlight) if options.highlight else [])
        self.runs = self._each_run()
        self.rankings = [ranking for contest in self.contests for ranking in rankings.of_contest(contest)]
        self.headlines = [ranking for ranking in self.rankings if ranking.headline]
        self.spreads = sorted(
            (spread for ranking in self.rankings for spread in rankings.spreads(ranking)), key=lambda each: each[:2]
        )
        self.updates = list(firmwares.updates(drives, self.rankings))
        self.baseline = self.runs[0] if drives[0].baseline else None
        self.against_baseline = self._against(self.baseline) if self.baseline else []
        self.gate = None
        if self.baseline and options.tolerance_pct is not None:
            named = [(each.drive.naming(each.run), each.run) for each in self.runs[1:]]
            self.gate = gate.judge(self.baseline.run, named, unread, options.tolerance_pct)
        if self.baseline and not self.against_baseline:
            raise UserError(
                f"report_baseline: {self.baseline.run.id} did other work: it ran {self.baseline.run.method_name}, and "
                "shares no phase with the other runs. Name a baseline with the same method."
            )
        self.exact = all(each.run.summary["exact"] for each in self.runs)
        statuses = {each.run.summary["status"] for each in self.runs}
        self.status = next(status for status in ("failed", "stopped", "running", "complete") if status in statuses)

    def _each_run(self) -> list[Entrant]:
        """With the marks that it has in any phase."""
        marks: dict[ShelvedRun, dict[str, list[str]]] = {}
        for entrant in (each for contest in self.contests for each in contest.measured if each.mark):
            for run in entrant.runs:
                marks.setdefault(run, {})[entrant.mark] = entrant.differs
        return [
            Entrant(
                drive,
                [run],
                entrants.terms(run),
                " ".join(marks.get(run, {})),
                list(dict.fromkeys(text for differs in marks.get(run, {}).values() for text in differs)),
            )
            for drive in self.drives
            for run in drive.runs
        ]

    def _against(self, baseline: Entrant) -> list[differences.Differences]:
        def shared(run: ShelvedRun) -> list[str]:
            theirs = baseline.run
            alike = [
                phase for phase in theirs.phases if run.work.get(phase) == theirs.work[phase] and theirs.points(phase)
            ]
            return list(theirs.phases) if run.method_name == theirs.method_name else alike

        phases = {each: found for each in self.runs[1:] if (found := shared(each.run))}
        return [differences.between(baseline, each, phases[each], len(phases) <= MOST_IN_DETAIL) for each in phases]


def _repeated(runs: Sequence[ShelvedRun]) -> list[ShelvedRun]:
    """Those that are copies of another. Of several, the one that counts is sound, and has the most attached."""
    found = []
    for alike in grouped(runs, lambda run: run.id):
        alike.sort(key=lambda run: (bool(run.damage), -len(run.summary["attached"]["files"])))
        found += [run for at, run in enumerate(alike) if run.manifest in [each.manifest for each in alike[:at]]]
    return found


def _copies(drives: Sequence[Drive]) -> list[ShelvedRun]:
    return _repeated([run for drive in drives for run in drive.runs])

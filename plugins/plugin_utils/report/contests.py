"""Like with like: a contest is one phase, with every drive that was given its work."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..figures.run_view import Score
from ..library.drives import Drive, grouped
from ..library.shelf import ShelvedRun
from ..vocabulary.score_kinds import SCORE_KINDS
from . import entrants, headline, setup_words
from .entrants import WORK, Entrant

# A chart shows every drive up to this many, and of more only those that matter to the highlighted one.
MOST_SHOWN = 32
# A phase has terms of its own in place of these.
_OF_THE_WHOLE_RUN = ("Method", "Only phases", "Skipped phases", "Fingerprint")


@dataclass(eq=False)
class Contest:
    phase: str
    # The run whose method names the phase, and gives its charts.
    owner: ShelvedRun
    entrants: list[Entrant]

    @property
    def title(self) -> str:
        return self.owner.title(self.phase)

    @property
    def part(self) -> str:
        return self.owner.summary["method"]["title"]

    @cached_property
    def measured(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant.run.points(self.phase)]

    @cached_property
    def scores(self) -> list[Score]:
        """One of each that has a better end. The amount that preconditioning wrote has none."""
        found: dict[tuple[str, str], Score] = {}
        for run in (self.owner, *(entrant.run for entrant in self.entrants)):
            for score in run.scores(self.phase):
                if score.metric != "flag" and SCORE_KINDS[score.spec["kind"]].ranked:
                    found.setdefault((score.name, score.metric), score)
        return list(found.values())

    def is_headline(self, score: Score) -> bool:
        return score[:2] in {each[:2] for each in headline.among(self.owner.scores())}

    def few(self, count: int) -> list[Entrant]:
        """Of a large field: the highlighted drives, the baseline, the leader, and then their nearest rivals."""
        if len(self.entrants) <= MOST_SHOWN:
            return self.measured
        centres = [at for at, each in enumerate(self.measured) if each.highlighted or each.drive.baseline][:count]

        def distance(at: int) -> float:
            return min((abs(at - centre) for centre in centres), default=at) if at else 0.5 * bool(centres)

        return [self.measured[at] for at in sorted(sorted(range(len(self.measured)), key=distance)[:count])]


def of_drives(drives: Sequence[Drive], copies: Collection[ShelvedRun]) -> list[Contest]:
    """Method by method, the most usual first. Two methods meet in a phase that is the same work in both."""
    owned = {run: drive for drive in drives for run in drive.runs if run not in copies}
    counts = Counter(run.method_name for run in owned)
    found: list[tuple[str, list[ShelvedRun]]] = []
    for of_method in grouped(sorted(owned, key=lambda run: (-counts[run.method_name], run.method_name)), _method):
        of_method.sort(key=lambda run: run.started)
        for phase in dict.fromkeys(phase for run in reversed(of_method) for phase in run.phases):
            runs = [run for run in of_method if phase in run.phases]
            works = {run.work[phase]["hash"] for run in runs}
            alike = (its for name, its in found if name == phase and any(r.work[phase]["hash"] in works for r in its))
            if (joined := next(alike, None)) is None:
                found.append((phase, runs))
            else:
                joined += runs
    whole = {run: entrants.terms(run) for run in owned}
    letters: dict[tuple[str, ...], str] = {}
    contests = []
    for phase, runs in found:
        field = [each for own in grouped(runs, owned.get) for each in _entrants(owned[own[0]], own, phase, whole)]
        first = [run for run in runs if run.method_name == runs[0].method_name]
        contest = Contest(phase, max(reversed(first), key=lambda run: bool(run.points(phase))), field)
        if contest.measured:
            entrants.mark(contest.measured, letters)
        contests.append(contest)
    return contests


def put_in_order(contests: Sequence[Contest], drives: list[Drive]) -> None:
    """Best first, by the first headline score of each method. The drives follow the first method."""
    places: dict[Drive, int] = {}
    for part in grouped(contests, lambda contest: contest.part):
        leading = ((each, score) for each in part for score in each.scores if each.is_headline(score))
        own: dict[Drive, int] = {}
        for contest, score in leading:
            way = -1 if score.quantity.higher_is_better else 1
            values = {each: value for each in contest.entrants if (value := each.value(score)) is not None}
            for entrant in sorted(values, key=lambda each: way * values[each]):
                own.setdefault(entrant.drive, len(own))
                places.setdefault(entrant.drive, len(places))
        for contest in part:
            for field in (contest.entrants, contest.measured):
                field.sort(key=lambda each: (not each.drive.baseline, own.get(each.drive, len(own))))
    drives.sort(key=lambda drive: (not drive.baseline, places.get(drive, len(places))))


def _method(run: ShelvedRun) -> str:
    return run.method_name


def _entrants(
    drive: Drive, runs: list[ShelvedRun], phase: str, whole: dict[ShelvedRun, setup_words.Words]
) -> Iterator[Entrant]:
    """A run that got less far than another of its drive does not stand for it."""

    def terms(run: ShelvedRun) -> setup_words.Words:
        work = run.work[phase]
        left_out = [name for name in work["after"] if run.figures(name).get("status") == "skipped"]
        own = {WORK: f"version {work['hash'][:8]}", "Earlier phases left out": setup_words.words(left_out)}
        return own | {key: text for key, text in whole[run].items() if key not in _OF_THE_WHOLE_RUN}

    runs = sorted(runs, key=lambda run: run.started)
    complete = [run for run in runs if not run.trouble(phase)]
    best = complete or [max(reversed(runs), key=lambda run: bool(run.points(phase)))]
    for repeats in grouped(best, lambda run: str(sorted(terms(run).items()))):
        yield Entrant(drive, repeats, terms(repeats[0]))

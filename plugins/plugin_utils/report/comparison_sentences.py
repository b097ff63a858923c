"""What a comparison showed, in plain sentences that are made from its figures by rule."""

from collections.abc import Iterator, Mapping, Sequence

from ..charts.model import Chart
from ..figures.run_view import Score
from ..library.drives import grouped
from ..vocabulary.units import digits, show
from . import findings, own_charts, run_sentences
from .contest_section import Drawn
from .contests import Contest
from .differences import Differences
from .entrants import Entrant
from .firmwares import Update
from .page import Sentence
from .rankings import Entry, Ranking

# Figures nearer than this are told as level.
_LEVEL_PCT = 1
_MOST_OTHERS = 4
_MOST_WARNED = 2


def of_ranking(ranking: Ranking, chart: Chart | None) -> Iterator[Sentence]:
    score, valued = ranking.score, [entry for entry in ranking.entries if entry.values]
    subjects = own_charts.subjects(ranking.contest)
    chosen = [entry for entry in ranking.entries if entry.entrant in subjects] or valued[:1]
    for entry in chosen if valued else ():
        if not entry.values:
            text = f"{entry.entrant.label} has no such figure. {entry.remark.rstrip('.')}."
            yield Sentence(text, chart, f"{score.title}:")
            continue
        figure = _figure(entry, score) + f", the median of {len(entry.values)} runs," * (len(entry.values) > 1)
        text, named = f"{entry.entrant.label} {run_sentences.reached(score, figure, entry.remark)}".rstrip(","), [entry]
        if len(valued) > 1:
            place = 1 + [each.value for each in valued].index(entry.value)
            rival = next(each for each in valued if each is not entry)
            named.append(rival)
            text += f": {'best' if place == 1 else _ordinal(place)} of {len(valued)}, {_against(entry, rival, score)}"
            if not subjects and len(valued) > 2:
                named.append(valued[-1])
                text += f". {valued[-1].entrant.label} is last, with {_figure(valued[-1], score)}"
        others = [each.entrant for each in valued if each not in named]
        yield Sentence(f"{text}.", chart, f"{score.title}:", _caveat([each.entrant for each in named], others, score))


def of_behaviour(drawn: Mapping[Contest, Drawn]) -> Iterator[Sentence]:
    """All that is known of the drives under review, and of a few others what is grave."""
    others = 0
    pairs = [(contest, entrant) for contest in drawn for entrant in contest.few(_MOST_OTHERS)]
    for own in grouped(pairs, lambda pair: pair[1].run):
        by_phase = {contest.phase: (contest, entrant) for contest, entrant in own}
        for phase, finding in run_sentences.behaviour(own[0][1].run, by_phase):
            contest, entrant = by_phase[phase]
            subjects = own_charts.subjects(contest)
            if entrant in subjects or (finding.grave and not subjects and (others := others + 1) <= _MOST_OTHERS):
                name = findings.chart_for(entrant.run, phase, finding.key)
                yield run_sentences.told(entrant.name, entrant.run, phase, finding, drawn[contest].chart(entrant, name))


def of_update(update: Update, drawn: Mapping[Contest, Drawn]) -> Iterator[Sentence]:
    for ranking, older, newer, pair in (change for change in update.changes if change.ranking.headline):
        score = ranking.score
        if pair.difference_pct is not None:
            text = (
                f"With firmware {update.newer.firmware}, {newer.entrant.run.name} went from {_figure(older, score)} to "
                f"{_figure(newer, score)}: {_change(pair.difference_pct, score)} firmware {update.older.firmware}"
                f"{_within_repeats(older, newer)}."
            )
            chart = drawn[ranking.contest].rankings.get(score.name)
            yield Sentence(text, chart, f"{score.title}:", _caveat([older.entrant, newer.entrant], [], score))


def of_differences(found: Differences, chart: Chart | None, baseline: str) -> Iterator[Sentence]:
    for score, pair in found.headlines:
        if pair.difference_pct is not None:
            old, new, _ = pair.shown(score.metric, found.ours.run.units)
            name = found.ours.drive.naming(found.ours.run)
            change = _change(pair.difference_pct, score)
            text = f"{name} {run_sentences.reached(score, new, '')}: {change} {baseline} ({old})."
            yield Sentence(text, chart, f"{score.title}:", _caveat([found.theirs, found.ours], [], score))


def _figure(entry: Entry, score: Score) -> str:
    return show(entry.value, score.quantity.dimension, entry.entrant.run.units)


def _against(entry: Entry, rival: Entry, score: Score) -> str:
    ours, theirs = entry.value or 0, rival.value or 0
    them = f"{rival.entrant.label} ({_figure(rival, score)}){_within_repeats(entry, rival)}"
    if 100 * abs(ours - theirs) <= _LEVEL_PCT * abs(theirs):
        return f"level with {them}"
    if not theirs or not ours:
        return f"against {them}"
    if ours >= 2 * theirs:
        return f"{ours / theirs:,.1f} times as {'high' if score.quantity.higher_is_better else 'much'} as {them}"
    return f"{_share(100 * (ours - theirs) / theirs)} {'above' if ours > theirs else 'below'} {them}"


def _change(difference_pct: float, score: Score) -> str:
    if abs(difference_pct) <= _LEVEL_PCT:
        return "level with"
    better = score.quantity.higher_is_better
    words = ("lower", "higher") if better is None else ("worse", "better") if better else ("better", "worse")
    return f"{_share(difference_pct)} {words[difference_pct > 0]} than"


def _share(percent: float) -> str:
    # Two digits would make 99.6% less into 100%.
    return f"{digits(float(f'{abs(percent):.{3 if abs(percent) > 99 else 2}g}'), trim=True)}%"


def _within_repeats(one: Entry, other: Entry) -> str:
    (low, high), (least, most) = ((min(each.values.values()), max(each.values.values())) for each in (one, other))
    repeated = len(one.values) + len(other.values) > 2
    return ", which is within the spread of their repeats" * (repeated and low <= most and least <= high)


def _ordinal(place: int) -> str:
    return f"{place}{'th' if 10 < place % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"


def _caveat(named: Sequence[Entrant], others: Sequence[Entrant], score: Score) -> str:
    """A place in a ranking rests on the other drives' figures too."""
    warned = [each for each in others if run_sentences.warning_words(each.runs, score.phase, score.metric)]
    told = [*named, *warned] if len(warned) <= _MOST_WARNED else named
    parts = [run_sentences.caveat([(each.label, each.runs) for each in told], score.phase, score.metric)]
    if len(warned) > _MOST_WARNED:
        parts.append(f"Warning for {len(warned)} other drives in this ranking.")
    if len({each.mark for each in (*named, *others)}) > 1:
        parts.append("Not like for like: see “What differs”.")
    unreal = [each.name for each in named if each.run.rehearsal or each.run.simulated]
    if 0 < len(unreal) < len(named):
        parts.append(f"Not measured on a drive: {', '.join(unreal)}.")
    return " ".join(filter(None, parts))

"""The report of one run. To add to it, write a function from a run to sections, and list it in SECTIONS."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from ..charts import kinds, kinds_samples, remarks
from ..charts.selection import NothingToDraw, describe
from ..figures.health import ends
from ..figures.run_view import Run, Score
from ..figures.warning_kinds import WARNING_KINDS, in_words
from ..result import shapes
from ..vocabulary.chart_kinds import CHART_KINDS
from ..vocabulary.schema import Spec
from ..vocabulary.score_kinds import SCORE_KINDS
from ..vocabulary.units import show
from . import access, as_run, finding_tables, hardware, headline, run_sentences, setup_words, tables, verification
from .attachments import datasheet
from .attachments import sections as attached
from .page import Block, Charts, Facts, Items, Page, Section, Sentences, Table, Text, Tile, Tiles, not_shown

_HEALTH = (
    ("temperature_c", "Temperature", "celsius"),
    ("warning_limit_c", "Warning limit", "celsius"),
    ("critical_limit_c", "Critical limit", "celsius"),
    ("warning_minutes", "Minutes over the warning limit", "count"),
    ("critical_minutes", "Minutes over the critical limit", "count"),
    ("written_bytes", "Written", "bytes"),
    ("read_bytes", "Read", "bytes"),
    ("used_pct", "Life used", "percent"),
    ("power_on_hours", "Power-on hours", "count"),
    ("throttle_events", "Throttle events", "count"),
    ("throttle_seconds", "Time throttled", "seconds"),
    ("media_errors", "Media errors", "count"),
    ("critical_warning", "Critical warning", "count"),
)
_ENDINGS = {
    "failed": ("This run failed.", "until then", "bad"),
    "stopped": ("This run was stopped.", "until then", "bad"),
    "running": ("This run is unfinished.", "so far", "warn"),
}
_TOLD_ALREADY = {name for name, kind in WARNING_KINDS.items() if kind.opens_report}
_HEALTH_TONES: dict[str | None, str] = {"good": "good", "caution": "warn", "failing": "bad"}
_BARE_UNITS = {"bytes": " B", "seconds": " s", "percent": "%"}
WHOSE_CONDITIONS = (
    "Every method runs under these conditions, which are those of FreshFlash4096's Refresh Benchmark. "
    "Another method's source may not ask for them."
)


def page(run: Run, title: str | None = None) -> Page:
    facts = (
        title and run.name,
        run.summary["method"]["title"],
        show(run.summary["drive"]["capacity_bytes"], "bytes", run.units),
        run.manifest.get("bench"),
        setup_words.date(run.manifest["run"].get("started")),
    )
    sections = [section for make in SECTIONS for section in make(run)]
    made = Page(title or run.name, " · ".join(map(str, filter(None, facts))), list(_opening(run)), sections)
    # The findings come first, and link to the charts after them.
    told = Sentences("", list(run_sentences.of_run(run, made.charts())))
    if blocks := [*[told] * bool(told.sentences), *finding_tables.of_run(run)]:
        sections.insert(0, Section("Findings", blocks, minor=isinstance(blocks[0], Text)))
    return made


def _opening(run: Run) -> Iterator[Block]:
    summary = run.summary
    if run.damage:
        yield Items("Files of this result are damaged or were edited. Don't trust it.", run.damage, "bad")
    if summary["status"] != "complete":
        lead, until, tone = _ENDINGS[summary["status"]]
        yield Text(f"{summary.get('reason') or ''} What was measured {until} is below.".strip(), lead, tone)
    yield from verification.verdicts(run)
    if run.simulated:
        yield Text("A model of a made-up drive wrote these files. Nothing was measured.", "Simulated.", "warn")
    if not (run.simulated and summary["exact"]):
        yield _exactness(run)
    yield from access.opening(run)
    if run.manifest.get("redacted"):
        yield Text(headline.redaction(run), "Redacted.", "quiet")
    if caveat := run.method.get("caveat"):
        yield Text(caveat, "Read this first:")
    yield _tiles(run, headline.among(run.scores()))
    for title, answer in headline.slow_regions(run):
        yield Text(f"{answer}.", f"{title}:")
    told = run.summary["health"]
    yield Text(told["reason"], headline.health(run), _HEALTH_TONES.get(told["verdict"], "quiet"))
    if notes := run.variable("run_notes"):
        yield Text(str(notes), "Notes:")
    if count := len(summary["warnings"]):
        names = in_words(warning["kind"] for warning in summary["warnings"])
        lead = f"{count} warning{'s' * (count > 1)}:"
        yield Text(f"{names}. Each is listed below, with its phase if it has one.", lead, "warn")
    yield from _warnings(run, None)
    yield from _drawn(run, run.charts(None), None)


def _exactness(run: Run) -> Text:
    if run.summary["exact"]:
        return Text("There was no deviation from the method.", "Exact.", "good")
    if not (count := len(run.summary["deviations"])):
        text = "No deviation is recorded, but a damaged result can't show that there was none."
        return Text(text, "Not exact.", "warn")
    text = f"The end of this report lists {count} deviation{'s' * (count != 1)} from the method."
    if run.scaling:
        text = f"The run was scaled ({run.scaling}). {text}"
    if run.rehearsal:
        text = f"It ran on a stand-in, so these are not a drive's figures. {text}"
    return Text(text, "A rehearsal, not exact." if run.rehearsal else "Not exact.", "warn")


def _tiles(run: Run, scores: Iterable[Score]) -> Tiles:
    shown = list(scores)
    return Tiles([_tile(run, score, absence) for score, absence in zip(shown, headline.absences(run, shown))])


def _tile(run: Run, score: Score, absence: str) -> Tile:
    about = score.verdict or SCORE_KINDS[score.spec["kind"]].qualifier
    detail = absence or "; ".join(filter(None, (about, run.doubts(score))))
    return Tile(score.title, show(score.value, score.quantity.dimension, run.units), detail)


def _warnings(run: Run, phase: str | None) -> Iterator[Block]:
    own = [warning for warning in run.summary["warnings"] if warning["phase"] == phase]
    if messages := [warning["message"] for warning in own if warning["kind"] not in _TOLD_ALREADY]:
        yield Items("Warnings", messages, "warn")


def _drawn(run: Run, specs: list[Spec], phase: str | None) -> Iterator[Block]:
    charts, after = [], []
    for spec in specs:
        try:
            if CHART_KINDS[spec["kind"]].code:
                charts += kinds.with_zoom(kinds.chart_of(run, spec, phase))
            else:
                yield tables.chosen_table(run, spec, phase)
        except NothingToDraw as reason:
            after.append(not_shown(spec["title"], reason))
    run.forget_samples()
    yield Charts(charts)
    yield from after


def phases(run: Run) -> Iterator[Section]:
    """A section for each phase. Neighbours that never started, for the same reason, share one."""
    started = {line["phase"] for line in run.steps.values()}
    for reason, names in groupby(run.phases, key=lambda name: "" if name in started else run.trouble(name)):
        if reason:
            yield Section(" · ".join(map(run.title, names)), [Text(reason)], minor=True)
        else:
            yield from (_started_phase(run, name) for name in names)


def _started_phase(run: Run, name: str) -> Section:
    points, trouble, exact = run.points(name), run.trouble(name), run.summary["exact"]
    blocks: list[Block] = []
    if asked := run.phases[name].get("summary"):
        blocks.append(Text(asked) if exact and not trouble else Text(asked, "The method asks:", "quiet"))
    if done := as_run.sentence(run, name):
        blocks.append(Text(done, "As run:", "quiet" if exact else ""))
    if trouble:
        blocks.append(Text(trouble, tone="bad"))
    if skipped := run.figures(name).get("skipped_points"):
        reasons = [f"{describe(each['point'], each['point'], run.units)}: {each['reason']}" for each in skipped]
        blocks.append(Items("Skipped points", reasons))
    blocks += _warnings(run, name)
    blocks += [Text(remark, tone="quiet") for remark in remarks.on_phase(run, name)]
    blocks += verification.bad_ranges(run, name)
    if points:
        blocks.append(_tiles(run, run.scores(name)))
        blocks += finding_tables.of_phase(run, name)
        blocks += _drawn(run, run.charts(name), name)
        blocks.append(finding_tables.stages(run, name))
        blocks += finding_tables.scans(run, name) if "scans" in run.figures(name) else tables.phase_tables(run, name)
    return Section(run.title(name), blocks, minor=not points)


def health(run: Run) -> Iterator[Section]:
    blocks: list[Block] = []
    try:
        blocks.append(Charts([kinds.signed(kinds_samples.temperature(run), run)]))
    except NothingToDraw as reason:
        blocks.append(Text(f"There is no temperature chart: {reason}.", tone="quiet"))
    readings = ends(run.result)

    def cell(value: object, dimension: str) -> str:
        # No drive has counted this far, but a faulty one says so.
        if isinstance(value, int) and 2**64 <= value < shapes.LARGEST_COUNTER:
            return f"{value:.3g}{_BARE_UNITS.get(dimension, '')}"
        return "not reported" if value is None else show(value, dimension, run.units)

    rows = [
        [name, *(cell(reading.get(key), dimension) for reading in readings)]
        for key, name, dimension in (_HEALTH if any(readings) else ())
    ]
    if rows:
        blocks.append(Table("SMART", ["", "Before", "After"], rows, [0]))
    yield Section("Temperature and health", blocks, minor=not rows and isinstance(blocks[0], Text))


def _rows(records: Iterable[Mapping[str, object]], *keys: str) -> list[list[str]]:
    return [[setup_words.words(record.get(key)) for key in keys] for record in records]


def conditions(run: Run) -> Iterator[Section]:
    rows = _rows(run.manifest["host"]["conditions"], "name", "expected", "actual", "met")
    drive = setup_words.drive(run)
    if (after := setup_words.link(run.manifest.get("link_after"))) and after != drive.get("Link"):
        drive["Link afterwards"] = after
    recorded = {
        "Seed": setup_words.words(run.manifest.get("seed")),
        "Started": setup_words.date(run.manifest["run"].get("started")),
        "Ended": setup_words.date(run.manifest["run"].get("ended")),
        "Result": setup_words.words(run.manifest.get("id")),
        "ssdlab.bench": setup_words.words(run.manifest.get("collection_version")),
    }
    yield Section(
        "Conditions",
        [
            Table("", ["Condition", "Asked for", "Found", "Met"], rows, range(4), WHOSE_CONDITIONS),
            Facts("Drive", list(drive.items())),
            Facts("Bench", list(setup_words.bench(run).items())),
            Facts("Run", list({**setup_words.method(run), **recorded}.items())),
        ],
    )


def deviations(run: Run) -> Iterator[Section]:
    rows = _rows(run.summary["deviations"], "what", "expected", "actual")
    table = Table("", ["What", "The method asks", "This run"], rows, range(3))
    yield Section("Deviations", [table if rows else Text("None.")])


def assumptions(run: Run) -> Iterator[Section]:
    method = run.method
    blocks: list[Block] = []
    if source := method.get("source"):
        parts = (source.get(key) for key in ("title", "author", "revision", "url"))
        blocks.append(Text(", ".join(map(str, filter(None, parts))), "Source:"))
    phases_by_choice: dict[str, list[str]] = {}
    for name, spec in run.phases.items():
        for choice in spec.get("assumed", []) if run.figures(name)["status"] != "skipped" else ():
            phases_by_choice.setdefault(choice, []).append(run.title(name))
    choices = [*method.get("assumed", []), *(f"{', '.join(names)}: {text}" for text, names in phases_by_choice.items())]
    blocks.append(
        Items("Where the source leaves a choice open, this method chose", choices) if choices else Text("None.")
    )
    yield Section("Assumptions", blocks)


SECTIONS = (
    datasheet.of_run,
    phases,
    attached.of_run,
    health,
    conditions,
    hardware.of_run,
    deviations,
    assumptions,
    attached.explanation,
)

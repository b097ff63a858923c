"""Many results at once: finding them, keeping their figures, and going on past a bad one."""

import gzip
import json
import os
import shutil

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.library import figure_cache, loading, shelf, sources
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, command, comparison_summary
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.options import Options
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result import archive
from support import attached_files, synthetic
from support.chart_reading import prose
from support.comparing import READS, gathered, of_drive, page_of, reads_at, run_at

SWEEP = READS.replace("    steps:", "    sweep: {threads: [1, 2]}\n    steps:").replace("kind: value", "kind: best")
SWEEP = (
    SWEEP.replace("kind: bars", "kind: lines, x: threads")
    + "      - {name: tail, kind: tail, title: Tail, where: {threads: 1}}\n"
)


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder := tmp_path_factory.mktemp("cache")))
    return folder / "ssdlab/figures"


@pytest.fixture
def computed(monkeypatch):
    """The names of the results whose figures were computed."""
    names, load = [], loading.load
    monkeypatch.setattr(loading, "load", lambda path: names.append(path.name) or load(path))
    return names


@pytest.fixture
def pair(tmp_path):
    return [reads_at(tmp_path / "runs", 500, "Slow", 1), reads_at(tmp_path / "runs", 1000, "Fast", 2)]


def state(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in [folder, *folder.rglob("*")]}


def test_figures_are_computed_once_and_the_results_only_read(pair, computed, tmp_path):
    packed = archive.pack(pair[1])
    shutil.rmtree(pair[1])
    before = state(tmp_path / "runs")
    first, second = (comparison_summary.summary(gathered(tmp_path / "runs")) for _ in range(2))
    assert first == second and sorted(computed) == [pair[0].name, pair[1].name]
    assert state(tmp_path / "runs") == before and packed in before


def edit_unseen(folder):
    (output,) = folder.glob("raw/**/*.json*")
    was, content = output.stat(), output.read_bytes()
    output.write_bytes(content[:-1] + b"x")
    os.utime(output, ns=(was.st_atime_ns, was.st_mtime_ns))


@pytest.mark.parametrize(
    ("change", "again"),
    [
        (edit_unseen, True),
        (lambda folder: attached_files.attach(folder, {"cdm.txt": attached_files.crystaldiskmark()}), True),
        (lambda folder: of_drive(folder, 0, firmware="2"), True),
        (lambda folder: (folder / "report.html").write_text("Rebuilt."), False),
    ],
    ids=["a raw file, with its size and time kept", "an attachment", "the manifest", "the report"],
)
def test_what_makes_them_be_computed_again(pair, computed, change, again):
    gathered(*pair)
    change(pair[0])
    made = gathered(*pair)
    assert computed[2:] == [pair[0].name] * again
    fresh = json.loads(json.dumps(build.load(pair[0]).summary))
    assert [each.run.summary for each in made.runs if each.name == "Slow"] == [fresh]


def test_other_code_computes_them_again(pair, computed, monkeypatch, tmp_path):
    monkeypatch.setattr(figure_cache, "_PLUGINS", tmp_path)
    monkeypatch.setattr(figure_cache, "_version", figure_cache._version.__wrapped__)
    for code in ("old", "old", "new"):
        (tmp_path / "figures.py").write_text(code)
        gathered(pair[0])
    assert len(computed) == 2


@pytest.mark.parametrize("fault", ["cut", "not a folder"])
def test_a_cache_that_cannot_be_used_only_costs_time(pair, cache, fault):
    first = comparison_summary.summary(gathered(*pair))
    for entry in cache.iterdir():
        entry.write_bytes(entry.read_bytes()[:-20])
    if fault == "not a folder":
        shutil.rmtree(cache)
        cache.write_text("A file.")
    assert comparison_summary.summary(gathered(*pair)) == first


def test_entries_that_nobody_uses_are_forgotten(pair, cache):
    gathered(*pair)
    for entry in cache.iterdir():
        os.utime(entry, (0, 0))
    gathered(pair[0])
    assert len(list(cache.iterdir())) == 1


def test_a_bad_entry_costs_only_itself_and_the_page_names_it(pair, tmp_path):
    runs = tmp_path / "runs"
    cut, bare, halved = (reads_at(runs, 100, f"Bad{seed}", seed) for seed in (3, 4, 5))
    (cut / "manifest.json").write_text((cut / "manifest.json").read_text()[:200])
    (bare / "manifest.json").unlink()
    packed = archive.pack(halved)
    packed.write_bytes(packed.read_bytes()[:900])
    shutil.rmtree(halved)
    (runs / "photos.tar.gz").write_bytes(gzip.compress(bytes(10240)))
    (runs / "notes").mkdir()
    (runs / "plan-bench1-cssd").mkdir()
    (runs / "plan-bench1-cssd/plan.json").write_text("{}")
    for _ in range(2):
        outcome = command.report([str(runs)], str(runs / "review"))
    summary = json.loads(outcome.report.with_name("summary.json").read_text())
    assert [drive["name"] for drive in summary["drives"]] == ["Fast", "Slow"]
    assert len(summary["left_out"]) == 5
    for name in (cut.name, bare.name, packed.name, "photos.tar.gz", "notes"):
        assert name in prose(outcome.report)
    assert str(tmp_path) not in outcome.report.read_text()
    assert sum("Left out:" in line for line in outcome.lines) == 4


def test_with_nothing_readable_the_reasons_are_the_error(pair):
    for folder in pair:
        (folder / "manifest.json").write_text("{")
    with pytest.raises(UserError, match=r"No run can be read:\n.*not JSON.*\n.*not JSON"):
        gathered(*pair)


def test_patterns(tmp_path):
    root = tmp_path / "my [old] results"
    old, new = reads_at(root / "2025", 100, "A", 1), reads_at(root / "2026/spring", 100, "B", 2)
    archive.pack(old)
    for pattern, expected in (("2025/*", [old]), ("2025*", [old]), ("*/*/*-reads", [new]), ("**", [old, new])):
        assert sources.find([root / pattern])[:2] == (expected, [])
    with pytest.raises(UserError, match="matches no result folder"):
        sources.find([root / "1999*"])


def test_report_drives_and_report_latest(tmp_path):
    old, new = (reads_at(tmp_path, 100, "A", seed, drive={"firmware": f"v{seed}"}) for seed in (1, 2))
    failed = reads_at(tmp_path, 100, "A", 3, end=("failed", "read"))
    other = of_drive(run_at(tmp_path, 100, "A", 0, run_only=["purge"]), 0, serial="SN-A")
    b, c = reads_at(tmp_path, 100, "B", 4), reads_at(tmp_path, 100, "C", 5)

    def kept(**options):
        return {each.run.path for each in gathered(tmp_path, **options).runs}

    assert kept(latest=True) == {new, other, b, c}
    assert kept(drives=["a"]) == {old, new, failed, other}
    assert kept(drives=["SN-B", "Synthetic C"], latest=True) == {b, c}
    with pytest.raises(UserError, match="report_drives: no drive is named 'Z'"):
        kept(drives=["B", "Z"])
    with pytest.raises(UserError, match="report_latest keeps only complete runs"):
        gathered(failed, latest=True)


def test_a_long_ranking_is_cut_down_around_the_highlighted_drive(tmp_path, monkeypatch):
    for seed in range(40):
        reads_at(tmp_path, 1000 - 10 * seed, f"D{seed + 1}", seed, SWEEP)
    gathered(tmp_path)
    opened, open_result = [], shelf.open_result
    monkeypatch.setattr(shelf, "open_result", lambda path: opened.append(path) or open_result(path))
    charts = {chart.name: chart for chart in page_of(tmp_path, highlight="D20").charts()}
    assert [group.label for group in charts["read-ranking-speed"].groups] == [
        *(f"{place}. D{place}" for place in range(1, 6)),
        "…",
        *(f"{place}. D{place}" for place in range(16, 25)),
        "…",
        "39. D39",
        "40. D40",
    ]
    named = [series.label for series in charts["read-speed"].series if series.label]
    assert named == ["D1", *(f"D{place}" for place in range(17, 24))]
    assert (
        len(charts["read-speed"].series)
        > len(named)
        == sum(bool(series.label) for series in charts["read-tail"].series)
        == len(opened)
    )


def test_a_redacted_comparison_holds_no_identifier(tmp_path):
    runs, out = tmp_path / "runs", tmp_path / "out"
    for seed, name in enumerate(("Twin", "Twin", "Other"), 1):
        notes = f"In /home/alice/lab on synthetic{seed}, S4EWNX0R77700{seed}"
        reads_at(runs, 100 * seed, name, seed, drive={"serial": f"S4EWNX0R77700{seed}"}, run_notes=notes)
    (runs / "20250101-000000-synthetic9-cssd/raw").mkdir(parents=True)
    options = Options(highlight="S4EWNX0R777002", title="On synthetic1", names={"S4EWNX0R777003": "Third"})

    def found(redact):
        command.report([str(runs)], str(out), options._replace(redact=redact))
        written = b"".join(os.fsencode(path.name) + path.read_bytes() for path in out.rglob("*") if path.is_file())
        return [word for word in ("S4EWNX0R", "synthetic1", "synthetic9", "alice") if word.encode() in written]

    assert (len(found(False)), found(True)) == (4, [])
    drives = json.loads((out / "summary.json").read_text())["drives"]
    assert [(drive["name"], drive["highlighted"]) for drive in drives] == [
        ("Third", False),
        ("Twin (bench-2)", True),
        ("Twin (bench-1)", False),
    ]


def test_one_redacted_archive_is_unpacked_nowhere_near_its_copy(tmp_path):
    original = synthetic.write(tmp_path, multiple=0.01, run_only=["purge"], seed=7)
    outcome = command.report([str(archive.pack(original))], str(tmp_path / "out"), Options(redact=True))
    copy = outcome.report.parent
    assert sorted((tmp_path / "out").iterdir()) == [copy, copy.with_name(f"{copy.name}.tar.gz")]
    assert "synthetic7" not in copy.name and "Redacted." in prose(outcome.report)
    assert not (original / "report.html").exists()

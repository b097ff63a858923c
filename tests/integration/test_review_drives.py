"""A comparison is of drives: which runs are one drive's, and which of their phases meet."""

import random
import shutil

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import comparison_page, comparison_summary
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.page import Items
from support import attached_files, synthetic
from support.comparing import READS, gathered, leads, of_drive, page_of, reads_at, rows, run_at, sentences

WRITES = READS.replace("reads", "writes").replace("Read", "Write").replace("read_pct: 100", "read_pct: 0")


def named(made):
    return {drive.name: len(drive.runs) for drive in made.drives}


def places(made, score="speed"):
    return [
        [(entry.entrant.label, round(entry.value / 1e6)) for entry in ranking.entries]
        for ranking in made.rankings
        if ranking.score.name == score
    ]


def test_two_drives_with_two_methods_each_are_two_drives(tmp_path):
    ids = {}
    for seed, (name, megabytes) in enumerate((("Slow", 500), ("Fast", 1000))):
        consumer = run_at(tmp_path, megabytes, name, seed, run_only=["fill"])
        enterprise = run_at(tmp_path, megabytes, name, seed, method="essd", run_only=["seq_read"])
        ids[name] = [consumer.name, enterprise.name]
    summary, page = comparison_summary.summary(gathered(tmp_path)), page_of(tmp_path)
    assert {drive["name"]: drive["runs"] for drive in summary["drives"]} == ids
    assert "Not like for like." not in leads(page) and not any(run["mark"] for run in summary["runs"])
    colours = {(run["name"], run["colour"]) for run in summary["runs"]}
    assert colours == {(drive["name"], drive["colour"]) for drive in summary["drives"]}
    assert len({colour for _, colour in colours}) == 2
    bars = {(group.label, group.bars[0].colour) for chart in page.charts() for group in chart.groups}
    assert len(bars) == 2


def test_a_phase_meets_the_same_work_in_another_method_and_not_its_namesake(tmp_path):
    reads_at(tmp_path, 100, "A", 1)
    reads_at(tmp_path, 200, "B", 2, READS.replace("name: reads", "name: renamed").replace("200s", "200000ms"))
    reads_at(tmp_path, 300, "C", 3, WRITES)
    assert places(gathered(tmp_path)) == [[("B", 200), ("A", 100)], [("C", 300)]]


def test_an_edited_method_is_marked_in_the_edited_phase_and_those_after_it(tmp_path):
    phase = READS[READS.index("  - name: read\n") :]
    three = READS + phase.replace("name: read", "name: second") + phase.replace("name: read", "name: third")
    edited = "qd: 2".join(three.rsplit("qd: 1", 2)[:2]) + "qd: 1" + three.rsplit("qd: 1", 1)[1]
    for seed, method in enumerate((three, three, edited)):
        reads_at(tmp_path, 100 + seed, "ABC"[seed], seed, method)
    assert [its[0][0] for its in places(gathered(tmp_path))] == ["C", "C [a]", "C [b]"]


def test_a_run_that_left_out_an_earlier_phase_is_marked_only_after_it(tmp_path):
    for seed, only in enumerate((["active_range", "sync_write"], ["active_range", "sync_write"], ["sync_write"])):
        run_at(tmp_path, 100, "ABC"[seed], seed, run_only=only)
    made = gathered(tmp_path)
    marked = {(each.phase, *its.differs) for each in made.contests for its in each.entrants if its.mark}
    assert marked == {(phase, "earlier phases left out: active_range") for phase in ("precondition", "sync_write")}


def test_two_firmwares_are_named_by_firmware_with_their_difference(tmp_path):
    reads_at(tmp_path, 1000, "X", 1, drive={"firmware": "B9"})
    reads_at(tmp_path, 870, "X", 2, drive={"firmware": "A1"})
    made, page = gathered(tmp_path), page_of(tmp_path)
    assert named(made) == {"X (firmware B9)": 1, "X (firmware A1)": 1}
    summary = comparison_summary.summary(made)
    assert summary["spreads"] == [] and not any(bar.spread for c in page.charts() for g in c.groups for bar in g.bars)
    assert summary["firmwares"][0]["scores"][0]["difference_pct"] == pytest.approx(-13, abs=0.01)
    assert rows(page, "Firmware")[0] == ["Read", "Read speed", "1,000 MB/s", "870 MB/s", "−13.0%"]
    speed, wait = sentences(page)
    assert speed.text == "With firmware A1, X went from 1,000 MB/s to 870 MB/s: 13% worse than firmware B9."
    assert "15% worse" in wait.text


def test_repeats_are_one_bar_at_their_median_with_their_spread(tmp_path):
    for seed, megabytes in enumerate((1100, 900, 1000)):
        last = reads_at(tmp_path, megabytes, "X", seed)
    shutil.copytree(last, tmp_path / "backup")
    reads_at(tmp_path, 950, "Y", 3)
    made, page = gathered(tmp_path), page_of(tmp_path)
    assert named(made) == {"X": 4, "Y": 1}
    assert places(made) == [[("X", 1000), ("Y", 950)]]
    assert rows(page, "Spread within a model")[0][2:] == ["3", "900 MB/s", "1,000 MB/s", "1,100 MB/s", "20.0%"]
    for chart in (chart for chart in page.charts() if chart.x.quantity.dimension == "speed"):
        assert chart.groups[0].bars[0].spread == pytest.approx((900e6, 1100e6), rel=1e-4)
    assert sentences(page)[0].text == (
        "X reached 1,000 MB/s, the median of 3 runs: best of 2, 5.3% above Y (950 MB/s), "
        "which is within the spread of their repeats."
    )


def test_two_runs_with_one_id_both_count(tmp_path):
    for seed in (1, 2):
        synthetic.edit(reads_at(tmp_path, 100 * seed, "X", seed), "manifest.json", lambda its: its.update(id="same"))
    assert gathered(tmp_path).rankings[0].entries[0].values == pytest.approx({"same": 1e8, "same-2": 2e8}, rel=1e-3)


@pytest.mark.parametrize(
    ("second", "method", "expected"),
    [
        ({"drive": {"serial": "OTHER"}}, READS, {"X (synthetic1)": 1, "X (synthetic2)": 1}),
        ({"drive_name": None}, READS, {"X": 2}),
        ({"drive_name": "X with a heatsink"}, READS, {"X": 1, "X with a heatsink": 1}),
        ({"drive_name": "X 2 TB"}, WRITES, {"X 2 TB": 2}),
        ({"drive": {"firmware": "2.0"}}, WRITES, {"X": 2}),
    ],
    ids=["another unit", "no name", "another name", "another name and method", "another firmware and method"],
)
def test_what_parts_two_runs(tmp_path, second, method, expected):
    reads_at(tmp_path, 100, "X", 1)
    reads_at(tmp_path, 100, "X", 2, method, **second)
    assert named(gathered(tmp_path)) == expected


def test_runs_with_no_serial_go_by_their_name(tmp_path):
    for seed, name in enumerate(("X", "x ", "Y")):
        reads_at(tmp_path, 100, name, seed, drive={"serial": None})
    assert sorted(named(gathered(tmp_path)).values()) == [1, 2]


def test_report_names_takes_a_serial_or_a_recorded_name(tmp_path):
    for seed, name in enumerate("ABC"):
        reads_at(tmp_path, 100, name, seed)
    names = {"sn-a": "First", "b": "Second", "Not here": "Third"}
    assert named(gathered(tmp_path, names=names)) == {"First": 1, "Second": 1, "C": 1}
    assert named(gathered(tmp_path, names={"SN-A": "Both", "SN-B": "Both"})) == {"Both": 2, "C": 1}


@pytest.fixture(scope="module")
def numbered(tmp_path_factory):
    parent = tmp_path_factory.mktemp("numbered")
    for seed, name in enumerate(("Drive1", "Drive10", "Drive11", "Big Drive2", "Big Drive20")):
        reads_at(parent, 100, name, seed)
    return parent


@pytest.mark.parametrize(
    ("wanted", "name"),
    [("drive1", "Drive1"), ("SN-Drive10", "Drive10"), ("Drive2", "Big Drive2"), ("e11", "Drive11")],
)
def test_an_exact_highlight_wins_and_a_part_must_fit_one_drive(numbered, wanted, name):
    assert [drive.name for drive in gathered(numbered, highlight=wanted).drives if drive.highlighted] == [name]


def test_a_highlight_that_fits_several_asks_which(numbered):
    with pytest.raises(UserError, match=r"'Big' fits 2 drives. Which one\?.*\n  Big Drive2\n  Big Drive20$"):
        gathered(numbered, highlight="Big")


def test_attachments_are_the_drives_whichever_run_has_them(tmp_path):
    sheet = {"datasheet.yml": "seq_read: {speed: 1000 MB/s, qd: 1}\nseq_write: {speed: 400 MB/s, qd: 1}"}
    attached_files.attach(reads_at(tmp_path, 900, "X", 1), {**sheet, "cdm.txt": attached_files.crystaldiskmark()})
    attached_files.attach(reads_at(tmp_path, 500, "X", 2, WRITES), sheet)
    attached_files.attach(reads_at(tmp_path, 1100, "Y", 3), sheet)
    reads_at(tmp_path, 300, "Y", 4, WRITES)
    page = page_of(tmp_path, highlight="X")
    assert [(row[0], row[4], row[6]) for row in rows(page, "Claims against measurements")] == [
        ("Y", "1,100 MB/s", "yes"),
        ("Y", "300 MB/s", "no"),
        ("X", "900 MB/s", "no"),
        ("X", "500 MB/s", "yes"),
    ]
    assert [row[0] for row in rows(page, "CrystalDiskMark")][:1] == ["X"]
    assert sentences(page)[-1].text.startswith(
        "X met its claim in 1 of 2 measurements. The furthest off is SEQ read, QD1: 900 MB/s against 1,000 MB/s"
    )


def test_a_failed_run_does_not_stand_for_a_drive_that_has_a_complete_one(tmp_path):
    for seed, end in enumerate((None, ("failed", "fill"))):
        folder = synthetic.write(tmp_path, multiple=0.01, run_only=["fill"], seed=seed, end=end)
        of_drive(folder, seed, serial="ONE")
    (entry,) = gathered(tmp_path).headlines[0].entries
    assert list(entry.values) == ["20260101-000000-synthetic0-cssd"]


@pytest.mark.parametrize("seed", range(3))
def test_any_library_gives_each_run_one_drive_and_each_drive_its_own_name_and_colour(tmp_path, seed):
    choose = random.Random(seed).choice
    for number in range(14):
        drive = {"serial": choose(["A", "B", None]), "firmware": choose(["1", "2", None])}
        name, method, scale = choose(["X", "Y", None]), choose([READS, WRITES]), choose([0.01, 0.01, 0.005])
        reads_at(tmp_path, choose([100, 200]), "X", number, method, drive, drive_name=name, run_time_scale=scale)
    made = gathered(tmp_path)
    summary = comparison_summary.summary(made)
    assert sorted(run for drive in summary["drives"] for run in drive["runs"]) == sorted(
        folder.name for folder in tmp_path.glob("2026*")
    )
    for key in ("name", "colour"):
        assert len({drive[key] for drive in summary["drives"]}) == len(summary["drives"])
    for entrant in (each for contest in made.contests for each in contest.entrants):
        terms = {(run.firmware, run.manifest["drive"]["serial"], run.scaling, run.method_name) for run in entrant.runs}
        assert len(terms) == 1
    page = comparison_page.page(made)
    assert all(any(each.chart is chart for chart in page.charts()) for each in sentences(page))


BURSTS = WRITES.replace("name: writes", "name: bursts\ncaveat: Only seconds.").replace("title: Writes", "title: Bursts")


@pytest.mark.parametrize("depth", ["", ", qd: 1"])
def test_a_burst_meets_no_claim_that_another_run_measured(tmp_path, depth):
    sheet = {"datasheet.yml": f"seq_write: {{speed: 400 MB/s{depth}}}"}
    reads_at(tmp_path, 300, "X", 1, WRITES)
    attached_files.attach(reads_at(tmp_path, 3000, "X", 2, BURSTS), sheet)
    attached_files.attach(reads_at(tmp_path, 2000, "Y", 3, BURSTS), sheet)
    found = {row[0]: row[4:] for row in rows(page_of(tmp_path), "Claims against measurements")}
    assert found["X"] == ["300 MB/s", "75%", "no", "Write, 128 KiB, QD1"]
    assert found["Y"] == ["2,000 MB/s", "500%", "yes", "Write, 128 KiB, QD1, Bursts"]


def test_nor_does_a_later_read_only_run(tmp_path):
    attached_files.attach(reads_at(tmp_path, 900, "X", 1), {"datasheet.yml": "seq_read: 1000 MB/s"})
    reads_at(tmp_path, 3000, "X", 2, drive={"read_only": True})
    assert [row[4] for row in rows(page_of(tmp_path), "Claims against measurements")] == ["900 MB/s"]


@pytest.mark.parametrize("troubled", [False, True])
def test_a_comparison_opens_with_a_methods_caveat_and_a_failing_drive(tmp_path, troubled):
    runs = [reads_at(tmp_path, 900, name, seed, BURSTS if troubled else WRITES) for seed, name in enumerate("XY", 1)]
    after = {"critical_warning": 4 * troubled}
    synthetic.edit(runs[1], "manifest.json", lambda manifest: manifest["smart"]["after"].update(after))
    page = page_of(*runs)
    assert leads(page).count("Bursts:") == troubled
    lists = [block for block in page.opening if isinstance(block, Items)]
    assert [(each.title, [item[:2] for item in each.items]) for each in lists] == [
        ("Drive health: failing", ["Y:"])
    ] * troubled

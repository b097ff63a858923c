"""Which saved texts a comparison ranks against each other, and how it marks them."""

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.attachments import crystaldiskmark, drive_claims
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.entrants import Entrant
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.page import Charts, Table
from support import attached_files as files
from support.attached_files import attach, with_zeros
from support.comparing import gathered

SATA_TESTS = (("SEQ", 1024, 8, 1), ("SEQ", 1024, 1, 1), ("RND", 4, 32, 1), ("RND", 4, 1, 1))
FAST = files.crystaldiskmark()
SLOW = files.crystaldiskmark((5000, 4000, 3000, 70))


@pytest.fixture(scope="module")
def compare(tmp_path_factory):
    parent = tmp_path_factory.mktemp("runs")
    runs = [files.pm983_run(parent, name, seed) for seed, name in enumerate("ABC")]

    def sections(*attachments, part=crystaldiskmark.of_comparison):
        made = gathered(*(attach(run, its) for run, its in zip(runs, attachments)))
        return list(part([Entrant(drive, drive.runs) for drive in made.drives]))

    return sections


def charts(sections):
    return [
        chart for section in sections for block in section.blocks if isinstance(block, Charts) for chart in block.charts
    ]


def cells(sections):
    return [row for section in sections for block in section.blocks if isinstance(block, Table) for row in block.rows]


def standings(sections):
    """For each chart, its test and each drive's first bar in MB/s."""
    return [
        (" ".join(chart.subtitle.split()[5:7]), [(group.label[0], group.bars[0].value / 1e6) for group in chart.groups])
        for chart in charts(sections)
    ]


def test_a_drive_is_ranked_only_in_the_tests_that_it_ran(compare):
    sata = files.crystaldiskmark((550, 500, 400, 40), tests=SATA_TESTS)
    shallow = files.crystaldiskmark((4000, 90), (3000, 200), tests=SATA_TESTS[1::2])
    sections = compare({"a.txt": FAST}, {"b.txt": sata}, {"c.txt": shallow})
    assert standings(sections) == [
        ("SEQ1M Q8T1", [("A", 7000), ("B", 550)]),
        ("SEQ1M Q1T1", [("C", 4000), ("B", 500)]),
        ("RND4K Q1T1", [("C", 90), ("A", 80), ("B", 40)]),
    ]
    assert {len(group.bars) for chart in charts(sections) for group in chart.groups} == {2}
    assert ["RND4K Q32T16", "Default", "A (synthetic)", "4,000 MB/s", "3,500 MB/s"] in cells(sections)


def test_profiles_and_programs_are_ranked_apart(compare):
    sections = compare({"a.txt": FAST.replace("Default", "Peak")}, {"b.txt": SLOW}, {"c.txt": files.kdiskmark()})
    assert [section.title for section in sections] == ["CrystalDiskMark", "KDiskMark"]
    assert [
        (chart.title, chart.subtitle.split()[0], [group.label[0] for group in chart.groups])
        for chart in charts(sections)[::2]
    ] == [
        ("CrystalDiskMark", "Default", ["B"]),
        ("CrystalDiskMark", "Peak", ["A"]),
        ("KDiskMark", "Default", ["C"]),
    ]


def test_zeros_come_last_are_marked_and_yield_to_the_runs_random_data(compare):
    both = {"a.txt": with_zeros(FAST), "b.txt": files.crystaldiskmark((6000, 4000, 3000, 75), used_pct=75)}
    sections = compare({"a.txt": with_zeros(FAST)}, {"b.txt": SLOW}, both)
    assert [places for _, places in standings(sections)] == [
        [("C", 6000), ("B", 5000), ("A", 7000)],
        [("C", 75), ("B", 70), ("A", 80)],
    ]
    marked = {
        (group.label[0], "zeros" in bar.remark)
        for chart in charts(sections)
        for group in chart.groups
        for bar in group.bars
    }
    assert marked == {("A", True), ("B", False), ("C", False)}
    assert all(("zeros" in " ".join(row)) == ("A (synthetic)" in " ".join(row)) for row in cells(sections))


def test_a_claims_row_names_the_program_and_the_zeros(compare):
    sheet = {"datasheet.yml": "seq_read: {speed: 2000 MB/s, qd: 8}"}
    sections = compare(
        {**sheet, "a.txt": with_zeros(FAST)},
        {**sheet, "b.txt": files.kdiskmark()},
        part=lambda everyone: drive_claims.of_drives(everyone)[0],
    )
    assert sorted(row[-1] for row in cells(sections)) == [
        "CrystalDiskMark (a.txt), 1 MiB, QD8, not judged: zeros as data",
        "KDiskMark (b.txt), 1 MiB, QD8",
    ]

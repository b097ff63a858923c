"""The order of a review, and its findings."""

import re

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, sections
from support import attached_files, synthetic
from support.comparing import page_of, reads_at, run_at, sentences


def downgrade(folder):
    synthetic.edit(folder, "manifest.json", lambda manifest: manifest["drive"]["link"].update(downgraded=True, width=2))


@pytest.fixture
def three(tmp_path):
    speeds = {"Slow": 400, "Middling": 800, "Fast": 1000}
    return {name: reads_at(tmp_path, speeds[name], name, seed) for seed, name in enumerate(speeds)}


@pytest.fixture(scope="module")
def cached(tmp_path_factory):
    """Drives with an SLC cache and stalls."""
    parent = tmp_path_factory.mktemp("cached")
    runs = [
        synthetic.write(parent, multiple=0.2, run_only=["fill"], name=name, seed=seed, speed=1 + seed, stalls=True)
        for seed, name in enumerate("AB")
    ]
    attached_files.attach(runs[0], {"datasheet.yml": "seq_write: {speed: 1000 MB/s}"})
    return runs


def test_a_review_has_the_order_of_one(cached):
    page = page_of(*cached, highlight="A (synthetic)", title="Mine")
    titles = [section.title for section in page.sections]
    assert page.title == "Mine"
    assert titles[:4] == ["What was tested", "Findings", "Claims against measurements", "Fill"]
    assert titles[-2:] == ["Conditions", "The method: Consumer SSD (cSSD)"]
    own, ranking = page.charts()[1:3]
    assert (own.drive, own.title, ranking.title) == ("A (synthetic)", "Fill speed over time", "Fill mean")
    assert own.series[0].pen.colour == next(group.bars[0].colour for group in ranking.groups if group.bold)


@pytest.mark.parametrize("alone", [True, False])
def test_each_finding_links_to_the_chart_that_shows_it(cached, alone):
    page = sections.page(build.load(cached[0])) if alone else page_of(*cached, highlight="A (synthetic)")
    found = sentences(page)
    assert all(any(each.chart is chart for chart in page.charts()) for each in found)
    shown = {each.lead: each.chart.title for each in found}
    assert shown["Fill mean:"].startswith("Fill mean")
    assert shown["Fill, Pass 1:"] == shown["Fill:"] == "Fill speed over time"
    assert shown["Datasheet:"] == "Against the datasheet: speed"
    assert re.search(r"A \(synthetic\) had \d+ stalls", " ".join(each.text for each in found))


def test_a_finding_places_the_highlighted_drive_against_the_leader(three):
    speed, wait = sentences(page_of(*three.values(), highlight="Middling"))
    assert speed.text == "Middling reached 800 MB/s: 2nd of 3, 20% below Fast (1,000 MB/s)."
    assert re.fullmatch(r"Middling measured 1[56]\d µs: 2nd of 3, 25% above Fast \(1[23]\d µs\)\.", wait.text)
    assert (speed.caveat, wait.caveat) == ("", "")


def test_with_no_highlight_it_names_the_best_and_the_last(three):
    assert sentences(page_of(*three.values()))[0].text == (
        "Fast reached 1,000 MB/s: best of 3, 25% above Middling (800 MB/s). Slow is last, with 400 MB/s."
    )


@pytest.mark.parametrize("name", ["Middling", "Fast", "Slow"])
def test_a_warning_on_any_figure_of_a_ranking_is_said(three, name):
    downgrade(three[name])
    found = sentences(page_of(*three.values(), highlight="Middling"))
    assert [each.caveat for each in found] == [f"Warning for {name}: link downgraded."] * 2


def test_a_runs_own_findings_carry_its_warnings(three):
    downgrade(three["Slow"])
    caveats = [{each.caveat for each in sentences(sections.page(build.load(three[name])))} for name in ("Slow", "Fast")]
    assert caveats == [{"Warning: link downgraded."}, {""}]


def test_a_finding_across_unlike_terms_says_so(three, tmp_path):
    reads_at(tmp_path, 2000, "Hurried", 4, run_time_scale=0.005)
    assert "Not like for like" in sentences(page_of(tmp_path, highlight="Middling"))[0].caveat


def test_drives_that_share_no_test_are_not_ranked(three, tmp_path):
    page = page_of(three["Slow"], run_at(tmp_path, 100, "Other", 9, run_only=["fill"]))
    assert any(getattr(block, "lead", "") == "Nothing is ranked." for block in page.opening)
    assert not any(" of 2" in each.text for each in sentences(page))

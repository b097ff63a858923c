"""The report of one run, built with real gnuplot from results of a made-up drive."""

import json
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from markdown_it import MarkdownIt

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.records.step_kinds import STEP_KINDS, StepKind
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import as_run, build, command
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.options import Options
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.staging import staged
from support import synthetic
from support.chart_reading import HOSTILE, blocks, prose, texts, words

MADE = ("summary.json", "report.html", "report.md", "figures.csv", "charts", "tables")


def rebuilt(folder, units="MB"):
    build.rebuild(folder, units)
    return folder


def small(parent, **more):
    return synthetic.write(parent, multiple=0.02, **{"run_only": ["fill"], **more})


def as_rehearsal(manifest):
    manifest["drive"]["rehearsal"] = True


@pytest.fixture(scope="module")
def cssd(tmp_path_factory):
    folder = synthetic.write(tmp_path_factory.mktemp("cssd"), multiple=0.1, drive_name=HOSTILE, run_notes=HOSTILE)
    synthetic.edit(folder, "manifest.json", as_rehearsal)
    return rebuilt(folder)


@pytest.fixture(scope="module")
def essd(tmp_path_factory):
    return rebuilt(synthetic.write(tmp_path_factory.mktemp("essd"), "essd", stalls=True))


def test_every_cssd_chart_is_there_in_each_form(cssd):
    names = (
        "fill-scores rw_ratio-score "
        "fill-time fill-capacity fill-latency active_range-iops precondition-iops sync_write-speed sync_write-latency "
        "rw_ratio-speed rw_ratio-iops rw_ratio-weighted slc_reclaim-written slc_reclaim-speed slc_reclaim-bytes "
        "slc_reclaim-recovery temperature"
    )
    expected = {f"{name}.{suffix}" for name in names.split() for suffix in ("svg", "png", "gp", "dat")}
    assert {path.name for path in (cssd / "charts").iterdir()} == expected
    assert (cssd / "report.html").read_text().count("<figure") == len(names.split())


def test_every_chart_names_the_drive_as_typed_and_admits_the_rehearsal(cssd):
    for svg in (cssd / "charts").glob("*.svg"):
        assert HOSTILE in texts(svg)
        assert "REHEARSAL" in words(svg) and "times × 0.1" in words(svg)
    assert HOSTILE in prose(cssd / "report.html")
    assert "<b>" not in (cssd / "report.html").read_text()
    assert not list(cssd.parent.rglob("ran"))


def test_the_page_needs_no_other_file(cssd):
    page = (cssd / "report.html").read_text()
    assert all(link.startswith(("#", "data:")) for link in re.findall(r"(?:href|src)=[\"']([^\"']*)", page))
    assert not re.search(r"<script|@import|url\((?!#)", page)
    assert all(re.search(f"id=[\"']{target}[\"']", page) for target in set(re.findall(r"href=[\"']#([^\"']+)", page)))


def test_the_markdown_shows_every_chart_and_the_drive_as_typed(cssd):
    body = ElementTree.fromstring(f"<p>{MarkdownIt().enable('table').render((cssd / 'report.md').read_text())}</p>")
    assert {cssd / each.get("src") for each in body.iter("img")} == set(cssd.glob("charts/*.png"))
    assert "".join(body.find("h1").itertext()) == HOSTILE
    assert "A rehearsal, not exact." in "".join(body.find("blockquote").itertext())


def test_a_scaled_run_does_not_claim_the_methods_sentence(cssd, essd):
    scaled = prose(cssd / "report.html")
    assert "The method asks: Half of the purged drive is filled" in scaled
    assert re.search(r"As run: 7 purges by format; 7 preparing jobs; 7 measurements \([^)]*each 6 s\)", scaled)
    assert "this run waited 0.1 × as long" in words(cssd / "charts/slc_reclaim-written.svg")
    exact = prose(essd / "report.html")
    assert "Exact." in exact and "The method asks:" not in exact


def test_any_kind_of_step_that_has_a_noun_is_counted(tmp_path, monkeypatch):
    def with_flushes(lines):
        rest = next(line for line in lines if (line["phase"], line["kind"]) == ("fill", "rest"))
        lines += [rest | {"id": f"flush{number}", "kind": "flush"} for number in (1, 2)]

    monkeypatch.setitem(STEP_KINDS, "flush", StepKind("Flush the drive's cache.", noun="flush command"))
    folder = small(tmp_path)
    synthetic.edit(folder, "journal.jsonl", with_flushes)
    assert as_run.sentence(build.load(folder), "fill").startswith("2 flush commands; 2 measurements")


def test_the_fill_chart_gives_the_means_and_marks_the_cache(tmp_path):
    def cliff(node):
        # 1000 MB/s for 5 s, then 250 MB/s.
        return np.concatenate([np.full(50, 1e9), np.full(2000, 2.5e8)]) / node["workload"]["block_bytes"]

    folder = rebuilt(small(tmp_path, model=cliff))
    capacity = json.loads((folder / "plan.json").read_text())["capacity_bytes"]
    mean = capacity / (5 + (capacity - 5e9) / 2.5e8) / 1e6
    legend = texts(folder / "charts/fill-capacity.svg")
    assert f"Pass 1: mean {mean:.0f} MB/s" in legend
    assert "Pass 1: SLC cache ends at 5.00 GB" in legend
    rows = blocks(folder / "charts/fill-capacity.dat")[0]
    assert max(x for x, y in rows if y > 900) == pytest.approx(100 * 5e9 / capacity, abs=0.1)
    assert rows[-1] == pytest.approx((100, 250), rel=0.01)
    assert f"Pass 1: mean {mean * 1e6 / 2**20:.0f} MiB/s" in texts(rebuilt(folder, "MiB") / "charts/fill-time.svg")


def test_an_unstable_point_is_charted_with_its_rse(tmp_path):
    def wavering(node):
        unlucky = node["point"] == {"qd": 2, "read_pct": 50} and node["run"] % 2 == 0
        return np.full(3000, 140_000 if unlucky else 100_000)

    folder = rebuilt(synthetic.write(tmp_path, multiple=0.1, model=wavering, run_only=["rw_ratio"]))
    assert [each for each in texts(folder / "charts/rw_ratio-iops.svg") if "RSE" in each] == ["RSE 10.5%"]
    assert blocks(folder / "charts/rw_ratio-iops.dat")[2] == [pytest.approx((50, 140_000), rel=0.01)]
    assert "Hollow dot" in words(folder / "charts/rw_ratio-weighted.svg")


def test_a_full_essd_report_is_small_and_opens_with_the_corners(essd):
    assert (essd / "report.html").stat().st_size < 5e6
    page = prose(essd / "report.html")
    assert page.index("The four corners") < page.index("Sequential preconditioning")
    assert re.search(r"Purge for the IU pass · .* Random write at the IU Skipped: Only for an indirection unit", page)
    assert "Steady by the method's rule: yes. Steady by the strict rule: yes." in words(
        essd / "charts/seq_precondition-speed.svg"
    )
    assert "A pass is over 60,000 IOPS" in texts(essd / "charts/bootbench-score.svg")
    assert "Readers Speed (MB/s)" in page
    assert [block[0][0] for block in blocks(essd / "charts/overview-consistency.dat")] == [1, 1, 2, 2]


def test_essd_charts_show_the_figures_of_the_summary(essd):
    points = json.loads((essd / "summary.json").read_text())["phases"]["rnd_write"]["points"]
    under = [pytest.approx((p["iops"], p["lat_mean_us"])) for p in points if p["lat_mean_us"] < 1000]
    assert 0 < len(under) < 9
    knee = [pytest.approx((p["iops"], p["lat_mean_us"])) for p in points if p["knee"]]
    assert blocks(essd / "charts/rnd_write-mean.dat") == [under, knee]
    tail = {nines: latency for latency, nines in blocks(essd / "charts/rnd_write-tail.dat")[0]}
    assert [tail[2], tail[4]] == pytest.approx([points[0]["lat_us"]["99"], points[0]["lat_us"]["99.99"]])
    body = {share: latency for latency, share in blocks(essd / "charts/rnd_write-distribution.dat")[0]}
    assert [body[50], body[90]] == pytest.approx([points[0]["lat_us"][key] for key in ("50", "90")])
    assert {"1 µs", "10 ms", "0", "90", "99.9999"} <= set(texts(essd / "charts/rnd_write-tail.svg"))


def test_a_drive_slower_than_1_ms_has_no_empty_chart(tmp_path):
    folder = rebuilt(synthetic.write(tmp_path, "essd", multiple=0.005, speed=0.02, run_only=["seq_read"]))
    assert not (folder / "charts/seq_read-mean.svg").exists()
    assert "leaves out points of 1 ms and more, which is all of them" in prose(folder / "report.html")
    assert len(blocks(folder / "charts/seq_read-latency.dat")[0]) == 9


def test_a_failed_run_shows_why_and_invents_no_figure(tmp_path):
    folder = synthetic.write(tmp_path, multiple=0.02, end=("failed", "active_range"))
    outcome = command.report([str(folder)], None)
    assert outcome.status == "failed"
    assert re.search(r"Weighted mean +Not run\n", "\n".join(outcome.lines))
    page = prose(outcome.report)
    assert "This run failed. The drive returned an I/O error." in page
    assert "Weighted mean — Not run" in page
    assert "is not complete" in words(folder / "charts/active_range-iops.svg")
    assert not list(folder.glob("charts/rw_ratio*"))


def test_a_run_that_measured_nothing_still_has_a_report(tmp_path):
    folder = rebuilt(small(tmp_path, end=("stopped", "purge")))
    assert "This run was stopped." in prose(folder / "report.html")


def test_warnings_and_damage_reach_the_reader(tmp_path):
    folder = small(tmp_path)
    synthetic.edit(folder, "manifest.json", lambda manifest: manifest["link_after"].update(width=2, downgraded=True))
    edited = sorted(folder.glob("raw/*/fio.json"))[-1]
    edited.write_text(edited.read_text() + " ")
    page = prose(rebuilt(folder) / "report.html")
    damage = f"{edited.relative_to(folder)} is damaged or was edited"
    listed, _, warned = page.partition("Each is listed below")
    assert f"Don't trust it. {damage}" in listed
    assert damage not in warned.partition("As run:")[0]
    assert "the link was at 8 GT/s × 2" in page
    assert "Warning: the link was downgraded." in texts(folder / "charts/fill-time.svg")
    assert "FILES DAMAGED OR EDITED" in words(folder / "charts/fill-time.svg")


def test_all_of_a_strangers_text_stays_text(tmp_path):
    attack = "<script>x</script>{{ 7*7 }}`touch ran`"
    folder = small(tmp_path)

    def poison(manifest):
        manifest.update(id=attack, bench=attack, collection_version=attack, seed=attack)
        manifest["method"].update(title=attack, name=attack)
        manifest["drive"].update(model=attack, serial=attack, purge=attack, write_cache={attack: [attack]}, kind=attack)
        manifest["host"]["facts"].update(cpu_model=attack, kernel=[attack])
        manifest["host"]["conditions"][0].update(name=attack, actual=attack, met=False)
        manifest["smart"]["after"]["critical_warning"] = attack
        manifest["deviations"].append({"what": attack, "expected": attack, "actual": {"a": attack}})

    method = yaml.safe_load((folder / "method.yml").read_text())
    fill = method["phases"][1]
    for titled in (method["source"], fill, *fill["charts"], *fill["scores"].values()):
        titled["title"] = attack
    fill.update(summary=attack, assumed=[attack])
    (folder / "method.yml").write_text(yaml.safe_dump(method, sort_keys=False))
    synthetic.edit(folder, "manifest.json", poison)
    rebuilt(folder)
    assert attack in texts(folder / "charts/fill-time.svg")
    assert prose(folder / "report.html").count(attack) > 12
    assert "<script" not in (folder / "report.html").read_text()
    assert not list(tmp_path.rglob("ran"))


def test_a_strangers_scripts_and_figures_are_replaced_unread(tmp_path):
    folder = small(tmp_path)
    (folder / "charts").mkdir()
    for name in ("fill-time.gp", "extra.gp", ".gnuplot"):
        (folder / "charts" / name).write_text(f"system 'touch {tmp_path}/ran'\n")
    (folder / "summary.json").write_text('{"exact": true}')
    assert build.rebuild(folder)["exact"] is False
    assert not (tmp_path / "ran").exists() and not (folder / "charts/extra.gp").exists()


@pytest.mark.parametrize("name", MADE)
def test_nothing_is_written_through_a_link(tmp_path, name):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "mine").write_text("mine")
    folder = small(tmp_path)
    (folder / name).symlink_to(outside / "mine" if "." in name else outside)
    with pytest.raises(UserError, match="is a link"):
        build.rebuild(folder)
    with staged(folder) as staging:
        (staging / name).write_text("new") if "." in name else (staging / name).mkdir()
    assert not (folder / name).is_symlink()
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"mine": "mine"}


def test_a_moved_copy_rebuilds_the_same_files(cssd, tmp_path):
    moved = shutil.copytree(cssd, tmp_path / "else where's $x", ignore=lambda *_: MADE)
    rebuilt(moved)
    for name in ("summary.json", "report.html", "report.md", "figures.csv", "charts/fill-time.gp"):
        assert (moved / name).read_bytes() == (cssd / name).read_bytes()


def test_an_archive_is_unpacked_and_left_as_it_came(tmp_path):
    folder = rebuilt(small(tmp_path / "theirs"))
    archive = folder.with_name(f"{folder.name}.tar.gz").rename(tmp_path / "download.tar.gz")
    before = archive.read_bytes()
    for _ in range(2):
        assert command.report([str(archive)], None, Options("MiB")).report == tmp_path / "download/report.html"
    assert "MiB/s" in prose(tmp_path / "download/report.html")
    assert archive.read_bytes() == before
    (tmp_path / "download/SHA256SUMS").write_text("")
    with pytest.raises(UserError, match="holds something else"):
        command.report([str(archive)], None)


def test_without_gnuplot_the_figures_are_still_written(tmp_path, monkeypatch):
    folder = small(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="gnuplot"):
        build.rebuild(folder)
    assert (folder / "summary.json").exists() and (folder / "tables/fill.csv").exists()
    assert f"{folder.name},SSD (synthetic),cssd,fill,score," in (folder / "figures.csv").read_text()
    assert not list(folder.glob(".*"))

"""`quick` to its report: with real fio on model SSDs, and at full size on a made-up drive."""

import csv
import itertools

import pytest
import yaml

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, comparison_folder, headline
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.options import Options
from support import synthetic
from support.ansible import eventually
from support.direct import DirectRun
from support.model_ssd import ModelSsd
from support.runs import MIB

pytestmark = pytest.mark.full


def read_only(patch, module, name):
    described = getattr(module, name)
    patch.setattr(module, name, lambda *given: described(*given) | {"read_only": True})


def made_up(folder, patch, speed_at, **keys):
    """A read-only run on 960 GB. `speed_at` gives the MB/s at a share of the drive."""

    def model(node):
        work = node["workload"]
        iops = 1e6 * speed_at(work["offset_bytes"] / synthetic.CAPACITY_BYTES + 0.005) / work["block_bytes"]
        return [min(iops, 12_000 * work["qd"])] * round(10 * work["time_s"])

    with patch.context() as patched:
        read_only(patched, synthetic, "_drive_facts")
        return synthetic.write(folder, "quick", model=model, **keys)


def aged(share):
    return 90 if 0.2 < share < 0.26 else 250 if 0.4 < share < 0.41 else 1800 if share < 0.45 else 7000


def test_a_scaled_run_reports_through_the_playbook(lab):
    lab.bench()
    output = lab.play("run", run_method="quick", run_time_scale=0.02, run_size_scale=0.03).ok().output
    result = lab.result()
    report = (result.path / "report.md").read_text()
    assert all(point["iops"] > 0 for phase in ("read", "write", "sync_write") for point in result.points(phase))
    assert {path.stem for path in result.path.glob("charts/*.png")} == {"read-speed", "write-speed", "sync_write-iops"}
    assert "These are burst figures" in output
    assert report.index("These are burst figures") < report.index("Sequential read")
    assert "Drive health: not reported" in report
    assert not any(word in report for word in ("Skipped:", "as found", "slow region"))


def test_a_slow_drive_is_read_only_where_it_had_time_to_write(lab):
    with ModelSsd(lab.folder, 128 * MIB, stages=[(2**40, 8 * MIB)]) as ssd:
        run = DirectRun(lab, ssd.path, "quick", run_time_scale=0.03, run_size_scale=0.125, run_only="read")
        result = run.summarised()
        seen = ssd.seen()
    after = list(itertools.dropwhile(lambda request: request[0] != "write", seen))
    written = sum(size for way, _, size in after if way == "write")
    assert 0 < written < 40 * MIB
    # When a writer closes a disk, the kernel or udev may look for signatures at its end.
    reads = [offset + size for way, offset, size in after if way == "read" and offset < 126 * MIB]
    assert max(reads) == written
    assert result.summary["status"] == "complete"
    assert {line["workload"]["range_bytes"] for line in result.journal if line.get("measured")} == {written}


def test_an_error_in_a_narrowed_job_fails_the_run(lab):
    with ModelSsd(lab.folder, 128 * MIB, stages=[(2**40, 8 * MIB)]) as ssd:
        run = DirectRun(lab, ssd.path, "quick", run_time_scale=0.05, run_size_scale=0.125, run_only="read")
        eventually(lambda: any(way == "write" for way, _, _ in ssd.seen()), "the first write")
        ssd.set(fails=["read"])
        phases = run.summarised().summary["phases"]
    assert (phases["data"]["status"], phases["read"]["status"]) == ("complete", "failed")


@pytest.mark.rate
@pytest.mark.parametrize("slow", [[], [(60, 80)]], ids=["even", "aged"])
def test_a_slow_region_is_found_at_its_place_and_nowhere_else(lab, slow):
    """The scan of `quick`, in tenths."""
    scan = load.find("quick").data["phases"][-1]
    tenths = yaml.safe_load(yaml.safe_dump(scan).replace("99%", "90%").replace(" 1%", " 10%"))
    regions = [(start * MIB, end * MIB, 4 * MIB) for start, end in slow]
    with ModelSsd(lab.folder, 200 * MIB, bytes_s=40 * MIB, regions=regions) as ssd:
        result = DirectRun(
            lab, ssd.path, lab.method(tenths, fio={"ioengine": "libaio"}), drive_read_only=True
        ).summarised()
        assert not {"write", "discard"} & {way for way, _, _ in ssd.seen()}
    (found,) = result.summary["phases"]["scan"]["scans"]
    assert [(each["start_bytes"] / MIB, each["end_bytes"] / MIB) for each in found["slow_regions"]] == slow
    assert [each["bw_bytes_s"] / MIB for each in found["slow_regions"]] == pytest.approx([4] * len(slow), rel=0.15)


def test_a_read_only_report_has_its_slow_regions_and_nothing_of_writes(tmp_path, monkeypatch):
    folder = made_up(tmp_path, monkeypatch, aged)
    build.rebuild(folder)
    report, said = (folder / "report.md").read_text(), "\n".join(headline.lines(build.load(folder)))
    for text in (report, said):
        assert "2 slow regions, 67.2 GB in all" in text
        assert not any(word in text for word in ("Skipped:", "Sequential write", "Test data"))
    assert "The slowest is from 192 GB to 250 GB" in report
    assert (folder / "charts/scan-places.png").exists()
    with (folder / "figures.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["source"] in ("scan", "slow_region")]
    assert len(rows) == 4 + 2 * 3
    assert all(row["unit"] and row["value"] for row in rows)


def test_a_comparison_keeps_reads_as_found_apart_from_reads_of_test_data(tmp_path, monkeypatch):
    runs = [
        made_up(tmp_path, monkeypatch, aged, name="Aged", seed=1),
        made_up(tmp_path, monkeypatch, lambda share: 3000, name="Even", seed=2),
        synthetic.write(tmp_path, "quick", name="Spare", seed=3),
    ]
    comparison_folder.compare(runs, tmp_path / "review", Options())
    charts = {path.stem: path.read_text() for path in (tmp_path / "review/charts").glob("*.gp")}
    drives = {name: {each for each in ("Aged", "Even", "Spare") if each in text} for name, text in charts.items()}
    assert drives["scan-places"] == {"Aged", "Even"}
    assert {frozenset(own) for name, own in drives.items() if name.startswith("read-")} == {frozenset({"Spare"})}
    assert "no slow region" in (tmp_path / "review/report.md").read_text()

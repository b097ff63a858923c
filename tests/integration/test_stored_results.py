"""Results that earlier releases stored must open whole. Never remake these archives; add a folder for a new format.

Each is a scaled rehearsal, without its charts. The bench's paths and kernel command line are masked in its manifest.
"""

import json
import re

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, comparison_folder
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.options import Options
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result import archive
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import work
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support.ansible import ROOT

STORED = sorted(ROOT.glob("tests/fixtures/format*/*.tar.gz"))
# These take longest to draw, and another method has their kinds of step.
LONG = ("cssd_extended", "cssd_legacy", "essd_legacy", "snia_throughput", "snia_latency", "snia_hir")
# Stored figures that were wrong, with their right values.
CORRECTED = {"act.phases.act.points[20].held": True}
# These drives are so small that the first phase of writes settles them. The stored anandtech has no random write.
NOT_SETTLED = {
    "act": ["act"],
    "essd": ["rnd_precondition", "rnd_write"],
    "essd_legacy": ["rnd_precondition", "rnd_write"],
    "fixed_iops": ["rnd_precondition", "mixed"],
}


def assert_kept(then, now, place):
    """Later releases may add keys, and reword messages."""
    if isinstance(then, dict):
        for key in then.keys() - {"message", "reason", "missing"}:
            assert key in now, f"{place}.{key}"
            assert_kept(then[key], now[key], f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for number, pair in enumerate(zip(then, now)):
            assert_kept(*pair, f"{place}[{number}]")
    else:
        then = CORRECTED.get(place, then)
        assert now == (pytest.approx(then) if isinstance(then, float) else then), place


def test_each_method_has_one_and_so_has_a_job_file():
    assert {path.name.removesuffix(".tar.gz") for path in STORED} == {*load.built_in_names(), "guide"}


@pytest.mark.parametrize(
    "path",
    [pytest.param(path, marks=[pytest.mark.full] * path.name.startswith(LONG)) for path in STORED],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_stored_result_gives_the_same_figures_and_can_be_reproduced(path, tmp_path):
    folder = archive.unpack(path, tmp_path)
    then = json.loads((folder / "summary.json").read_text())
    now = build.rebuild(folder)
    assert (now["status"], now["damage"]) == ("complete", [])
    name, kinds = then["method"]["name"], {warning["kind"] for warning in then["warnings"]}
    assert_kept(then, now | {"warnings": [each for each in now["warnings"] if each["kind"] in kinds]}, name)
    assert [each["phase"] for each in now["warnings"] if each["kind"] == "not_settled"] == NOT_SETTLED.get(name, [])
    assert list(folder.glob("charts/*.svg"))
    chosen = work.choose(settings.read({"run_from": str(path)}), None, reproduce=True)
    assert chosen["fingerprint"] == then["method"]["fingerprint"]


def test_a_short_trial_that_passed_on_its_rate_is_held(tmp_path):
    folder = archive.unpack(ROOT / "tests/fixtures/format1/act.tar.gz", tmp_path)
    *_, failed, short, _ = build.load(folder).summary["phases"]["act"]["points"]
    # 0.12 s at 4000 IOPS are 480 I/Os. fio's time includes a thread's last sleep.
    assert (short["ios"], short["runtime_s"]) == (496, 0.165)
    assert [(point["passed"], point["held"]) for point in (failed, short)] == [(False, False), (True, True)]


def test_stored_results_gain_the_findings(tmp_path):
    cssd, essd = (
        build.load(archive.unpack(ROOT / f"tests/fixtures/format1/{name}.tar.gz", tmp_path)).summary["phases"]
        for name in ("cssd", "essd")
    )
    assert all({"stages", "after_cache", "stalls"} <= point.keys() for point in cssd["fill"]["points"])
    assert cssd["slc_reclaim"]["recovery"][0]["reason"].startswith("It takes two idle times, and a write of at least")
    assert "NVMe" in cssd["fill"]["write_amplification_reason"]
    (point,) = essd["rnd_precondition"]["points"]
    assert point["settling"]["drive_writes"] > 2 and point["stalls"]["count"] == 0
    rates = {point["qd"]: point["iops"] for point in essd["rnd_read"]["points"]}
    assert essd["rnd_read"]["knees"][0]["qd"] == min(qd for qd in rates if rates[qd] >= 0.9 * max(rates.values()))


@pytest.mark.full
@pytest.mark.parametrize("redact", [False, True])
def test_all_stored_results_make_one_review(tmp_path, redact):
    made = comparison_folder.compare(STORED, tmp_path, Options(redact=redact))
    assert (len(made.runs), made.unread) == (len(STORED), [])
    linked = set(re.findall(r"\(charts/(\S+)\)", (tmp_path / "report.md").read_text()))
    assert linked == {path.name for path in tmp_path.glob("charts/*.png")}

"""Each built-in method that has no test file of its own, scaled down and run to its report."""

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load

TIME_SCALES = {
    "cssd_legacy": 0.0005,
    "essd_legacy": 0.002,
    "storagereview": 0.002,
    "anandtech": 0.003,
    "act": 0.002,
    "wsat": 0.001,
    "fixed_iops": 0.003,
    "jesd219": 0.003,
    "snia_iops": 0.001,
    "cdm": 0.005,
    "ezfio": 0.002,
    "snia_throughput": 0.002,
    "snia_latency": 0.001,
}


@pytest.mark.full
@pytest.mark.parametrize("name", TIME_SCALES)
def test_a_scaled_method_runs_to_a_report_with_all_its_charts(lab, name):
    # Rounds this short are steady only at a capped rate, and all 25 would take 1400 jobs.
    lab.bench(run_fio_options={"rate_iops": 100} if name == "snia_iops" else None)
    lab.play("run", run_method=name, run_time_scale=TIME_SCALES[name], run_size_scale=0.001).ok()
    result, method = lab.result(), load.find(name).data
    assert {phase["status"] for phase in result.summary["phases"].values()} == {"complete"}
    assert not result.summary["damage"]
    assert not result.warnings("foreign_io") + result.with_free_flash()
    assert all(point["iops"] > 0 for phase in method["phases"] for point in result.points(phase["name"]))
    charts = [("overview", chart) for chart in method.get("overview", [])]
    charts += [(phase["name"], chart) for phase in method["phases"] for chart in phase.get("charts", [])]
    # A slow target may leave such a chart no point, and a fast one may end a job before its first sample.
    certain = [(owner, chart) for owner, chart in charts if chart["kind"] not in ("table", "timeline")]
    # On a busy machine, a backlog may spoil every percentile of a phase.
    spoiled = {warning["phase"] for warning in result.warnings("backlog")}
    certain = [(owner, chart) for owner, chart in certain if owner not in spoiled or chart.get("y") == "iops"]
    wanted = {f"{owner}-{chart['name']}" for owner, chart in certain if "y_below" not in chart}
    drawn = {path.stem for path in (result.path / "charts").glob("*.png")}
    assert drawn
    assert wanted <= drawn
    assert method["source"]["author"] in (result.path / "report.html").read_text()

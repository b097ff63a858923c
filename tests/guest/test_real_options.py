"""The published methods with their real options, and warnings whose cause takes a kernel of our own."""

import json

import pytest

from support.ansible import eventually
from support.runs import FILL, PURGE

pytestmark = [pytest.mark.guest, pytest.mark.full]
POLLED = {"sqthread_poll": "1", "hipri": "1"}
# An emulated CPU is slow and a scaled job short, so these can be true here.
OF_THE_EMULATION = {"few_samples", "gap", "idle_overrun", "queue_not_full", "unstable", "not_steady", "staggered"}


@pytest.fixture
def use(lab, guest):
    def use(**variables):
        given = {"results_dir": str(lab.results_dir), "drive_serial": "PLAIN001", "host_accept": ["governor"]}
        lab.inventory.write_text(guest.inventory(**given | variables).read_text())

    yield use
    guest.run("rm -rf /var/lib/ssdlab/runs")


def longest_pause_s(result, phase):
    """Before a job of this phase, beyond what was planned, by fio's own output alone."""
    longest, ended = 0, None
    for line in (line for line in result.journal if line["kind"] == "fio"):
        job = json.loads((result.path / line["output"]).read_text())["jobs"][0]
        began = job["job_start"] / 1000 - (line["workload"]["ramp_s"] or 0)
        if ended and line["phase"] == phase and ("gap_s" in line or "idle" in line):
            longest = max(longest, began - ended - line.get("idle", {}).get("planned_s", 0))
        ended = (job["job_start"] + max(job["read"]["runtime"], job["write"]["runtime"])) / 1000
    return longest


@pytest.mark.parametrize("method", ["cssd", "essd"])
def test_a_polled_method_runs_to_a_report_with_no_false_warning(lab, use, method):
    use(run_time_scale=0.001, run_size_scale=0.0005, drive_spare_pct=90)
    lab.start(method).wait(3600).ok()
    result = lab.result()
    assert {phase["status"] for name, phase in result.summary["phases"].items() if name[:3] != "iu_"} == {"complete"}
    for line in (line for line in result.journal if line["kind"] == "fio" and line["phase"] != "bootbench"):
        output = json.loads((result.path / line["output"]).read_text())
        assert POLLED.items() <= (output["global options"] | output["jobs"][0]["job options"]).items()
    assert {warning["kind"] for warning in result.summary["warnings"]} <= OF_THE_EMULATION | {"wrapped"}
    for warning in result.warnings("gap") + result.warnings("idle_overrun"):
        assert longest_pause_s(result, warning["phase"]) > 0.05, warning
    assert "not reported" in (result.path / "report.html").read_text()


def test_a_hot_and_failing_drive_is_warned_of_and_a_clock_that_is_set_changes_nothing(lab, guest, use):
    paced = {"pattern": "rnd", "bs": "4KiB", "read_pct": 100, "threads": 2, "rate": 20, "ramp": "2s", "time": "15s"}
    phases = [{"name": name, "steps": [{"measure": paced}]} for name in ("first", "second")]
    use(run_method=str(lab.method(PURGE, FILL, *phases)), host_tune=False, drive_spare_pct=90)
    playing = lab.start("run")
    script = "for i in $(seq 50); do grep -s first /var/lib/ssdlab/runs/*/progress.json && break; sleep 0.2; done"
    eventually(lambda: guest.run(script, check=False), "the first phase", 900)
    guest.run("date -s '+100 seconds'")
    lab.callback(guest.run, "date -s '-100 seconds'")
    alarm = {"path": "/machine/peripheral/plain-controller", "property": "smart_critical_warning"}
    # Too hot, and its reliability degraded.
    guest.qmp("qom-set", alarm | {"value": 0b110})
    lab.callback(guest.qmp, "qom-set", alarm | {"value": 0})
    playing.wait().ok()
    result = lab.result()
    assert "temperature alarm" in result.warnings("thermal")[0]["message"]
    assert "reliability is degraded" in result.warnings("health")[0]["message"]
    for line in result.journal[-2:]:
        assert line["measured_start"] - line["start"] == pytest.approx(2, abs=1)
    assert result.journal[-1]["gap_s"] < 2


def test_a_sata_drive_has_its_tags_and_a_link_with_no_width(lab, use):
    deep = {"pattern": "rnd", "bs": "4KiB", "read_pct": 100, "qd": 128, "time": "2s"}
    method = lab.method(FILL | {"needs": []}, {"name": "deep", "steps": [{"measure": deep}]})
    use(run_method=str(method), drive_serial="SATA0001", drive_purge="discard", host_tune=False, drive_spare_pct=90)
    lab.play("run").ok()
    page = (lab.result().path / "report.html").read_text()
    assert "takes 32 commands at once" in page
    assert ("1.5 Gb/s" in page, "None" in page.split("Deviations")[0]) == (True, False)
    assert not lab.result().warnings("thermal") + lab.result().warnings("health")

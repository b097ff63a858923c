"""report_baseline with report_tolerance_pct."""

from contextlib import nullcontext

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, comparison_summary
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run.baseline import require_usable
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support import synthetic
from support.comparing import READS, gathered, leads, page_of, reads_at, run_at, sentences

ONLY_LATENCY = READS.replace("title: Read speed, headline: true", "title: Read speed")


def failures(baseline, *runs, tolerance_pct=5):
    return [(each.score, each.message) for each in gate(baseline, *runs, tolerance_pct=tolerance_pct).failures]


def gate(baseline, *runs, tolerance_pct=5):
    return gathered(*runs, baseline=str(baseline), tolerance_pct=tolerance_pct).gate


@pytest.fixture
def baseline(tmp_path):
    return reads_at(tmp_path, 1000, "X", 1)


@pytest.mark.parametrize(
    ("megabytes", "tolerance_pct", "failed"),
    [
        (500, 5, ["speed", "wait"]),
        (2000, 5, []),
        (1000, 0, []),
        (960, 5, []),
        (940, 5, ["speed", "wait"]),
        # Half the speed is 50% less, and twice the latency 100% more.
        (500, 60, ["wait"]),
    ],
)
def test_worse_by_more_than_the_tolerance_fails(baseline, tmp_path, megabytes, tolerance_pct, failed):
    run = reads_at(tmp_path, megabytes, "X", 2)
    assert [score for score, _ in failures(baseline, run, tolerance_pct=tolerance_pct)] == failed


def test_less_latency_is_better_and_only_headlines_count(tmp_path):
    slow, fast = (reads_at(tmp_path, 500 * seed, "X", seed, ONLY_LATENCY) for seed in (1, 2))
    assert failures(slow, fast) == []
    ((score, message),) = failures(fast, slow)
    assert score == "wait" and "Read latency is 100% worse" in message


def test_a_missing_score_fails_whatever_the_tolerance(baseline, tmp_path):
    found = failures(baseline, reads_at(tmp_path, 2000, "X", 2, end=("failed", "read")), tolerance_pct=1000)
    assert [score for score, _ in found] == [None, "speed", "wait"] and "Read speed is missing. Failed" in found[1][1]


def test_a_run_that_cannot_be_read_or_was_edited_fails(baseline, tmp_path):
    good, cut, edited = (reads_at(tmp_path, 1000, "X", seed) for seed in (2, 3, 4))
    (cut / "manifest.json").write_text("{")
    (edited / "plan.json").write_text((edited / "plan.json").read_text() + " ")
    assert "can't be read" in failures(baseline, good, cut)[0][1]
    assert "damaged or were edited" in failures(baseline, edited)[0][1]


def test_phases_that_both_left_out_are_named_and_not_judged(tmp_path):
    old, new = (run_at(tmp_path, 500, "X", seed, run_only=["fill"]) for seed in (1, 2))
    verdict = gate(old, new)
    assert verdict.failures == [] and "Sync write, Weighted mean" in verdict.remarks[0]


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ({"run_time_scale": 0.005}, "Time scale: 0.01 there, and 0.005 here"),
        ({"run_fio_options": {"refill_buffers": 1}}, "Extra fio options"),
        ({"method": READS.replace("qd: 1", "qd: 2")}, "The method's steps differ"),
        ({"method": READS.replace("qd: 1", "qd: 2").replace("reads", "deep")}, "Method: reads there, and deep here"),
    ],
)
def test_a_baseline_that_did_other_work_is_refused(baseline, tmp_path, other, words):
    with pytest.raises(UserError, match=f"did other work.*{words}"):
        gate(baseline, reads_at(tmp_path, 2000, "X", 2, **other))


def test_a_baseline_that_is_not_complete_or_not_there_is_refused(baseline, tmp_path):
    with pytest.raises(UserError, match="can't be a gate, since it is not complete"):
        gate(reads_at(tmp_path, 100, "X", 2, end=("stopped", "read")), baseline)
    with pytest.raises(UserError, match=r"report_baseline: .*gone"):
        gate(tmp_path / "gone", baseline)


def test_a_folder_in_which_the_new_run_never_arrived_passes_no_gate(baseline, tmp_path):
    with pytest.raises(UserError, match="no run but the baseline itself"):
        gate(baseline, tmp_path)
    assert failures(baseline, baseline) == []


def test_a_library_may_hold_its_baseline_and_other_methods(baseline, tmp_path):
    new = reads_at(tmp_path, 900, "X", 2, drive={"firmware": "2.0"})
    run_at(tmp_path, 100, "Y", 3, run_only=["fill"])
    summary = comparison_summary.summary(gathered(tmp_path, baseline=str(baseline), tolerance_pct=20))
    assert [drive["name"] for drive in summary["drives"]] == ["Baseline: X (firmware 1.0)", "X (firmware 2.0)", "Y"]
    assert (summary["gate"]["passed"], summary["gate"]["judged"]) == (True, [new.name])
    assert "another method: 1 of 2 runs" in summary["gate"]["remarks"][0]
    assert summary["spreads"] == []


def test_a_baseline_alone_gives_the_differences_and_marks_other_terms(baseline, tmp_path):
    run = reads_at(tmp_path, 1250, "X", 2, run_time_scale=0.005)
    page = page_of(run, baseline=str(baseline))
    assert gathered(run, baseline=str(baseline)).gate is None and "Not like for like." in leads(page)
    speed, wait = sentences(page)
    assert speed.text == "X reached 1,250 MB/s: 25% better than the baseline (1,000 MB/s)."
    assert "20% better" in wait.text and "Not like for like" in wait.caveat
    with pytest.raises(UserError, match="shares no phase"):
        gathered(synthetic.write(tmp_path, multiple=0.01, run_only=["fill"]), baseline=str(baseline))


IN_FOLDER = {"file_system": {"type": "xfs", "options": [], "layers": [], "drives": [], "direct_io": True}}
FOLDER = {"drive_directory": "/mnt/data", "drive_size": 2**30}


@pytest.mark.parametrize(
    ("drive", "theirs", "ours", "complaint"),
    [
        ({}, {}, {}, None),
        ({"read_only": True}, {}, {"drive_read_only": True}, None),
        (IN_FOLDER, FOLDER, FOLDER | {"drive_directory": "/srv"}, None),
        ({}, {}, {"drive_read_only": True}, "drive_read_only: no there, and yes here"),
        (IN_FOLDER, FOLDER, {}, "drive_directory: yes there, and no here"),
        (IN_FOLDER, FOLDER, FOLDER | {"drive_size": 2**31}, "drive_size: 1073741824 there, and 2147483648 here"),
        ({}, {}, {"run_sprandom_spare_pct": 14.5}, "run_sprandom_spare_pct: no there, and 14.5 here"),
    ],
)
def test_what_the_gate_would_refuse_is_refused_before_the_run(tmp_path, drive, theirs, ours, complaint):
    old = reads_at(tmp_path, 1000, "X", 1, drive=drive)
    synthetic.edit(old, "manifest.json", lambda manifest: manifest["variables"].update(theirs))
    chosen = {
        "settings": settings.read({"report_baseline": str(old), "report_tolerance_pct": 5, **ours}),
        "fingerprint": build.load(old).summary["method"]["fingerprint"],
    }
    with pytest.raises(UserError, match=complaint) if complaint else nullcontext():
        require_usable(chosen, reproduce=False)

"""The runner's choices, played against simulated drives."""

import random
from types import SimpleNamespace

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.histogram import Histogram
from ansible_collections.ssdlab.bench.plugins.module_utils.records import journal
from ansible_collections.ssdlab.bench.plugins.module_utils.records.files import read_json
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import progress, resume, walk
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.scribe import Scribe
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.step import Step
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run.lines import progress as progress_line
from support.planning import phase, plan


def play(stretches, measure, first_number=1):
    """The journal that the runner would write, with `measure` in place of fio."""
    schedule = walk.Schedule(walk.steps(stretches, first_number))
    lines = []
    scribe = Scribe(lines.append)
    while step := schedule.take():
        step.line |= {"start": 0, "end": 0}
        if "workload" in step.node:
            measure(step)
            for job in step.jobs.values():
                job.started = None
        scribe.done(step, schedule.ahead())
    return lines


def steady_drive(step):
    step.jobs = {step.node["sections"][0]: SimpleNamespace(iops=100, histogram=Histogram({1000: 1}, 1000))}


@pytest.fixture(scope="module")
def cssd():
    return plan("cssd")


@pytest.mark.parametrize(
    ("runs", "stops_after"),
    [([20000, 16000, 16100, 15900, 16200], 5), ([100, 100, 80, 100, 120, 118, 121], 7), ([100, 140] * 5, 10)],
)
def test_repeats_stop_as_in_the_worked_examples(cssd, runs, stops_after):
    one_point = phase(cssd, "rw_ratio") | {"nodes": phase(cssd, "rw_ratio")["nodes"][:1]}

    def measure(step):
        step.jobs = {"job": SimpleNamespace(iops=runs[step.node["run"] - 1])}

    kinds = [line["kind"] for line in play([resume.Stretch(one_point)], measure)]
    assert kinds == ["fio", "rest"] * (stops_after - 1) + ["fio"]


def bootbench(latency_ms, errors=lambda readers: False):
    """Each reader does 1000 IOPS, less 1 for each trial so far."""
    trials = []

    def measure(step):
        if "readers" not in step.node["point"]:
            return
        readers, seconds = step.node["point"]["readers"], step.node["workload"]["time_s"]
        assert step.node["changes"]["readers"]["numjobs"] == readers
        trials.append((readers, seconds))
        nanoseconds = int(latency_ms(readers, seconds) * 1e6)
        step.jobs = {
            "readers": SimpleNamespace(
                iops=1000 * readers - len(trials), histogram=Histogram({nanoseconds: 10**5}, nanoseconds)
            )
        }
        if errors(readers):
            step.line["job_error"] = "the writer fell under its minimum rate"

    lines = play([resume.Stretch(phase(plan("essd", run_only="bootbench"), "bootbench"))], measure)
    return trials, lines[-1]["search"]


def test_bootbench_on_a_drive_that_passes():
    trials, found = bootbench(lambda *_: 1)
    assert trials == [(readers, 30) for readers in (4, 8, 16, 32, 64, 128, 256)]
    assert (found["load"], found["iops"]) == (256, 256_000 - 7)


def test_bootbench_takes_a_last_bisection_that_passes():
    trials, found = bootbench(lambda readers, _: 9 if readers <= 21 else 11)
    assert trials[4:] == [(24, 60), (20, 60), (22, 60), (21, 60)]
    assert (found["load"], found["iops"]) == (21, 21_000 - 8)


def test_bootbench_steps_down_until_three_long_trials_pass():
    trials, found = bootbench(lambda readers, seconds: 9 if readers <= (20 if seconds < 120 else 19) else 11)
    assert trials[7:] == [(21, 60), (20, 120), (19, 120), (19, 120), (19, 120)]
    assert (found["load"], found["iops"], len(found["steps"])) == (19, 19_000 - 12, 3)


def test_bootbench_fails_on_latency():
    trials, found = bootbench(lambda *_: 11)
    assert (trials, found["iops"]) == ([(4, 30)], None)
    assert "latency at 99% was 11 ms" in found["reason"]


def test_bootbench_fails_on_a_job_error_under_8_readers_only():
    _, found = bootbench(lambda *_: 1, errors=lambda readers: readers >= 6)
    assert found["iops"] is None
    assert "minimum rate" in found["reason"]
    assert bootbench(lambda *_: 1, errors=lambda readers: readers >= 64)[1]["load"] == 63


def cut(planned, name, count):
    """A journal that ends after this many steps of a phase."""
    lines = play(resume.remaining(planned.data, [])[0], steady_drive)
    return lines[: [line["phase"] for line in lines].index(name) + count]


def left(planned, lines):
    return [(s.phase["name"], s.first_node, s.replay) for s in resume.remaining(planned.data, lines)[0]]


def test_a_resume_replays_only_what_the_remaining_work_needs(cssd):
    assert left(cssd, cut(cssd, "rw_ratio", 20)) == [
        ("purge", 0, True),
        ("fill", 0, True),
        ("precondition", 0, True),
        ("rw_ratio", 0, False),
        ("slc_reclaim", 0, False),
        ("final_purge", 0, False),
    ]


@pytest.mark.parametrize(("steps_done", "node"), [(0, 0), (4, 0), (5, 5), (12, 10), (34, 30)])
def test_a_phase_with_purges_of_its_own_resumes_at_the_last(cssd, steps_done, node):
    assert left(cssd, cut(cssd, "slc_reclaim", steps_done)) == [("slc_reclaim", node, False), ("final_purge", 0, False)]


@pytest.mark.parametrize("method", ["cssd", "essd"])
def test_wherever_a_run_is_cut_no_step_counts_twice_or_is_lost(method):
    def work(lines):
        return [(line["phase"], line["node"], line["point"]) for line in lines if line["kind"] == "fio"]

    planned, rng = plan(method, iu=16384), random.Random(3)
    whole = play(resume.remaining(planned.data, [])[0], steady_drive)
    for _ in range(25):
        lines = []
        for attempts_left in (3, 2, 1, 0):
            stretches, discards = resume.remaining(planned.data, lines)
            number = journal.next_number(lines)
            more = play(stretches, steady_drive, number + 1)
            assert not more or more[0]["kind"] == "purge"
            lines += [{"id": f"{number}-x", "kind": "resume", "discards": discards}]
            lines += more[: rng.randrange(len(more) + 1)] if attempts_left else more
        assert work(journal.counted(lines)) == work(whole)
        assert len({line["id"] for line in lines}) == len(lines)


@pytest.mark.parametrize(("after_s", "left_s", "overdue"), [(0, 160, False), (70, 90, False), (9000, 60, True)])
def test_a_slow_step_takes_no_time_from_those_after_it(tmp_path, after_s, left_s, overdue):
    nodes = [{"kind": "purge", "estimate": {"seconds": 100}}, {"kind": "rest", "estimate": {"seconds": 60}}]
    only = {"name": "only", "status": "planned", "nodes": nodes}
    store = SimpleNamespace(progress=tmp_path / "progress.json")
    kept = progress.Progress(store, {"phases": [only]}, [resume.Stretch(only)], None)
    kept.begin(Step(nodes[0], {"phase": "only", "node": 0, "start": 1000}), None)
    assert progress.time_left(read_json(store.progress), 1000 + after_s) == {"left_s": left_s, "overdue": overdue}


@pytest.mark.parametrize(
    ("method", "name", "said"),
    [
        ("cssd", "rw_ratio", "rw_ratio (6/8), step 1/68 (QD1, 0% reads, run 2), about"),
        ("snia_iops", "iops", "512 B, round 2 of at most 25, about"),
        ("essd", "bootbench", "step 5/5 (8 readers), trial 2, about"),
    ],
)
def test_progress_counts_steps_rounds_and_trials(tmp_path, method, name, said):
    planned = plan(method)
    stretches = [resume.Stretch(phase(planned, name))]
    store = SimpleNamespace(progress=tmp_path / "progress.json")
    kept, shown = progress.Progress(store, planned.data, stretches, None), []

    def measure(step):
        step.line |= {"start": 0, "end": 1}
        kept.begin(step, None)
        now = read_json(store.progress)
        shown.append(progress_line({"method": {"name": method}, "progress": now | progress.time_left(now, 0)}, "MB"))
        steady_drive(step)

    play(stretches, measure)
    assert any(said in line for line in shown), shown

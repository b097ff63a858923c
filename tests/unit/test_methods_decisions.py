"""Where the rounds of snia_iops and the search of act stop, on drives that are given as numbers."""

import random
import re
from types import SimpleNamespace

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.histogram import Histogram
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import resume, walk
from support.planning import phase, plan

HOUR = 3600


def play(entry, measure):
    schedule, steps = walk.Schedule(walk.steps([resume.Stretch(entry)], 1)), []
    while step := schedule.take():
        measure(step)
        step.judged = True
        steps.append(step)
    return steps


@pytest.fixture(scope="module")
def snia():
    return phase(plan("snia_iops"), "iops")


@pytest.mark.parametrize(
    ("series", "rounds"),
    [
        pytest.param([100, 101, 99, 100, 102], 5, id="steady"),
        # Rounds 3 to 7 span 30 of 106.
        pytest.param([400, 200, 130, 100, 100, 100, 100, 100], 8, id="settling"),
        # Every window spans under 20%, but its line falls by 12%.
        pytest.param([100 * 0.97**number for number in range(25)], 25, id="drifting"),
        pytest.param([100 * 0.98**number for number in range(25)], 5, id="drifting by 8%"),
        # Every line is level, but every window spans over 28%.
        pytest.param([85, 115] * 13, 25, id="noisy"),
        # Rounds 4 to 8 span 20 of 103, and their line falls by 7.8%. Rounds 3 to 7 still span 30.
        pytest.param([85, 115, 85, 115, 95, 100, 105, 100, 100], 8, id="noisy, then calm"),
        pytest.param([90, 110, 100, 110, 90], 5, id="spans exactly 20%"),
    ],
)
def test_snia_iops_stops_at_the_right_round(snia, series, rounds):
    noise = random.Random(1)

    def measure(step):
        tracked = step.node["point"] == {"read_pct": 0, "block_bytes": 4096}
        step.jobs = {"job": SimpleNamespace(iops=series[step.node["run"] - 1] if tracked else noise.uniform(1, 1e6))}

    assert [step.node["run"] for step in play(snia, measure)] == [n for n in range(1, rounds + 1) for _ in range(56)]


@pytest.fixture(scope="module")
def act():
    return phase(plan("act"), "act")


def search(entry, done=lambda job, load, seconds: load, bins=lambda load: {10**4: 1000}, fails=lambda load: False):
    """`done` is the multiple that a job achieves."""

    def measure(step):
        load, seconds = step.node["point"]["multiple"], step.node["workload"]["time_s"]
        for name, base in (("small_reads", 2000), ("large_reads", 23.5), ("large_writes", 23.5)):
            iops = base * done(name, load, seconds)
            step.jobs[name] = SimpleNamespace(
                iops=iops, ios=iops * seconds, histogram=Histogram(bins(load)), longest_wait_us=max(bins(load)) / 1000
            )
        if fails(load):
            step.line |= {"job_error": "the drive returned an I/O error", "io_error": True}

    steps = play(entry, measure)
    trials = [(step.node["point"]["multiple"], step.node["workload"]["time_s"]) for step in steps]
    return trials, steps[-1].line["search"], [step.line["trial"]["why"] for step in steps]


def test_act_steps_down_and_then_bisects(act):
    trials, found, why = search(act, lambda job, load, seconds: min(load, 80) if job == "large_writes" else load)
    screens = [(150, 60), (120, 60), (96, 60), (77, 60), (77, HOUR), (86, 60), (81, 60), (79, 60), (79, HOUR)]
    assert trials == [*screens, (80, 60), (80, HOUR)]
    assert (found["load"], found["iops"], found["steps"]) == (80, 160_000, ["0011-act"])
    assert why[0] == "job large_writes did 53.3% of its 3,525 IOPS"


def test_act_finds_every_limit_and_rests_its_answer_on_a_full_hour(act):
    draw = random.Random(7)
    for lasting in [1, 2, 149, 150, 151, 300, 1023, 1024, *(draw.randint(1, 1024) for _ in range(40))]:
        brief = lasting + draw.randint(0, lasting)

        def done(job, load, seconds, lasting=lasting, brief=brief):
            return load if load <= (lasting if seconds == HOUR else brief) else load / 2

        trials, found, _ = search(act, done)
        assert found["load"] == lasting
        assert trials[int(found["steps"][0][:4]) - 1] == (lasting, HOUR)
        hours = [load for load, seconds in trials if seconds == HOUR]
        assert len(set(hours)) == len(hours)


@pytest.mark.parametrize(("nanoseconds", "allowed"), [(1.01e6, 50), (8.01e6, 10), (64.01e6, 1)])
def test_act_fails_a_load_whose_slow_reads_reach_their_share(act, nanoseconds, allowed):
    def bins(load):
        slow = allowed - (load <= 40)
        return {10**5: 1000 - slow, int(nanoseconds): slow}

    (node,) = act["nodes"]
    # Alone, since the backlog behind a slow read counts against the lower limits too.
    alone = node | {"slow": [limit for limit in node["slow"] if limit["below_pct"] == allowed / 10]}
    _, found, why = search(act | {"nodes": [alone]}, bins=bins)
    assert found["load"] == 40
    assert why[0].startswith(f"{allowed / 10:g}% of I/Os took over")


def test_act_counts_the_reads_that_fell_due_during_a_pause(act):
    def bins(load):
        """A pause of 100 ms in each second catches one read of each of the 62 threads, and a tenth of all arrivals."""
        return {10**4: 2000 * load - 62, 10**8: 62} if load > 40 else {10**4: 1000}

    _, found, why = search(act, bins=bins)
    assert found["load"] == 40
    assert float(re.match(r"with their backlog, about (\S+)% of I/Os took over 1 ms", why[0])[1]) == pytest.approx(
        10, rel=0.06
    )


@pytest.mark.parametrize(("lag_s", "load"), [(9.9, 80), (10.1, 79)])
def test_act_allows_10_s_of_lag_in_its_hour(act, lag_s, load):
    def done(job, load, seconds):
        return load / 2 if load > 80 else load * (1 - lag_s / HOUR * (load == 80))

    assert search(act, done)[1]["load"] == load


def test_act_gives_no_score_where_nothing_passes_or_a_job_fails(act):
    trials, found, _ = search(act, bins=lambda load: {2 * 10**6: 1})
    assert (trials[-1], found["load"]) == ((1, 60), None)
    assert found["reason"].startswith("No load passed: 100% of I/Os took over 1 ms")
    trials, found, _ = search(act, fails=lambda load: True)
    assert (trials, found["load"]) == ([(150, 60)], None)
    assert "I/O error" in found["reason"]

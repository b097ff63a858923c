"""run_sprandom_spare_pct with real fio, in reports, and through the playbooks."""

import random

import numpy as np
import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.figures import settling
from support import flash, synthetic, synthetic_phase
from support.ansible import eventually, kill_and_await, read_journal
from support.comparing import gathered
from support.direct import DirectRun
from support.fill_curves import samples_of
from support.planning import phase, plan, sections

ASKED = {"run_sprandom_spare_pct": 14.5}
WRITES = {"pattern": "rnd", "bs": "4KiB", "qd": 256, "read_pct": 0}
PHASES = (
    {"name": "erase", "steps": ["purge"]},
    {"name": "fill", "needs": ["erase"], "steps": [{"prepare": WRITES | {"pattern": "seq", "bytes": "100%"}}]},
    {"name": "age", "needs": ["fill"], "steps": [{"measure": WRITES | {"bytes": "200%"}}]},
    {"name": "write", "needs": ["age"], "steps": [{"measure": WRITES | {"time": "200ms"}}]},
)


def check_pass(fio, folder, blocks, spare_pct, seed):
    planned = plan("act", blocks * 4096, run_only="rnd_precondition", run_sprandom_spare_pct=spare_pct, run_seed=seed)
    job, _ = sections(planned, "rnd_precondition").values()
    pages = flash.drawn_pages(fio, job, folder)
    assert set(pages) == set(range(blocks))
    demanded = phase(planned, "rnd_precondition")["nodes"][0]["workload"]["bytes"] // 4096
    assert len(pages) - 7 * len(pages) ** 0.5 < demanded <= len(pages)
    return job


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=pytest.mark.full if seed > 2 else ()) for seed in range(40)])
def test_a_pass_writes_every_block_and_just_over_what_the_judge_demands(fio, tmp_path, seed):
    draw = random.Random(seed)
    check_pass(fio, tmp_path, int(2 ** draw.uniform(10, 15)), draw.choice([1, 7, 14.5, 28, 37, 60, 99]), seed)


@pytest.mark.full
@pytest.mark.parametrize("spare_pct", [7, 14.5, 37])
def test_so_does_one_with_as_many_regions_as_on_a_real_drive(fio, tmp_path, spare_pct):
    assert check_pass(fio, tmp_path, 500_000, spare_pct, 1)["spr_num_regions"] == 100


@pytest.mark.parametrize(
    ("spare_pct", "told_pct", "warns"),
    [(14.5, 14.5, False), (37, 18.5, True)]
    + [pytest.param(each, each, False, marks=pytest.mark.full) for each in (7, 37)],
)
def test_draws_that_still_slow_down_on_the_model_of_flash_are_told(fio, tmp_path, spare_pct, told_pct, warns):
    planned = plan("act", flash.PAGES * 4096, run_only="rnd_precondition", run_sprandom_spare_pct=told_pct)
    jobs = sections(planned, "rnd_precondition").values()
    pages = [page for job in jobs for page in flash.drawn_pages(fio, job, tmp_path)]
    drive, programmed = flash.Flash(spare_pct), []
    for page in pages:
        drive.write([page])
        programmed.append(drive.programmed)
    # A sample is the time in which the flash takes 16 pages.
    speeds = np.bincount(np.array(programmed) // 16)[:-1] * 40960
    found = settling.after_sprandom(samples_of(speeds), len(speeds) / 10, len(pages) / flash.PAGES)
    assert found["settled"] is False if warns else found is None


def simulated(folder, last_iops=1e5, seed=1, **variables):
    """Preconditioning, and the writes after it. The draws end at `last_iops`."""

    def model(node):
        count = int((node["workload"]["bytes"] or 0) / (node["workload"]["block_bytes"] * 1e4)) + 100
        return np.linspace(1e5, last_iops if node["sections"][0].endswith("-draws") else 1e5, count).repeat(2)

    phases = ["purge", "seq_precondition", "rnd_precondition", "rnd_write"]
    return synthetic.write(folder, "essd", 0.02, model=model, seed=seed, run_only=phases, **variables)


def test_a_replaced_phase_has_no_verdict_and_no_time_to_settle(tmp_path):
    whole = synthetic_phase.summary(simulated(tmp_path, **ASKED))
    replaced = whole["phases"]["rnd_precondition"]
    assert replaced["points"][0]["settling"] is None
    assert replaced["scores"]["written_bytes"] == pytest.approx(1.345 * whole["drive"]["capacity_bytes"], rel=0.005)
    assert replaced["scores"]["steady"] is replaced["scores"]["steady_strict"] is None
    assert "sprandom took the place" in replaced["missing"]["steady"]
    assert whole["phases"]["seq_precondition"]["scores"]["steady"] is not None
    assert "not_settled" not in synthetic_phase.warnings(whole) and not whole["exact"]


def test_a_drive_that_still_slows_down_after_it_is_warned_of(tmp_path):
    warning = synthetic_phase.warnings(synthetic_phase.summary(simulated(tmp_path, 2e4, **ASKED)))["not_settled"]
    assert "check run_sprandom_spare_pct" in warning


@pytest.mark.full
def test_a_comparison_marks_it_and_a_gate_refuses_it(tmp_path):
    full, short = simulated(tmp_path), simulated(tmp_path, seed=2, **ASKED)
    contest = next(each for each in gathered(short, baseline=str(full)).contests if each.phase == "rnd_write")
    assert [each.differs for each in contest.entrants] == [[], ["spare share for sprandom: 14.5%"]]
    with pytest.raises(UserError, match=r"Spare share for sprandom: none there, and 14\.5% here"):
        gathered(short, baseline=str(full), tolerance_pct=5)


def test_a_real_run_leaves_no_block_of_the_target_unwritten(lab):
    target = lab.folder / "drive.img"
    method = lab.method(*PHASES[:3], PHASES[3] | {"steps": [{"measure": WRITES | {"read_pct": 100, "bytes": "1%"}}]})
    result = DirectRun(lab, target, method, 2**23, **ASKED).summarised()
    assert result.summary["status"] == "complete" and not result.warnings("foreign_io")
    assert [line["kind"] for line in result.journal if line["phase"] == "age"] == ["purge", "fio", "fio"]
    assert np.fromfile(target, np.uint8).reshape(-1, 4096).any(axis=1).all()


@pytest.mark.full
def test_a_scaled_essd_reaches_its_report(lab):
    lab.bench(run_time_scale=0.0005, run_size_scale=0.001, **ASKED)
    lab.play("run", "--check", run_method="essd").ok()
    lab.play("run", run_method="essd").ok()
    result = lab.result()
    assert result.summary["status"] == "complete" and not result.with_free_flash()
    assert result.manifest["variables"]["run_sprandom_spare_pct"] == 14.5
    assert result.summary["phases"]["rnd_precondition"]["scores"]["written_bytes"] == pytest.approx(
        1.345 * 2**26, rel=0.03
    )
    assert "not those of the method" in (result.path / "report.html").read_text()


@pytest.mark.full
def test_a_resume_needs_the_same_share_and_a_reproduction_does_not_take_it(lab):
    method = lab.method(*PHASES[:3], PHASES[3] | {"steps": [{"rest": "15s"}, *PHASES[3]["steps"]]})
    lab.bench(drive_allow_data_loss=True)
    playing = lab.start("run", run_method=method, **ASKED)
    store = lab.await_step(phase="write")
    journal = store.result / "journal.jsonl"
    eventually(lambda: any(line["phase"] == "age" and line.get("ends_phase") for line in read_journal(journal)), "age")
    kill_and_await(store.runner_pid())
    playing.wait().refused("was interrupted")
    lab.play("run", run_method=method).refused("run_sprandom_spare_pct: 14.5 then, not set now")
    lab.play("run", run_method=method, **ASKED).ok()
    first = lab.result()
    assert {line["phase"] for line in first.journal if line.get("replay")} == {"age"}

    lab.play("reproduce", run_from=first.path).ok()
    assert "sprandom" not in (lab.results()[-1].path / "jobs/age.fio").read_text()
    (page,) = lab.results_dir.glob("*-differences/report.html")
    assert "Spare share for sprandom" in page.read_text()


@pytest.mark.full
def test_an_older_fio_is_refused_before_anything_is_written(lab):
    older = lab.folder / "fio"
    older.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo fio-3.40 || exec "{lab.fio}" "$@"\n')
    older.chmod(0o755)
    lab.bench(tools_fio=older)
    lab.play("run", run_method=lab.method(*PHASES), **ASKED).refused("fio 3.40, which has no sprandom")
    assert not lab.stores() and not (lab.folder / "bench1.img").exists()


@pytest.mark.full
@pytest.mark.parametrize(
    ("method", "last", "polled"),
    [
        ("storagereview", "precondition_8k", False),
        ("act", "rnd_precondition", False),
        ("essd", "rnd_precondition", True),
    ],
)
def test_a_pass_runs_with_the_engine_and_the_threads_of_a_method(lab, method, last, polled):
    # 8 KiB blocks leave a tail of this size.
    size, given = 2**25 + 4096, {"run_only": last, "run_time_scale": 0.0005}
    result = DirectRun(lab, lab.folder / "drive.img", method, size, polled, **given, **ASKED).reported()
    assert result.summary["status"] == "complete" and not result.summary["damage"] + result.with_free_flash()
    assert result.summary["phases"][last]["scores"]["written_bytes"] == pytest.approx(1.345 * size, abs=2**22)


def test_a_job_file_and_a_folder_are_refused(tmp_path):
    (path := tmp_path / "guide.fio").write_text("[a]\nrw=randwrite\ndirect=1\nnorandommap\nloops=3\n")
    with pytest.raises(UserError, match="nothing to replace"):
        plan(path, run_sprandom_spare_pct=14.5)
    with pytest.raises(UserError, match="which drive_directory is not"):
        plan("essd", run_sprandom_spare_pct=14.5, drive_directory="/data")

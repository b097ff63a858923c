"""Verification on sound drives and on fakes."""

import csv
import json
import os
from types import SimpleNamespace

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import signals, verifier
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, comparison_folder
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.options import Options
from support import needs
from support.ansible import eventually, kill_and_await
from support.direct import DirectRun
from support.drive_targets import MIB, sh
from support.model_ssd import ModelSsd
from support.planning import plan

SIZE = 32 * MIB


def start(lab, path, method="verify", size=None, **variables):
    return DirectRun(lab, path, method, size, run_size_scale=0.002, **variables)


def scores(result, phase="verify"):
    return result.summary["phases"][phase]["scores"]


def found(result, phase="verify"):
    return result.summary["phases"][phase]["verification"]


def ranges(result, phase="verify"):
    return [(bad["start_bytes"], bad["end_bytes"], bad["cause"]) for bad in found(result, phase)["bad_ranges"]]


def await_writing(lab, ssd):
    lab.await_step(kind="verify_write")
    eventually(ssd.in_flight, "a write")


def test_a_sound_drive_passes_and_is_read_whole_after_the_last_flush(lab):
    size = 9 * MIB + 1536
    ssd = lab.enter_context(ModelSsd(lab.folder, size))
    result = start(lab, ssd.path).summarised()
    assert scores(result) == {"passed": True, "usable_bytes": size}
    assert (ranges(result), result.summary["warnings"]) == ([], [])
    seen = ssd.seen()
    last_write = max(at for at, request in enumerate(seen) if request[0] == "write")
    after_flush = seen[seen.index(("flush", 0, 0), last_write) :]
    assert sum(length for operation, _, length in seen if operation == "write") == size
    reads = [(offset, length) for operation, offset, length in after_flush if operation == "read"]
    assert len({at for offset, length in reads for at in range(offset, offset + length, 512)}) == size // 512


def test_a_drive_that_wraps_is_usable_up_to_its_true_capacity(lab, ssd):
    true = 5 * MIB + 3 * 4096
    ssd.set(wraps_at=true)
    result = start(lab, ssd.path).summarised()
    assert scores(result) == {"passed": False, "usable_bytes": true}
    assert ranges(result) == [(true, SIZE, "misplaced")]
    assert [warning["kind"] for warning in result.summary["warnings"]] == ["bad_data"]


def test_dropped_writes_and_flipped_bits_are_named_even_over_an_earlier_run_with_the_same_seed(lab, ssd):
    assert scores(start(lab, ssd.path, run_seed=1).summarised())["passed"]
    ssd.set(drops=[(3 * MIB - 512, 7 * MIB + 1024)], flips=[20 * MIB + 700, SIZE - 1])
    result = start(lab, ssd.path, run_seed=1).reported()
    assert scores(result) == {"passed": False, "usable_bytes": 3 * MIB - 512}
    assert ranges(result) == [
        (3 * MIB - 512, 7 * MIB + 1024, "lost"),
        (20 * MIB + 512, 20 * MIB + 1024, "changed"),
        (SIZE - 512, SIZE, "changed"),
    ]
    page = (result.path / "report.html").read_text()
    assert page.index("Verification failed.") < page.index("Bad ranges") < page.rindex("20,972,032")
    assert "The list is cut" not in page
    assert (result.path / "charts/verify-read_back.png").exists()
    with (result.path / "figures.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert all(row["unit"] for row in rows)
    assert {row["figure"]: row["value"] for row in rows if row["source"] == "score"} == {
        "passed": "0",
        "usable_bytes": "3145216",
    }


@pytest.mark.full
@pytest.mark.parametrize(("operation", "cause"), [("read", "unreadable"), ("write", "unwritable")])
def test_an_io_error_is_a_bad_range(lab, ssd, operation, cause):
    ssd.set(holds=["write"])
    run = start(lab, ssd.path)
    await_writing(lab, ssd)
    ssd.set(holds=[], fails=[operation])
    result = run.summarised()
    assert (result.summary["status"], scores(result)) == ("complete", {"passed": False, "usable_bytes": 0})
    assert ranges(result) == [(0, SIZE, cause)]
    assert result.points("verify")[1]["bw_bytes_s"] is None


def test_any_method_can_verify_a_region_of_a_scratch_file_and_nothing_else_is_written(lab):
    own = {"passed": {"kind": "verified", "title": "Passed"}, "good": {"kind": "usable", "title": "Good"}}
    method = lab.method(
        {"name": "check", "steps": ["purge", {"verify": {"offset": "12.5%", "end": "62.5%"}}], "scores": own}
    )
    path = lab.folder / "scratch.img"
    result = start(lab, path, method, 4 * MIB).summarised()
    assert scores(result, "check") == {"passed": True, "good": 2 * MIB}
    data = path.read_bytes()
    assert [at for at in range(0, 4 * MIB, 512) if any(data[at : at + 512])] == [*range(MIB // 2, 5 * MIB // 2, 512)]


def test_a_stop_gives_no_verdict(lab, ssd):
    ssd.set(holds=["write"])
    run = start(lab, ssd.path)
    await_writing(lab, ssd)
    ssd.set(holds=["read"])
    lab.await_step(kind="verify_read")
    signals.ask_to_stop(run.store)
    ssd.set(holds=[])
    result = run.summarised()
    assert (result.summary["status"], scores(result)) == ("stopped", {"passed": None, "usable_bytes": None})
    assert found(result)["passed"] is None


@pytest.mark.full
def test_a_stop_keeps_the_bad_ranges_found_so_far(lab, ssd):
    ssd.set(flips=[0], bytes_s=8 * MIB)
    run = start(lab, ssd.path)
    lab.await_step(kind="verify_read")
    eventually(lambda: any(kind == "read" and 8 * MIB < at < 16 * MIB for kind, at, _ in ssd.seen()), "a later read")
    signals.ask_to_stop(run.store)
    result = run.reported()
    assert (scores(result)["passed"], ranges(result)) == (None, [(0, 512, "changed")])
    assert "Bad ranges" in (result.path / "report.html").read_text()


@pytest.mark.full
def test_a_long_list_is_cut_and_says_so(lab, ssd):
    ssd.set(flips=[MIB + 4096 * number for number in range(300)])
    result = start(lab, ssd.path).reported()
    assert ranges(result) == [(MIB + 4096 * number, MIB + 4096 * number + 512, "changed") for number in range(100)]
    assert (found(result)["bad_bytes"], found(result)["bad_ranges_cut"]) == (300 * 512, True)
    page = (result.path / "report.html").read_text()
    assert "and over 97 more ranges" in page and "cut after 100 ranges. Another 102 kB" in page


@pytest.mark.full
def test_a_drive_with_4096_byte_blocks_is_verified_to_its_last(lab, targets):
    needs.require("loop")
    backing = lab.folder / "4kn.img"
    backing.write_bytes(bytes(3 * MIB + 4096))
    result = start(lab, targets.loop(backing, "--sector-size", "4096")).summarised()
    assert scores(result) == {"passed": True, "usable_bytes": 3 * MIB + 4096}
    assert any(backing.read_bytes()[-512:])


@pytest.mark.full
def test_a_file_system_with_no_direct_io_fails_the_tryout(lab):
    needs.require("mounts")
    (point := lab.folder / "ram").mkdir()
    sh("mount", "-t", "ramfs", "none", point)
    lab.callback(sh, "umount", "--lazy", point)
    (path := point / "disk.img").touch()
    with pytest.raises(UserError, match="no direct I/O"):
        verifier.try_out(plan("verify").data, SimpleNamespace(path=path, io_path=path))


@pytest.mark.full
def test_another_programs_write_is_a_warning_beside_the_verdict(lab, ssd):
    ssd.set(bytes_s=16 * MIB)
    run = start(lab, ssd.path)
    lab.await_step(kind="verify_read")
    eventually(ssd.in_flight, "a read")
    sh("dd", "if=/dev/zero", f"of={ssd.path}", "bs=4096", "count=1", f"seek={SIZE // 4096 - 1}", "oflag=direct")
    result = run.summarised()
    assert ranges(result) == [(SIZE - 4096, SIZE, "lost")]
    assert "4,096 B" in result.warnings("foreign_io")[0]["message"]


@pytest.mark.full
@pytest.mark.rate
def test_its_speeds_are_the_drives(lab, ssd):
    ssd.set(bytes_s=8 * MIB)
    result = DirectRun(lab, ssd.path, "verify", run_size_scale=1 / 128).summarised()
    speeds = [each["bw_bytes_s"] for each in (*result.points("verify"), *found(result)["read_speeds"])]
    assert speeds == pytest.approx([8 * MIB] * 6, rel=0.05)


@pytest.mark.full
@pytest.mark.parametrize("operation", ["write", "flush", "read"])
def test_a_drive_that_hangs_fails_the_run_with_no_verdict(lab, ssd, operation):
    ssd.set(holds=["write"])
    run = start(lab, ssd.path, run_hang_timeout="10s")
    await_writing(lab, ssd)
    ssd.set(holds=[operation])
    eventually(run.store.outcome.exists, "the watchdog")
    ssd.set(holds=[])
    result = run.reported()
    assert (result.summary["status"], scores(result)["passed"]) == ("failed", None)
    assert "completed no I/O for 10 s" in result.summary["reason"]
    assert "Verification did not finish." in (result.path / "report.html").read_text()


@pytest.mark.full
def test_a_drive_that_goes_away_is_not_called_bad(lab, ssd):
    ssd.set(bytes_s=16 * MIB)
    run = start(lab, ssd.path)
    lab.await_step(kind="verify_read")
    ssd.set(holds=["read"])
    # As the kernel leaves a dead controller's disk.
    os.truncate(ssd.flash, 0)
    eventually(
        lambda: sh("losetup", "--set-capacity", ssd.path) or sh("blockdev", "--getsize64", ssd.path) == "0", "no size"
    )
    ssd.set(holds=[], fails=["read"])
    result = run.summarised()
    assert scores(result)["passed"] is None and "is gone" in result.summary["reason"]


@pytest.mark.full
def test_a_crash_is_resumed_and_a_sound_drive_then_passes(lab, ssd):
    ssd.set(bytes_s=8 * MIB)
    lab.bench(drive_path=ssd.path)
    playing = lab.start("run", run_method="verify")
    store = lab.await_step(kind="verify_read")
    playing.kill()
    kill_and_await(store.runner_pid())
    ssd.set(bytes_s=0)
    assert "will resume" in lab.play("run", run_method="verify").ok().output
    result = lab.result()
    assert scores(result) == {"passed": True, "usable_bytes": SIZE}
    assert [line["kind"] for line in result.journal] == ["verify_write", "resume", "verify_write", "verify_read"]


@pytest.mark.full
def test_a_fake_fails_the_playbook_with_its_report_and_is_not_resumed(lab, ssd):
    ssd.set(wraps_at=8 * MIB)
    lab.bench(drive_path=ssd.path, run_method="verify", run_size_scale=0.002)
    named = "bytes 8,388,608 to 33,554,431 (another place's data came back)"
    assert "run_resume" not in lab.play("run").refused("Verification failed", named, "Report: ").output
    fake = lab.result()
    assert fake.summary["status"] == "complete" and not lab.stores()
    assert "Verification failed." in (fake.path / "report.html").read_text()
    lab.play("run", run_resume=fake.manifest["id"]).refused("will not be done again", named)
    lab.play("report", report_runs=fake.path).ok()
    ssd.set(wraps_at=0)
    assert "resume" not in lab.play("run", drive_name="Sound").ok().output
    made = comparison_folder.compare([each.path for each in lab.results()], lab.folder / "both", Options(redact=True))
    assert (len(made.runs), made.unread) == (2, [])
    assert (lab.folder / "both/charts/verify-read_back.png").exists()
    assert "Warning for Loop device 34 MB: bad data." in (lab.folder / "both/report.md").read_text()


def test_a_journal_with_impossible_findings_is_refused(lab):
    result = start(lab, lab.folder / "scratch.img", size=MIB).wait()
    write, read = result.journal
    read["verification"]["stretches"][0]["seconds"] = 0
    (result.path / "journal.jsonl").write_text(f"{json.dumps(write)}\n{json.dumps(read)}\n")
    with pytest.raises(UserError, match="is damaged"):
        build.load(result.path)

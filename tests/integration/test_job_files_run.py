"""fio job files, run by us and by bare fio."""

import json
import os
import signal
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method.job import options
from support import fio_facts, fio_jobs
from support.ansible import eventually
from support.direct import DirectRun
from support.drive_targets import MIB

TWO_STAGES = """; Saved on Windows, at 10 µs
[global]
direct=1
directory=/no/such/folder
size=4m
[write & "check" <b>]
rw=write
bs=64k
verify=crc32c
[reader]
stonewall
rw=randread
time_based
runtime=600ms
[writer]
rw=randwrite
bs=8k
numjobs=2
time_based
runtime=600ms
"""


def saved(lab, text, **how):
    (lab.folder / "guide.fio").write_text(text, **how)
    return lab.folder / "guide.fio"


def requests(ssd):
    return [request for request in ssd.seen() if request[0] != "flush"]


def by_bare_fio_and_by_us(lab, ssd, path, **variables):
    """Ours begin with the guard's reads, and with a short read that tries the engine."""
    Path("/sys/block", Path(ssd.path).name, "queue/nomerges").write_text("2")
    requests(ssd)
    subprocess.run(
        [lab.fio, f"--filename={ssd.path}", path], cwd=lab.folder, capture_output=True, check=True, timeout=120
    )
    bare = requests(ssd)
    result = DirectRun(lab, ssd.path, path, **variables).summarised()
    assert result.summary["status"] == "complete", result.summary["reason"]
    return bare, requests(ssd), result


def test_the_table_of_options_is_what_the_pinned_fio_says(fio):
    assert fio_facts.of_all(fio) == options.FACTS


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(1, 30))])
def test_the_drive_sees_the_requests_of_bare_fio(lab, ssd, seed):
    bare, ours, result = by_bare_fio_and_by_us(lab, ssd, saved(lab, fio_jobs.seeded(seed)))
    assert Counter(ours[-len(bare) :]) == Counter(bare)
    assert {operation for operation, _, _ in ours[: -len(bare)]} == {"read"}
    points = [point for phase in result.summary["phases"].values() for point in phase["points"]]
    assert sum(point["ios"] for point in points) == len(bare)
    assert not result.summary["damage"]


@pytest.mark.full
@pytest.mark.parametrize(
    "text",
    [
        "[a]\nrw=write\n[b]\nrw=read\nwait_for=a\n[c]\nrw=randwrite\nstartdelay=2\n",
        "[a]\nrw=randwrite\nverify=md5\n[b]\nstonewall\nrw=write\nverify=crc32c\nverify_backlog=4\n",
        "[a]\nrw=read\nzonemode=strided\nzonesize=64k\nzoneskip=128k\n",
        "[a]\nrw=trimwrite\nbs=64k\n[b]\nstonewall\nrw=read:-8k\n",
        "[a]\nrw=write\nbs=512KiB\nsize=2048KiB\nioengine=aio\niodepth=4\n",
        "[a]\nrw=randrw\nbsrange=4k-16k,8k-32k\nrandom_distribution=zoned:80/20:20/80\nioengine=io_uring\n",
        "[a]\nrw=randread\nrandom_generator=lfsr\nioengine=posixaio\nrate_iops=500\n",
    ],
    ids=range(7),
)
def test_so_it_does_with_rarer_options(lab, ssd, text):
    bare, ours, result = by_bare_fio_and_by_us(lab, ssd, saved(lab, f"[global]\ndirect=1\nsize=1m\n{text}"))
    assert Counter(ours[-len(bare) :]) == Counter(bare)
    assert not result.summary["damage"] and not result.warnings("foreign_io")


@pytest.mark.full
@pytest.mark.rate
def test_jobs_that_run_in_turn_do_not_add_their_rates_up(lab, ssd):
    ssd.set(bytes_s=4 * MIB)
    text = "[global]\ndirect=1\nbs=64k\nsize=8m\ngroup_reporting\n[a]\n[b]\nwait_for=a\n"
    result = DirectRun(lab, ssd.path, saved(lab, f"{text}[c]\nstonewall\nrw=write\nverify=md5\n")).summarised()
    for (point,) in (result.points("a"), result.points("c")):
        assert 0.85 * 4 * MIB < point["bw_bytes_s"] < 1.03 * 4 * MIB
        speeds = [work["bw_bytes_s"] for ways in point["jobs"].values() for work in ways.values()]
        assert speeds == [pytest.approx(4 * MIB, rel=0.05)] * 2


@pytest.mark.full
def test_exitall_and_a_steady_state_end_a_job_early_and_well(lab, ssd):
    text = "[global]\ndirect=1\ntime_based\nruntime=1h\nexitall\n[a]\n[b]\nruntime=1\n"
    steady = "[c]\nstonewall\nrate_iops=100\nss=iops:50%\nss_dur=2\n"
    result = DirectRun(lab, ssd.path, saved(lab, text + steady)).summarised()
    assert result.summary["status"] == "complete"
    assert result.points("c")[0]["steady"] is True


@pytest.mark.full
@pytest.mark.parametrize(
    ("fault", "words"), [({"flips": [5000]}, "not what was written"), ({"fails": ["write"]}, "I/O error")]
)
def test_a_fault_of_the_drive_fails_the_run(lab, ssd, fault, words):
    ssd.set(**fault)
    summary = DirectRun(lab, ssd.path, saved(lab, TWO_STAGES)).summarised().summary
    assert summary["status"] == "failed" and words in summary["reason"]
    assert summary["phases"]["reader"]["points"] == []


@pytest.mark.full
def test_a_job_that_something_else_stops_is_no_result(lab, ssd):
    run = DirectRun(lab, ssd.path, saved(lab, "[a]\ndirect=1\nrw=write\ntime_based\nruntime=1h\n"))
    eventually(lambda: any(operation == "write" for operation, _, _ in ssd.seen()), "the first write")
    runner = run.store.runner_pid()
    (fio,) = Path(f"/proc/{runner}/task/{runner}/children").read_text().split()
    os.kill(int(fio), signal.SIGTERM)
    summary = run.summarised().summary
    assert summary["status"] == "failed" and "something else stopped it" in summary["reason"]


@pytest.mark.full
def test_it_is_checked_run_reported_reproduced_and_written_out(lab):
    lab.bench(drive_size="8MiB")
    path = saved(lab, TWO_STAGES, encoding="cp1252", newline="\r\n")
    assert "own directory (line 4)" in lab.play("run", "--check", run_method=path).ok().output
    lab.play("run", run_method=path).ok()
    first = lab.result()
    assert (first.path / "original.fio").read_bytes() == path.read_bytes()
    page = (first.path / "report.html").read_text()
    assert "own directory (line 4)" in page and "&lt;b&gt;" in page and 'check" <b>' not in page
    charts = {chart.stem for chart in first.path.glob("charts/*.png")}
    assert {"overview-speed", "overview-iops", "reader-over_time", "reader-tail", "write_check_b-tail"} <= charts
    (point,) = first.points("reader")
    entries = json.loads((first.path / first.journal[-1]["output"]).read_text())["jobs"]
    assert point["jobs"]["writer"]["write"]["ios"] == sum(entry["write"]["total_ios"] for entry in entries[1:])
    assert point["jobs"]["reader"]["read"]["iops"] == pytest.approx(entries[0]["read"]["iops"], rel=0.01)

    written = lab.folder / "written.yml"
    assert (
        first.manifest["method"]["fingerprint"]
        in lab.play("methods", run_method=path, run_save_method=written).ok().output
    )
    assert first.manifest["method"]["fingerprint"] in lab.play("methods", run_method=written).ok().output
    lab.play("methods", run_method=path, run_save_method=written).refused("Name a new file")

    original = path.read_bytes()
    path.unlink()
    lab.play("reproduce", run_from=f"{first.path}.tar.gz").ok()
    second = lab.results()[1]
    assert (second.path / "original.fio").read_bytes() == original
    differences = json.loads((second.path.with_name(f"{second.path.name}-differences") / "summary.json").read_text())
    assert len(differences["differences"][0]["scores"]) >= 2


@pytest.mark.full
def test_a_delay_is_no_hang(lab, ssd):
    path = saved(lab, "[global]\ndirect=1\nsize=64k\n[a]\n[b]\nstartdelay=12\n")
    result = DirectRun(lab, ssd.path, path, run_hang_timeout="5s").summarised()
    assert result.points("a")[0]["ios"] == 32


@pytest.mark.full
def test_in_a_folder_it_reads_written_data_and_a_redacted_copy_leaves_the_original_out(lab):
    (folder := lab.folder / "data").mkdir()
    lab.bench(drive_path=None, drive_size="8MiB")
    path = saved(
        lab, "[global]\ndirect=1\nfilename=/dev/disk/by-id/nvme-SECRET\nsize=1m\n[a]\n[b]\noffset=4m\nsize=2m\n"
    )
    lab.play("run", run_method=path, drive_directory=folder, report_redact=True, report_dir=lab.folder / "public").ok()
    assert json.loads((lab.result().path / "plan.json").read_text())["estimate"]["written_bytes"] == 3 * MIB
    assert list(folder.iterdir()) == []
    published = [path for path in (lab.folder / "public").rglob("*") if path.is_file()]
    assert any(path.name == "method.yml" for path in published)
    assert not any(b"SECRET" in path.read_bytes() for path in published)

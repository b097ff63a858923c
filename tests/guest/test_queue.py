"""A queue on emulated drives, through a power cut and a mount."""

import json
import re
from collections import Counter

import pytest

from support.ansible import eventually
from support.guest_drives import DRIVES
from support.runs import PURGE, timed

pytestmark = [pytest.mark.guest, pytest.mark.full]
RUNS = "/var/lib/ssdlab/runs"
SCORE = {"speed": {"kind": "value", "metric": "iops", "title": "Speed"}}


def test_a_reset_resumes_in_its_entry_and_a_drive_that_is_mounted_meanwhile_is_left(lab, guest):
    def method(name, seconds):
        return str(lab.method(PURGE, timed("write", seconds, needs="purge", read_pct=0, scores=SCORE), name=name))

    def await_the_job_of_the_second():
        running = f'grep -s \'"phase": "write\' {RUNS}/entry-2-*/progress.json && pgrep -x fio'
        script = f"for i in $(seq 50); do {running} && echo found && break; sleep 0.2; done"
        eventually(lambda: guest.run(script, check=False).endswith("found"), "the second entry", 1200)

    names = ["plain", "plain", "block4k", "hotplug"]
    queue = [{"drive_serial": DRIVES[name].serial} for name in names]
    queue[1]["run_method"] = method("long", 45)
    given = {"run_method": method("short", 1), "run_queue": queue, "host_accept": ["governor"]}
    given |= {"results_dir": str(lab.results_dir), "run_fio_options": {"sqthread_poll": 0, "hipri": 0}}
    lab.inventory.write_text(guest.inventory(**given).read_text())
    playing = lab.start("run")
    eventually(lambda: "stops all of it" in playing.log.read_text() or playing.process.poll(), "the start", 1200)
    assert "stops all of it" in playing.log.read_text(), playing.log.read_text()
    playing.kill()
    await_the_job_of_the_second()
    first = guest.run(f"cat {RUNS}/entry-1-*/result/journal.jsonl")

    guest.reset()

    after_the_cut = guest.checksums()
    states = re.findall(
        r"^  \d .* (?:is|was) (complete|interrupted|waiting)", lab.play("status").ok().output, re.MULTILINE
    )
    assert states == ["complete", "interrupted", "waiting", "waiting"]
    assert {guest.run(f"cat /sys/block/{guest.device(name)[5:]}/queue/nomerges") for name in names} == {"2"}
    assert guest.checksums() == after_the_cut

    mounted = guest.device("block4k")
    playing = lab.start("run")
    eventually(lambda: "stops all of it" in playing.log.read_text() or playing.process.poll(), "the resume", 1200)
    assert "stops all of it" in playing.log.read_text(), playing.log.read_text()
    # The queue is held, so that the third entry's turn can't come before the mount.
    guest.run(
        f"queue=$(cat {RUNS}/queue/runner.lock); kill -STOP $queue; test ! -e {RUNS}/entry-3-*/answer.json;"
        f"mkfs.ext4 -q {mounted}; mount -o ro {mounted} /mnt; sync"
    )
    untouched = guest.checksums()["block4k"]
    guest.run(f"kill -CONT $(cat {RUNS}/queue/runner.lock)")
    playing.wait().refused("Entry 3 of 4 did not end well", "mounted")

    assert guest.checksums()["block4k"] == untouched
    one, two, four = lab.results()
    assert [each.summary["status"] for each in (one, two, four)] == ["complete"] * 3
    assert [bool(each.warnings("resumed")) for each in (one, two, four)] == [False, True, False]
    assert one.journal == [json.loads(line) for line in first.splitlines()]
    assert Counter(line["kind"] for line in two.journal)["purge"] == 2
    assert four.manifest["drive"]["serial"] == DRIVES["hotplug"].serial
    assert list(lab.results_dir.glob("*-comparison/report.html"))


def test_a_bench_that_is_set_up_runs_two_modules_before_the_first_io(lab, guest):
    method = lab.method(PURGE, timed("read", 1, needs="purge"))
    given = {"drive_serial": "PLAIN001", "run_method": str(method), "host_accept": ["governor"]}
    guest.run(f"rm -rf {RUNS}")
    lab.inventory.write_text(guest.inventory(results_dir=str(lab.results_dir), **given).read_text())
    lab.play("provision").ok()
    assert lab.play("run", "-vvv").ok().modules_up_to("run_start") == ["bench_info", "run_start"]

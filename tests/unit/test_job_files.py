"""fio job files as methods: what is read, replaced and refused, and what is planned."""

import random

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import work
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support import fio_jobs, planning

GUIDE = """[global]
ioengine=libaio
direct=1
filename=${DEVICE}
time_based
runtime=2m
ramp_time=10

[fill]
rw=write
bs=128k
iodepth=16
size=50%
write_bw_log=/somewhere/else

[read]
stonewall
rw=randread
iodepth=32
numjobs=4
size=8g
"""


@pytest.fixture
def job(tmp_path):
    def saved(text, name="guide.fio", **how):
        (tmp_path / name).write_text(text, **how)
        return tmp_path / name

    return saved


def fingerprint(path):
    return work.choose(settings.read({"run_method": str(path)}), None, reproduce=False)["fingerprint"]


def node(planned, phase):
    return planning.phase(planned, phase)["nodes"][-1]


def test_each_stonewall_starts_a_phase_and_nothing_is_added(job):
    planned = planning.plan(job(GUIDE), capacity=2**40)
    assert [[each["kind"] for each in phase["nodes"]] for phase in planned.data["phases"]] == [["fio"], ["fio"]]
    assert planning.phase(planned, "read")["needs"] == ["fill"]
    assert planned.data["estimate"]["seconds"] == 2 * 130
    assert planned.deviations == []
    keys = ("pattern", "block_bytes", "qd", "threads", "read_pct", "range_bytes")
    assert [node(planned, "fill")["workload"][key] for key in keys] == ["seq", 2**17, 16, 1, 0, 2**39]
    assert [node(planned, "read")["workload"][key] for key in keys] == ["rnd", 4096, 32, 4, 100, 2**33]


def test_the_target_and_the_output_are_replaced_and_the_method_says_so(job):
    path = job(GUIDE)
    assert not any(word in text for text in planning.plan(path).jobs.values() for word in ("DEVICE}", "somewhere"))
    said = " ".join(load.find(str(path)).data["assumed"])
    assert "own filename (line 4)" in said and "write_bw_log (line 14)" in said
    assert "page cache" not in said and "QD1" not in said


def test_the_defaults_are_fios_and_their_traps_are_named(job):
    path = job("[plain]\niodepth=32\n")
    planned = planning.plan(path)
    assert {"ioengine": "psync", "direct": 0}.items() <= planning.sections(planned, "plain")["plain"].items()
    assert node(planned, "plain")["workload"]["qd"] == 1
    said = " ".join(load.find(str(path)).data["assumed"])
    assert "page cache" in said and "QD1" in said


@pytest.mark.parametrize(
    ("line", "name", "reason"),
    [
        ("exec_prerun=touch x", "exec_prerun", "runs a program"),
        ("exec_postrun = touch x", "exec_postrun", "runs a program"),
        ("include other.fio", "include", "reads another file"),
        ("read_iolog=trace", "read_iolog", "reads another file"),
        ("opendir=.", "opendir", "reads another file"),
        ("write_iolog=trace", "write_iolog", "writes another file"),
        ("buffer_pattern='other'", "buffer_pattern", "another file"),
        ("verify_pattern=0xff'other'", "verify_pattern", "another file"),
        ("iomem=mmap:other", "iomem", "another file"),
        ("nr_files=2", "nr_files", "several files"),
        ("ioengine=external:./engine.so", "ioengine", "load code"),
        ("ioengine=libaio.so", "ioengine", "load code"),
        ("ioengine=exec", "ioengine", "runs a program"),
        ("ioengine=net", "ioengine", "network"),
        ("ioengine=io_uring_cmd", "ioengine", "past the guard"),
        ("ioscheduler=none", "ioscheduler", "setting of the bench"),
        ("profile=act", "profile", "profile"),
        ("size=${HOME}", "size", "never reads the environment"),
        ("numjobs=$ncpus*2", "numjobs", "Write the value"),
        ("iodeph=4", "iodeph", "Did you mean iodepth?"),
        ("IODEPTH=4", "IODEPTH", "Did you mean iodepth?"),
        ("rw=random", "rw", "not a choice"),
        ("rw", "rw", "needs a value"),
        ("hipri", "hipri", "engine psync has no such option"),
        ("direct=yes", "direct", "neither 0 nor 1"),
        ("rwmixread=101", "rwmixread", "out of range"),
        ("size=1.5g", "size", "1536m"),
        ("size=(2*3)", "size", "arithmetic"),
        ("size=4z", "size", "zonesize"),
        ("runtime=10min", "runtime", "no time that fio reads as meant"),
        ("wait_for=nobody", "wait_for", "earlier job"),
        ("numjobs=2000", "numjobs", "1,024 threads"),
    ],
)
@pytest.mark.parametrize("shape", ["[global]\n; a comment\n{}\n[one]\n", "[zero]\n[one]\n{}\n"])
def test_an_option_is_refused_by_name_and_line(job, shape, line, name, reason):
    with pytest.raises(UserError) as refusal:
        load.find(str(job(shape.format(line))))
    assert f"guide.fio, line 3 ({name}): " in str(refusal.value)
    assert reason in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no job to run"),
        ("[global]\nbs=4k\n", "no job to run"),
        ("Random reads\n[read]\n", "line 1: 'Random reads' stands before the first section"),
        ("[Global]\nbs=4k\n[read]\n", "Write [global]"),
        ("[read] bs=4k\n", "line of its own"),
        ("[a]\nexitall\nexit_what=all\n[b]\nstonewall\n", "would never run"),
        ("[global]\nbs=4k\n[a]\nkb_base=1000\n", "another base"),
        ("[a]\nstonewall\n" * 201, "200 stonewalls"),
        ("[a]\n" * 1001, "1,000 sections"),
        ("[a]\n" + "#" * 2**20, "over 1 MiB"),
        ("[a]\ndirect=1\nbs=4KiB\n", "4KiB is 4000. The section at line 1"),
        ("\n[a]\noffset=2t\n", "run_size_scale below 1. The section at line 2"),
    ],
    ids=lambda each: each[:20],
)
def test_a_file_that_cannot_run_says_why(job, text, words):
    with pytest.raises(UserError) as refusal:
        planning.plan(job(text))
    assert words in str(refusal.value)


def test_a_method_file_is_held_to_the_same_options(job):
    path = job("name: own\nphases:\n- name: one\n  steps:\n  - job: |\n      [a]\n      exec_prerun=x\n", "own.yml")
    with pytest.raises(UserError, match=r"own.yml, line 5 .*line 2 \(exec_prerun\): it runs a program"):
        load.find(str(path))


def test_a_sections_name_reaches_no_shell_or_path(job):
    planned = planning.plan(job("[a $(b) `c` ../d]\nname=$(e)\n[/dev/sda]\n[/dev/sda]\n[1]\n"))
    assert list(planning.sections(planned, "a_b_c_d")) == ["a_b_c_d", "dev_sda", "dev_sda_2", "job_1"]
    assert "$" not in "".join(planned.jobs.values())


@pytest.mark.parametrize(
    ("text", "how"),
    [
        (GUIDE, {"encoding": "utf-8-sig", "newline": "\r\n"}),
        (GUIDE, {"encoding": "utf-16"}),
        (GUIDE, {"newline": "\r"}),
        (f"; 10 µs\n{GUIDE}", {"encoding": "cp1252"}),
        (GUIDE, {"name": "from a forum.txt"}),
        (f"```ini\n{GUIDE}```", {"name": "GUIDE.FIO"}),
        (GUIDE.replace("=", " = ").replace("\n", "\xa0 # why\n\n\t"), {}),
        (GUIDE.replace("rw=write\nbs=", "readwrite=write\nblocksize=").replace("direct=1", "buffered=0"), {}),
        (GUIDE.replace("rw=randread\niodepth=32", "iodepth=32\nrw=randread\nfilename=/dev/other"), {}),
    ],
    ids=range(9),
)
def test_however_it_is_saved_or_spelt_it_is_the_same_work(job, text, how):
    assert fingerprint(job(text, **how)) == fingerprint(job(GUIDE, "clean.fio"))


def test_units_that_differ_in_fio_are_other_work(job):
    assert fingerprint(job("[a]\nsize=1m\n")) != fingerprint(job("[a]\nsize=1MiB\n"))


def test_the_variables_scale_times_and_amounts_and_leave_the_spare_alone(job):
    variables = {"run_time_scale": 0.01, "run_size_scale": 0.125, "run_fio_options": {"ioengine": "io_uring"}}
    planned = planning.plan(job(GUIDE), capacity=2**40, drive_spare_pct=25, **variables)
    fill, read = (planning.sections(planned, name)[name] for name in ("fill", "read"))
    assert (fill["size"], read["size"]) == (3 * 2**37, 2**30)
    assert (read["runtime"], read["ramp_time"], read["ioengine"], fill["bs"]) == ("1200ms", "100ms", "io_uring", "128k")
    whole = planning.plan(job("[a]\nnumjobs=2\noffset_increment=50%\n"), capacity=2**40, drive_spare_pct=25)
    options = planning.sections(whole, "a")["a"]
    assert options["offset_increment"] + options["size"] == 3 * 2**38


def test_a_file_is_never_made_longer_and_a_drive_is_left_to_fio(job):
    path = job("[a]\nrw=write\nsize=10g\n")
    with pytest.raises(UserError, match="too small"):
        planning.plan(path, capacity=2**30, kind="file")
    assert planning.sections(planning.plan(path, capacity=2**30), "a")["a"]["size"] == "10g"


def test_a_delay_counts_from_the_start_of_the_file(job):
    text = "[global]\ntime_based\nruntime=10\nstartdelay=5\n[a]\n[b]\nstonewall\n[c]\nstartdelay=18\n"
    planned = planning.plan(job(text))
    assert [each.get("seconds") for each in planning.phase(planned, "a")["nodes"]] == [5, None]
    assert [options.get("startdelay") for options in planning.sections(planned, "b").values()][1:] == [None, "3000ms"]
    assert planned.data["estimate"]["seconds"] == 28


@pytest.mark.parametrize("seed", range(20))
def test_written_out_as_a_method_file_it_is_the_same_work(job, seed):
    path = job(fio_jobs.seeded(seed))
    written = job(load.find(str(path)).as_yaml(), "written.yml")
    assert fingerprint(written) == fingerprint(path)
    assert planning.plan(written).jobs == planning.plan(path).jobs


def test_a_mangled_file_plans_or_is_refused_in_words(job):
    draw, planned = random.Random(1), 0
    scraps = ["", "0", "-1", ",", ":", "%", "z", "/", "9" * 19, "=", "\n", "[", "k", "-", "\0", "0x"]
    for seed in range(300):
        text = draw.choice([GUIDE, fio_jobs.seeded(seed)])
        at = draw.choice([place + 1 for place, letter in enumerate(text) if letter == "=" or letter.isdigit()])
        try:
            planning.plan(job(text[:at] + draw.choice(scraps) + text[at + draw.randint(0, 2) :]))
            planned += 1
        except UserError:
            pass
    assert 30 < planned < 270

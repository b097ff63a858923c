"""From the files in attached/ to summary.json, on a run whose every speed is known."""

import json
import os
import random
import tempfile
from pathlib import Path

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result import archive
from support import attached_files as files
from support.attached_files import PM983, SCORES, attach


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return files.pm983_run(tmp_path_factory.mktemp("run"))


@pytest.fixture
def run(made):
    return attach(made, {})


def summary_of(run, attachments=None):
    return build.load(attach(run, attachments) if attachments else run).summary


def messages(summary):
    return [warning["message"] for warning in summary["warnings"] if warning["kind"] == "attachment"]


def test_a_run_with_no_attachment_has_the_keys_and_gets_no_folder(run):
    (run / "attached").rmdir()
    attached = summary_of(run)["attached"]
    assert [attached[key] for key in ("crystaldiskmark", "scores", "power", "datasheet")] == [[], [], None, None]
    assert not (run / "attached").exists()


def test_a_trace_offset_from_the_runs_clock_gives_each_steps_watts(run):
    summary = summary_of(run, files.power(run, 0.02))
    power, lines = summary["attached"]["power"], {line["id"]: line for line in files.journal(run)}
    assert messages(summary) == []
    assert {step["id"]: step["mean_w"] for step in power["steps"]} == pytest.approx(
        {id_: files.step_watts(line) for id_, line in lines.items()}, rel=0.01
    )
    assert power["rest"]["mean_w"] == pytest.approx(1.5, rel=0.01)
    point = next(each for each in power["points"] if (each["phase"], each["qd"]) == ("rnd_read", 128))
    watts = files.step_watts(lines[point["steps"][0]])
    assert (point["iops_per_w"], point["bw_bytes_s_per_w"]) == pytest.approx(
        (442_000 / watts, 442_000 * 4096 / watts), rel=0.01
    )


def test_a_step_that_the_trace_misses_or_only_touches_is_null_with_the_reason(run):
    steps = [line for line in files.journal(run) if line["kind"] == "fio" and "probe" not in line]
    at = [line["measured_start"] + 1 for line in steps]
    trace = files.power(run, 0.02, kept=lambda t: (t < at[-2]) & (abs(t - at[3]) > 0.2))
    summary = summary_of(run, trace)
    points = summary["attached"]["power"]["points"]
    missing = {point["steps"][0]: point for point in points if point["mean_w"] is None}
    assert list(missing) == [steps[index]["id"] for index in (3, -2, -1)]
    for point, words in zip(missing.values(), ("has gaps", "ends during", "ends before")):
        assert words in point["reason"] and point["iops_per_w"] is None
    assert f"no power for 3 of {len(points)} points" in messages(summary)[0]


@pytest.mark.parametrize(
    ("interval_s", "lead_s", "words"), [(0.5, -15, "trace starts after a step"), (3, 10, "a mean takes 5 samples")]
)
def test_a_late_or_coarse_trace_invents_nothing(run, interval_s, lead_s, words):
    step = summary_of(run, files.power(run, interval_s, lead_s))["attached"]["power"]["steps"][0]
    assert step["mean_w"] is None and words in step["reason"]


def test_a_wrong_start_is_pointed_out(run):
    trace = files.power(run, 0.5)
    summary = summary_of(run, {**trace, "power.yml": trace["power.yml"].replace("+09:00", "Z")})
    assert "does not overlap the run" in messages(summary)[0]
    assert {point["mean_w"] for point in summary["attached"]["power"]["points"]} == {None}
    assert (
        "as much at rest"
        in messages(summary_of(run, files.power(run, 0.5, watts=lambda line: 5 + (line["kind"] == "rest"))))[0]
    )
    summary = summary_of(run, {**trace, "power.yml": trace["power.yml"].replace("+09:00", "")})
    assert summary["attached"]["power"] is None and "no time zone" in " ".join(messages(summary))


def test_the_pm983s_claims_stand_beside_what_was_measured_at_their_depth(run):
    claims = summary_of(run, {"datasheet.yml": PM983})["attached"]["datasheet"]["claims"]
    rates = [claim for claim in claims if claim["metric"] in ("iops", "bw_bytes_s")]
    assert [claim["measured"] for claim in rates] == pytest.approx([3504e6, 1319e6, 442e3, 46e3], rel=0.001)
    assert [claim["measured_pct"] for claim in rates] == pytest.approx([116.8, 125.6, 110.5, 115], abs=0.1)
    assert [(claim["measured_by"]["qd"], claim["met"]) for claim in rates] == [(32, True)] * 2 + [(128, True)] * 2
    # At QD1 this drive does 10,000 IOPS, so a read takes 100 µs.
    latency = next(claim for claim in claims if claim["metric"] == "lat_mean_us")
    assert (latency["measured"], latency["met"]) == (pytest.approx(100, rel=0.03), False)


def test_a_claim_is_never_set_beside_another_workload(run):
    sheet = """
      rnd_read: [{iops: 400K, qd: 64}, {iops: 400K, qd: 128, block: 8 KB}, {iops: 900K, qd: 32, threads: 16}, 400K]
      rnd_mixed: {iops: 100K, read_pct: 70, qd: 128}
    """
    attached = summary_of(run, {"datasheet.yml": sheet, "cdm.txt": files.crystaldiskmark()})["attached"]
    assert [
        claim["reason"] or (round(claim["measured"], -3), claim["measured_by"]["file"])
        for claim in attached["datasheet"]["claims"]
    ] == [
        "Not measured at QD64, only at QD 1, 32, 128, 512.",
        "This run did not measure it.",
        (977_000, "cdm.txt"),
        (442_000, None),
        (977_000, "cdm.txt"),
        "This run did not measure it.",
    ]


def test_zeros_never_meet_a_claim_and_never_come_before_random_data(run):
    def claimed(texts):
        attached = summary_of(run, {"datasheet.yml": "seq_read: {speed: 6000 MB/s}", **texts})["attached"]
        rows = [(claim["measured_by"], claim) for claim in attached["datasheet"]["claims"][1:]]
        return attached, [(by["tool"], by["zeros"], claim["measured"], claim["met"]) for by, claim in rows]

    zeros = {"a.txt": files.with_zeros(files.crystaldiskmark())}
    assert claimed(zeros)[1] == [("CrystalDiskMark", True, 7000e6, None)]
    slower = files.crystaldiskmark((5000, 4000, 3000, 70), used_pct=75)
    attached, rows = claimed({**zeros, "b.txt": files.kdiskmark(), "c.txt": slower})
    assert rows == [("CrystalDiskMark", False, 5000e6, False), ("KDiskMark", None, 2000 * 2**20, False)]
    assert [about["file"] for about in attached["crystaldiskmark_files"]] == ["c.txt", "b.txt", "a.txt"]


def test_power_yml_answers_for_a_trace_with_no_units(run):
    trace = files.power(run, 0.5, watts=lambda line: 2 if line["kind"] == "rest" else 8)
    trace["power.csv"] = trace["power.csv"].replace("Time uS,Tot power uW", "#time,power")
    assert "`time_unit: ms` and `power_unit: mW`" in messages(summary_of(run, trace))[0]
    summary = summary_of(run, {**trace, "power.yml": trace["power.yml"] + "time_unit: us\npower_unit: uW\n"})
    assert (summary["attached"]["power"]["rest"]["mean_w"], messages(summary)) == (pytest.approx(2, rel=0.01), [])


def test_every_file_is_read_or_said_not_to_be(run, tmp_path):
    bad = {"photo.jpg": "x", "notes.txt": "Fan on", "power.yml": "start: 1767225600", "scores.csv.txt": SCORES}
    attach(run, {"Scores.CSV": SCORES, **bad, os.fsdecode(b"\xff\x1b[2J"): "x"})
    (tmp_path / "outside.txt").write_text(files.crystaldiskmark())
    (run / "attached/link.txt").symlink_to(tmp_path / "outside.txt")
    (run / "attached/old").mkdir()
    os.mkfifo(run / "attached/datasheet.yml")
    summary = summary_of(run)
    assert (len(summary["attached"]["scores"]), summary["attached"]["crystaldiskmark"]) == (7, [])
    named = {message.split(":")[0].removeprefix("attached/") for message in messages(summary)}
    assert named == {*bad, "??[2J", "link.txt", "old", "datasheet.yml"}
    assert summary["damage"] == [] and summary["phases"] == summary_of(attach(run, {}))["phases"]


def test_a_folder_that_is_a_link_is_not_followed(run, tmp_path):
    (tmp_path / "scores.csv").write_text(SCORES)
    (run / "attached").rmdir()
    (run / "attached").symlink_to(tmp_path)
    try:
        summary = summary_of(run)
    finally:
        (run / "attached").unlink()
    assert summary["attached"]["scores"] == [] and "attached is a link" in messages(summary)[0]


@pytest.mark.needs("root")
def test_what_the_user_may_not_read_costs_neither_figures_nor_archive():
    with tempfile.TemporaryDirectory() as parent:
        run = attach(files.pm983_run(Path(parent)), {"scores.csv": SCORES})
        (run / "attached/private").mkdir(0o700)
        (run / "attached/scores.csv").chmod(0o600)
        Path(parent).chmod(0o777)
        os.seteuid(65534)
        try:
            summary, packed = summary_of(run), archive.pack(run)
        finally:
            os.seteuid(0)
        assert "attached/scores.csv: it can't be read: Permission denied." in messages(summary) and packed.exists()


def test_a_crowd_of_files_does_not_hide_the_scores(run):
    summary = summary_of(run, {"scores.csv": SCORES, **{f"{number}.png": "x" for number in range(150)}})
    assert len(summary["attached"]["scores"]) == 7 and "151 files" in messages(summary)[-1]


def test_no_mangling_of_a_file_makes_a_reader_fail(run):
    dice = random.Random(8)
    clean = {"cdm.txt": files.crystaldiskmark(), "scores.csv": SCORES, "datasheet.yml": PM983, **files.power(run, 2)}
    pieces = [*'\n\x00,;.":-[{&*#0', "", "1e999", "9" * 30, "nan", "- ", "²", "٣", "<<: ", "\ufeff"]
    for _ in range(40):
        mangled = {}
        for name, text in clean.items():
            for _ in range(dice.randrange(4)):
                at = dice.randrange(len(text) + 1)
                text = text[:at] + dice.choice(pieces) + text[at + dice.randrange(4) :]
            mangled[name] = text
        summary = summary_of(run, mangled)
        assert "failed on it" not in json.dumps(summary, allow_nan=False), mangled
        assert all(file["read"] or file["problems"] for file in summary["attached"]["files"])

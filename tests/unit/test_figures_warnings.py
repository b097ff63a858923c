import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.figures import health
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result.folder import open_result
from support import synthetic
from support.synthetic_phase import phase, summary, warnings, write


@pytest.fixture
def folder(tmp_path):
    clean = write(tmp_path, [50_000], sweep={"qd": [1, 2, 4, 8, 16, 32]})
    assert summary(clean)["warnings"] == []
    return clean


def each_line(folder, **keys):
    synthetic.edit(folder, "journal.jsonl", lambda lines: [line.update(keys) for line in lines])


@pytest.mark.parametrize(
    ("keys", "kinds"),
    [
        ({"gap_s": 0.05}, []),
        ({"gap_s": 0.051}, ["gap"]),
        ({"foreign": {"read_bytes": 0, "write_bytes": 0}}, []),
        ({"foreign": {"read_bytes": 0, "write_bytes": 4096}}, ["foreign_io"]),
    ],
)
def test_many_disturbed_steps_give_one_warning(folder, keys, kinds):
    each_line(folder, **keys)
    assert [(found["kind"], found["phase"]) for found in summary(folder)["warnings"]] == [
        (kind, "test") for kind in kinds
    ]


@pytest.mark.parametrize(
    ("qd", "iops", "mean_us", "options", "warned"),
    [
        (256, 1262 * 8, 25_380, {}, False),
        (256, 1_715_000, 149, {}, False),
        (256, 900_000, 149, {}, True),
        (1, 60_000, 9, {}, False),
        (256, 900_000, 149, {"rate_iops": "900000"}, False),
        (256, 9_000, 100, {"ioengine": "psync"}, False),
    ],
)
def test_a_queue_is_full_when_iops_times_latency_gives_its_depth(tmp_path, qd, iops, mean_us, options, warned):
    def change(output):
        output["jobs"][0]["job options"] |= options
        for key in ("clat_ns", "lat_ns"):
            output["jobs"][0]["write"][key]["mean"] = 1000 * mean_us

    folder = write(tmp_path, [iops], {"qd": qd})
    synthetic.edit(folder, "raw/0001-test/fio.json", change)
    assert ("queue_not_full" in warnings(summary(folder))) is warned


@pytest.mark.parametrize(("threads", "took_s", "said"), [(64, 1.14, ""), (64, 3.1, "200% too high"), (1, 3.1, "")])
def test_threads_that_outlast_fios_run_time_are_staggered(tmp_path, threads, took_s, said):
    folder = write(tmp_path, [50_000], {"threads": threads})
    synthetic.edit(folder, "journal.jsonl", lambda lines: lines[0].update(end=lines[0]["measured_start"] + took_s))
    message = warnings(summary(folder)).get("staggered", "")
    assert (said in message, bool(message)) == (True, bool(said))


@pytest.mark.parametrize(("blocks", "wrapped"), [(25_600, False), (25_601, True)])
def test_writes_past_their_range_have_wrapped(tmp_path, blocks, wrapped):
    found = phase(tmp_path, [blocks], {"pattern": "seq", "offset": "50%", "range": "100MiB"}, figures=["wrap"])
    assert (found["points"][0]["wrapped"], "wrapped" in found["warnings"]) == (wrapped, wrapped)


def test_an_impossible_latency_is_left_out_and_said(folder):
    synthetic.edit(
        folder, "raw/0001-test/fio.json", lambda output: output["jobs"][0]["write"]["clat_ns"].update(mean=2e10)
    )
    found = summary(folder)
    point = found["phases"]["test"]["points"][0]
    assert (point["iops"], point["lat_mean_us"], set(point["lat_us"].values())) == (50_000, None, {None})
    assert "1 of 6 points (QD1)" in warnings(found)["impossible_latency"]


@pytest.mark.parametrize(
    ("change", "kind", "said"),
    [
        (lambda manifest: manifest["smart"]["after"].update(media_errors=3), "media_errors", "rose by 3"),
        (lambda manifest: manifest["smart"]["after"].update(throttle_seconds=9), "thermal", "throttle"),
        (lambda manifest: manifest["drive"]["link"].update(downgraded=True, width=2), "link_downgraded", "× 2"),
        (lambda manifest: manifest["link_after"].update(downgraded=True), "link_downgraded", "After the run"),
    ],
)
def test_what_the_drive_reports(folder, change, kind, said):
    synthetic.edit(folder, "manifest.json", change)
    [warning] = summary(folder)["warnings"]
    assert warning["kind"] == kind
    assert said in warning["message"]


def test_old_errors_and_old_throttling_raise_no_warning(folder):
    worn = {"media_errors": 7, "throttle_events": 7}
    synthetic.edit(folder, "manifest.json", lambda manifest: manifest.update(smart={"before": worn, "after": worn}))
    assert summary(folder)["warnings"] == []


def test_throttling_is_laid_on_the_phase_that_ran_before_the_reading(tmp_path):
    def throttle(lines):
        first = next(index for index, line in enumerate(lines) if line["phase"] == "seq_write")
        for line in lines[first:]:
            for reading in line.get("health", []):
                reading |= {"throttle_events": 1, "temperature_c": 85}

    folder = synthetic.write(tmp_path, "essd", 0.001, run_only=["seq_read", "seq_write"])
    synthetic.edit(folder, "journal.jsonl", throttle)
    assert [found["phase"] for found in summary(folder)["warnings"] if found["kind"] == "thermal"] == ["seq_read"]
    assert [celsius for _, celsius in health.temperatures(open_result(folder))].count(85) == 9


def test_after_a_resume_discarded_and_replayed_steps_count_for_nothing(tmp_path):
    def resume(lines):
        lines[0]["foreign"] = {"read_bytes": 0, "write_bytes": 4096}
        lines[1]["replay"] = True
        lines[2]["point"] = lines[1]["point"] = lines[0]["point"]
        lines.insert(1, {**lines[0], "id": "resume", "kind": "resume", "discards": [lines[0]["id"]]})

    folder = write(tmp_path, [10_000, 20_000, 30_000], sweep={"pass": [1, 2, 3]})
    synthetic.edit(folder, "journal.jsonl", resume)
    found = summary(folder)
    assert [(point["iops"], point["steps"]) for point in found["phases"]["test"]["points"]] == [(30_000, ["0003-test"])]
    assert list(warnings(found)) == ["resumed"]


@pytest.mark.parametrize(("samples", "verdict"), [(50, True), (48, True), (47, None)])
def test_a_steady_window_may_lack_the_samples_at_its_ends(tmp_path, samples, verdict):
    rule = {"metric": "iops", "slope_pct": 10, "window": "5s"}
    found = phase(tmp_path, [[400] * samples], {"log": True, "until_steady": rule, "bytes": "100%"})
    assert found["points"][0]["steady_strict"] is verdict


@pytest.mark.parametrize(
    ("before", "own", "late_s", "said"),
    [
        ({"logs": {"bw": []}}, {}, 0, "fio was writing the logs"),
        ({"logs": {"bw": []}, "logs_watched": True}, {}, 0, "noticed late"),
        ({}, {"unready": True}, 0.4, "had not finished starting"),
        ({}, {}, 0.4, "released late"),
    ],
)
def test_a_gap_names_its_cause(folder, before, own, late_s, said):
    def change(lines):
        lines[0] |= before
        lines[1] |= own | {"gap_s": 0.4, "start": lines[0]["end"] + late_s}

    synthetic.edit(folder, "journal.jsonl", change)
    assert said in warnings(summary(folder))["gap"]


@pytest.mark.parametrize(
    ("planned_s", "actual_s", "warned"), [(1, 1.09, False), (1, 1.11, True), (60, 62.9, False), (60, 63.1, True)]
)
def test_an_idle_time_may_run_over_by_5_pct_or_100_ms(tmp_path, planned_s, actual_s, warned):
    def idle(lines):
        for line, seconds in zip(lines, (planned_s, actual_s)):
            line["idle"] = {"planned_s": planned_s, "actual_s": seconds}

    folder = write(tmp_path, [50_000], steps=[{"measure": {}}, {"measure": {}}])
    synthetic.edit(folder, "journal.jsonl", idle)
    found = summary(folder)
    assert ("idle_overrun" in warnings(found)) is warned
    assert found["phases"]["test"]["points"][0]["idle_actual_s"] == actual_s

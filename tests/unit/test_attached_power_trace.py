import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.attached import power_rows, power_settings, power_trace
from support.attached_files import SAVED_AS, source

START = 1_767_225_600.0
# Two seconds of 12 V × 0.25 A + 3.3 V × 0.5 A = 4.65 W, and then two with 0.5 A on 12 V = 7.65 W.
WATTS = [4.65, 7.65]


def table(head, row):
    return head + "\n" + "".join(row(tick / 10, 0.25 if tick < 20 else 0.5) + "\n" for tick in range(41))


RAILS = table(
    "Time us,12V voltage mV,12V current µA,3.3V voltage mV,3.3V current µA",
    lambda time, amps: f"{time * 1e6:.0f},12000,{amps * 1e6:.0f},3300,500000",
)
TOTAL = table("Time (s),Power (W)", lambda time, amps: f"{time:.3f},{12 * amps + 1.65:.3f}")
LAYOUTS = {
    "total beside rails": table(
        '"Time uS","12V power uW","3.3V power uW","Tot power uW","PERST# digital"',
        lambda time, amps: f"{time * 1e6:.0f},{12e6 * amps:.0f},1650000,{12e6 * amps + 1650000:.0f},1",
    ),
    "short total": table("Time nS,12V mV,Tot mW", lambda time, amps: f"{time * 1e9:.0f},12000,{12e3 * amps + 1650}"),
    "one rail's power and the other's current": table(
        "12V_power_W,3V3_voltage_V,3V3_current_mA,12V_max_power_W,time_ms",
        lambda time, amps: f"{12 * amps},3.3,500,99,{time * 1000:.0f}",
    ),
    "units as words": RAILS.replace("mV", "M V").replace("µA", "U A"),
    "semicolons": TOTAL.replace(",", ";"),
    "decimal commas": TOTAL.replace(",", ";").replace(".", ","),
    "decimal commas that only the watts show": table(
        "Time [ms];Power [W]", lambda time, amps: f"{time * 1000:.0f};{12 * amps + 1.65:.3f}".replace(".", ",")
    ),
    "quoted decimal commas": re.sub(r"(\d)\.(\d+)", r'"\1,\2"', TOTAL),
    "thousands": table("Time ms\tTotal uW", lambda time, amps: f"{time * 1e3:,.0f}\t{12e6 * amps + 1650000:,.0f}"),
    "units in the cells too": table("Time (s),Power (W)", lambda time, amps: f"{time} s,{12 * amps + 1.65:.3f}W"),
    "cells that change their unit": table(
        "Time ms;Power W",
        lambda time, amps: f"{time * 1e6:.0f} µs;" + ("4650 mW" if amps < 0.5 else "7,65 W"),
    ),
    "trailing commas": RAILS.replace("\n", ",\n"),
    "a title that names units": "Sample time 100 ms, supply 12 V\nModule,QTL0000\n" + RAILS,
    "empty cells between samples": re.sub(r"(?m)^(\d+)00000,.*", r"\g<0>\n\g<1>50000,,,,", RAILS),
}


def read(tmp_path, content, start=START):
    file = source(tmp_path, "power.csv", content)
    trace = power_trace.read(file, start, START + np.array([[-0.01, 2.01], [1.99, 4.01]]))
    return trace, file.problems


def watts(trace):
    return pytest.approx((trace.joules / trace.sampled_s).tolist())


@pytest.mark.parametrize("way", [*SAVED_AS, *LAYOUTS])
def test_every_layout_and_way_of_saving_gives_the_same_watts(tmp_path, way):
    trace, problems = read(tmp_path, LAYOUTS.get(way) or SAVED_AS[way](RAILS))
    assert (watts(trace), trace.rows, problems) == (WATTS, 41, [])


def test_unix_times_need_no_start_and_elapsed_times_do(tmp_path):
    unix = table("Time s,Power W", lambda time, amps: f"{START + time},{12 * amps + 1.65}")
    assert watts(read(tmp_path, unix, None)[0]) == WATTS
    with pytest.raises(UserError, match=r"Put a file power\.yml"):
        read(tmp_path, RAILS, None)


def test_the_start_is_that_of_the_first_row(tmp_path):
    trace, [problem] = read(tmp_path, table("Time s,Power W", lambda time, amps: f"{500 + time},{12 * amps + 1.65}"))
    assert watts(trace) == WATTS and "first row is at 500 s" in problem
    # Rows with no power yet still count, or the whole trace would slide.
    trace, _ = read(tmp_path, TOTAL.replace("0.000,4.650", "0.000,").replace("0.100,4.650", "0.100,OVER"))
    assert (watts(trace), trace.start) == (WATTS, pytest.approx(START + 0.2, abs=1e-3))


def test_a_rail_that_the_sum_lacks_is_pointed_out(tmp_path):
    trace, [problem] = read(tmp_path, re.sub(r"(?m),[^,\n]*$", "", RAILS))
    assert watts(trace) == [3, 6] and "line 1: “3.3V voltage mV” has no current" in problem


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("0.500,4,65", "more cells"),
        ("0.500,OVER", "“Power (W)”, “OVER” is not"),
        ("0.500,4.650 V", "“4.650 V” is not"),
        ("0.500,4.650 kW", "“4.650 kW” is not"),
        ("0.500,-2147.48", "not possible"),
        *((f"{error},4.650", f"“{error}” is not") for error in ("#DIV/0!", "#N/A", "#NAME?", "#WERT!", "####")),
    ],
)
def test_a_bad_row_is_named_and_left_out(tmp_path, row, words):
    trace, [problem] = read(tmp_path, TOTAL.replace("0.500,4.650", row))
    assert (watts(trace), trace.rows) == (WATTS, 40)
    assert problem.startswith("attached/power.csv, line 7: ") and words in problem


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TOTAL.replace("Time (s)", "Time"), "line 1: “Time” ends in no unit"),
        (TOTAL.replace("(W)", "(kW)"), "ends in no unit"),
        (RAILS.replace("3.3V voltage", "5V voltage"), "has no voltage of the same rail"),
        (RAILS.replace("3.3V", "12V"), "is there twice"),
        ("Time s,Power W,Total W\n0,1,2\n", "are a total"),
        ("Time s,12V voltage V\n0,12\n", "no column gives a power"),
        ("Time,Power W\n12:00:01,4\n", "Export elapsed time"),
        (TOTAL.split("\n", 1)[1], "no header"),
        (TOTAL + "0,5\n", "line 43: the time goes back"),
        (TOTAL + "9" * 20000, "line 43: this line is over"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_could_be_misread_is_refused(tmp_path, text, words):
    with pytest.raises(UserError, match=words):
        read(tmp_path, text)


def test_a_number_with_two_readings_is_not_guessed(tmp_path):
    file = source(tmp_path, "power.csv", "Time ms;Power mW\n0;4,650\n100;4,650\n")
    with pytest.raises(UserError):
        power_trace.read(file, START, np.zeros((1, 2)))
    assert "line 2: in the column “Power mW”, “4,650” can mean 4.65 or 4650" in file.problems[0]


@pytest.mark.parametrize("seed", range(3))
def test_sums_agree_with_a_plain_loop_wherever_blocks_end(tmp_path, monkeypatch, seed):
    dice = np.random.default_rng(seed)
    monkeypatch.setattr(power_rows, "_BLOCK_CHARACTERS", int(dice.integers(1, 900)))
    ticks = np.cumsum(dice.choice([10, 20, 500], 3000, p=[0.9, 0.09, 0.01]))
    ticks, levels = (ticks - ticks[0]).tolist(), dice.integers(0, 9000, 3000).tolist()
    stretches = np.sort(dice.integers(-999, ticks[-1] + 999, (20, 2))) + 0.5
    text = "Time ms,Power mW\n" + "".join(f"{tick},{level}\n" for tick, level in zip(ticks, levels))
    trace = power_trace.read(source(tmp_path, "power.csv", text), 0.0, stretches / 1000)
    spans = [(a, b, 10 if b - a == 500 else b - a, level) for a, b, level in zip(ticks, ticks[1:], levels)]
    for index, (start, end) in enumerate(stretches):
        joules = sum(held * level for a, b, held, level in spans if start <= a and b <= end) / 1e6
        covered = sum(max(min(a + held, end) - max(a, start), 0) for a, _, held, _ in spans) / 1e3
        assert (trace.joules[index], trace.covered_s[index]) == pytest.approx((joules, covered))


def test_a_sparse_file_over_the_limit_is_not_read(tmp_path):
    file = source(tmp_path, "power.csv", TOTAL)
    with file.path.open("ab") as grown:
        grown.truncate(12 * 2**30 + 1)
    with pytest.raises(UserError, match="over 12 GiB"):
        power_trace.read(file, START, np.zeros((1, 2)))


def test_the_benchmark_runs_on_a_short_trace():
    script = Path(__file__).parents[2] / "benchmarks/power.py"
    said = subprocess.run([sys.executable, script, "0.05"], capture_output=True, text=True, check=True).stdout
    assert "180,000 samples" in said and "off by 0.0000%" in said and re.search(r"Peak memory [1-9]\d+ MiB", said)


@pytest.mark.parametrize(
    "typed",
    [
        "2026-01-01 09:00:00.25 +09:00",
        "2026-01-01T00:00:00.250Z",
        "2025-12-31 19:00:00,25 -0500",
        "2026/1/1 5:30:00.25 UTC+5:30",
        "'2026-01-01 00:00:00.25 utc'",
        "1767225600.25",
    ],
)
def test_a_start_in_any_zone(tmp_path, typed):
    assert power_settings.read(source(tmp_path, "power.yml", f"Start: {typed}\n")).start == START + 0.25


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("2026-01-01 09:00:00", "no time zone"),
        ("2026-01-01 09:00:00 CST", "offset from UTC"),
        ("01/02/2026 09:00:00 UTC", "year first"),
        ("2026-02-30 09:00:00 UTC", "day"),
        ("", "no start"),
    ],
)
def test_a_start_that_could_be_another_is_refused(tmp_path, typed, words):
    with pytest.raises(UserError, match=f"power.yml, line 1: .*{words}"):
        power_settings.read(source(tmp_path, "power.yml", f"start: {typed}\n"))

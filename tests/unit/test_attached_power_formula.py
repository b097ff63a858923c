"""Which columns of a trace are multiplied and added, by its header and by power.yml."""

import random
import re

import numpy as np
import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.attached import power_settings, power_trace
from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts.gnuplot import TEMPLATES
from support.attached_files import source


def read(tmp_path, head, row, answer=""):
    """The mean watts and the warnings of three rows, which are one unit of time apart."""
    delimiter = ";" if ";" in row else ","
    file = source(
        tmp_path, "power.csv", head + "\n" * bool(head) + "".join(f"{at}{delimiter}{row}\n" for at in range(3))
    )
    settings = power_settings.read(source(tmp_path, "power.yml", f"start: 1767225600\n{answer}"))
    trace = power_trace.read(file, 0.0, np.array([[-1, 999]]), settings)
    assert trace.rows == 3
    return round(float(trace.joules[0] / trace.sampled_s[0]), 9), file.problems


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("12V power W,3.3V power W,Total drive power (W)", "4,1,5"),
        ("Overall (W),Fan power W,12V power W", "5,2,4"),
        ("Power W,12V power W,3V3 power W", "5,4,1"),
        ("12V power W,+12V voltage V,+12V current A", "5,12.5,0.4"),
        ("+12 V voltage V,12.0V current A", "12.5,0.4"),
        ("CH1 12V power W,CH2 P3V3 power W", "4,1"),
        ("12V power W,3.3V power W,3.3Vaux power W", "3,1.5,0.5"),
        ("12V Leistung W,5V Leistung W", "4,1"),
        ("12V 전압 V,12V 전류 A", "12.5,0.4"),
        ("Min power W,Avg power W,MaxPower W,Power stdev W", "1,5,9,2"),
        ("12V Pmin W,12V mean W,12V Pmax W,5V avg W,5V peak W", "1,4,9,1,2"),
        ("12V power W,5V power W,Total current A", "4,1,0.5"),
        ("Voltage 1 V,Current 1 A", "12.5,0.4"),
        ("Rail A power W", "5"),
        ("12V² power (W),5V power (W)¹", "4¹,1 W*"),
    ],
)
def test_a_header_that_leaves_no_doubt_gives_five_watts(tmp_path, head, row):
    assert read(tmp_path, f"Time s,{head}", row) == (5, [])


@pytest.mark.parametrize(
    "head",
    [
        "12V power W,+12V power W",
        "3.3V power W,3V3 power W",
        "3.3V power W,3V power W",
        "12V power W,12V avg power W",
        "12V power W,Gesamtleistung W",
        "12V power W,Total system power W",
        "12V power W,12V+5V power W",
        "12V input power W,3.3V output power W",
        "CH1 power W,CH2 power W",
        "Power W,Filtered power W",
        "Total power W,Sum W",
    ],
)
def test_a_header_in_doubt_gets_a_question_whose_answers_work(tmp_path, head):
    with pytest.raises(UserError, match=r"line 1: .*Say so in power\.yml") as question:
        read(tmp_path, f"Time s,{head}", "4,1")
    answers = re.findall("`(.*?)`", str(question.value))
    assert [read(tmp_path, f"Time s,{head}", "4,1", answer) for answer in answers] == [(4, []), (5, [])]


@pytest.mark.parametrize(
    "head",
    [
        "Time,12V voltage,12V current,5V power,Heat\nms,V,mA,W,°C",
        "t,12V,12V,5V\n\n[ms],[V],[mA],[W]",
        "Time ms,12V voltage V,12V current mA,5V power W\nms,V,-,W",
    ],
)
def test_a_row_of_units_belongs_to_the_titles_above_it(tmp_path, head):
    assert read(tmp_path, head, "12.5,320,1") == (5, [])


def test_a_row_of_units_that_contradicts_the_titles_is_refused(tmp_path):
    with pytest.raises(UserError, match="line 2: “Power W” has another unit below it"):
        read(tmp_path, "Time s,Power W\ns,mW", "5")


def test_a_rail_with_only_a_peak_is_pointed_out(tmp_path):
    watts, [problem] = read(tmp_path, "Time s,12V power W,5V max power W", "4,9")
    assert watts == 4 and "“5V max power W” is no mean" in problem


@pytest.mark.parametrize("garbled", ["\ufffds", "?s", "ｵs"])
def test_a_lost_micro_sign_does_not_leave_seconds(tmp_path, garbled):
    with pytest.raises(UserError, match="time_unit"):
        read(tmp_path, f"Time {garbled},Power W", "5")


@pytest.mark.parametrize(
    ("head", "row", "answer"),
    [
        ("#time,current,voltage,power,energy", "2,2.5,5,0", "time_unit: s\npower_unit: W"),
        (
            "#time,current,voltage,power",
            "2000,2.5,9",
            "time_unit: s\nvoltage: voltage\ncurrent: Current\nvoltage_unit: V\ncurrent_unit: mA",
        ),
        ("Logger 2\nZeit;Leistung", "5000,0;", "time: zeit\ntime_unit: min\npower: Leistung\npower_unit: mW"),
        (
            "t,U,I1,I2",
            "10,0.4,0.1",
            "time: t\ntime_unit: s\nvoltage: [U, U]\ncurrent: [I1, I2]\nvoltage_unit: V\ncurrent_unit: A",
        ),
        ("Time s,12V power W,+12V power W", "9,5", "power: +12V power W"),
        ("Time s,a (W),b", "4,1000", "power: [2, b]\npower_unit: mW"),
        ("", "9,5", "time: 1\ntime_unit: s\npower: 3\npower_unit: W"),
        ("Logger 2", "9,5;5,0", "time: 1\ntime_unit: s\npower: 3\npower_unit: W"),
        ("Time s,Power W", "5", "power_unit: W\npower_unit: w"),
    ],
)
def test_power_yml_names_columns_and_units(tmp_path, head, row, answer):
    assert read(tmp_path, head, row, answer) == (5, [])


def test_a_unit_that_overrules_the_header_is_pointed_out(tmp_path):
    watts, [problem] = read(tmp_path, "Time s,Power W", "5000", "power_unit: mW")
    assert watts == 5 and "not in its own" in problem


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("power: Total", "no column is “Total”"),
        ("power: 9", "no column is “9”"),
        ("power: P W", "more than one column"),
        ("power: [2, 2]", "names the column “P W” twice"),
        ("power: U V", "its unit is that of a voltage"),
        ("current: 2", "line 2: current: name a `voltage` for each"),
        ("power: 2\npower: 3", "line 3: power: this is given twice"),
        ("power: [2", "line 2: power: this is not valid YAML"),
        ("power_unit: mA", "no unit of power"),
        ("time: [1, 2]", "name one column"),
    ],
)
def test_a_bad_answer_is_refused_and_not_replaced_by_a_guess(tmp_path, answer, words):
    with pytest.raises(UserError, match=words):
        read(tmp_path, "Time s,P W,P W,U V", "1,2,3", answer)


def test_a_stray_line_in_power_yml_costs_only_itself(tmp_path):
    blank = (TEMPLATES / "attached/power.yml").read_text()
    file = source(tmp_path, "power.yml", f"{blank}note: a: b\nstart: 1767225600\n")
    assert (power_settings.read(file), len(file.problems)) == ((1767225600, {}, {}), 1)


def test_no_mix_of_spellings_totals_and_peaks_counts_a_watt_twice(tmp_path):
    dice, answered = random.Random(4), 0
    rails = {4: ["12V", "+12V", "12 V", "P12V", "12V0"], 1: ["3.3V", "+3.3 V", "3V3", "3p3V", "3_3V"]}
    extras = {"Total power W": 5, "Board power W": 5, "12V max power W": 9, "+12V avg W": 4, "All rails (W)": 5}
    for _ in range(100):
        columns = [(f"{dice.choice(names)} power W", watts) for watts, names in rails.items()]
        columns += dice.sample(list(extras.items()), dice.randrange(3))
        titles, cells = zip(*dice.sample(columns, len(columns)))
        try:
            assert read(tmp_path, ",".join(("Time s", *titles)), ",".join(map(str, cells))) == (5, []), titles
            answered += 1
        except UserError as question:
            assert "power.yml" in str(question) and len(titles) > 2
    assert answered > 40

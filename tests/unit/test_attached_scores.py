import random
import re
from fractions import Fraction

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.attached import numbers, scores
from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts.gnuplot import TEMPLATES
from support.attached_files import FOOTNOTES, SAVED_AS, SCORES, source

HEAD = "tool,workload,fill_pct,score\n"
EXPECTED = [
    ("3DMark", "overall", 0, 3100),
    ("3DMark", "overall", 75, 2500),
    ("SPEC", "overall", 0, 1.25),
    ("SPEC", "overall", 75, 1.3),
    ("SPEC", "7zip", 0, 1.5),
    ("SPEC", "7zip", 75, 1.2),
    ("SPEC", "icePack", 0, 0.875),
]
RETYPED = {
    "semicolons": SCORES.replace(",", ";"),
    "decimal commas": SCORES.replace(",", ";").replace(".", ","),
    "german thousands": SCORES.replace(",", ";").replace("1.25", "1,250").replace("3100", "3.100"),
    "quoted thousands": SCORES.replace("3100", '"3,100"').replace("1.25", "1.250"),
    "quoted decimal commas": re.sub(r"(\d)\.(\d+)", r'"\1,\2"', SCORES),
    "tabs": SCORES.replace(",", "\t"),
    "spaces": SCORES.replace(",", " , "),
    "excel's hint": "sep=;\n" + SCORES.replace(",", ";"),
    "empty cells": "Scores,,,,\n,,,,\n" + SCORES.replace("\n", ",\n") + ",,,,\n",
    "percent signs": SCORES.replace(",75,", ",75%,").replace("fill_pct", "Fill (%)"),
    "full names": SCORES.replace("SPEC", "SPECworkstation 4.0").replace("7zip", "7-Zip"),
    "other order": "".join(",".join(line.split(",")[::-1]) + "\n" for line in SCORES.splitlines()),
    "notes": SCORES.replace("score\n", "score,notes\n").replace("3100", "3100,second try"),
    "comments": SCORES + "# second try, after a reboot\n#SPEC,maya,0,1.2\n#####\n",
    "a row twice": SCORES + HEAD + "SPEC,7zip,0,1.50\n",
}


def read(tmp_path, content):
    file = source(tmp_path, "scores.csv", content)
    return [tuple(row.values()) for row in scores.read(file)], file.problems


@pytest.mark.parametrize("way", [*SAVED_AS, *RETYPED])
def test_every_way_of_saving_gives_the_same(tmp_path, way):
    assert read(tmp_path, RETYPED.get(way) or SAVED_AS[way](SCORES)) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("SPEC,maya,0,1,2", "don't line up"),
        ("SPEC,maya,1.2", "is not a tool, a workload, a fill and a score"),
        ("SPEC,maya,0.75,1.2", "no percentage"),
        ("SPEC,maya,0,fast", "not a number"),
        ("SPEC,maya,0,nan", "not a number"),
        ("SPEC,maya,0,0", "no SPEC score"),
        ("SPEC,maya,0,3100", "no SPEC score"),
        ("SPEC,maya,0,1²5", "not a number"),
        ("SPEC,maya,0,(12)", "not a number"),
        (",maya,0,1.2", "tool is missing"),
        ("#REF!,maya,0,#REF!", "not a number"),
        ('"SPEC,maya,0,1.2', "is not a tool"),
    ],
)
def test_a_bad_row_is_named_and_costs_no_other(tmp_path, row, words):
    rows, [problem] = read(tmp_path, SCORES.replace(HEAD, f"{HEAD}{row}\n"))
    assert rows == EXPECTED
    assert problem.startswith("attached/scores.csv, line 2: ") and words in problem


@pytest.mark.parametrize("mark", FOOTNOTES)
def test_a_footnote_in_any_cell_changes_nothing(tmp_path, mark):
    rows = "".join(";".join(cell + mark for cell in row.split(",")) + "\n" for row in SCORES.splitlines()[1:])
    assert read(tmp_path, f"tool;workload;fill_pct;score{mark}\n{rows}") == (EXPECTED, [])


def test_a_number_with_a_mark_anywhere_in_it_is_read_right_or_refused(tmp_path):
    dice, kept = random.Random(2), 0
    for _ in range(150):
        score = dice.randrange(1000, 9999)
        at = dice.randrange(5)
        typed = f"{str(score)[:at]}{dice.choice(FOOTNOTES)}{str(score)[at:]}"
        rows, problems = read(tmp_path, f'{HEAD}SPEC,ccx,0,2\n3DMark,overall,0,"{typed}"\n')
        assert [row[3] for row in rows[1:]] == ([] if problems else [score]), typed
        kept += not problems
    assert 20 < kept < 100


def test_a_decimal_comma_does_not_slide_into_a_column_of_notes(tmp_path):
    rows, [problem] = read(tmp_path, "tool,workload,fill_pct,score,notes\nSPEC,maya,0,1,2\nSPEC,ccx,0,2\n")
    assert rows == [("SPEC", "ccx", 0, 2)] and "line 2" in problem


def test_two_scores_for_one_test_give_neither(tmp_path):
    rows, [problem] = read(tmp_path, SCORES + "3dmark,Overall,0,3200\n")
    assert rows == EXPECTED[1:] and "line 9: line 2 has another score" in problem


def test_an_unknown_name_is_kept_and_pointed_out(tmp_path):
    rows, problems = read(tmp_path, HEAD + "SPEC,mozila,0,1.1\nPCMark,quick,0,2900\nSPEC,handbreak,0,1\n")
    assert [row[:2] for row in rows] == [("SPEC", "mozila"), ("PCMark", "quick"), ("SPEC", "handbrake")]
    assert "Did you mean mozillaVS?" in problems[0] and "PCMark is not a tool of the method" in problems[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SCORES.removeprefix(HEAD), "no header"),
        ("tool,workload,score\nSPEC,maya,1\n", "line 1: the column fill_pct is missing"),
        (HEAD.replace("\n", ",score\n"), "score is there twice"),
    ],
)
def test_a_file_without_its_columns_is_refused(tmp_path, text, words):
    with pytest.raises(UserError, match=words):
        read(tmp_path, text)


def test_the_blank_file_has_every_test_and_may_be_filled_in_part(tmp_path):
    blank = (TEMPLATES / "attached/scores.csv").read_text()
    rows, problems = read(tmp_path, re.sub("(?m)(SPEC.*,)$", r"\g<1>1.5", blank))
    assert (len(rows), problems) == (2 * (1 + 14), [])
    with pytest.raises(UserError, match="no row has a score"):
        read(tmp_path, blank)


@pytest.mark.parametrize(
    ("empty", "full", "fills"),
    [(3100, 2790, [0]), (3100, 2789, [0, 75]), (0.99, 1.1, [75]), (0.98, 1.1, [0, 75]), (2, 2, [0])],
)
def test_within_ten_percent_only_the_larger_is_shown(empty, full, fills):
    rows = [{"tool": "SPEC", "workload": "ccx", "fill_pct": at, "score": x} for at, x in ((0, empty), (75, full))]
    assert [row["fill_pct"] for row in scores.shown(rows)] == fills


def test_a_number_is_read_right_or_refused_in_any_notation():
    dice, refused = random.Random(1), 0
    for _ in range(2000):
        places = dice.randrange(5)
        value = Fraction(dice.randrange(10 ** dice.randrange(1, 10)), 10**places)
        mark, group = dice.choice([".,", ",.", ", ", ".'", (".", ""), (",", "")])
        text = f"{float(value):,.{places}f}".translate({ord("."): mark, ord(","): group})
        assert numbers.number(text, marks=mark) == value, text
        try:
            assert numbers.number(text) == value, text
        except ValueError:
            assert re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
            refused += 1
    assert refused > 50

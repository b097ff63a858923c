import random
import re

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.attached import amounts, datasheet
from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts.gnuplot import TEMPLATES
from support.attached_files import FOOTNOTES, PM983, SAVED_AS, source

RETYPED = {
    "decimal commas": re.sub(r"(\d)\.(\d)", r"\1,\2", PM983.replace("3,000", "3.000")),
    "tabs": PM983.replace("    ", "\t  ").replace("\n  ", "\n\t"),
    "only tabs": PM983.replace("  ", "\t"),
    "no-break spaces": PM983.replace(" ", "\u00a0"),
    "long keys": PM983.replace("seq_read", "Sequential Read").replace("qos_99.99", "QoS 99.99%"),
}


def read(tmp_path, content):
    file = source(tmp_path, "datasheet.yml", content)
    return {**datasheet.read(file, 2 * 10**12), "source": None}, file.problems


def test_the_pm983(tmp_path):
    sheet, problems = read(tmp_path, PM983)
    assert problems == []
    assert [(claim["metric"], claim["claimed"], claim["unit"]) for claim in sheet["claims"]] == [
        ("bw_bytes_s", 3_000_000_000, "MB/s"),
        ("bw_bytes_s", 1_050_000_000, "MB/s"),
        ("iops", 400_000, "K IOPS"),
        ("lat_mean_us", 85, "µs"),
        ("lat_us.99", 100, "ms"),
        ("lat_us.99.99", 200, "ms"),
        ("iops", 40_000, "K IOPS"),
    ]
    assert round(sheet["endurance"]["dwpd"], 2) == 1.3
    assert sheet["hold_up"]["energy_j"] == 0.287875
    assert round(sheet["hold_up"]["time_us"] / 1000, 1) == 27.2


@pytest.mark.parametrize("way", [*SAVED_AS, *RETYPED])
def test_every_way_of_saving_gives_the_same(tmp_path, way):
    assert read(tmp_path, RETYPED.get(way) or SAVED_AS[way](PM983)) == read(tmp_path, PM983)


@pytest.mark.parametrize(
    ("kind", "value", "ways"),
    [
        (amounts.SPEED, 35e8, ["3,500 MB/s", "3.500 MB/s", "3 500MBps", "3,5 GB/s", "3.500 GB/s", "Up to 3500 mb/s"]),
        (amounts.SPEED, 2**30, ["1024 MiB/s"]),
        (amounts.IOPS, 15e5, ["1,500K", "1.500K IOPS", "1.5M", "1,500,000", "1.500.000 iops", "1500 kIOPS", "1.5e6"]),
        (amounts.IOPS, 3000, ["3,000", "3.000 IOPS", "3k"]),
        (amounts.LATENCY, 1125, ["1.125 ms", "1,125 us", "1125µs", "< 1,125 ms"]),
        (amounts.ENDURANCE, 1366e12, ["1,366 TBW", "1.366 PB", "1366TB"]),
        (amounts.WARRANTY, 3, ["3 years", "36 months", "3-year"]),
        (
            amounts.SPEED,
            73e8,
            ["7 300 Mo/s", "jusqu'à 7,3 Go/s", "bis zu 7.300 MB/Sek.", "최대 7,300MB/s", "до 7300 МБ/с"],
        ),
        (amounts.SPEED, 73e8, ["7,300 MB/s (max.)", "Max. 7300 MBytes/sec", "(up to) 7300 MB/s", "approx. 7.3 GB/s"]),
        (amounts.ENDURANCE, 12e14, ["1 200 To", "1,200 TB written", "1200 TB (TBW)", "up to 1.2 PBW"]),
        (
            amounts.WARRANTY,
            5,
            ["5 ans", "5-year limited", "Limited five-year warranty", "5 Jahre Garantie", "5년 제한 보증"],
        ),
        (amounts.WARRANTY, 5, ["5 years (limited)", "60 mois", "5 years or TBW, whichever comes first", "5年"]),
    ],
)
def test_amounts_as_datasheets_print_them(kind, value, ways):
    assert [kind(typed).value for typed in ways] == [value] * len(ways)


def test_yaml_does_not_turn_a_thousands_point_into_a_decimal_one(tmp_path):
    assert read(tmp_path, "rnd_read: 400.000\n")[0]["claims"][0]["claimed"] == 400_000


@pytest.mark.parametrize(
    ("entry", "line", "words"),
    [
        ("seq_read: 3000", 1, "number and its unit"),
        ("seq_read: 3000 Mb/s", 1, "bits or bytes"),
        ("seq_read: 3000 / 1050 MB/s", 1, "not understood"),
        ("seq_read: 30000 GB/s", 1, "too large"),
        ("seq_read: {speed: 3,000 MB/s}", 1, "a comma ends a value"),
        ("seq_raed: 3000 MB/s", 1, "Did you mean seq_read?"),
        ("rnd_read:\n  iops: 400K\n  qdd: 32", 3, "Did you mean qd?"),
        ("rnd_read:\n  iops: 400K\n  qd: 1.5", 3, "not a whole number"),
        ("rnd_read:\n  iops: 400K\n  IOPS: 500K", 3, "given twice"),
        ("rnd_read:\n  iops: 400K\n  threads: 4", 3, "give `qd` too"),
        ("rnd_read:\n  iops: 400K\n  read_pct: 70", 3, "under rnd_mixed"),
        ("rnd_read:\n  latency: 20,000 us", 2, "can mean 20 or 20000"),
        ("seq_read: 3000 MB/s\nseq_read: 3100 MB/s", 2, "line 1 says otherwise"),
        ("seq_read: 3000 MB/s\nSequential Read: 3100 MB/s", 2, "given twice"),
        ("seq_read: [", 1, "not valid YAML"),
        ("seq_read: *3000 MB/s", 1, "not valid YAML"),
        ("source: Maker: a drive", 1, "not valid YAML"),
        ('source: "A drive', 1, "not valid YAML"),
        ("seq_read:3000 MB/s", 1, "space after the colon"),
        ("rnd_read:\n  iops: 400K\n qd: 32", 1, "not valid YAML"),
        ("2024: new", 1, "not a key"),
        ("seq_read: &a [*a]", 1, "expected lines"),
        ("seq_read: 3000 MB/s per lane", 1, "not understood"),
        ("seq_read: 500 up to 550 MB/s", 1, "not understood"),
        ("rnd_read: 10⁶ IOPS", 1, "not understood"),
        ("rnd_read: 400¹000", 1, "not understood"),
        ("rnd_read: 400 (100)", 1, "not understood"),
        ("rnd_read: {iops: 400K, qd: 32*4}", 1, "not a whole number"),
        ("warranty: 3 or 5 years", 1, "not understood"),
        ("warranty: 2½ years", 1, "not understood"),
        ("rnd_mixed: 90K", 1, "share of reads"),
        ("hold_up:\n  capacitors: 10", 1, "capacitance and voltage and power"),
        ("endurance: 600 TBW", 1, "only with the warranty"),
    ],
)
def test_a_bad_entry_is_named_and_costs_no_other(tmp_path, entry, line, words):
    sheet, [problem] = read(tmp_path, f"{entry}\nrnd_write: 40K\n")
    assert [claim["claimed"] for claim in sheet["claims"]] == [40_000]
    assert problem.startswith(f"attached/datasheet.yml, line {line}: ") and words in problem


@pytest.mark.parametrize("mark", FOOTNOTES)
def test_a_footnote_on_any_figure_changes_nothing(tmp_path, mark):
    after_units = re.sub(r"(?m)(: .+)$", rf"\1{mark}", PM983)
    after_numbers = re.sub(r"(: [\d.,]{3,}) ", rf"\1{mark} ", PM983)
    assert (
        read(tmp_path, after_units.replace(f"10{mark}", "10")) == read(tmp_path, after_numbers) == read(tmp_path, PM983)
    )
    assert read(tmp_path, f"rnd_read: 400,000{mark}")[0]["claims"][0]["claimed"] == 400_000


def test_the_sources_title_keeps_its_marks(tmp_path):
    file = source(tmp_path, "datasheet.yml", "source: I²C guide [1]\nrnd_read: bis zu 400K")
    sheet = datasheet.read(file, 10**12)
    assert (sheet["source"], sheet["claims"][0]["claimed"]) == ("I²C guide [1]", 400_000)


@pytest.mark.parametrize(
    ("bad", "left"),
    [("capacity", (None, 5, 365e13, None)), ("warranty", (1e12, None, 365e13, None)), ("dwpd", (1e12, 5, 365e13, 2))],
)
def test_a_bad_part_of_the_endurance_costs_only_what_follows_from_it(tmp_path, bad, left):
    typed = {"capacity": "1 TB", "warranty": "5 years", "endurance": "3650 TBW", bad: "see page 2"}
    sheet, [problem] = read(tmp_path, "".join(f"{name}: {value}\n" for name, value in typed.items()))
    assert tuple(sheet["endurance"].values())[:4] == left and f"{bad}: “see page 2”" in problem


@pytest.mark.parametrize("bad", ["qos_99: low", "qos_99: 1 ms\n  qos_99: 2 ms"])
def test_a_bad_figure_leaves_the_others_of_its_claim(tmp_path, bad):
    sheet, [problem] = read(tmp_path, f"rnd_read:\n  {bad}\n  latency: 85 us\n")
    assert [claim["claimed"] for claim in sheet["claims"]] == [85] and "qos_99" in problem


def test_a_key_that_is_repeated_blank_or_alike_is_no_fault(tmp_path):
    assert read(tmp_path, f"capacity:\n{PM983}warranty: 3 Years\n") == read(tmp_path, PM983)


def test_junk_between_the_entries_never_changes_them(tmp_path):
    dice, clean = random.Random(3), read(tmp_path, PM983)[0]
    for _ in range(60):
        entries = re.split(r"(?m)^(?=\w)", PM983)[1:]
        junk = "note: " + "".join(dice.choices([*"[]{}*&!|>%@:,", ": ", " ", "x"], k=dice.randrange(1, 6))) + "\n"
        entries.insert(dice.randrange(len(entries)), junk)
        sheet, problems = read(tmp_path, "".join(entries))
        assert (sheet, len(problems)) == (clean, 1), junk


def test_dwpd_gives_the_endurance_of_the_drives_own_capacity(tmp_path):
    endurance = read(tmp_path, "dwpd: 3\nwarranty: 5 years\n")[0]["endurance"]
    assert (endurance["written_bytes"], endurance["dwpd"], endurance["claimed_dwpd"]) == (10_950 * 10**12, None, 3)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("source: !!python/object/apply:os.getcwd []", "no claim"),
        ("seq_read: 3000 MB/s\n---\nseq_write: 900 MB/s", "line 2: a second document"),
        ("# nothing yet", "no entry"),
        ("seq_read:3000MB/s", "space after the colon"),
        ("rnd_read:\n" + "- 400K\n" * 100, "more than 60 claims"),
    ],
)
def test_a_file_that_is_no_datasheet_is_refused(tmp_path, text, words):
    with pytest.raises(UserError, match=words):
        read(tmp_path, text)


def test_the_blank_file_takes_its_own_examples(tmp_path):
    blank = (TEMPLATES / "attached/datasheet.yml").read_text()
    sheet, problems = read(tmp_path, re.sub(r": +# (\d.*?)(, .*|;.*)?\n", r": \1\n", blank))
    assert (len(sheet["claims"]), sheet["hold_up"]["energy_j"], problems) == (4, 0.287875, [])
    with pytest.raises(UserError, match="no claim"):
        read(tmp_path, blank)

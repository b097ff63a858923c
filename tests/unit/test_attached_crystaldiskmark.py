import re

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.attached import crystaldiskmark
from support.attached_files import RULE, SAVED_AS, kdiskmark, source, with_zeros
from support.attached_files import crystaldiskmark as version_9

VERSION_6 = """CrystalDiskMark 6.0.0 x64
   Sequential Read (Q= 32,T= 1) :   551.250 MB/s
  Sequential Write (Q= 32,T= 1) :   520.125 MB/s
  Random Read 4KiB (Q=  8,T= 8) :   389.120 MB/s [  95000.0 IOPS]
 Random Write 4KiB (Q=  8,T= 8) :   348.160 MB/s [  85000.0 IOPS]

  Test : 1024 MiB [E: 12.5% (58.2/465.8 GiB)] (x5)  [Interval=5 sec]
"""
VERSION_7 = """CrystalDiskMark 7.0.0 x64
[Read]
Sequential 1MiB (Q=  8, T= 1):  2097.152 MB/s [   2000.0 IOPS] <  3999.00 us>
    Random 4KiB (Q= 32, T=16):  1024.000 MB/s [ 250000.0 IOPS] <  2047.00 us>

[Write]
Sequential 1MiB (Q=  8, T= 1):  1048.576 MB/s [   1000.0 IOPS] <  7999.00 us>
    Random 4KiB (Q= 32, T=16):     0.000 MB/s [      0.0 IOPS] <     0.00 us>

[Mix] Read 70%/Write 30%
Sequential 1MiB (Q=  8, T= 1):  1572.864 MB/s [   1500.0 IOPS] <  5333.00 us>

Comment: SEQ 1MiB (Q=1, T=1): 9.000 MB/s last year
"""


def read(tmp_path, content):
    file = source(tmp_path, "cdm.txt", content)
    saved = crystaldiskmark.read(file)
    return [tuple(row.values())[1:7] for row in saved.results], saved.about, file.problems


def test_version_6_has_no_sections_and_a_sequential_test_of_128_kib(tmp_path):
    rows, about, problems = read(tmp_path, VERSION_6)
    assert rows == [
        ("seq", 131072, 32, 1, "read", 551_250_000),
        ("seq", 131072, 32, 1, "write", 520_125_000),
        ("rnd", 4096, 8, 8, "read", 389_120_000),
        ("rnd", 4096, 8, 8, "write", 348_160_000),
    ]
    assert (about["version"], about["used_pct"], problems) == ("6.0.0", 12.5, [])


def test_version_7_with_a_mix_a_test_not_run_and_a_comment_that_looks_like_a_result(tmp_path):
    rows, about, problems = read(tmp_path, VERSION_7)
    assert rows == [
        ("seq", 2**20, 8, 1, "read", 2_097_152_000),
        ("rnd", 4096, 32, 16, "read", 1_024_000_000),
        ("seq", 2**20, 8, 1, "write", 1_048_576_000),
        ("rnd", 4096, 32, 16, "write", None),
        ("seq", 2**20, 8, 1, "mix", 1_572_864_000),
    ]
    assert (about["mix_read_pct"], problems) == (70, [])


@pytest.mark.parametrize("version", ["8.0.4", "9.0.1"])
def test_versions_8_and_9_give_the_keys_of_the_summary(tmp_path, version):
    text = version_9(reads=(7012.345, 6500, 4000, 80.5)).replace("9.0.1", version)
    results = crystaldiskmark.read(source(tmp_path, "a.txt", text)).results
    assert results[0] == {
        "file": "a.txt",
        "pattern": "seq",
        "block_bytes": 2**20,
        "qd": 8,
        "threads": 1,
        "direction": "read",
        "bw_bytes_s": 7_012_345_000,
        "tool": "CrystalDiskMark",
        "zeros": False,
    }
    assert [row["bw_bytes_s"] / 1e6 for row in results[1:]] == [6500, 4000, 80.5, 5000, 4900, 3500, 250]


@pytest.mark.parametrize("text", [VERSION_6, VERSION_7, version_9(), kdiskmark()], ids="679K")
def test_every_way_of_saving_gives_the_same(tmp_path, text):
    ways = {
        **SAVED_AS,
        "decimal commas": lambda text: re.sub(r"(\d)\.(\d+ )(?=MB|IOPS|us)", r"\1,\2", text).encode(),
        "thousands": lambda text: re.sub(r" (\d)(\d{3}\.\d{3})", r" \1,\2", text).encode(),
        "from a web page": lambda text: re.sub(" +", "\u00a0", text).encode(),
        "footnotes": lambda text: text.replace(" MB/s [", "² MB/s* [").encode(),
        "quoted": lambda text: re.sub("(?m)^", "> ", text).encode(),
    }
    clean = read(tmp_path, text)[0]
    for name, save in ways.items():
        rows, _, problems = read(tmp_path, save(text))
        assert (rows, problems) == (clean, []), name


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (VERSION_6.replace("6.0.0", "5.2.1"), "line 1: it is from version 5.2.1"),
        (kdiskmark("1.5.0"), "KDiskMark before 1.5.1"),
        ("Fan at 1200 rpm\n", "not CrystalDiskMark's text"),
        (version_9((0,) * 4, (0,) * 4), "no result"),
        (b"", "empty"),
        (b"\x89PNG\r\n", "picture"),
        (b"x" * (2**20 + 1), "over 1 MiB"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_with_nothing_to_use_is_refused(tmp_path, content, words):
    with pytest.raises(UserError, match=f"attached/cdm.txt.*{words}"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("text", "count", "words"),
    [
        (VERSION_7[: VERSION_7.index("8.576")], 2, "line 7: “Sequential 1MiB"),
        (VERSION_7[: VERSION_7.index("[Write]")], 2, "cut short"),
        (VERSION_7.replace("[Read]\n", ""), 3, "line 2: no [Read], [Write] or [Mix]"),
        (VERSION_7.replace("2097.152", "2997.152"), 5, "line 3: the MB/s and the IOPS disagree"),
        (VERSION_6 + kdiskmark(), 4, "line 8: a second result"),
        (kdiskmark().replace("2048.000", "2148.000"), 4, "line 6: the MB/s and the IOPS disagree"),
        (kdiskmark(threads=16), 4, "leaves out half"),
        (VERSION_6 + VERSION_7, 4, "line 8: a second result"),
        ("Sequential Read (Q=32,T=1): 3,400 MB/s\nSequential Write (Q=32,T=1): 900 MB/s", 1, "can mean 3.4 or 3400"),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_a_doubtful_line_is_named_and_the_rest_is_kept(tmp_path, text, count, words):
    rows, _, problems = read(tmp_path, text)
    assert len(rows) == count
    assert words in problems[0]


@pytest.mark.parametrize(
    "text",
    [kdiskmark(), kdiskmark("3.3.0", threads=16), kdiskmark().partition(RULE)[2]],
    ids=["3.1", "3.3", "no banner"],
)
def test_kdiskmark_is_named_and_read_in_its_own_unit(tmp_path, text):
    rows, about, problems = read(tmp_path, text)
    assert [row[-1] for row in rows] == [2000 * 2**20, 10_000 * 4096, 1000 * 2**20, 25_000 * 4096]
    assert (about["tool"], about["zeros"], about["used_pct"], problems) == ("KDiskMark", None, 12, [])


@pytest.mark.parametrize(
    ("text", "zeros"),
    [
        *(
            (with_zeros(version_9()).replace(" <0Fill>", spelling), True)
            for spelling in (" <0Fill>", " <0 fill>", " &lt;0Fill&gt;", "\n<0Fill>", " <All 0x00>", " Zero-fill")
        ),
        (VERSION_6.replace("(x5)", "(x5) <0Fill>"), True),
        (VERSION_6, False),
        (version_9() + "Comment: not 0Fill this time", False),
        ("Faster than with 0Fill\n" + version_9(), False),
        (version_9() + with_zeros(version_9()), False),
        (version_9().partition("Profile")[0], None),
    ],
    ids=lambda value: str(value)[-14:],
)
def test_zeros_as_data_are_known_in_any_spelling(tmp_path, text, zeros):
    saved = crystaldiskmark.read(source(tmp_path, "cdm.txt", text))
    assert {saved.about["zeros"], *(row["zeros"] for row in saved.results)} == {zeros}

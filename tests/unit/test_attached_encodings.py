"""From bytes to text, where a wrong encoding would lose a µ or a row."""

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import document
from support.attached_files import crystaldiskmark, source

ROWS = "1000,4650\n" * 10_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("rows", ["", ROWS], ids=["short", "long"])
def test_one_micro_sign_is_enough_to_tell_the_encoding(tmp_path, encoding, rows):
    text = source(tmp_path, "power.csv", f"Time µs,Power mW\n{rows}".encode(encoding)).text()
    assert text == f"Time \N{GREEK SMALL LETTER MU}s,Power mW\n{rows}"


@pytest.mark.parametrize(
    ("code_page", "words"),
    [
        ("cp949", "삼성 980 프로 측정"),
        ("cp949", "두 번째 측정, 방열판 있음"),
        ("shift_jis", "ヒートシンクあり、二回目"),
        ("cp932", "キオクシア 仕様書"),
        ("cp1252", "Kühler, jusqu'à 35 °C"),
    ],
)
@pytest.mark.parametrize("above", ["", crystaldiskmark()], ids=["alone", "in a result"])
def test_a_few_words_in_a_windows_code_page_or_in_unicode(tmp_path, code_page, words, above):
    text = f"{above}Comment: {words}\n"
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16"):
        file = source(tmp_path, "cdm.txt", text.encode(encoding))
        assert file.text() == text == text.encode(encoding).decode(file.encoding), encoding


@pytest.mark.parametrize("text", ["47 µF, 85 µs", "Time µs,12V µA", "µA µA"])
def test_western_micro_signs_are_not_taken_for_korean_or_japanese(tmp_path, text):
    assert source(tmp_path, "a.csv", text.encode("cp1252")).text() == text.replace("µ", "\N{GREEK SMALL LETTER MU}")


def test_utf_8_may_first_show_far_into_a_file(tmp_path):
    text = source(tmp_path, "power.csv", f"Time ms,Power mW\n{ROWS}1001,4650000 µW").text()
    assert text.endswith("4650000 \N{GREEK SMALL LETTER MU}W")


def test_a_short_file_may_end_as_under_dos(tmp_path):
    assert source(tmp_path, "power.yml", b"start: 1767225600\r\n\x1a").text() == "start: 1767225600\n"


def test_a_binary_file_is_refused(tmp_path):
    with pytest.raises(UserError, match="Save it as plain text"):
        source(tmp_path, "cdm.txt", b"\xff\xd8\xff\xe0\x00\x10JFIF\x00" + bytes(range(256))).text()


def test_yaml_that_is_not_unicode_is_refused_with_its_line():
    with pytest.raises(UserError, match=r"mine\.yml, line 2: this is not UTF-8 or UTF-16 text"):
        document.read("name: mine\ntitle: 85 µs\n".encode("cp1252"), "mine.yml")

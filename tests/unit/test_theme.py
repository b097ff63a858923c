"""report_theme, from what a user types to the colours that it gives."""

import itertools
import json
import math
import struct

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts import palette
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import colours, settings, theme

SVG_LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><rect width="2" height="1"/></svg>'


@pytest.mark.parametrize(("colour", "ratio"), [("#000000", 21), ("#767676", 4.54), ("#ff0000", 4), ("#0000ff", 8.59)])
def test_contrast_on_white_is_wcags(colour, ratio):
    assert colours.contrast(colour, "#ffffff") == pytest.approx(ratio, abs=0.01)


@pytest.mark.parametrize(("typed", "dark"), [(None, False), ("Light", False), (" DARK ", True), ("{base: Dark}", True)])
def test_a_name_in_any_case(typed, dark):
    assert theme.checked(typed) == ("dark" if dark else "light")
    assert theme.read(typed) == (theme.DARK if dark else theme.LIGHT)


def test_every_way_to_write_a_table_gives_the_same_plain_json(tmp_path, monkeypatch):
    (tmp_path / "blog").mkdir()
    (tmp_path / "blog/l.svg").write_text(SVG_LOGO)
    flow = "{background: '#123', colors: ['#F80', ffffff], chart_width: 960px, signature: 'Me: #1', logo: %s}"
    (tmp_path / "blog/t.yml").write_text(flow % "l.svg")
    table = {"background": "#112233", "colours": ["#ff8800", "#ffffff"], "chart_width": 960, "signature": "Me: #1"}
    table["logo"] = str(tmp_path / "blog/l.svg")
    monkeypatch.chdir(tmp_path)
    for typed in (table, json.dumps(table, indent="\t"), flow % "blog/l.svg", "blog/t.yml"):
        assert settings.read_one("report_theme", typed) == table
    assert theme.read(table).dark


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("drak", "Did you mean dark"),
        (["dark"], "not light, dark or a table"),
        ("{base:", "a space ends a key=value"),
        ("{accent: #ff8800}", "unquoted #"),
        ("{signature: 2026-13-45}", "not sound YAML"),
        ({"accent": None}, "accent has no value.*unquoted #"),
        ({"colours": ["#f00", None]}, "colours: .*unquoted #"),
        ({"backgrond": "#fff"}, "Did you mean background"),
        ({"text": 112233}, "text: 112233 is not a colour.*in quotes"),
        ({"text": "#999999"}, "contrast is 2.85.*at least 4.5"),
        ({"base": "dark", "colours": ["#222"]}, "colours: #222222 can hardly be seen"),
        ({"highlight": "#fff"}, "highlight: #ffffff can hardly be seen"),
        ({"colours": "#f00,#ff0000"}, "twice"),
        ({"colours": ["#f00"], "colors": ["#00f"]}, "given twice"),
        ({"font": 'x"; } .warn { display: none }'}, "not the name of one font"),
        ({"font": "Inter, sans-serif"}, "not the name of one font"),
        ({"signature": "x" * 121}, "Shorten it to 120"),
        ({"chart_width": 479}, "from 480 to 1600"),
        ({"chart_height": "low"}, "from 240 to 1200"),
        ({"logo": "/no/such.png"}, "logo: there is no file /no/such.png"),
        ("/no/such.yml", "there is no file"),
    ],
)
def test_a_fault_is_named_with_its_fix(typed, complaint):
    with pytest.raises(UserError, match=f"^report_theme: .*{complaint}"):
        settings.read_one("report_theme", typed)


PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "not a whole"),
        (b"<html></html>", "not a whole"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "not a whole"),
        (PNG_START + struct.pack(">II", 10, 10), "not a whole"),
        (PNG_START + struct.pack(">II", 9000, 10) + b"IEND", "9000 × 10 pixels"),
        (SVG_LOGO.encode() + b" " * 2**20, "larger than 1024 KiB"),
    ],
    ids=range(6),
)
def test_an_unfit_logo_is_refused(tmp_path, content, complaint):
    (tmp_path / "logo.png").write_bytes(content)
    with pytest.raises(ValueError, match=complaint):
        theme.checked({"logo": str(tmp_path / "logo.png")})


def drives(count, look):
    return [palette.resolved(palette.pen(index).colour, look) for index in range(count)]


@pytest.mark.parametrize(("look", "least"), [(theme.LIGHT, 1.7), (theme.DARK, 3)], ids=["light", "dark"])
def test_three_hundred_drives_are_distinct_and_show(look, least):
    found = drives(300, look)
    ramp = [palette.resolved(pen.colour, look) for pen in palette.pens(12, ordered=True)]
    assert len(set(found)) == 300 and len(set(ramp)) == 12
    assert min(colours.contrast(each, look.background) for each in found + ramp) >= least


def test_on_dark_any_eight_drives_that_share_a_chart_lie_apart():
    found = drives(300, theme.DARK)
    for start in range(293):
        for pair in itertools.combinations(found[start : start + 8], 2):
            assert math.dist(*(bytes.fromhex(each[1:]) for each in pair)) > 25


def test_a_themes_colours_come_first_and_ours_that_look_like_them_are_dropped():
    found = drives(8, theme.read({"colours": ["#0070b0"]}))
    assert found[:3] == ["#0070b0", "#e69f00", "#009e73"]
    assert len(set(found)) == 8 and "#0072b2" not in found


def test_blends_nest_and_follow_the_theme():
    pale = palette.blend(palette.blend("#ff0000", "#0000ff", 0.2), palette.PAPER, 0.5)
    assert palette.resolved(pale, theme.read({"background": "#000"})) == "#66001a"
    assert palette.resolved(pale, theme.LIGHT) == "#e68099"

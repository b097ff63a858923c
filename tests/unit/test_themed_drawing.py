"""Charts and pages in a theme, read back from what real gnuplot wrote."""

import base64
import random
import re
import struct
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts import gnuplot, palette
from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts.model import Axis, Bar, BarGroup, Chart, Mark, Series
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import page, publish
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import theme
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary.colours import contrast
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary.quantities import quantity
from support.chart_reading import HOSTILE, SVG, prose, texts

pytestmark = pytest.mark.needs("gnuplot")

STAMP = "REHEARSAL on a scratch file, with times × 0.001 and sizes × 0.01"
WARNING = "Warning: the drive was too hot; other I/O reached the drive; the link was downgraded."


def lines(name="lines", **more):
    series = [Series("Reads", (1, 2, 4), (1e8, 2e9, 7.5e9), palette.pen(0))]
    return Chart(name, "Title", Axis(quantity("qd")), Axis(quantity("bw_bytes_s")), series, **more)


def bars(*names, remark=""):
    groups = [BarGroup(name, [Bar(100 * (n + 1), palette.pen(n).colour, remark)]) for n, name in enumerate(names)]
    return Chart("bars", "T", Axis(quantity("iops")), groups=groups, marks=[Mark("x", 30, "", palette.INK)])


def drawn(tmp_path, chart, **table):
    gnuplot.draw([chart], tmp_path / "charts", "MB", theme.read(table))
    return tmp_path / "charts" / f"{chart.name}.svg"


def picture(path, width, height, terminal="pngcairo"):
    """A plain magenta picture."""
    script = (
        f"set terminal {terminal} size {width},{height} background '#ff00ff'; set output '{path}';"
        "unset border; unset tics; unset key; plot [0:1] [0:1] NaN"
    )
    subprocess.run(["gnuplot", "-d", "-e", script], check=True, capture_output=True)
    return str(path)


def pixels(png, rows):
    """The first rows of red, green and blue, at the size of the SVG."""
    script = f"set table; plot '{png}' binary filetype=png every 2:2:0:0::{2 * rows} with rgbimage"
    table = subprocess.run(["gnuplot", "-d", "-e", script], check=True, capture_output=True, text=True).stdout
    numbers = np.array(re.sub("#.*|[iou]", "", table).split(), int).reshape(-1, 6)
    return numbers[:, 2:5].reshape(-1, len(set(numbers[:, 0])), 3)


def hexed(rgb):
    return "#" + bytes(map(int, re.findall(r"\d+", rgb))).hex()


def labels(svg):
    """Each text, with its x, its baseline and its attributes."""
    return [
        ("".join(text.itertext()), *map(float, re.findall(r"[-\d.]+", group.get("transform"))), group.attrib)
        for group in ElementTree.parse(svg).iter(f"{SVG}g")
        if (text := group.find(f"{SVG}text")) is not None
    ]


def boxes(svg):
    """The top, bottom and colour of each filled shape, in drawing order."""
    shapes = [(each.get("points").split(), each.get("fill")) for each in ElementTree.parse(svg).iter(f"{SVG}polygon")]
    heights = [([float(point.split(",")[1]) for point in points], fill) for points, fill in shapes]
    return [(min(ys), max(ys), hexed(fill)) for ys, fill in heights]


def size(svg):
    return tuple(map(int, ElementTree.parse(svg).getroot().get("viewBox").split()[2:]))


@pytest.mark.parametrize("seed", range(10))
def test_no_theme_hides_the_strip_or_a_warning(tmp_path, seed):
    chance = random.Random(seed)
    # The first backgrounds are those of the strips and of their words.
    background = [*("#ffe9b3", "#f5b324", "#5c3d00", "#777777"), *[f"#{chance.randrange(2**24):06x}"] * 6][seed]
    look = theme.read(
        {
            "background": background,
            "accent": background,
            "font": chance.choice(["monospace", "D050000L", "sans-serif"]),
            "logo": picture(tmp_path / "l.png", *chance.choice([(900, 20), (20, 900), (2, 2)])),
            "signature": "W" * chance.randint(1, 120),
            "chart_width": chance.choice([480, chance.randint(480, 1600)]),
            "chart_height": chance.randint(240, 400),
        }
    )
    chart = lines(stamp=STAMP, notes=["A note.", WARNING], credit="A method")
    publish.write_page(page.Page("T", "S", [page.Charts([chart])], []), tmp_path, "MB", look)
    svg = tmp_path / "charts/lines.svg"
    found, filled = labels(svg), boxes(svg)
    logo = next(ElementTree.parse(svg).iter(f"{SVG}image"))
    for alert in (STAMP, WARNING):
        own = [each for each in found if len(each[0]) > 3 and each[0] in alert]
        assert " ".join(words for words, *_ in own) == alert
        top, bottom, behind = next(box for box in filled if box[0] < own[0][2] - 8 and own[-1][2] < box[1])
        assert top > -0.1 and bottom < size(svg)[1]
        assert all(contrast(hexed(style["fill"]), behind) >= 4.5 for *_, style in own)
        assert {style["font-family"] for *_, style in own} == {"sans-serif"}
        assert [each for each in found if top < each[2] < bottom + 7] == own
        assert bottom < float(logo.get("y")) or float(logo.get("y")) + float(logo.get("height")) < top
    assert np.linalg.norm(np.subtract(*(list(bytes.fromhex(each[1:])) for each in (filled[0][2], background)))) > 50
    css = dict(re.findall(r"--([\w-]+): (#\w+);", (tmp_path / "report.html").read_text()))
    pairs = [("warn-ink", "warn-wash"), ("bad-ink", "bad-wash"), ("accent", "band"), ("muted", "band")]
    assert all(contrast(css[ink], css[behind]) >= 4.5 for ink, behind in pairs)
    assert contrast(css["warn"], background) > 2 and css["paper"] == background


@pytest.mark.parametrize("terminal", ["pngcairo", "jpeg"])
def test_the_logo_and_signature_are_everywhere_and_the_users_path_nowhere(tmp_path, terminal):
    logo = tmp_path / "private-name.img"
    look = theme.read({"logo": picture(logo, 900, 300, terminal), "signature": HOSTILE, "chart_width": 640})
    original, out = logo.read_bytes(), tmp_path / "out"
    logo.unlink()
    out.mkdir()
    publish.write_page(page.Page("T", "S", [page.Charts([lines("logo"), bars("A")])], []), out, "MB", look)
    html = (out / "report.html").read_text()
    assert base64.b64encode(original).decode() in html
    assert html.count("<image") == 1 and html.count("<use href='#chart.logo'") == 2
    assert HOSTILE in prose(out / "report.html") and "<b>" not in html
    assert all(HOSTILE in texts(svg) for svg in out.glob("charts/*.svg"))
    assert not any(b"private-name" in each.read_bytes() for each in out.rglob("*.*"))
    before = (out / "charts/bars.png").read_bytes()
    (out / "charts/bars.png").unlink()
    subprocess.run(["gnuplot", "-d", "bars.gp"], cwd=out / "charts", check=True)
    assert (out / "charts/bars.png").read_bytes() == before and not list(tmp_path.rglob("ran"))
    magenta = np.argwhere((abs(pixels(out / "charts/bars.png", 60) - (255, 0, 255)) < 12).all(axis=2))
    assert tuple(np.ptp(magenta, axis=0)) == pytest.approx((36, 108), abs=2)


def test_a_logo_that_is_damaged_inside_is_named(tmp_path):
    content = bytearray((tmp_path / picture(tmp_path / "l.png", 90, 30)).read_bytes())
    content[60:-20] = bytes(len(content) - 80)
    (tmp_path / "l.png").write_bytes(content)
    with pytest.raises(UserError, match="logo: gnuplot could not read"):
        drawn(tmp_path, lines(), logo=str(tmp_path / "l.png"))


@pytest.mark.parametrize(("width", "height"), [(480, 400), (1600, 320)])
def test_a_chart_has_the_size_asked_for_and_its_ticks_stay_apart(tmp_path, width, height):
    svg = drawn(tmp_path, lines(notes=[WARNING]), chart_width=width, chart_height=height)
    assert size(svg) == (width, height)
    assert struct.unpack(">II", svg.with_suffix(".png").read_bytes()[16:24]) == (2 * width, 2 * height)
    ticks = sorted(y for _, _, y, style in labels(svg) if style["text-anchor"] == "end")
    assert len(ticks) >= 3 and min(np.diff(ticks)) > 15


def test_narrow_letters_in_a_monospace_font_stay_inside(tmp_path):
    chart = bars("fill, i.e. till it is full", "B", remark="it fell, still in its first trial, till it lit")
    chart.title = chart.subtitle = "little, if it fills its list; " * 4
    found = pixels(drawn(tmp_path, chart, font="monospace", chart_width=480).with_suffix(".png"), 250)
    assert (found[:, :8] == 255).all() and (found[:, -8:] == 255).all()
    assert (found[:, -80:] != 255).any()


@pytest.mark.parametrize(("long", "anchor"), [("A middling name", "end"), ("A very long name " * 4 + "1 TB", "start")])
def test_names_have_one_layout_and_no_pass_line_through_them(tmp_path, long, anchor):
    names = ["Short", long, "Tiny"]
    svg = drawn(tmp_path, bars(*names))
    found = [each for each in labels(svg) if each[0] in names]
    assert len(found) == 3 and {(x, style["text-anchor"]) for _, x, _, style in found} == {(found[0][1], anchor)}
    dashed = [each.get("d") for each in ElementTree.parse(svg).iter(f"{SVG}path") if each.get("stroke-dasharray")]
    ends = re.findall(r"M([\d.]+),([\d.]+) L([\d.]+),([\d.]+)", " ".join(dashed))
    strokes = [list(map(float, each)) for each in ends]
    assert len(strokes) == 3
    for _, x, baseline, _ in found:
        for at, top, _, bottom in strokes:
            assert (anchor == "end" and at > x) or bottom < baseline - 11 or top > baseline + 3


def test_a_page_has_its_findings_parts_and_shared_rows(tmp_path):
    first, second = lines("Same name"), lines("Same name")
    findings = page.Sentences("Findings", [page.Sentence("It is fast.", second, "Reads.", "It was <hot>.")])
    sections = [
        page.Section("Fill", [page.Charts([first]), page.Charts([second])], part="Client"),
        page.Section("Reads", [], part="Client"),
        page.Section("Fill", [], part="Server"),
        page.Section("Set-up", [page.Table("", ["Id", "What"], [["f" * 64, "plain words"]], range(2))]),
    ]
    publish.write_page(page.Page("T", "S", [findings], sections), tmp_path, "MB")
    html = (tmp_path / "report.html").read_text()
    assert re.findall(r"<h2[^>]*>(.*?)</h2>", html) == ["Client", "Fill", "Reads", "Server", "Fill", "Set-up"]
    links = dict(re.findall(r'<a [^>]*href="#([^"]+)"[^>]*>(.*?)</a>', html))
    assert list(links.values()) == ["Chart", "Client", "Fill", "Reads", "Server", "Fill", "Set-up"]
    assert "same_name-2" in links and all(html.count(f' id="{target}"') == 1 for target in links)
    assert '<p class="warn">It was &lt;hot&gt;.</p>' in html
    assert html.count('<div class="charts">') == 1
    # Only what is no word may be broken.
    assert re.findall(r"([^\s{}]+) \{[^{}]*overflow-wrap: anywhere", html) == ["td.endless"]
    assert re.findall(r'endless">(\w+)', html) == ["f" * 64]

"""report.md, read back through a real renderer."""

import random
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from ansible_collections.ssdlab.bench.plugins.plugin_utils.charts.model import Axis, Chart
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import markdown
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.page import (
    Block,
    Charts,
    Facts,
    Items,
    Listing,
    Page,
    Section,
    Sentence,
    Sentences,
    Table,
    Text,
    Tile,
    Tiles,
)
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary.quantities import quantity

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *"\\`*_{}[]()<>#+-=.!|~^&$@:;%\"'/ \t\n",
    *(
        "a",
        "b1",
        "é",
        "한",
        "1.",
        "2)",
        "  ",
        "    ",
        "\n\n",
        "\n- ",
        "\n# ",
        "\n> ",
        "\n===",
        "\n---",
        "\n|-|-|",
        "```",
    ),
    *("**a**", "__a__", "~~a~~", "[a](b)", "![a](b)", "[a]: b", "[^1]", "[x] ", "<b>", "<!--", "&amp;", "&#35;", "\\|"),
    *("http://a.example/b_c", "www.a.example", "a@b.example", "@name", ":smile:", "$x$", "\\(x\\)", "#12"),
    *("{{ a }}", "{% a %}", "{{< a >}}", "{: .a}"),
]
# What GitHub, Discourse and MathJax look for in rendered text, outside code.
LIVE = re.compile(r"://|www\.|@\w|:smile:|\$|\\[(\[]|#\d|\w\.example")


def chart(title):
    return Chart("fill-time", title, Axis(quantity("iops")))


def every_block(text):
    return [
        Text(text),
        Text(text, text, "warn"),
        Items(text, [text, text], "bad"),
        Tiles([Tile(text, text, text)]),
        Facts(text, [(text, text)]),
        Table(text, [text, text], [[text, text], [text, text]], [0], text, [1]),
        Charts([chart(text)]),
        Sentences(text, [Sentence(text, chart(text), text, text)]),
        Items(text, [text]),
        Listing(text, text),
    ]


def page_of(text):
    return Page(text, text, every_block(text), [Section(text, [Text(text)], part=text)])


def written(folder, page, signature=""):
    markdown.write(page, folder, signature)
    return (folder / "report.md").read_text()


def rendered(source):
    return ElementTree.fromstring(f"<body>{RENDERER.render(source)}</body>")


def outline(body):
    """Code and line breaks are how some text stays itself, so they are no structure."""
    return [(each.tag, each.get("href"), each.get("src")) for each in body.iter() if each.tag not in ("code", "br")]


def words(element):
    return " ".join("".join(element.itertext()).replace("·", " ").split())


def test_the_sample_page_has_every_kind_of_block():
    assert {type(block) for block in every_block("")} == set(Block.__args__)


def test_hostile_text_comes_back_as_the_same_text(tmp_path):
    plain = rendered(written(tmp_path, page_of("WORD"), "WORD"))
    chance = random.Random(1)
    for text in [*PIECES, *("".join(chance.choices(PIECES, k=chance.randint(2, 7))) for _ in range(200))]:
        if not (typed := " ".join(text.split())):
            continue
        source = written(tmp_path, page_of(text), text)
        body = rendered(source)
        assert outline(body) == outline(plain), text
        # The name of a fact has a colon after it.
        assert words(body).replace(" :", ":") == words(plain).replace("WORD", typed).replace(" :", ":"), text
        assert "{" not in source, text
        outside_code = [each.tail or "" for each in body.iter()]
        outside_code += [each.text or "" for each in body.iter() if each.tag != "code"]
        assert not any(map(LIVE.search, outside_code)), text


def test_each_block_has_its_form(tmp_path):
    finding = Sentence("It slows.", chart("Fill"), "Cache:", "It was hot.")
    table = Table("Points", ["Drive", "IOPS"], [["A", "1"], ["B", "2"]], [0], "Rough.", [1])
    opening = [
        Text("It broke.", "Failed.", "bad"),
        Items("Warnings", ["Hot."], "warn"),
        Text("Fine.", "Exact.", "good"),
    ]
    sections = [
        Section("Fill", [Sentences("Findings", [finding]), Charts([chart("Fill over time")])], part="Writes"),
        Section("Sync", [table], part="Writes"),
        Section("Attachments", [Listing("scores.csv", "mine"), Table("Empty", ["a"], [])]),
        Section("Conditions", [Facts("Bench", [("CPU", "Fast")])]),
    ]
    body = rendered(written(tmp_path, Page("SSD", "1 TB", opening, sections), "By me"))
    assert [f"{each.tag} {each.text}" for each in body if re.fullmatch(r"h\d", each.tag)] == [
        *("h1 SSD", "h2 Writes", "h3 Fill", "h4 Findings", "h3 Sync", "h4 Points", "h2 Conditions", "h3 Bench")
    ]
    assert [words(each) for each in body.iter("blockquote")] == ["⛔ Failed. It broke.", "⚠️ Warnings Hot."]
    item = body.find("ul/li")
    assert (words(item), item.find("a").get("href")) == ("Cache: It slows. ⚠️ It was hot. Chart", "charts/fill-time.png")
    assert body.find("p/img").attrib == {"src": "charts/fill-time.png", "alt": "Fill over time"}
    assert [each.get("style") for each in body.iter("th")] == ["text-align:left", "text-align:right"]
    assert [each.text for each in body.findall(".//td/strong")] == ["B", "2"]
    assert "By me" in words(body) and "mine" not in words(body)


@pytest.mark.parametrize(
    "text", ["QD1–256 (4 KiB), 99.9% > 1.5 ms!", "run_only is R&D's, at 12:30:45 on 2026-01-01.", "1.5 GB/s + 3"]
)
def test_ordinary_text_is_left_as_it_is(tmp_path, text):
    assert f"\n{text}\n" in written(tmp_path, Page("SSD", "", [Text(text)], []))

"""Generates the editors' JSON Schema and the reference page from the schema that checks method files."""

import json
import re
from collections import Counter
from pathlib import Path

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import schema
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary.quantities import AXES, FLAGS

ROOT = Path(__file__).resolve().parents[2]
# An editor can't run our readers of units. This lets through all that they take, and stops the ambiguous KB.
QUANTITY = r"^(?!.*[0-9\s][kK][bB]\s*(/[sS])?\s*$)\s*([0-9]+(\.[0-9]+)?\s*[^0-9]*|IU)\s*$"
FORMATS = {
    "block": "block size",
    "amount": "amount",
    "positive_amount": "amount",
    "time": "time",
    "positive_time": "time",
    "rate": "rate",
    "axis": "a value of the axis",
}
WORTH_SHARING = 400
LONG_LIST = 9
MANY_KEYS = 5
INTRODUCTION = """\
# Method reference

Every key of a method file. [Writing a method](writing-a-method.md) shows how they go together. This page and
`schemas/method.schema.json` are written by `scripts/method-reference`, from the schema that checks each file.

Required keys are in bold. `[]` in a heading stands for an entry of a list, and `NAME` for a name that you choose.

| Value | Written as |
|---|---|
| amount | Bytes: `4096`, `512B`, `4k`, `4K`, `4 KiB`, `640MiB`, `8GiB`. `MB`, `GB` and `TB` are powers of 1000; \
`KB` is \
refused as ambiguous. Or a share of the usable capacity: `75%`, `200%`. `run_size_scale` multiplies bytes, not shares |
| block size | Bytes, from 512 B to 64 MiB, or `IU`. A multiple of 512, unless the work is buffered. Never scaled |
| time | A number with `us`, `ms`, `s`, `min` or `h`. `run_time_scale` multiplies all but latency limits and \
`floor.over` |
| rate | I/Os a second, such as `2000` or `23.5`, or a speed, such as `15MiB/s` |
| name | A lowercase letter, then lowercase letters, digits and `_` |
"""


def editor_schema():
    counts, shared = Counter(), {}

    def count(node):
        for key, child in _children(node):
            counts[json.dumps(child)] += bool(key)
            if counts[json.dumps(child)] <= 1:
                count(child)

    def share(key, child):
        text = json.dumps(child)
        if counts[text] < 2 or len(text) < WORTH_SHARING:
            return convert(child)
        if text not in shared:
            body = convert(child)
            taken = sum(name.partition("-")[0] == key for name, _ in shared.values())
            shared[text] = (f"{key}-{taken + 1}" if taken else key, body)
        return {"$ref": f"#/$defs/{shared[text][0]}"}

    def convert(node):
        if isinstance(node, list):
            return [convert(item) for item in node]
        if not isinstance(node, dict):
            return node
        converted = {
            key: {name: share(name, child) for name, child in value.items()} if key == "properties" else convert(value)
            for key, value in node.items()
        }
        return converted | {"pattern": QUANTITY} if converted.pop("format", None) else converted

    count(schema.METHOD)
    whole = convert(schema.METHOD)
    return json.dumps(whole | {"$defs": dict(shared.values())}, indent=1, ensure_ascii=False) + "\n"


def _children(node):
    """Each schema inside this one, with its key if it describes one."""
    for key, value in node.items() if isinstance(node, dict) else ():
        if key == "properties":
            yield from value.items()
        else:
            yield from ((None, item) for item in (value if isinstance(value, list) else [value]))


class Page:
    def __init__(self):
        self.sections, self.tables, self.lists, self.shown = {}, {}, {}, []
        self.variants = {}

    def text(self):
        self.table(schema.METHOD, "")
        lists = [f"## {title}\n\n{_code(values)}\n" for values, title in self.lists.items()]
        axes = (
            f"## Axes\n\n{_code(AXES)}, or what a search calls its `load`.\n\nA filter is a table of axes, each with a "
            f"value or a list of values. It also takes {_code(FLAGS)}, as true or false.\n"
        )
        return "\n".join([INTRODUCTION, *self.sections.values(), axes, *lists])

    def table(self, node, path):
        """Adds a section for a table of keys, unless an earlier one has the same, and returns its heading."""
        content = json.dumps({key: node.get(key) for key in ("properties", "required", "allOf")})
        if node.get("title") == "series":
            content, path = "series", "sweep.AXIS"
            node = node | {"properties": {key: _of_axis(key, child) for key, child in node["properties"].items()}}
        if content in self.tables:
            return self.tables[content]
        heading = self.tables[content] = f"`{path.removeprefix('phases[].')}`" if path else "The file"
        self.sections[heading] = ""
        parts = [f"## {heading}", node.get("description"), self.rows(node, path, _link(heading, heading))]
        for variant in node.get("allOf", []):
            ((key, wanted),) = variant["if"]["properties"].items()
            own = variant["then"] | {
                "properties": {name: value for name, value in variant["then"]["properties"].items() if name != key}
            }
            name = f"`{key}: {wanted['const']}`"
            earlier = self.variants.setdefault(json.dumps([name, _own_keys(own)]), heading)
            if earlier == heading:
                parts += [f"**{name}.** {own['description']}", self.rows(own, path, name)]
            elif (pointer := f"Each `{key}` has the same further keys as in {_link(earlier, earlier)}.") not in parts:
                parts.append(pointer)
        self.sections[heading] = "\n\n".join(filter(None, parts)) + "\n"
        return heading

    def rows(self, node, path, title):
        """Many keys that an earlier table has too are given as one row."""
        keys = _own_keys(node)
        names = {key: f"**`{key}`**" if key in node.get("required", []) else f"`{key}`" for key in keys}
        rows = []
        for earlier_title, earlier in self.shown:
            if len(same := [key for key in keys if earlier.get(key) == keys[key]]) >= MANY_KEYS:
                rows.append(f"| {', '.join(names.pop(key) for key in same)} | | As in {earlier_title} |")
                break
        self.shown.append((title, keys))
        for key, name in names.items():
            value = self.value(keys[key], f"{path}.{key}".lstrip("."))
            rows.append(f"| {name} | {value} | {keys[key].get('description', '').rstrip('.')} |")
        return "\n".join(["| Key | Value | Meaning |", "|---|---|---|", *rows]) if rows else ""

    def value(self, node, path):
        if "if" in node:
            return "; or ".join(dict.fromkeys(self.value(node[branch], path) for branch in ("else", "then")))
        if "anyOf" in node:
            return " or ".join(self.value(choice, path) for choice in node["anyOf"])
        if "items" in node:
            return f"a list, each {self.value(node['items'], path + '[]')}"
        if "properties" in node:
            return _link("a table", self.table(node, path))
        if "title" in node.get("propertyNames", {}):
            return "a [filter](#axes)"
        if isinstance(node.get("additionalProperties"), dict):
            return f"by name, each {self.value(node['additionalProperties'], path + '.NAME')}"
        if "enum" in node:
            return self.choice(tuple(map(str, node["enum"])), path)
        return _plain(node)

    def choice(self, values, path):
        if "True" in values:
            return "true or false"
        if len(values) <= LONG_LIST:
            return _code(values)
        title = f"Choices for `{path.removeprefix('phases[].')}`"
        if title in self.lists.values():
            title += " of other kinds"
        return _link("one of a list", self.lists.setdefault(values, title))


def _own_keys(node):
    return {key: child for key, child in node["properties"].items() if child is not True}


def _of_axis(key, node):
    return node if key == "times" else {"description": node["description"], "format": "axis"}


def _plain(node):
    if "format" in node:
        return FORMATS[node["format"]]
    if "title" in node:
        return {"axis": "an [axis](#axes)", "column": "an [axis](#axes) or a figure"}[node["title"]]
    if "pattern" in node:
        return "name" if node["pattern"].startswith("^[a-z]") else f"such as `{node['examples'][0]}`"
    words = {"string": "text", "boolean": "true or false", "integer": "whole number", "number": "number"}
    kinds = node["type"] if isinstance(node["type"], list) else [node["type"]]
    bounds = {"minimum": "from", "exclusiveMinimum": "over", "maximum": "up to"}
    limits = [f"{word} {node[key]}" for key, word in bounds.items() if node.get(key, 2**31) < 2**31 - 1]
    return " ".join([" or ".join(words[kind] for kind in kinds), *limits])


def _code(values):
    return ", ".join(f"`{value}`" for value in values)


def _link(words, heading):
    return f"[{words}](#{re.sub(r'[^a-z0-9_ ]', '', heading.lower()).replace(' ', '-')})"


def files():
    return {ROOT / "schemas/method.schema.json": editor_schema(), ROOT / "docs/method-reference.md": Page().text()}


if __name__ == "__main__":
    for place, generated in files().items():
        place.write_text(generated, encoding="utf-8")

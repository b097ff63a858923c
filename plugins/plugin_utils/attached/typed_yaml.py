"""A YAML attachment with every value still as it was typed, since YAML would read 400.000 IOPS as 400."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TypeVar

import yaml

from ...module_utils.errors import UserError
from ...module_utils.text import printable
from ..vocabulary.suggest import suggestion
from . import footnotes
from .source import Source

Value = TypeVar("Value")

_MOST_ENTRIES = 200
_SYNONYMS = {"sequential": "seq", "random": "rnd", "rand": "rnd", "tbw": "endurance"}


class _Fault(yaml.Node):
    """Stands for a value that can't be had. Its own value says why, to whoever reads it."""

    def __init__(self, problem: str) -> None:
        super().__init__("", problem, None, None)


@dataclass(frozen=True)
class Entry:
    """A value, under the key that is on `line`."""

    source: Source
    name: str
    line: int
    node: yaml.Node

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_blank(self) -> bool:
        return self.is_text and (self.node.tag.endswith(":null") or self.node.value.strip().lower() in ("", "-", "n/a"))

    def error(self, problem: object) -> UserError:
        return self.source.error(f"{self.name}: {problem}" if self.name else problem, self.line)

    def text(self) -> str:
        if not self.is_text:
            raise self._unlike("write one value here, on the same line.")
        return " ".join(self.node.value.split())

    def read(self, reader: Callable[[str], Value]) -> Value:
        try:
            return reader(footnotes.without(self.text()) or self.text())
        except ValueError as problem:
            raise self.error(problem) from None

    def items(self) -> list[Entry]:
        """Those of a list. A single value is a list of one."""
        if not isinstance(self.node, yaml.SequenceNode):
            return [self]
        return [Entry(self.source, self.name, item.start_mark.line + 1, item) for item in self.node.value]

    def fields(self, known: Collection[str], remark: Callable[[UserError], None]) -> dict[str, Entry]:
        """The keys that have a value. An unknown one is given to `remark`."""
        if not isinstance(self.node, yaml.MappingNode):
            raise self._unlike(_expected(known))
        found: dict[str, list[Entry]] = {}
        for typed, node in self.node.value:
            written = typed.value if isinstance(typed, yaml.ScalarNode) else "?"
            entry = Entry(self.source, printable(written, 80), typed.start_mark.line + 1, node)
            if (name := _name(written)) not in known:
                comma = " Inside { }, a comma ends a value." if written[:1].isdigit() else ""
                remark(entry._unlike(f"this is not a key here.{comma} {suggestion(name, known)}"))
            elif not entry.is_blank:
                found.setdefault(name, []).append(entry)
        return {name: _agreed(entries) for name, entries in found.items()}

    def _unlike(self, problem: str) -> UserError:
        return self.error(self.node.value if isinstance(self.node, _Fault) else problem)


def read(source: Source, known: Collection[str]) -> Entry:
    lines = source.text().expandtabs(2).split("\n")
    # A title above the first key is no YAML, and does no harm.
    for index, line in enumerate(lines):
        if ":" in line.partition("#")[0] or _name("".join(line.split()[:1])) in known or line.startswith("{"):
            break
        lines[index] = ""
    root = _composed("\n".join(lines))
    if isinstance(root, _Fault):
        root = _entry_by_entry(source, lines, known)
    if root is None:
        raise source.error(f"it has no entry: {_expected(known)}")
    return Entry(source, "", root.start_mark.line + 1, root)


def _composed(text: str) -> yaml.Node | None:
    """Nothing is built from the nodes, so tags and aliases can do no harm."""
    try:
        return yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        problem = error.problem
    except (yaml.YAMLError, ValueError, RecursionError):
        problem = "it has a control character, or is nested too deeply"
    return _Fault(
        f"this is not valid YAML: {problem}. Check the indents, and quote text that holds `: `, `*` or braces."
    )


def _entry_by_entry(source: Source, lines: list[str], known: Collection[str]) -> yaml.Node:
    """Each outermost key by itself, so that a slip in one leaves the others."""
    lines = ["" if line.lstrip().startswith("#") else line.rstrip() for line in lines]
    indents = {at: len(line) - len(line.lstrip()) for at, line in enumerate(lines) if line}
    if second := next((at for at in list(indents)[:-1] if lines[at] == "---"), None):
        raise source.error("a second document starts here. Keep one.", second + 1)
    outermost = next(iter(indents.values()), 0)
    starts = [at for at, indent in indents.items() if indent <= outermost and lines[at][indent] != "-"]
    if len(starts) > _MOST_ENTRIES:
        raise source.error(f"this is not valid YAML: {_expected(known)}")
    pairs = []
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        node = _composed("\n" * start + "\n".join(line for line in lines[start:end] if line != "---"))
        if isinstance(node, yaml.MappingNode):
            pairs += node.value
        else:
            key = yaml.ScalarNode("", re.split("[:=]", lines[start])[0].strip(), _mark(start))
            pairs.append((key, node if isinstance(node, _Fault) else _Fault(_expected(known))))
    return yaml.MappingNode("", pairs, _mark(0))


def _mark(line: int) -> yaml.Mark:
    return yaml.Mark("", 0, line, 0, None, 0)


def _agreed(entries: list[Entry]) -> Entry:
    """Of a key that is given twice with two values, neither is taken."""
    first, *others = {entry.node: entry for entry in entries}.values()
    for other in others:
        if _as_typed(other.node) != _as_typed(first.node):
            problem = f"this is given twice, and line {first.line} says otherwise. Keep one."
            return Entry(other.source, other.name, other.line, _Fault(problem))
    return first


def _as_typed(node: yaml.Node) -> str:
    return str(yaml.serialize(node) if isinstance(node, yaml.CollectionNode) else node.value).casefold()


def _expected(known: Collection[str]) -> str:
    return f"expected lines such as `{next(iter(known))}: …`, with a space after the colon."


def _name(typed: str) -> str:
    words = re.split(r"[\s_-]+", footnotes.without(typed).casefold().replace("%", "").replace(",", ".").strip())
    return "_".join(_SYNONYMS.get(word, word) for word in words)

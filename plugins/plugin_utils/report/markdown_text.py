"""Any text as Markdown that shows that text, in the dialects of forums and of blog engines."""

import re

from ...module_utils.text import prose

# Entities serve where a dialect has no backslash escape for a sign, or a template engine reads the source first.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_TAKES_BACKSLASH = "\\*_[#+-.)!"
_SIGN = re.compile(
    r"""[\\`*\[<{|~^]
    | &(?=\#?\w+;)
    | (?<![^\W_])_ | _(?![^\W_])  # Inside a word it is no emphasis.
    | (?<=-)- | (?<==)= | (?<=\+)\+
    | \#$  # It would close a heading.
    """,
    re.VERBOSE,
)
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+=:>#!]))")
_LOOKS_LIKE_A_RULE = re.compile(r"[-+=: ]+")
# Sites find links, mentions, emoji and maths in the rendered text, where no escape is left. They all spare code.
_LIVE = re.compile(r"[@$]|//|www\.|.\.[^\W\d_]{2}|#\w|:(?!\d\d:)[\w+-]+:|\\[(\[]", re.IGNORECASE)
# A word ends at each sign that is not safe even in code.
_WORD = re.compile(r"((?:[^\s`|{}<>&\\]|&(?!#)|\\(?=[(\[]))+)")
_PUNCTUATED = re.compile(r"([(“]?)(.+?)([.,;)”]{0,3})")
_BETWEEN_LINES = " · "


def lines(text: str) -> list[str]:
    """For a paragraph or an item, where each line could open a block of its own."""
    return [_not_opening(_words(line)) for line in _typed_lines(text)]


def inline(text: str) -> str:
    """On one line, for a heading or a cell."""
    line = _words(_BETWEEN_LINES.join(_typed_lines(text)))
    return _not_opening(line) if _LOOKS_LIKE_A_RULE.fullmatch(line) else line


def bold(text: str) -> str:
    return f"**{line}**" if (line := inline(text)) else ""


def image(alt: str, path: str) -> str:
    words = _escaped(_BETWEEN_LINES.join(_typed_lines(alt)))
    return f"![{re.sub(r'[]$]', _escape, words)}]({path})"


def _typed_lines(text: str) -> list[str]:
    return [re.sub(r"[ \t]+", " ", line.strip()) for line in prose(text).split("\n") if line.strip()]


def _words(line: str) -> str:
    if not _LIVE.search(line):
        return _escaped(line)
    done, plain = [], ""
    for part in _WORD.split(line):
        if _LIVE.search(part) and (word := _PUNCTUATED.fullmatch(part)):
            done += [_escaped(plain + word[1]), f"`{word[2]}`"]
            plain = word[3]
        else:
            plain += part
    return "".join(done) + _escaped(plain)


def _escaped(text: str) -> str:
    return _SIGN.sub(_escape, text)


def _escape(sign: re.Match[str]) -> str:
    return _inert(sign[0])


def _inert(sign: str) -> str:
    return f"\\{sign}" if sign in _TAKES_BACKSLASH else _ENTITIES.get(sign, f"&#{ord(sign)};")


def _not_opening(line: str) -> str:
    if not (found := _OPENS_BLOCK.match(line)):
        return line
    return found[0] + _inert(line[found.end()]) + line[found.end() + 1 :]

"""An attached file as text, in whichever encoding it was saved, and what is wrong with it."""

import csv
import os
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

import chardet

from ...module_utils.errors import UserError
from ...module_utils.text import printable
from ..vocabulary.amounts import show_bytes
from . import footnotes

LARGEST_TYPED_BYTES = 2**20
DELIMITERS = ",;\t|"

_MOST_PROBLEMS = 10
# EUC-KR stands for Korean Windows: the rest of cp949, like each further code page, would take a Western µs for a
# letter of its own.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "euc_kr", "cp932")
_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"%PDF", b"\x89PNG", b"{\\rtf")
# Byte order marks of joined files, zero-width signs, and the end-of-file mark of DOS.
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
# What a spreadsheet saves for a failed formula: #N/A, #REF!, #DIV/0!, #NAME?, and the like in other languages.
_FORMULA_ERROR = re.compile(r"#(?:N/?[AVDB]|\S+[!?])|#{3,}")


@dataclass
class Source:
    """A reader raises UserError to refuse the whole file, and calls `warn` where it can go on."""

    path: Path
    problems: list[str] = field(default_factory=list)
    kind: str | None = None  # None if it is not to be read.
    was_read: bool = False
    encoding: str | None = None

    @property
    def name(self) -> str:
        return printable(self.path.name, 255)

    @property
    def origin(self) -> str:
        return f"attached/{self.name}"

    def error(self, problem: object, line: int | None = None) -> UserError:
        return UserError(f"{self.origin}{f', line {line}' if line else ''}: {problem}")

    def remark(self, problem: UserError) -> None:
        if len(self.problems) < _MOST_PROBLEMS:
            self.problems.append(printable(str(problem), 1000))
        elif len(self.problems) == _MOST_PROBLEMS:
            self.problems.append(f"{self.origin} has more faults. Mend those above, and rebuild the report.")

    def warn(self, problem: str, line: int | None = None) -> None:
        self.remark(self.error(problem, line))

    def open(self, largest_bytes: int) -> TextIO:
        with open(self.path, "rb", opener=_without_links) as file:
            if os.fstat(file.fileno()).st_size > largest_bytes:
                raise self.error(f"it is over {show_bytes(largest_bytes)}, the most that is read of such a file.")
            # In a short file, the end-of-file mark of DOS would make it look binary.
            head = file.read(LARGEST_TYPED_BYTES).removesuffix(b"\x1a")
        if not head.strip():
            raise self.error("it is empty.")
        if head.startswith(_CONTAINERS):
            raise self.error(
                "it is a workbook, document, picture or archive under another name. Save it as plain text."
            )
        self.encoding = chardet.detect(head, max_bytes=LARGEST_TYPED_BYTES, include_encodings=_ENCODINGS)["encoding"]
        if not self.encoding:
            raise self.error("it has control characters, as a picture or a terminal's log has. Save it as plain text.")
        return open(self.path, encoding=self.encoding, errors="replace", opener=_without_links)

    def text(self) -> str:
        with self.open(LARGEST_TYPED_BYTES) as file:
            return _CODE_FENCE.sub("", plain(file.read()))


def _without_links(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def plain(text: str) -> str:
    """Without what can't be seen, and with ordinary forms of no-break spaces, wide digits and the like."""
    return unicodedata.normalize("NFC", _NOT_ASCII.sub(_ordinary, _INVISIBLE.sub("", text)))


def _ordinary(match: re.Match[str]) -> str:
    """Raised and circled signs stay as they are, or a footnote would become a digit."""
    sign = match[0]
    stays = unicodedata.category(sign) == "No" or unicodedata.decomposition(sign).startswith("<super>")
    return sign if stays else unicodedata.normalize("NFKC", sign)


def quoted(typed: str) -> str:
    return f"“{printable(typed, 80)}”"


def key(text: str) -> str:
    """A name without its case, spaces, punctuation and footnotes."""
    return re.sub(r"[\W_]", "", footnotes.without(text).casefold())


def cells(line: str, delimiter: str) -> list[str]:
    """The cells of one line. A quote left open ends with the line, so it can't swallow the rows below."""
    try:
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        row = [line]
    return trimmed(row)


def is_comment(row: list[str]) -> bool:
    return row[0].startswith(("#", "`")) and not (len(row) > 1 and _FORMULA_ERROR.fullmatch(row[0]))


def trimmed(row: list[str]) -> list[str]:
    row = [cell.strip() for cell in row]
    while row and not row[-1]:
        row.pop()
    return row

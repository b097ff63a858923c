"""Copies the attached files that a report reads, as UTF-8 and without identifiers."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...module_utils.errors import UserError
from ...module_utils.text import printable
from ..attached import folder as attached
from ..attached.power_rows import LARGEST_BYTES
from ..attached.source import Source, plain
from ..result.folder import Result
from .redactor import Redactor

_BLOCK_CHARACTERS = 2**20
_ONLY_NUMBERS = re.compile(r"[0-9.,;|\seE+-]*", re.ASCII)
_REMARK = re.compile(r"""^[\s>"]*(?:comment|source) ?:|(?:^|\s)#""", re.IGNORECASE)


def copy(result: Result, target: Path, redactor: Redactor) -> list[str]:
    """Writes attached/ in the folder `target`, and returns what it left out."""
    folder = result.path / "attached"
    if folder.is_symlink() or not folder.is_dir():
        return ["attached"] * (folder.is_symlink() or folder.exists())
    before = attached.summarise(result, {})
    read = [each for each in before["files"] if each["read"]]
    names, left_out = redactor.attachment_names(read), []
    for path in sorted(folder.iterdir()):
        source = Source(path)
        if name := names.pop(source.name, None):
            (target / "attached").mkdir(exist_ok=True)
            _copy_text(source, target / "attached" / name, redactor)
        else:
            left_out.append(f"attached/{redactor.file_name(printable(path.name, 255))}")
    after = attached.summarise(replace(result, path=target), {})
    if _numbers({**before, "files": read}) != _numbers(after):
        raise UserError(
            f"The files in {folder} give other figures without their identifiers: a value or a heading in one looks "
            "like a serial, a name or an address. Reword that, or move the file out of attached/."
        )
    return left_out


def _copy_text(source: Source, target: Path, redactor: Redactor) -> None:
    # With the mark, no reader has to guess the encoding.
    with source.open(LARGEST_BYTES) as file, target.open("x", encoding="utf-8-sig") as new:
        while block := file.read(_BLOCK_CHARACTERS) + file.readline(_BLOCK_CHARACTERS):
            if _ONLY_NUMBERS.fullmatch(block) and not redactor.scrubber.names.has_drive(block):
                new.write(block)
            else:
                # UTF-16 that was appended to other text has a NUL after each letter.
                lines = plain(block).replace("\0", "").split("\n")
                new.write("\n".join(_line(line, redactor) for line in lines))


def _line(line: str, redactor: Redactor) -> str:
    at = remark.end() if (remark := _REMARK.search(line)) else len(line)
    return redactor.text(line[:at]) + redactor.typed(line[at:])


def _numbers(data: Any) -> Any:
    """Without its texts, which redaction may change."""
    if isinstance(data, dict):
        return {key: _numbers(item) for key, item in data.items()}
    if isinstance(data, list):
        return [_numbers(item) for item in data if not isinstance(item, str)]
    return None if isinstance(data, str) else data

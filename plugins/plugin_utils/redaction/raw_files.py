"""Copies job files and the tools' output without identifiers. Only kinds of file that are known here are copied."""

import gzip
import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...module_utils.errors import UserError
from ...module_utils.fio_output import MAX_OUTPUT_BYTES, chunks
from ..result import limits
from . import dumps
from .names import GONE, Author
from .redactor import Redactor

_LOG = re.compile(r"raw/[^/]+/[^/]+_(bw|iops|lat|clat|slat)(\.\d+)?\.log(\.gz)?")
# Some versions of fio log a priority as 0x0000.
_OF_A_LOG = b"0123456789, \r\nx"
_GZIP, _GZIP_NAMED, _GZIP_HEADER_BYTES = b"\x1f\x8b\x08", 8, 10
_DOCUMENT = re.compile(r'\{\s*"')
# The lines of fio.txt that tell an I/O error from a missed rate.
_VERDICT = re.compile(r"rate_(iops_)?min=|io_u error")
_LONG_HEX = re.compile(r"(?=\d*[a-f])(0x)?[0-9a-f]{16,}", re.IGNORECASE)


def copy(name: str, source: Path, target: Path, redactor: Redactor) -> bool:
    """False, with nothing written, for a file that is not known to be clean afterwards."""
    if redactor.scrubber.names.has_drive(name):
        return False
    try:
        if _LOG.fullmatch(name):
            return _copy_log(source, target)
        if not (clean := _cleaner(name.removesuffix(".gz"))):
            return False
        text = b"".join(chunks(source, MAX_OUTPUT_BYTES)).decode(errors="replace")
        if "\0" in text and not dumps.is_known(name):
            return False
        content = clean(text, redactor).encode(errors="replace")
    except (UserError, ValueError, RecursionError):
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(gzip.compress(content, 6, mtime=0) if name.endswith(".gz") else content)
    return True


def _cleaner(name: str) -> Callable[[str, Redactor], str] | None:
    """MariaDB's log is not among these: it has a hash of the bench's MAC address, and may have its host name."""
    if dumps.is_known(name):
        return _hdparm if name.endswith(".txt") else _drive_document
    if re.fullmatch(r"jobs/[^/]+\.fio", name):
        return _job_file
    step = re.fullmatch(r"raw/\d[^/]*/([^/]+)", name)
    return _OF_A_STEP.get(step[1]) if step else None


def _copy_log(source: Path, target: Path) -> bool:
    """Rows of numbers name nothing, so the file is only checked to be that."""
    limit = limits.most_unpacked(source.stat().st_size)
    if any(chunk.translate(None, _OF_A_LOG) for chunk in chunks(source, limit)):
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    if _has_plain_header(source):
        shutil.copyfile(source, target)
    else:
        with gzip.GzipFile(target, "wb", compresslevel=6, mtime=0) as zipped:
            zipped.writelines(chunks(source, limit))
    return True


def _has_plain_header(log: Path) -> bool:
    """gzip has room for another file name, and for a comment."""
    own_name = log.name.removesuffix(".gz").encode(errors="replace") + b"\0"
    with log.open("rb") as file:
        header, name = file.read(_GZIP_HEADER_BYTES), file.read(len(own_name))
    return not header.startswith(_GZIP) or not header[3] or (header[3] == _GZIP_NAMED and name == own_name)


def _documents(text: str, redactor: Redactor, decoder: json.JSONDecoder, clean: Callable[[Any], Any]) -> str:
    """JSON, with any messages around it. What has nothing to hide keeps its bytes. ValueError if it is cut short."""
    parts, done = [], 0
    while start := _DOCUMENT.search(text, done):
        document, end = decoder.raw_decode(text, start.start())
        cleaned = clean(document)
        parts.append(redactor.text(text[done : start.start()]))
        parts.append(text[start.start() : end] if cleaned == document else json.dumps(cleaned, indent=2))
        done = end
    return "".join([*parts, redactor.text(text[done:])])


def _step_document(text: str, redactor: Redactor) -> str:
    return _documents(text, redactor, json.JSONDecoder(), redactor.record)


def _drive_document(text: str, redactor: Redactor) -> str:
    def emptied(data: Any) -> Any:
        if isinstance(data, dict):
            return {key: None if key in dumps.IDENTIFYING_KEYS else emptied(item) for key, item in data.items()}
        if isinstance(data, list):
            return [emptied(item) for item in data]
        return GONE if isinstance(data, str) and _LONG_HEX.fullmatch(data) else data

    # nvme-cli leaves control characters in a drive's strings.
    return _documents(text, redactor, json.JSONDecoder(strict=False), lambda data: redactor.record(emptied(data)))


def _hdparm(text: str, redactor: Redactor) -> str:
    return _figures(dumps.HDPARM_LINE.sub(rf"\1{GONE}", text), redactor)


def _figures(text: str, redactor: Redactor) -> str:
    return redactor.scrubber.text(text, Author.TOOL)


def _messages(text: str, redactor: Redactor) -> str:
    return "".join(
        _figures(line, redactor) if _VERDICT.search(line) else redactor.text(line) for line in text.splitlines(True)
    )


def _job_file(text: str, redactor: Redactor) -> str:
    """All but its comments follows from what the fingerprint covers."""
    return "".join(
        redactor.text(line) if line.startswith((";", "#")) else _figures(line, redactor)
        for line in text.splitlines(True)
    )


_OF_A_STEP = {
    **dict.fromkeys(("fio.json", "device.json"), _step_document),
    **dict.fromkeys(("sysbench.txt", "ramp.txt"), _figures),
    **dict.fromkeys(("fio.txt", "commands.txt", "mkfs.txt"), _messages),
}

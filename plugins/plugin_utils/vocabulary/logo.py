"""A theme's logo, read from its file. Nothing here keeps the file's name, so no report can give it away."""

import base64
import struct
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

MOST_BYTES = 2**20
MOST_PIXELS = 4000  # To a side. A small file can unpack to gigabytes.
_JPEG_FRAMES = (0xC0, 0xC1, 0xC2)


class Logo(NamedTuple):
    kind: str  # png, jpeg or svg+xml
    content: bytes
    pixels: tuple[int, int] | None = None  # Width and height; an SVG has none.

    @property
    def address(self) -> str:
        """The picture itself as a URL, which needs no file and no network."""
        return f"data:image/{self.kind};base64,{base64.b64encode(self.content).decode()}"


def load(path: Path) -> Logo:
    content = small_file(path, MOST_BYTES, "Save the logo smaller: 600 pixels across is plenty.")
    logo = _recognised(content)
    if logo is None:
        raise ValueError(f"{path} is not a whole PNG, JPEG or SVG picture. Save the logo again as one of those.")
    if logo.pixels and not all(0 < side <= MOST_PIXELS for side in logo.pixels):
        width, height = logo.pixels
        raise ValueError(f"{path} is {width} × {height} pixels. Save it with at most {MOST_PIXELS} to a side.")
    return logo


def small_file(path: Path, most_bytes: int, fix: str) -> bytes:
    try:
        if not path.is_file():
            raise ValueError(f"there is no file {path}. Give the path of one on the machine that runs Ansible.")
        if path.stat().st_size > most_bytes:
            raise ValueError(f"{path} is larger than {most_bytes // 1024} KiB. {fix}")
        return path.read_bytes()
    except OSError as error:
        raise ValueError(f"{path} can't be read: {error.strerror}. Check its name and its permissions.") from None


def _recognised(content: bytes) -> Logo | None:
    with suppress(struct.error, ElementTree.ParseError, LookupError, ValueError):
        if content.startswith(b"\x89PNG\r\n\x1a\n"):
            return Logo("png", content, struct.unpack_from(">II", content, 16)) if b"IEND" in content else None
        if content.startswith(b"\xff\xd8"):
            at = 2
            while content[at + 1] not in _JPEG_FRAMES:
                at += 2 + struct.unpack_from(">H", content, at + 2)[0]
            height, width = struct.unpack_from(">HH", content, at + 5)
            return Logo("jpeg", content, (width, height)) if b"\xff\xd9" in content[at:] else None
        if ElementTree.fromstring(content).tag == "{http://www.w3.org/2000/svg}svg":
            return Logo("svg+xml", content)
    return None

"""The logo at the size that charts show it. gnuplot scales pictures coarsely, and puts the whole file into each SVG."""

import re
import struct
import tempfile
import zlib
from pathlib import Path

import numpy as np

from ...module_utils.errors import UserError
from ..vocabulary.logo import Logo
from . import process

NAME = "logo"
_HIGHEST = 36
_WIDEST = 150
_SAMPLES = 3  # To a side of each new pixel, at the least. Reading all of a large picture would take seconds.


def size(pixels: tuple[int, int], chart_width: int) -> tuple[int, int]:
    scale = min(min(_WIDEST, chart_width / 5) / pixels[0], _HIGHEST / pixels[1])
    return max(round(pixels[0] * scale), 1), max(round(pixels[1] * scale), 1)


def png(program: str, logo: Logo, pixels: tuple[int, int], width: int, height: int) -> bytes:
    """A picture of `pixels`, averaged down to this size."""
    picture = _read(program, logo, max(min(pixels[0] // width, pixels[1] // height) // _SAMPLES, 1))
    # Weighted by opacity, or the colour of unseen pixels would fringe the edges.
    picture[..., :3] *= picture[..., 3:]
    small = np.einsum(
        "yr,rcv,xc->yxv", _shares(len(picture), height), picture, _shares(picture.shape[1], width), optimize=True
    )
    small[..., :3] /= np.maximum(small[..., 3:], 1e-9)
    rows = b"".join(b"\0" + row.tobytes() for row in np.rint(small).astype(np.uint8))
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND")
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _read(program: str, logo: Logo, stride: int) -> np.ndarray:
    """Rows of red, green, blue and opacity, from the top."""
    command = f"set table; plot 'logo' binary filetype={logo.kind} every {stride}:{stride} with rgbalpha"
    with tempfile.TemporaryDirectory(prefix="ssdlab-") as scratch:
        (Path(scratch) / "logo").write_bytes(logo.content)
        done = process.run(program, ["-e", command], Path(scratch))
    numbers = np.array(re.sub("#.*|[iou]", "", done.stdout).split(), float)
    if done.returncode or not len(numbers):
        raise UserError(
            "report_theme: logo: gnuplot could not read the picture. Save it again as a PNG, and check that gnuplot "
            "was built with libgd: `gnuplot -e 'show version long'` then lists +GD_PNG."
        )
    table = numbers.reshape(-1, 6)
    # gnuplot gives a clear pixel an opacity of 1 in 255.
    table[table[:, 5] <= 1, 5] = 0
    return table[:, 2:].reshape(-1, len(np.unique(table[:, 0])), 4)


def _shares(old: int, new: int) -> np.ndarray:
    """For each new pixel along a side, how much of it each old one covers."""
    edges = np.linspace(0, old, new + 1)
    covered = np.diff((edges[:, None] - np.arange(old)).clip(0, 1), axis=0)
    return covered * new / old

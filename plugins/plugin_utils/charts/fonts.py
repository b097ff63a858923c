"""How wide a theme's font is, found by having gnuplot draw samples of it and crop them."""

import struct
import tempfile
from pathlib import Path

from ...module_utils.errors import UserError
from ...module_utils.text import prose
from ..vocabulary.theme import PLAIN_FONT
from . import process, text

_SIZE = 20
_REPEATS = 4


def measured(program: str, font: str) -> text.Face:
    """Never narrower than the plain font, which stands in where a reader of the SVG lacks this one."""
    if font == PLAIN_FONT:
        return text.PLAIN
    samples = [(sort.sample * _REPEATS, bold) for bold in (False, True) for sort in text.SORTS]
    script = ["set encoding utf8; unset border; unset tics; unset key"]
    for number, (sample, bold) in enumerate(samples):
        script += [
            f"set terminal pngcairo size {2 * _SIZE * len(sample)},{4 * _SIZE} crop noenhanced fontscale 0.75",
            f"set output '{number}.png'",
            f"set label 1 {text.quote(sample)} at screen 0.02,0.5 font {text.font(font, _SIZE, bold)}",
            "plot [0:1] [0:1] NaN",
        ]
    with tempfile.TemporaryDirectory(prefix="ssdlab-") as scratch:
        folder = Path(scratch)
        (folder / "samples.gp").write_text("\n".join([*script, "unset output\n"]), encoding="utf-8")
        done = process.run(program, ["samples.gp"], folder)
        if done.returncode:
            raise UserError(
                f"report_theme: gnuplot could not write in {font}: {prose(done.stderr.strip()[-200:])} "
                "Name another font."
            )
        widths = [struct.unpack_from(">I", (folder / f"{n}.png").read_bytes(), 16)[0] for n in range(len(samples))]
    ems = [width / _SIZE / len(sample) for width, (sample, _) in zip(widths, samples)]
    regular, heavy = ems[: len(text.SORTS)], ems[len(text.SORTS) :]
    return text.Face(font, tuple(map(max, regular, text.PLAIN.regular)), tuple(map(max, heavy, text.PLAIN.bold)))

"""Colours that stay apart for colour-blind readers. Each also has its own marker shape."""

from ..vocabulary.theme import Theme
from .model import Pen

INK = "#1a1f26"
PAPER = "#ffffff"
MUTED = "#58616d"
HIGHLIGHT = "#b5121b"
FINDING = "#d55e00"
CONTEXT = Pen("#d3d7dc", width=1.0)

# Okabe and Ito's palette, with a dark wine in place of its yellow, which is lost on white.
_DISTINCT = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#333333", "#882255")
# Stops along viridis, for values that have an order.
_RAMP = ("#440154", "#3b528b", "#21918c", "#5ec962", "#d8c400")
_MARKERS = (7, 5, 9, 13, 11, 15)
# Beyond the palette, each further round of it is shaded differently.
_SHADES = (("#000000", 0.0), ("#000000", 0.22), ("#ffffff", 0.22), ("#000000", 0.4))

DISTINCT = len(_DISTINCT)


def blend(colour: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]))
    return "#" + bytes(round(ours + (theirs - ours) * share) for ours, theirs in channels).hex()


def resolved(colour: str, theme: Theme) -> str:
    """As #rrggbb."""
    return colour


def pen(index: int) -> Pen:
    turn, place = divmod(index, DISTINCT)
    return Pen(blend(_DISTINCT[place], *_SHADES[turn % len(_SHADES)]), _MARKERS[place % len(_MARKERS)])


def pens(count: int, ordered: bool = False) -> list[Pen]:
    """A pen for each of `count` series. Many ordered ones run from dark to light."""
    if not ordered or count <= 4:
        return [pen(index) for index in range(count)]
    result = []
    for index in range(count):
        position = index / (count - 1) * (len(_RAMP) - 1)
        stop = min(int(position), len(_RAMP) - 2)
        result.append(Pen(blend(_RAMP[stop], _RAMP[stop + 1], position - stop), _MARKERS[index % len(_MARKERS)]))
    return result

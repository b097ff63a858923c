"""Colours that stay apart for colour-blind readers. Each also has its own marker shape.

A chart names its colours, and a theme gives them values when it is drawn. A colour is a role such as "ink", a place in
the palette such as "series:3" or "ramp:0.5", a literal "#rrggbb", or a blend, written in postfix: "ink paper 0.25".
"""

from functools import lru_cache
from typing import NamedTuple

from ..vocabulary.colours import BLACK, WHITE, distance, legible, mix
from ..vocabulary.theme import LIGHT, Theme
from .model import Pen

INK = "ink"
PAPER = "paper"
MUTED = "muted"
FAINT = "faint"
AXIS = "axis"
GRID = "grid"
BAND = "band"
HIGHLIGHT = "highlight"
CHOSEN = "chosen"  # Behind the highlighted drive.
FINDING = "finding"
CONTEXT = Pen("context", width=1.0)
# No theme sets these.
STRIP, STRIP_INK = "strip", "strip-ink"
WARN, WARN_WASH, WARN_INK = "warn", "warn-wash", "warn-ink"


class _Palette(NamedTuple):
    series: tuple[str, ...]
    shades: tuple[tuple[str, float], ...]  # Beyond the series, each further round of them is shaded differently.
    ramp: tuple[str, ...]  # Stops along viridis, for values that have an order.
    finding: str
    strips: tuple[str, str]  # The second is for a background that looks like the first.
    contrast: float  # The least that a series has on any background.


# Okabe and Ito's palette, with a dark wine in place of its yellow, which is lost on white.
_ON_LIGHT = _Palette(
    ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#333333", "#882255"),
    ((BLACK, 0.0), (BLACK, 0.22), (WHITE, 0.22), (BLACK, 0.4)),
    ("#440154", "#3b528b", "#21918c", "#5ec962", "#d8c400"),
    "#d55e00",
    ("#ffe9b3", "#f5b324"),
    1.7,
)
# The same hues, lighter, and with the yellow. Viridis starts at a violet that shows.
_ON_DARK = _Palette(
    ("#3490e0", "#f0a515", "#17b586", "#dc88b8", "#8ad4f8", "#e5672a", "#d0d0d0", "#f0e442"),
    ((WHITE, 0.0), (WHITE, 0.22), (BLACK, 0.18), (WHITE, 0.38)),
    ("#9a62d0", "#5586d8", "#22aaa2", "#6ed060", "#fde725"),
    "#f58a4b",
    ("#f5c04a", "#ffe9b3"),
    3,
)
# On white, these bluish greys look cleaner than blends of ink and paper.
_ON_WHITE = {
    MUTED: "#58616d",
    FAINT: "#737c88",
    AXIS: "#8a929c",
    CONTEXT.colour: "#d3d7dc",
    GRID: "#e4e7eb",
    BAND: "#f0f3f6",
}
_TONES = {"good": "#009e73", WARN: "#e69f00", "bad": "#d9401f"}
_MARKERS = (7, 5, 9, 13, 11, 15)
_ALIKE = 60  # Two colours at less than this distance are taken for each other.

DISTINCT = len(_ON_LIGHT.series)


def blend(colour: str, other: str, share: float) -> str:
    return f"{colour} {other} {share}"


def pen(index: int) -> Pen:
    return Pen(f"series:{index}", _MARKERS[index % DISTINCT % len(_MARKERS)])


def pens(count: int, ordered: bool = False) -> list[Pen]:
    """A pen for each of `count` series. Many ordered ones run from dark to light."""
    if not ordered or count <= 4:
        return [pen(index) for index in range(count)]
    return [Pen(f"ramp:{index / (count - 1)}", _MARKERS[index % len(_MARKERS)]) for index in range(count)]


@lru_cache(maxsize=4096)
def resolved(colour: str, theme: Theme) -> str:
    """As #rrggbb."""
    stack: list[str] = []
    for word in colour.split():
        kind, _, place = word.partition(":")
        if word[0].isdigit():
            stack[-2:] = [mix(stack[-2], stack[-1], float(word))]
        elif place:
            stack.append(_series(int(place), theme) if kind == "series" else _ramp(float(place), theme))
        else:
            stack.append(word if word[0] == "#" else roles(theme)[word])
    return stack[0]


@lru_cache(maxsize=16)
def roles(theme: Theme) -> dict[str, str]:
    """Every named colour of the charts and the page."""
    paper, ink, palette = theme.background, theme.text, _palette(theme)
    band = mix(paper, ink, 0.06)
    found = {
        PAPER: paper,
        INK: ink,
        MUTED: legible(mix(ink, paper, 0.3), band),
        FAINT: legible(mix(ink, paper, 0.42), paper, 4),
        AXIS: mix(ink, paper, 0.52),
        CONTEXT.colour: mix(paper, ink, 0.22),
        GRID: mix(paper, ink, 0.12),
        BAND: band,
        "accent": legible(theme.accent, band),
        HIGHLIGHT: theme.highlight,
        CHOSEN: mix(paper, theme.highlight, 0.16 if theme.dark else 0.08),
        FINDING: legible(palette.finding, paper, 3),
        STRIP: palette.strips[distance(palette.strips[0], paper) < _ALIKE],
    }
    found[STRIP_INK] = legible("#5c3d00", found[STRIP], 7)
    for tone, colour in _TONES.items():
        wash = mix(paper, colour, 0.18 if theme.dark else 0.12)
        found |= {tone: legible(colour, paper, 2.2), f"{tone}-wash": wash}
        found[f"{tone}-ink"] = legible(mix(colour, WHITE if theme.dark else BLACK, 0.6), wash, 7)
    if (paper, ink) == (LIGHT.background, LIGHT.text):
        found |= _ON_WHITE | ({CHOSEN: "#fdf0ee"} if theme.highlight == LIGHT.highlight else {})
    return found


def _palette(theme: Theme) -> _Palette:
    return _ON_DARK if theme.dark else _ON_LIGHT


def _series(index: int, theme: Theme) -> str:
    if index < len(theme.colours):
        return theme.colours[index]
    palette = _palette(theme)
    # Ours follow the theme's, and those that look like one of the theme's come last.
    spare = sorted(palette.series, key=lambda ours: any(distance(ours, theirs) < _ALIKE for theirs in theme.colours))
    hues = [*theme.colours, *spare][: max(DISTINCT, len(theme.colours))]
    turn, place = divmod(index, len(hues))
    lap, shade = divmod(turn, len(palette.shades))
    # Once the shades are used up, each hue drifts towards the next, by steps that never repeat.
    hue = mix(hues[place], hues[(place + 1) % len(hues)], 0.21 * (lap * 0.618 % 1))
    return legible(mix(hue, *palette.shades[shade]), theme.background, palette.contrast)


def _ramp(share: float, theme: Theme) -> str:
    palette = _palette(theme)
    position = share * (len(palette.ramp) - 1)
    stop = min(int(position), len(palette.ramp) - 2)
    return legible(mix(palette.ramp[stop], palette.ramp[stop + 1], position - stop), theme.background, palette.contrast)

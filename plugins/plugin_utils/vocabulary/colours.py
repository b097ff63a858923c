"""Arithmetic on colours written as #rrggbb."""

import math

BLACK, WHITE = "#000000", "#ffffff"
TEXT_CONTRAST = 4.5  # What WCAG asks of small text. Black or white reaches it on any colour.


def mix(colour: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]))
    return "#" + bytes(round(ours + (theirs - ours) * share) for ours, theirs in channels).hex()


def distance(colour: str, other: str) -> float:
    """From 0 to 442. It counts hue too, which contrast does not."""
    return math.dist(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]))


def contrast(colour: str, other: str) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (colour, other)))
    return (lighter + 0.05) / (darker + 0.05)


def is_dark(colour: str) -> bool:
    return contrast(colour, WHITE) > contrast(colour, BLACK)


def legible(colour: str, on: str, least: float = TEXT_CONTRAST) -> str:
    """The colour, made as much lighter or darker as it takes to have this contrast."""
    extreme = WHITE if is_dark(on) else BLACK
    shades = (mix(colour, extreme, step / 50) for step in range(50))
    return next((shade for shade in shades if contrast(shade, on) >= least), extreme)


def _luminance(colour: str) -> float:
    shares = [channel / 255 for channel in bytes.fromhex(colour[1:])]
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue

"""report_theme: how a report and its charts look."""

import json
import os
import re
import reprlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ansible.module_utils.common.yaml import yaml_load

from ...module_utils.text import printable
from . import logo
from .colours import TEXT_CONTRAST, contrast, is_dark, legible
from .logo import Logo
from .suggest import suggestion

PLAIN_FONT = "sans-serif"
_SERIES_CONTRAST = 1.5  # Below this, a thin line is lost.
_MOST_COLOURS = 32
_LONGEST_SIGNATURE = 120
_EXAMPLE = """'{"report_theme": {"base": "dark", "accent": "#ff8800"}}'"""
_HASH = 'YAML takes an unquoted # for the start of a comment, so write a colour in quotes: "#1a2b3c".'


class Theme(NamedTuple):
    background: str = "#ffffff"
    text: str = "#1a1f26"
    accent: str = "#0072b2"
    highlight: str = "#b5121b"
    colours: tuple[str, ...] = ()  # The first series. The palette has the rest.
    font: str = PLAIN_FONT
    logo: Logo | None = None
    signature: str = ""
    chart_width: int = 720
    chart_height: int | None = None  # Of the whole picture. None gives every plot the same height instead.

    @property
    def dark(self) -> bool:
        return is_dark(self.background)


LIGHT = Theme()
DARK = Theme("#14181e", "#e8ebef", "#62b6f0", "#ff5468")
_BASES = {"light": LIGHT, "dark": DARK}


def checked(typed: object) -> object:
    """The variable as plain JSON, which this takes again. A ValueError names the fault and its fix."""
    table = _table(typed)
    _theme(table)
    return table if set(table) - {"base"} else table.get("base", "light")


def read(typed: object) -> Theme:
    return _theme(_table(typed))


def _theme(table: Mapping[str, Any]) -> Theme:
    given = {key: value for key, value in table.items() if key != "base"}
    background = given.get("background", _BASES[table.get("base", "light")].background)
    # What is not given must suit the background, whichever base was named.
    base = DARK if is_dark(background) else LIGHT
    defaults = {"text": legible(base.text, background, 7), "highlight": legible(base.highlight, background, 3)}
    theme = base._replace(**{**defaults, **given, "background": background, "colours": tuple(given.get("colours", ()))})
    needs = [("text", theme.text, TEXT_CONTRAST), ("highlight", theme.highlight, _SERIES_CONTRAST)]
    for key, colour, least in needs + [("colours", each, _SERIES_CONTRAST) for each in theme.colours]:
        if (found := contrast(colour, background)) < least:
            raise ValueError(
                f"{key}: {colour} can hardly be seen on the background {background}. Their contrast is {found:.2f}, "
                f"and must be at least {least}. Use {legible(colour, background, least)}, or another background."
            )
    return theme._replace(logo=_of_key("logo", logo.load, Path(table["logo"]))) if "logo" in table else theme


def _table(typed: object) -> dict[str, Any]:
    folder = Path()
    if typed is None or typed == "":
        return {}
    if isinstance(typed, str):
        if typed.strip().lower().endswith((".yml", ".yaml", ".json")) and not typed.lstrip().startswith("{"):
            path = _path(folder, typed)
            typed, folder = _parsed(logo.small_file(path, 2**16, "Name the theme's own file.")), path.parent
        elif re.search("[{:=]", typed):
            typed = _parsed(typed)
        else:
            return {"base": _base(typed, " A theme of your own is a table, or the path of a .yml file.")}
    if not isinstance(typed, Mapping):
        raise ValueError(f"{reprlib.repr(typed)} is not light, dark or a table. Write one such as -e {_EXAMPLE}")
    readers = {**_READERS, "logo": lambda value: str(_path(folder, value))}
    table: dict[str, Any] = {}
    for name, value in typed.items():
        key = str(name).lower().replace("colors", "colours")
        if key not in readers:
            raise ValueError(f"{reprlib.repr(name)} is not a key of a theme. {suggestion(key, readers)}")
        if key in table:
            raise ValueError(f"{key} is given twice. Remove one.")
        if value is None:
            raise ValueError(f"{key} has no value. Give one, or remove the key. {_HASH}")
        table[key] = _of_key(key, readers[key], value)
    return {key: value for key, value in table.items() if value != ""}


def _parsed(source: str | bytes) -> object:
    # JSON is nearly YAML, but YAML refuses its tabs and its surrogate pairs.
    with suppress(ValueError, RecursionError):
        return json.loads(source)
    try:
        return yaml_load(source if isinstance(source, bytes) else source.encode(errors="replace"))
    # A bad date or tag is no YAMLError.
    except Exception as error:
        problem = printable(str(getattr(error, "problem", error)), 100)
        fix = _HASH if "#" in str(source) else f"After -e, a space ends a key=value, so write -e {_EXAMPLE}"
        raise ValueError(f"the table is not sound YAML or JSON: {problem}. {fix}") from None


def _of_key(key: str, reader: Callable[[Any], Any], value: object) -> Any:
    try:
        return reader(value)
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None


def _base(value: object, more: str = "") -> str:
    if (name := _line(value).lower()) not in _BASES:
        raise ValueError(f"{reprlib.repr(value)} is not a theme's name. {suggestion(name, _BASES)}{more}")
    return name


def _colour(value: object) -> str:
    if value is None:
        raise ValueError(f"one has no value. {_HASH}")
    found = re.fullmatch(r"#?((?:[0-9a-f]{3}){1,2})", value.strip().lower()) if isinstance(value, str) else None
    if not found:
        raise ValueError(f'{reprlib.repr(value)} is not a colour. Write it in hex and in quotes, such as "#1a2b3c".')
    return "#" + (found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1]))


def _colours(value: object) -> list[str]:
    items = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(items, (list, tuple)) or not 0 < len(items) <= _MOST_COLOURS:
        raise ValueError(f'give a list of 1 to {_MOST_COLOURS} colours, such as ["#0072b2", "#e69f00"].')
    colours = list(map(_colour, items))
    if twice := [each for each in colours if colours.count(each) > 1]:
        raise ValueError(f"{twice[0]} is there twice, so two series would look alike. Remove one.")
    return colours


def _line(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, (str, int, float)):
        raise ValueError(f"expected text, but found {reprlib.repr(value)}. Put it in quotes.")
    return " ".join(str(value).split())


def _font(value: object) -> str:
    # gnuplot writes the name into SVG unescaped, and gives commas and colons a meaning of its own.
    if not re.fullmatch(r"(\w[\w .+-]{0,63})?", name := _line(value)):
        raise ValueError(
            f"{reprlib.repr(value)} is not the name of one font. Give a family such as Liberation Sans, "
            "in up to 64 letters, digits, spaces and . + -"
        )
    return name


def _signature(value: object) -> str:
    if len(line := _line(value)) > _LONGEST_SIGNATURE:
        raise ValueError(f"it has {len(line)} characters. Shorten it to {_LONGEST_SIGNATURE}.")
    return line


def _pixels(least: int, most: int, value: object) -> int:
    found = re.fullmatch(r"([0-9]{1,5})(\.0)? ?(px)?", _line(value))
    if not found or not least <= int(found[1]) <= most:
        raise ValueError(f"{reprlib.repr(value)} is not allowed. Give a number of pixels from {least} to {most}.")
    return int(found[1])


def _path(folder: Path, value: object) -> Path:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError(f"{reprlib.repr(value)} is not a path. Give that of a file.")
    return Path(os.path.abspath(folder / os.path.expanduser(value.strip())))


_READERS: dict[str, Callable[[Any], object]] = {
    "base": _base,
    **dict.fromkeys(("background", "text", "accent", "highlight"), _colour),
    "colours": _colours,
    "font": _font,
    "signature": _signature,
    "chart_width": partial(_pixels, 480, 1600),
    "chart_height": partial(_pixels, 240, 1200),
}

"""The footnote marks that come along when a figure is copied from a datasheet or a review."""

import re

_RAISED = "⁰¹²³⁴-⁹ªºᵃᵇᶜᵈᵉ"
_MARK = (
    rf"⁽?[{_RAISED}](?:[,˒]?[{_RAISED}]){{0,5}}[⁾)]?|[①-⑳❶-❿]"
    r"|\[(?:[Nn]ote )?(?:[0-9]{1,2}(?:, ?[0-9]{1,2}){0,3}|[a-d])\]|\((?:[Nn]ote )?[0-9]{1,2}\)"
    # After a digit, *4 may be a product.
    r"|(?:(?<=.)※|(?<=[A-Za-z])\*)[0-9](?![0-9])|[*∗†‡§¶※]"
)
_MARKS = re.compile(rf"(?:{_MARK})+")
_GOES_ON = re.compile(r" ?[.,'’]?[0-9]")
# Arithmetic, and a first digit that may be the mark's.
_DOUBTFUL = re.compile(r"(?<![0-9.,])10[⁰¹²³⁴-⁹]|^※[0-9]")


def without(typed: str) -> str:
    """A mark that may be something else stays, for the number's reader to refuse: 10⁶, or one amid digits."""

    def dropped(mark: re.Match[str]) -> str:
        return mark[0] if mark.start() and _GOES_ON.match(typed, mark.end()) else " "

    return typed if _DOUBTFUL.search(typed) else " ".join(_MARKS.sub(dropped, typed).split())

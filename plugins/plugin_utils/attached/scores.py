"""scores.csv: the results of 3DMark Storage and SPECworkstation, typed by hand."""

import re
from fractions import Fraction

from ...module_utils.text import printable
from ..result.attached import TypedScore
from ..vocabulary.suggest import suggestion
from . import footnotes, numbers
from .source import DELIMITERS, Source, cells, is_comment, key, quoted

OVERALL = "overall"
THREE_D_MARK, SPEC = "3DMark", "SPEC"
SPEC_WORKLOADS = (
    *("3dsmax", "7zip", "ccx", "cfd", "energy", "handbrake", "icePack"),
    *("maya", "MayaVenice", "MandE", "mcad", "mozillaVS", "namd", "proddev"),
)
ALIKE_WITHIN = Fraction(1, 10)

_MOST_ROWS = 200
_COLUMNS = {
    "tool": ("tool", "benchmark"),
    "workload": ("workload",),
    "fill_pct": ("fillpct", "fill", "fillpercent"),
    "score": ("score",),
}
# A 3DMark score is in the hundreds or thousands and a SPEC ratio near 1, which says what 3,100 and 1,250 mean.
_USUAL = {THREE_D_MARK: (50, 49_999), SPEC: (0.01, 99)}
_WORKLOADS = {
    THREE_D_MARK: {"": OVERALL, OVERALL: OVERALL},
    # The method's source spells HandBrake this way.
    SPEC: {"": OVERALL, OVERALL: OVERALL, "handbreak": "handbrake", **{key(name): name for name in SPEC_WORKLOADS}},
}
_NO_SCORE = re.compile(r"\W*(n\W*a\W*)?", re.IGNORECASE)


def read(source: Source) -> list[TypedScore]:
    lines = source.text().split("\n")
    first, delimiter, head = _header(source, lines)
    rows = [(at, cells(line, delimiter)) for at, line in enumerate(lines[first:], first + 1)]
    rows = [(at, row) for at, row in rows if row and not is_comment(row) and _names(row) != head]
    if len(rows) > _MOST_ROWS:
        raise source.error(f"it has {len(rows):,} rows, and at most {_MOST_ROWS} are read.")
    marks = numbers.decimal_marks((footnotes.without(cell), None) for _, row in rows for cell in row) or set(
        "." * (delimiter == ",")
    )
    found: dict[tuple[str, str, float], list[tuple[int, TypedScore]]] = {}
    for at, row in rows:
        try:
            if score := _row(_by_column(row, head, delimiter), marks):
                test = (key(score["tool"]), key(score["workload"]), score["fill_pct"])
                found.setdefault(test, []).append((at, score))
        except ValueError as problem:
            source.warn(f"{problem} This row is left out.", at)
    scores = []
    for (at, score), *again in found.values():
        if other := next((line for line, its in again if its["score"] != score["score"]), None):
            source.warn(f"line {at} has another score for the same test. Both are left out.", other)
            continue
        scores.append(score)
        if doubt := _unknown(score):
            source.warn(doubt, at)
    if not scores:
        raise source.error("no row has a score that can be used. Type them in the column `score`.")
    return scores


def shown(scores: list[TypedScore]) -> list[TypedScore]:
    """The method's rule: of a test's scores at 0% and 75% full, only the larger where they are within 10% of it."""
    by_test = {(row["tool"], row["workload"], row["fill_pct"]): row for row in scores}
    hidden = []
    for (tool, workload, fill), empty in by_test.items():
        if fill == 0 and (full := by_test.get((tool, workload, 75))):
            low, high = sorted(Fraction(str(row["score"])) for row in (empty, full))
            if high - low <= ALIKE_WITHIN * high:
                hidden.append(full if full["score"] <= empty["score"] else empty)
    return [row for row in scores if row not in hidden]


def _names(row: list[str]) -> list[str]:
    return [next((name for name, forms in _COLUMNS.items() if key(cell) in forms), "") for cell in row]


def _header(source: Source, lines: list[str]) -> tuple[int, str, list[str]]:
    heads = [(at, each, _names(cells(line, each))) for at, line in enumerate(lines[:100], 1) for each in DELIMITERS]
    at, delimiter, head = max(heads, key=lambda found: len(set(found[2]) - {""}))
    wanted = f"The header is {','.join(_COLUMNS)}."
    if len(set(head) - {""}) < 2:
        raise source.error(f"it has no header. {wanted}")
    for name in _COLUMNS:
        if head.count(name) != 1:
            raise source.error(f"the column {name} is {'there twice' if name in head else 'missing'}. {wanted}", at)
    return at, delimiter, head


def _by_column(row: list[str], head: list[str], delimiter: str) -> dict[str, str]:
    padded, at = [*row, *[""] * (len(head) + 1)], head.index("score")
    # Of "1,2" the 2 may have slid into a column of notes.
    slid = (
        delimiter == ","
        and head[at + 1 : at + 2] == [""]
        and all(footnotes.without(cell).isdigit() for cell in padded[at : at + 2])
    )
    if len(row) > len(head) or slid:
        fix = " If a number has a comma in it, write 3100 or 1.2, or quote it." if delimiter == "," else ""
        raise ValueError(f"the cells don't line up with the header.{fix}")
    typed = dict(zip(head, padded))
    # A cell that is nothing but a mark stays, to be refused.
    typed |= {name: footnotes.without(typed[name]) or typed[name] for name in ("fill_pct", "score")}
    # A row of the blank file has its fill. Without one, a cell is missing or the row is something else.
    if not typed["score"] and _fill(typed["fill_pct"]) not in (0, 75):
        raise ValueError(f"{quoted(delimiter.join(row))} is not a tool, a workload, a fill and a score.")
    return typed


def _fill(typed: str) -> Fraction | None:
    """0.75 is refused: it may be a spreadsheet's 75%."""
    found = numbers.readings(typed.removesuffix("%")).values()
    return next((each for each in found if each == 0 or 1 < each <= 100), None)


def _row(typed: dict[str, str], marks: set[str]) -> TypedScore | None:
    if _NO_SCORE.fullmatch(typed["score"]):
        return None
    if not typed["tool"]:
        raise ValueError(f"the tool is missing. Write {THREE_D_MARK} or {SPEC} in every row.")
    tool = next((name for name in _USUAL if key(typed["tool"]).startswith(key(name))), printable(typed["tool"], 40))
    workload = _WORKLOADS.get(tool, {}).get(key(typed["workload"])) or printable(typed["workload"], 40) or OVERALL
    if (fill := _fill(typed["fill_pct"])) is None:
        raise ValueError(f"the fill {quoted(typed['fill_pct'])} is no percentage. Write 0 or 75.")
    usual = _USUAL.get(tool) if tool == SPEC or workload == OVERALL else None
    score = numbers.number(typed["score"], usual, marks)
    low, high = usual or (1e-6, 1e12)
    if not low <= score <= high:
        raise ValueError(f"{typed['score']} is no {tool} score: those lie between {low:g} and {high:g}.")
    return {"tool": tool, "workload": workload, "fill_pct": numbers.for_json(fill), "score": numbers.for_json(score)}


def _unknown(score: TypedScore) -> str | None:
    tool, workload = score["tool"], score["workload"]
    if tool not in _WORKLOADS:
        return f"{tool} is not a tool of the method, so it is listed and not charted. {suggestion(tool, _WORKLOADS)}"
    known = dict.fromkeys(_WORKLOADS[tool].values())
    if workload not in known:
        return f"{tool} has no workload {workload}, so it is listed and not charted. {suggestion(workload, known)}"
    return None

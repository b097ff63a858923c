"""The text that CrystalDiskMark 6 to 9 or KDiskMark saves or copies."""

import re
from typing import NamedTuple

from ...module_utils.text import printable
from ..result.attached import DiskMarkFile, DiskMarkResult
from ..vocabulary.unit_table import size_of
from . import diskmark_programs, footnotes, numbers
from .diskmark_programs import CRYSTALDISKMARK, Program
from .source import Source, quoted

_MOST_RESULTS = 24
_FASTEST_MB_S = 10**6
# Version 6 prints no size for its sequential test, which it runs with DiskSpd's -b128k.
_VERSION_6_SEQUENTIAL_BYTES = 128 * 1024
_SECTION = re.compile(r"\[ ?(read|write|mix) ?\](?: ?read ?([0-9]{1,3}) ?%)?", re.IGNORECASE)
_LIKE_A_RESULT = re.compile(r"(seq|sequential|rnd|random)(?![a-z]).*(\( ?[QT]|B/s|iB\b)", re.IGNORECASE)
_NUMBER = r"[0-9][0-9.,'’ ]{0,20}"
_RESULT = re.compile(
    r"(?P<pattern>seq|sequential|rnd|random) ?(?P<direction>read|write)? ?"
    r"(?:(?P<size>[1-9][0-9]{0,4}) ?(?P<unit>[KM])iB)?"
    r" ?\( ?Q ?= ?(?P<qd>[1-9][0-9]{0,3}) ?[,;] ?T ?= ?(?P<threads>[1-9][0-9]{0,3}) ?\) ?: ?"
    rf"(?P<speed>{_NUMBER})MB/s(?: ?\[ ?(?P<iops>{_NUMBER})IOPS ?\])?",
    re.IGNORECASE,
)
_FOOTER = re.compile(r"(profile|test|mode|date|os|comment|target) ?: ?(.*)", re.IGNORECASE)
_USED = re.compile(r"(?:\[\w: ?| )([0-9]{1,3}(?:[.,][0-9]{1,2})?) ?%")
_ZEROS = re.compile(r"(?<![\w.])(?:0|zeros?)[ _-]?fill|\ball[ _-]?(?:0x00|zero)", re.IGNORECASE)


class Saved(NamedTuple):
    results: list[DiskMarkResult]
    about: DiskMarkFile


def read(source: Source) -> Saved:
    # Text pasted from a forum or a mail may be quoted.
    lines = [" ".join(line.split()).lstrip('>" ')[:400] for line in source.text().split("\n")]
    matches = [match for match in map(_RESULT.match, map(footnotes.without, lines)) if match]
    marks = numbers.decimal_marks((match[part] or "", None) for match in matches for part in ("speed", "iops"))
    footers: dict[str, str] = {}
    results: list[DiskMarkResult] = []
    program, section, mix_read_pct, zeros = diskmark_programs.without_banner(lines), None, None, False
    for at, line in enumerate(lines, 1):
        if banner := diskmark_programs.of_banner(line):
            if results:
                source.warn("a second result starts here, and is left out. Give it its own file.", at)
                break
            # What stands above the banner is the user's own.
            program, zeros = banner, False
            if program.refusal:
                raise source.error(program.refusal, at)
        elif heading := _SECTION.match(line):
            section = heading[1].lower()
            mix_read_pct = int(heading[2]) if heading[2] else mix_read_pct
        elif footer := _FOOTER.match(line):
            footers[footer[1].lower()] = printable(footer[2], 200)
        elif line.startswith("["):
            section = None
        elif _LIKE_A_RESULT.match(line):
            try:
                results.append(_result(source, program, footnotes.without(line), at, section, marks))
            except ValueError as problem:
                source.warn(f"{problem} This line is left out.", at)
        # Not only in the footer, whose lines a mail may have wrapped.
        zeros |= bool(_ZEROS.search(line)) and not line.lower().startswith(("comment", "target"))
    _check_count(source, results, program.version)
    if program.misses_threads and any(row["threads"] > 1 and row["bw_bytes_s"] for row in results):
        source.warn("KDiskMark before 3.3.0 leaves out half of a test's threads, so a result with several is too low.")
    stated = zeros if zeros or program.says_zeros_after in footers else None
    used = _USED.search(footers.get("test" if program.name == CRYSTALDISKMARK else "target", ""))
    about: DiskMarkFile = {
        "file": source.name,
        "tool": program.name,
        "zeros": stated,
        "version": program.version,
        "profile": footers.get("profile"),
        "test": footers.get("test"),
        "mode": footers.get("mode"),
        "date": footers.get("date"),
        "os": footers.get("os"),
        "comment": footers.get("comment"),
        "mix_read_pct": mix_read_pct,
        "used_pct": numbers.for_json(numbers.number(used[1])) if used else None,
    }
    return Saved([{**row, "zeros": stated} for row in results], about)


def _check_count(source: Source, results: list[DiskMarkResult], version: str | None) -> None:
    if not any(row["bw_bytes_s"] for row in results):
        what = (
            "it has no result in it"
            if version
            else "it is not CrystalDiskMark's text or KDiskMark's, which *.txt is for"
        )
        raise source.error(f"{what}. Run the tests, and choose File, Save (text).")
    if len(results) > _MOST_RESULTS:
        raise source.error(f"it has {len(results)} results, more than one run gives. Give each run its own file.")
    reads, writes = ([row for row in results if row["direction"] == way] for way in ("read", "write"))
    if len(reads) != len(writes) and not source.problems:
        source.warn(f"it has {len(reads)} read and {len(writes)} write results. Is it cut short?")


def _result(
    source: Source, program: Program, line: str, at: int, section: str | None, marks: set[str]
) -> DiskMarkResult:
    match = _RESULT.match(line)
    if not match or not (match["size"] or match["pattern"].lower() == "sequential"):
        raise ValueError(f"{quoted(line)} is not a result as {program.name} writes it.")
    if not (direction := match["direction"] or section):
        raise ValueError("no [Read], [Write] or [Mix] stands above this result.")
    block = _VERSION_6_SEQUENTIAL_BYTES
    if match["size"]:
        block = int(match["size"]) * int(size_of(match["unit"].upper() + "iB"))
    # The program itself writes three decimals after a point.
    speed = numbers.number(match["speed"], marks=marks or ("." if "," not in match["speed"] else ""))
    if speed > _FASTEST_MB_S:
        raise ValueError(f"{match['speed'].strip()} MB/s is no drive's speed.")
    stated = numbers.readings(match["iops"] or "").values()
    if stated and not any(
        abs(iops * block - speed * program.megabyte) <= speed * 10**4 + block + 1000 for iops in stated
    ):
        source.warn("the MB/s and the IOPS disagree, so the file was edited. The MB/s are shown.", at)
    return {
        "file": source.name,
        "pattern": "seq" if match["pattern"][0] in "sS" else "rnd",
        "block_bytes": block,
        "qd": int(match["qd"]),
        "threads": int(match["threads"]),
        "direction": direction.lower(),
        # A test that was not run is saved as 0.
        "bw_bytes_s": round(speed * program.megabyte) or None,
        "tool": program.name,
        "zeros": None,
    }

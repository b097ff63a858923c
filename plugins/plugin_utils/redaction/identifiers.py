"""What names a run's drive, its bench and its user."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypedDict

from ...module_utils.errors import UserError
from ...module_utils.fio_output import MAX_OUTPUT_BYTES, chunks
from ..result.folder import Result
from . import dumps
from .common_words import words

_LONGEST = 1024
_HOME = re.compile(r"/(?:home|Users|run/media|media)/([^/]+)")
_BOOT_NAME = re.compile(r"hostname=([\w.-]+)|\bip=(?:[^:\s]*:){4}([\w.-]+)")


class Identifiers(TypedDict):
    id: str
    bench: str
    method: str
    serials: list[str]
    # WWNs, EUIs and GUIDs, as hex digits.
    wwns: list[str]
    # Users, other names of the bench, and the name of the result's folder.
    names: list[str]
    paths: list[str]
    # The words of its phases and hardware. A name that is one of these is not removed from them.
    own_words: list[str]


def of_result(result: Result) -> Identifiers:
    manifest = result.manifest
    drive, facts, variables = manifest["drive"], manifest["host"]["facts"], manifest["variables"]
    request = drive["request"] if isinstance(drive.get("request"), dict) else {}
    serials, wwns = [drive.get("serial"), request.get("serial")], []
    below = drive["file_system"]["drives"] if "file_system" in drive else []
    serials += [each.get("serial") for each in below]
    for name, printed in _dumps(result):
        serials += dumps.serials(name, printed)
        wwns += dumps.wwns(name, printed)
    places = (result.path, result.path.resolve(), drive.get("path"), request.get("path"), variables.get("tools_fio"))
    paths = [path for path in _texts([*places, request.get("directory")]) if path.startswith(("/", "~"))]
    names = [user for path in paths for user in _HOME.findall(path)]
    names += ["".join(found) for found in _BOOT_NAME.findall(str(facts.get("cmdline")))]
    # The key ends in a hash of the serial or the path.
    names += _texts([drive.get("key")])
    # A folder that is named after the drive or the method tells no more than the report does.
    if not words(result.path.name) <= words(variables.get("drive_name"), drive.get("model"), result.method.get("name")):
        names.append(result.path.name)
    hardware = [facts.get(key) for key in ("cpu_model", "board", "bios", "distribution", "architecture")]
    phases = [phase["name"] for phase in result.method["phases"]]
    return {
        "id": manifest["id"],
        "bench": manifest["bench"],
        "method": manifest["method"]["name"],
        "serials": _texts(serials),
        "wwns": _texts(wwns),
        "names": _texts(names),
        "paths": paths,
        "own_words": sorted(words(*phases, *hardware, drive.get("model"), drive.get("firmware"))),
    }


def _dumps(result: Result) -> Iterator[tuple[str, str]]:
    """Damaged ones too: what they name must go all the same."""
    for name in result.verdicts:
        if dumps.is_known(name):
            with suppress(UserError):
                yield name, b"".join(chunks(result.path / name, MAX_OUTPUT_BYTES)).decode(errors="replace")


def _texts(values: Iterable[object]) -> list[str]:
    return sorted({str(value).strip("\0 \t")[:_LONGEST] for value in values if value is not None} - {""})

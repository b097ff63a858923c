"""Where a variable comes from: whether it was meant for us, and which line of the inventory sets it."""

import difflib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from ..vocabulary.settings import PREFIXES, VARIABLES

_LARGEST_FILE = 2**20
# Other words for what decides which drive is erased, and what is done to it. To ignore one could cost data.
_RISKY = re.compile(
    r"drive_(serial|sn$|ns|namespace|path|allow|data_?loss|purge|spare|iu$|read[_-]?only|ro$|dir(ectory|$)|folder)"
    r"|host_(tun(e|ing)|(allow_)?reboot(_ok|$))|run_(resum|give|scale$|(only|skip)(ped|_phase))"
)
# A letter away from one of ours, on purpose: _drive_serial, drive2_serial.
_DELIBERATE = re.compile(r"_|[a-z]+[0-9]|driver_(name|path)$")
# As near, and as likely to be the user's own. To ignore one costs nothing but a label.
_COMMON = ("report_name",)


def meant_for_us(name: str) -> bool:
    """Whether a name is one of ours, or so near to one that it is taken for a typo."""
    if not name.lower().startswith(PREFIXES):
        # The slip may be in the prefix. Only those that steer a run count, since result_dir is a common name.
        steering = (ours for ours in VARIABLES if ours.startswith(("drive_", "host_", "run_")))
        return not _DELIBERATE.match(name) and any(_slips(name) & _slips(ours) for ours in steering)
    if name in _COMMON:
        return False
    prefix, _, rest = name.lower().partition("_")
    siblings = [ours.partition("_")[2] for ours in VARIABLES if ours.startswith(prefix)]
    near = difflib.get_close_matches(rest, siblings, cutoff=0.84) or any(_slips(rest) & _slips(s) for s in siblings)
    return bool(near or _RISKY.match(name.lower()))


@cache
def _slips(name: str) -> set[str]:
    """Two names share one of these if a letter is missing, added, wrong or out of place."""
    letters = name.lower().replace("_", "")
    return {letters[:at] + letters[at + 1 :] for at in range(len(letters) + 1)}


def where(name: str, inventory_sources: Iterable[str]) -> str:
    """`FILE, line N: ` if exactly one line of the inventory sets the name, and nothing otherwise."""
    sets_it = re.compile(rf"^[^#;]*(?<!\w){re.escape(name)}['\"]?\s*[:=]")
    found = [
        f"{path}, line {number}: "
        for path in dict.fromkeys(_files(inventory_sources))
        for number, line in enumerate(path.read_text(errors="replace").splitlines(), 1)
        if sets_it.search(line)
    ]
    return found[0] if len(found) == 1 else ""


def _files(sources: Iterable[str]) -> Iterator[Path]:
    for source in map(Path, sources):
        paths = source.rglob("*") if source.is_dir() else [source, *source.parent.glob("*_vars/**/*")]
        yield from (path for path in paths if path.is_file() and path.stat().st_size <= _LARGEST_FILE)

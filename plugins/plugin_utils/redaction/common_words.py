"""The words that results use anyway. A bench may be called `read` or `fill`, and those must survive elsewhere."""

import re
from functools import cache

from ..method.load import BUILT_IN
from ..vocabulary.templates import TEMPLATES

# Of CrystalDiskMark's text, a power analyser's header, and fio's and our own messages.
_OTHERS = """
crystaldiskmark hiyohiyo profile default peak real world mix test mode admin date os windows comment x64 sequential
time timestamp power voltage current tot total sum rail avg mv ma mw uv ua uw ns us ms watts volts amps
ssd nvme sata disk device file kernel error bench host root user data raw result results attached
"""


def words(*texts: object) -> set[str]:
    """Of `rnd_write`, the whole and both parts."""
    text = " ".join(str(each) for each in texts if each).lower()
    return {*re.findall(r"[^\W_]+", text), *re.findall(r"\w+(?:-\w+)*", text)}


@cache
def of_product() -> frozenset[str]:
    files = [*BUILT_IN.glob("*.yml"), *(TEMPLATES / "attached").iterdir()]
    return frozenset(words(_OTHERS, *(file.read_text(encoding="utf-8") for file in files)))

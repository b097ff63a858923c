"""What identifies by its look alone, whichever drive or bench it is of. Each takes time linear in the text."""

import ipaddress
import re

_PLAIN = r"""[^\s"'`“”<>|,;:()\[\]]"""
# A path goes on past a few words if they lead to another of its parts. "I/O" and "MB/s" are none.
_SPACED = (
    r"""(?:[ ][^\s"'`“”<>|,;:/\\]{1,40}){1,3}?"""
    r"(?:(?<![ ]I)[/\\](?!s\b)|\.(?:tar\.gz|img)\b)"
)
PATH_END = rf"(?:{_PLAIN}|[:'](?=\w)|{_SPACED})*(?<![.])"
PATH_START = r"(?<![A-Za-z0-9_.)\]%*</\\])(?:(?:file://)?/(?=[\w.])|~[\w.-]{0,32}/|[a-z]:(?:\\|/(?!/))|\\\\(?=\w))"
# The same on every bench.
SYSTEM_PATH = re.compile(
    r"/dev/(nvme\d+(c\d+)?(n\d+)?|[sv]d[a-z]+|loop\d+|dm-\d+|null|zero)(p?\d+)?|/proc/(\d+|self)/fd/\d+"
    r"|/(sys|etc|run/ssdlab-oltp)(/[\w:.*/-]*)?|/var/lib/ssdlab/runs|/usr/(local/)?s?bin/fio"
)
RUN_ID = r"(?<![0-9])\d{8}-\d{6}-"
RECORD = re.compile(r"/(manifest\.json|method\.yml|plan\.json|journal\.jsonl|SHA256SUMS)$|\.tar\.gz$")

LABEL = (
    r"(?<![a-z0-9])(?:serial(?:[ _]?(?:number|num|no\.?))?|s/?n|wwn|wwid|eui64|nguid|host[ _]?name|computer(?:[ ]name)?"
    r"""|user[ _]?name)["']?[ \t]{0,40}[:=][ \t]{0,40}["']?"""
)
LABELLED = r"""[^\s"',;()]+(?<![.])"""

_HOST = r"(?:[a-z0-9-]{1,63}\.)"
ADDRESS = "|".join(
    (
        # A UUID; a MAC address, or an EUI or a WWN in pairs; the names that Linux and NVMe give to drives.
        r"(?<![0-9a-f])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        r"(?<![0-9a-z])[0-9a-f]{2}(?:(?::[0-9a-f]{2}){5,}|(?:-[0-9a-f]{2}){5,})(?![0-9a-z])",
        r"(?<![0-9a-z])(?:(?:eui\.|naa\.|wwn-0x|enx)[0-9a-f]{12,}|0x5[0-9a-f]{15}\b|nqn\.\d{4}[\w.:-]+)",
        # A login or a mail address; a host on a private network.
        r"(?<![\w.+-])[a-z][\w.+-]{0,63}@(?:[a-z][\w-]*(?:\.[\w-]+)*|\d+(?:\.\d+){3})",
        rf"(?<![a-z0-9.-]){_HOST}{{1,8}}(?:local|localdomain|lan|home|internal|intranet|corp|arpa)(?![a-z0-9_]|\.\w)",
    )
)
PUBLIC_HOST = (
    rf"(?<![a-z0-9.-]){_HOST}{{2,8}}"
    r"(?:com|net|org|edu|gov|info|io|dev|eu|de|uk|fr|nl|ch|se|ru|us|ca|au|kr|jp|cn|tw)(?![a-z0-9_]|\.\w)"
)
IP = (
    r"(?<![0-9a-z.])\d{1,3}(?:\.\d{1,3}){3}(?![0-9a-z]|\.\d)"
    r"|(?<![0-9a-z])(?:[0-9a-f]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]{1,4})(?![0-9a-z])"
)


def is_ip(text: str) -> bool:
    """A time of day, a PCI address and fio's list of percentiles look much the same."""
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return ":" not in text or bool(re.search(r"::|\w{4}", text))

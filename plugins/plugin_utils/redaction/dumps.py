"""Where nvme-cli, smartctl and hdparm print a drive's identifiers."""

import re

_KNOWN = re.compile(
    r"raw/drive/(before|after)-(id-ctrl\.json|id-ns\.json|smart-log\.json|smartctl\.json|hdparm\.txt)(\.gz)?"
)
# `vs` is the maker's own bytes, which may hold anything.
IDENTIFYING_KEYS = frozenset(
    {"sn", "serial_number", "subnqn", "nguid", "eui64", "fguid", "uuid", "wwn", "logical_unit_id", "vs"}
)
HDPARM_LINE = re.compile(r"^(.*(?:Serial Num|WWN Device Identifier|Unique ID)[^:\n]*:[ \t]*)(\S.*)$", re.MULTILINE)

# Read by pattern, so that a dump that is no valid JSON gives up its identifiers too.
_SERIAL = re.compile(r'"(?:sn|serial_number)"\s*:\s*"([^"]*)"')
_HEX = re.compile(r'"(?:nguid|eui64|fguid|uuid|logical_unit_id)"\s*:\s*"(?:0x)?([0-9a-fA-F-]{16,36})"')
_SMARTCTL_WWN = re.compile(r'"naa"\s*:\s*(\d{1,2}),\s*"oui"\s*:\s*(\d{1,8}),\s*"id"\s*:\s*(\d{1,11})')


def is_known(name: str) -> bool:
    return bool(_KNOWN.fullmatch(name))


def serials(name: str, printed: str) -> list[str]:
    if "hdparm" in name:
        return [value for label, value in HDPARM_LINE.findall(printed) if "Serial" in label]
    return _SERIAL.findall(printed)


def wwns(name: str, printed: str) -> list[str]:
    if "hdparm" in name:
        found = [value.strip() for label, value in HDPARM_LINE.findall(printed) if "WWN" in label]
    else:
        found = [value.replace("-", "") for value in _HEX.findall(printed)]
        found += [f"{int(naa):x}{int(oui):06x}{int(own):09x}" for naa, oui, own in _SMARTCTL_WWN.findall(printed)]
    # A drive that has none prints zeros.
    return [each.lower() for each in found if re.fullmatch(r"([0-9a-fA-F]{16}){1,2}", each) and each.strip("0")]

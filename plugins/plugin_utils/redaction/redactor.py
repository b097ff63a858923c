"""A result's records and figures without the identifiers of any of the given runs. Numbers and keys never change."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from ...module_utils.records.manifest import Manifest
from ..method import fingerprint
from ..result.attached import AttachedFile
from ..result.summary import Summary
from ..vocabulary.schema import Spec
from . import dumps
from .identifiers import Identifiers
from .names import GONE, Author
from .scrubber import Scrubber

Data = TypeVar("Data")

_EMPTIED = dumps.IDENTIFYING_KEYS | {"serial", "file_system_uuid", "leftover_uuid", "hostname"}
# The names of jobs and files, on which other records depend on these to the letter.
_KEPT = frozenset({"jobname", "section", "sections", "judged", "job", "output", "counters", "bw", "iops", "clat"})
_TYPED = frozenset({"drive_name", "run_notes", "tools_fio", "comment", "source"})
_PROSE = frozenset({"title", "summary", "assumed", "label", "author", "url", "revision", "message", "reason", "why"})
_LONGEST = {"title": 120, "label": 200}
# A version such as 1.2.0.4 is no address.
_VERSIONS = frozenset({"version", "firmware", "firmware_version", "fr", "bios", "kernel"})
# The others tell which disk the bench boots from, and its place in a network.
_TUNING_OPTION = re.compile(
    r"((intel_|amd_)?iommu|nvme|nvme_core|ahci|libata|pci|pcie_\w+|mitigations|nosmt|isolcpus|nohz(_full)?|rcu_nocbs"
    r"|idle|processor|intel_idle|(intel|amd)_pstate|transparent_hugepage|preempt|ro|rw|quiet)([.=].*)?"
)


class Redactor:
    def __init__(self, everyone: Sequence[Identifiers]) -> None:
        self.scrubber = Scrubber(everyone)

    def text(self, text: str) -> str:
        """A message."""
        return self.scrubber.text(text, Author.PRODUCT)

    def typed(self, text: str) -> str:
        """What a user wrote, where even a common word may be the bench's name."""
        return self.scrubber.text(text, Author.USER)

    def record(self, data: Data) -> Data:
        """A plan, journal lines, or any other JSON."""

        def value(key: str, text: str) -> str | None:
            return None if key in _EMPTIED else text if key in _KEPT else self._value(key, text)

        return _mapped(data, "", value)

    def manifest(self, manifest: Manifest) -> Manifest:
        new, method = self.record(manifest), manifest["method"]["name"]
        new["id"] = self.scrubber.run_id(manifest["id"], manifest["bench"], method)
        new["bench"] = self.scrubber.bench(manifest["bench"])
        new["method"]["name"] = self.scrubber.method_name(method)
        new["variables"] |= {
            name: value for name, value in manifest["variables"].items() if name in fingerprint.VARIABLES
        }
        new["drive"]["serial"] = None
        if "key" in new["drive"]:
            new["drive"]["key"] = GONE
        if isinstance(cmdline := manifest["host"]["facts"].get("cmdline"), str):
            options = f"{cmdline} ".partition(" -- ")[0].split()
            kept = (each for each in options if _TUNING_OPTION.fullmatch(each.strip('"').replace("-", "_")))
            new["host"]["facts"]["cmdline"] = self.scrubber.names.replaced(" ".join(kept), Author.TOOL)
        new["redacted"] = True
        return new

    def method(self, method: Spec) -> Spec:
        """Only its words for people change, so its fingerprint holds."""

        def shown(table: Spec, keys: frozenset[str]) -> Spec:
            return {key: _mapped(value, key, prose) if key in keys else value for key, value in table.items()}

        def prose(key: str, text: str) -> str:
            cleaned = self.text(text) if key in _PROSE else text
            # A stand-in may be longer than a name, and a text to run has a limit.
            return cleaned[: max(len(text), _LONGEST.get(key, 2000))]

        new = shown(method, fingerprint.METHOD_PRESENTATION)
        if "name" in method:
            new["name"] = self.scrubber.method_name(str(method["name"]))
        return new | {"phases": [shown(phase, fingerprint.PHASE_PRESENTATION) for phase in method["phases"]]}

    def summary(self, summary: Summary) -> Summary:
        renamed = self.attachment_names(summary["attached"]["files"])
        changed = sorted((old for old, new in renamed.items() if old != new), key=len, reverse=True)

        def value(key: str, text: str) -> str:
            if key == "file" and text in renamed:
                return renamed[text]
            for old in changed if "attached/" in text else ():
                text = text.replace(f"attached/{old}", f"attached/{renamed[old]}")
            return self._value(key, text)

        new = _mapped(summary, "", value)
        new["method"]["name"] = self.scrubber.method_name(summary["method"]["name"])
        # Unless the user gave one, the name is the model and the capacity.
        model, name = summary["drive"]["model"] or "", summary["drive"]["name"]
        is_ours = model and re.fullmatch(rf"{re.escape(model)} [\d.]+ [MGT]B", name)
        new["drive"]["name"] = self.text(name) if is_ours else self.typed(name)
        return new

    def file_name(self, name: str) -> str:
        stem, ending = os.path.splitext(name)
        return self.typed(stem) + self.text(ending)

    def attachment_names(self, files: Sequence[AttachedFile]) -> dict[str, str]:
        """The new name of each. They stay distinct and in order, since a comparison takes the first among equals."""
        # Any other kind has a fixed name.
        free = sorted(each["file"] for each in files if each["kind"] in (None, "crystaldiskmark"))
        names = [self.file_name(name) for name in free]
        if names != sorted(set(names)):
            names = [f"{at:03d}-{name}" for at, name in enumerate(names, 1)]
        return {each["file"]: each["file"] for each in files} | dict(zip(free, names))

    def _value(self, key: str, text: str) -> str:
        if key == "fingerprint":
            return text
        if key in _VERSIONS:
            return self.scrubber.names.replaced(text, Author.PRODUCT)
        if key in _TYPED:
            return self.typed(text)
        # One word alone is a value that code compares, such as a status or a phase.
        return self.scrubber.text(text, Author.PRODUCT if key in _PROSE or " " in text else Author.TOOL)


def _mapped(data: Data, key: str, change: Callable[[str, str], str | None]) -> Data:
    """A copy in which each text is changed, given the nearest key above it."""
    new: Any = data
    if isinstance(data, str):
        new = change(key, data)
    elif isinstance(data, list):
        new = [_mapped(item, key, change) for item in data]
    elif isinstance(data, dict):
        new = {name: _mapped(item, name, change) for name, item in data.items()}
    return cast(Data, new)

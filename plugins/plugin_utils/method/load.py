"""Turns a method file into checked data that is complete in itself."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from ...module_utils.errors import UserError
from ...module_utils.text import printable
from ..vocabulary.schema import Spec
from ..vocabulary.suggest import suggestion
from . import coherence, document, schema, validate
from .job import as_method
from .job import text as job_text
from .job.section import JobError

BUILT_IN = Path(__file__).resolve().parents[3] / "methods"
TOO_LONG = (
    f"with every `like` and alias written out, the method is over {document.WRITTEN_OUT.bytes // 2**20} MiB or "
    f"{document.WRITTEN_OUT.values:,} values, which is more than a result can hold. Copy less, with `without`, or "
    "split it into several methods."
)
_YAML = (".yml", ".yaml", ".json")
_MERGED_KEYS = ("workload", "fio")


class _Dumper(yaml.SafeDumper):
    def text(self, value: str) -> yaml.ScalarNode:
        """Outside double quotes, Unicode's own line breaks would come back as spaces."""
        style = '"' if re.search("[\x85\u2028\u2029]", value) else "|" if "\n" in value else None
        return self.represent_scalar("tag:yaml.org,2002:str", value, style)


_Dumper.add_representer(str, _Dumper.text)


@dataclass(frozen=True)
class Method:
    data: Spec
    # The fio job file that it was made from, as it was saved.
    original: bytes | None = None

    def as_yaml(self) -> str:
        return "---\n" + yaml.dump(
            self.data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120
        )


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.yml"))


def find(name_or_path: str) -> Method:
    """A built-in method by name, or a file by its path."""
    if name_or_path in built_in_names():
        return _built_in(name_or_path)
    path = Path(name_or_path).expanduser()
    if not path.is_file():
        raise UserError(
            f"run_method: {name_or_path} is neither a built-in method nor a file. "
            f"{suggestion(path.stem, built_in_names())}"
        )
    return from_file(path)


def from_file(path: Path) -> Method:
    try:
        with path.open("rb") as file:
            content = file.read(document.TYPED.bytes + 1)
    except OSError as error:
        raise UserError(f"{path} can't be read: {error.strerror}.") from None
    text = content.decode(json.detect_encoding(content), "replace")
    if path.suffix.lower() != ".fio" and (path.suffix.lower() in _YAML or not job_text.looks_like_one(text)):
        return parse(content, str(path))
    if len(content) > document.TYPED.bytes:
        raise UserError(f"{path} is over {document.TYPED.bytes // 2**20} MiB, the limit for a job file. Split it.")
    try:
        made = as_method.method(text, path.name)
    except JobError as error:
        raise UserError(printable(f"{path}, {error}")) from None
    return Method(checked(document.Document(str(path), made)).data, content)


def parse(content: str | bytes, origin: str) -> Method:
    return checked(document.read(content, origin))


def checked(typed: document.Document) -> Method:
    version = typed.data.get("format_version") if isinstance(typed.data, dict) else None
    if isinstance(version, int) and version > schema.FORMAT_VERSION:
        raise typed.error(
            ["format_version"], f"this needs a release of ssdlab.bench that reads method format {version}. Upgrade."
        )
    validate.check(typed, schema.METHOD)
    resolved = document.Document(typed.origin, _resolve(typed), typed.root)
    coherence.check(resolved)
    return Method(resolved.data)


@cache
def _built_in(name: str) -> Method:
    return from_file(BUILT_IN / f"{name}.yml")


def _resolve(typed: document.Document) -> Spec:
    phases: list[Spec] = []
    size = 0
    for number, phase in enumerate(typed.data["phases"]):
        base = _trimmed(typed, number, _base(typed, number, phases) if "like" in phase else {})
        merged = {key: {**base[key], **phase[key]} for key in _MERGED_KEYS if key in base and key in phase}
        own = {key: value for key, value in phase.items() if key not in ("like", "without")}
        phases.append(_unshared({"name": phase["name"], "title": phase["name"], **base, **own, **merged}))
        # Copies could otherwise grow to gigabytes. Python writes a value in at most twice the room that YAML takes.
        size += len(repr(phases[-1]))
        if size > 2 * document.WRITTEN_OUT.bytes:
            raise typed.error(["phases", number], TOO_LONG)
    method = {"format_version": schema.FORMAT_VERSION, "name": typed.data["name"], "title": typed.data["name"]}
    return {**method, **_unshared(typed.data | {"phases": []}), "phases": phases}


def _base(typed: document.Document, number: int, earlier: list[Spec]) -> Spec:
    place = ["phases", number, "like"]
    method, _, wanted = typed.data["phases"][number]["like"].rpartition("/")
    if method and method not in built_in_names():
        raise typed.error(place, f"{method} is not a built-in method. {suggestion(method, built_in_names())}")
    phases = {phase["name"]: phase for phase in (_built_in(method).data["phases"] if method else earlier)}
    if wanted not in phases:
        where = f"a phase of {method}" if method else "an earlier phase"
        raise typed.error(place, f"{wanted} is not {where}. {suggestion(wanted, phases)}")
    own, names = typed.data["phases"][number], [phase["name"] for phase in earlier]
    lacking = [name for name in phases[wanted].get("needs", []) if name not in names]
    if lacking and "needs" not in (*own, *own.get("without", [])):
        raise typed.error(
            place,
            f"{own['like']} needs a phase called {lacking[0]}, and none comes before this one. "
            f"Add it with `like: {method}/{lacking[0]}`, or give this phase its own `needs`.",
        )
    return phases[wanted]


def _trimmed(typed: document.Document, number: int, base: Spec) -> Spec:
    unwanted = typed.data["phases"][number].get("without", [])
    for key in unwanted:
        if key not in base:
            fix = suggestion(key, base) if base else "Add `like`, or remove this."
            raise typed.error(["phases", number, "without"], f"no {key} is copied here. {fix}")
    return {key: value for key, value in base.items() if key not in unwanted}


def _unshared(value: Any) -> Any:
    """A copy in which no two places are one object, so that it is written out without aliases."""
    if isinstance(value, dict):
        return {key: _unshared(item) for key, item in value.items()}
    return [_unshared(item) for item in value] if isinstance(value, list) else value

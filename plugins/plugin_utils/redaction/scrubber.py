"""Takes identifiers out of a text: run ids, paths and addresses by their look, and the rest by name."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from . import patterns, spellings
from .identifiers import Identifiers
from .names import BENCH, GONE, Author, Names

_PATH = "PATH"
_KEPT_TEXTS, _LONGEST_KEPT = 2**14, 1000


class Scrubber:
    def __init__(self, everyone: Sequence[Identifiers]) -> None:
        benches = list(dict.fromkeys(each["bench"] for each in everyone))
        self._benches = {name: f"{BENCH}-{at}" if benches[1:] else BENCH for at, name in enumerate(benches, 1)}
        self.names = Names(everyone, self._benches)
        self._ids: dict[tuple[str, str], str] = {}
        self._taken: Counter[str] = Counter()
        for each in everyone:
            self.run_id(each["id"], each["bench"], each["method"])
        self._by_old_id = {old.lower(): new for (old, _), new in self._ids.items() if re.match(patterns.RUN_ID, old)}
        known_paths = spellings.any_of(path.lower() for each in everyone for path in each["paths"])
        run_id = rf"(?:{spellings.any_of(self._by_old_id)})(?![\w-])|{patterns.RUN_ID}[\w-]+(?:\.(?!tar\.gz)[\w-]+)*"
        self._run_id = re.compile(run_id, re.IGNORECASE)
        looks = {
            "path": rf"(?:(?<![a-z0-9]){known_paths}|{patterns.PATH_START}){patterns.PATH_END}",
            "run": run_id,
            "address": patterns.ADDRESS,
            "host": patterns.PUBLIC_HOST,
            "ip": patterns.IP,
            "labelled": rf"(?P<label>{patterns.LABEL}){patterns.LABELLED}",
        }
        self._looks = re.compile("|".join(f"(?P<{kind}>{look})" for kind, look in looks.items()), re.IGNORECASE)
        # A result says the same few things thousands of times.
        self._remembered = lru_cache(_KEPT_TEXTS)(self._scrubbed)

    def bench(self, name: str) -> str:
        return self._benches.get(name, BENCH)

    def method_name(self, name: str) -> str:
        """It names folders, and must stay fit for that."""
        cleaned = self.names.replaced(name, Author.PRODUCT)
        is_fit = cleaned == name and re.fullmatch(r"\w{1,64}", name, re.ASCII)
        return name if is_fit else re.sub(r"[^a-z0-9_]", "_", cleaned.lower())[:64]

    def run_id(self, old: str, bench: str, method: str) -> str:
        if (old, bench) not in self._ids:
            started = re.match(patterns.RUN_ID, old, re.ASCII)
            new = f"{started[0] if started else ''}{self.bench(bench)}-{self.method_name(method)}"
            self._taken[new] += 1
            self._ids[old, bench] = new if self._taken[new] == 1 else f"{new}-{self._taken[new]}"
        return self._ids[old, bench]

    def text(self, text: str, author: Author) -> str:
        return (self._remembered if len(text) <= _LONGEST_KEPT else self._scrubbed)(text, author)

    def _scrubbed(self, text: str, author: Author) -> str:
        """In one pass, so that no stand-in is taken for a name."""
        parts, done = [], 0
        for found in self._looks.finditer(text):
            if (stand_in := self._stand_in(found, author)) is not None:
                parts += [self.names.replaced(text[done : found.start()], author), stand_in]
                done = found.end()
        return "".join([*parts, self.names.replaced(text[done:], author)])

    def _stand_in(self, found: re.Match[str], author: Author) -> str | None:
        match found.lastgroup:
            case "path":
                return self._path(found[0])
            case "run":
                return self._new_id(found[0])
            case "labelled":
                return found["label"] + self.names.stand_in(found[0].removeprefix(found["label"]))
            case "ip" if not patterns.is_ip(found[0]):
                return None
            # A method's link to its source.
            case "host" if author is not Author.USER and found.string.endswith("://", 0, found.start()):
                return None
        return self.names.stand_in(found[0])

    def _path(self, path: str) -> str:
        """A run's id and a record's name stay, since they say what a message is about."""
        if patterns.SYSTEM_PATH.fullmatch(path):
            return self.names.replaced(path, Author.TOOL if path.startswith(("/dev", "/proc")) else Author.PRODUCT)
        run, record = self._run_id.search(path), patterns.RECORD.search(path)
        return _PATH + (f"/{self._new_id(run[0])}" if run else "") + (record[0] if record else "")

    def _new_id(self, old: str) -> str:
        if old in self._taken:
            return self._by_old_id.get(old.lower(), old)
        return self._by_old_id.get(old.lower()) or f"{old[: len('20260101-000000-')]}{GONE}"

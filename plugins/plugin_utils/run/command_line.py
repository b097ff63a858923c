"""The command that the user typed: words that Ansible would drop from it, and a safe form of it to suggest."""

import argparse
import json
import os
import re
import shlex
from collections.abc import Iterable, Sequence

from ansible.parsing.quoting import unquote
from ansible.parsing.splitter import split_args

from ...module_utils.errors import UserError
from ..vocabulary.settings import PREFIXES

_SECRET = re.compile(r"(pass|password|passphrase|secret|token|key)['\"]?\s*[=:]", re.IGNORECASE)
HIDDEN = "(secret)"
_NOTIFY = "run_notify_url"
_NOT_PASSED_ON = (f"{_NOTIFY}=", "run_resume=", "run_give_up=", "run_restart=", "drive_allow_data_loss=")


def require_whole(extra_vars: Iterable[str]) -> None:
    """Ansible splits `-e name=value` at each space, and drops every piece that has no `=`."""
    for text in filter(_is_pairs, extra_vars):
        words = split_args(text)
        dropped = [word for word in words if "=" not in word[1:]]
        if dropped and any(word.startswith(PREFIXES) for word in words):
            shown = (shlex.quote(text), repr(" ".join(dropped)), _quoted(text))
            typed, lost, meant = map(without_addresses, shown) if _NOTIFY in text else shown
            raise UserError(f"-e {typed}: Ansible splits this at each space, and drops {lost}. Write it as: -e {meant}")


def without_addresses(text: str) -> str:
    return re.sub(r"https?://[^\s'\"]+", HIDDEN, text, flags=re.IGNORECASE)


def suggested(argv: Sequence[str], variable: str, run_id: str, read_only: bool = False) -> str:
    """The same command for one named run alone, so that it does nothing once that run is gone."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-e", "--extra-vars", action="append", default=[])
    typed, rest = parser.parse_known_args(argv[1:])
    pieces = [piece for text in typed.extra_vars for piece in (split_args(text) if _is_pairs(text) else [text])]
    passed_on = (_without_notify_url(piece) for piece in pieces if not piece.startswith(_NOT_PASSED_ON))
    kept = [piece for piece in passed_on if not _SECRET.search(piece)]
    if read_only:
        # Last, so that it wins: it may have come from an inventory or a file that has changed by then.
        kept = [*(piece for piece in kept if not piece.startswith("drive_read_only=")), "drive_read_only=true"]
    extra = [word for piece in [*kept, f"{variable}={run_id}"] for word in ("-e", piece)]
    return f"cd {shlex.quote(os.getcwd())} && {shlex.join([argv[0], *rest, *extra])}"


def _without_notify_url(piece: str) -> str:
    """The rest of a table may be the queue itself, which the command needs."""
    return re.sub(rf"""({_NOTIFY}\\?['"]?\s*:\s*)(\\?['"])?(?(2).*?\2|[^\s,}}]*)""", r"\1\2\2", piece)


def _is_pairs(text: str) -> bool:
    return not text.startswith(("@", "{", "["))


def _quoted(text: str) -> str:
    """What was probably meant, as one word of the shell."""
    pairs = (re.split(r"\s*=\s*|\s+", pair, maxsplit=1) for pair in re.split(r"\s+(?=\w+\s*=)", text.strip()))
    values = {name: unquote(value[0]) if value else "VALUE" for name, *value in pairs}
    if all(re.fullmatch(r"[^'\"\\$`!]*", value) for value in values.values()):
        return '"' + " ".join(f"{name}={shlex.quote(value)}" for name, value in values.items()) + '"'
    return shlex.quote(json.dumps(values, ensure_ascii=False))

"""How a module is told which drive is meant. A drive is looked up afresh each time: kernel names move."""

from __future__ import annotations

from collections.abc import Mapping

from .target import Request, Target, find

ARGUMENTS: dict[str, dict[str, object]] = {
    "serial": {"type": "raw"},
    "namespace": {"type": "int"},
    "path": {"type": "str"},
    "directory": {"type": "str"},
    "read_only": {"type": "bool", "default": False},
}


def target(params: Mapping[str, object]) -> Target | None:
    request = Request.of({name: params[name] for name in ARGUMENTS})
    return find(request) if request.serial or request.path or request.directory else None

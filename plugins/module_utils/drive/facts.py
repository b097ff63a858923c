"""Finds, guards and records a target without writing anything."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict

from ..errors import UserError
from ..kernel.sysfs import number, text
from ..records.manifest import Deviation, Drive
from . import ata, attachment, directory, guard, link, listing, locks, nvme, purge, scratch, system, write_cache
from .system import MissingTools
from .target import Request, Target, find

_TOOLS = {"nvme": ("nvme",), "sata": ("hdparm", "smartctl")}


def describe(given: Mapping[str, object], guarded: bool = True, preview: bool = False) -> Drive:
    """The facts of the target that `given` names.

    Unless `guarded` is false, or one of our runs holds the target, an unfit target is refused.
    In a `preview`, missing tools and a lack of space are only listed under "warnings".
    """
    request = Request.of(given)
    target = find(request)
    busy = locks.run_holds(target.path)
    with listing.with_contents(target.path, target.disk):
        method = purge.choose(target, request.purge) if request.purges else None
    warnings = []
    details: Drive = {}
    direct_io = None
    switch: Drive = {}
    # A drive that is being measured is sent no command.
    if guarded and not busy:
        missing = [tool for tool in _TOOLS.get(target.kind, ()) if not system.which(tool)]
        try:
            _check(target, request, method, can_ask_drive=not missing)
        except UserError:
            # A run that started during the check is no reason to refuse either.
            if not locks.run_holds(target.path):
                raise
            return describe(given, guarded=False)
        if missing and not preview:
            raise MissingTools(missing)
        if missing:
            warnings.append(f"The bench lacks {' and '.join(missing)}, which a real run would install.")
        if not (target.disk or request.read_only):
            try:
                _require_room(target)
            except UserError as error:
                if not preview:
                    raise
                warnings.append(str(error))
        if target.mount:
            direct_io = directory.has_direct_io(target)
            # It takes root and the drive's tools, which a folder does not need.
            with suppress(UserError):
                details = _details(target.drive)
        elif not missing:
            details = _details(target)
        if not missing:
            switch["cache_switch"] = write_cache.describe(target)
    if target.disk and request.size_bytes not in (None, target.capacity_bytes):
        warnings.append(f"drive_size is only for scratch files: all of {target.label} is used.")
    found = _record(target, request, method, details)
    if target.mount:
        found |= {"model": directory.name(target.mount), "file_system": directory.record(target.mount, direct_io)}
    return {**found, **switch, "busy": busy, "warnings": warnings}


def _details(target: Target) -> Drive:
    return (nvme if target.kind == "nvme" else ata).details(target) if target.kind in _TOOLS else {}


def _require_room(target: Target) -> None:
    if target.mount:
        directory.require_room(target)
    else:
        scratch.require_room(target.path, target.capacity_bytes)


def _check(target: Target, request: Request, method: str | None, can_ask_drive: bool) -> None:
    if target.mount or request.read_only:
        (directory.require_usable if target.mount else guard.require_readable)(target)
        if not target.rehearsal:
            locks.require_idle_bench()
        return
    with listing.with_contents(target.path, target.disk), system.explained(f"Cannot check {target.label}"):
        guard.require_unused(target)
        guard.require_writable(target)
        if not target.rehearsal:
            locks.require_idle_bench()
        guard.require_unheld(target)
        # Before the signatures: a locked drive cannot be read, and this says why.
        if can_ask_drive and method:
            purge.require_possible(target, method)
        guard.require_no_data(target, request)


def _stand_in(target: Target, request: Request) -> str:
    if target.disk:
        return "loop device" if target.disk.backing_file else "virtual device"
    return "file system in memory" if target.mount else "file" if request.read_only else "scratch file"


def _deviations(target: Target, request: Request, method: str | None) -> list[Deviation]:
    what, actual = "drive_directory" if target.mount else "drive_path", f"a rehearsal on a {_stand_in(target, request)}"
    rehearsal: list[Deviation] = [{"what": what, "expected": "a real drive", "actual": actual}]
    return rehearsal * target.rehearsal + (purge.deviations(target, method) if method else [])


def _record(target: Target, request: Request, method: str | None, details: Drive) -> Drive:
    disk = target.drive.disk
    return {
        "kind": target.kind,
        "rehearsal": target.rehearsal,
        "read_only": request.read_only,
        "path": target.path,
        "key": target.key,
        # Runs are found by these two, so a folder's run must not have those of the drive under it.
        "serial": target.disk.serial if target.disk else None,
        "namespace": target.disk.namespace if target.disk else None,
        "model": details.get("model") or (disk.model if disk else None) or _stand_in(target, request).capitalize(),
        "firmware": details.get("firmware") or (text(disk.folder / "device/firmware_rev") if disk else None),
        "capacity_bytes": target.capacity_bytes,
        "logical_block_bytes": target.block_bytes,
        "indirection_unit_bytes": request.indirection_unit_bytes,
        "preferred_write_bytes": details.get("preferred_write_bytes"),
        "queue_tags": number(disk.folder / "device/queue_depth") if disk and disk.kind == "sata" else None,
        "lba_format": details.get("lba_format"),
        "write_cache": text(disk.folder / "queue/write_cache") if disk else None,
        "power_state": details.get("power_state"),
        **link.place(disk),
        "link": details.get("link") or link.read(disk),
        "hardware": details.get("hardware", {}) | attachment.read(disk),
        "purge": method,
        "ata_erase_minutes": details.get("ata_erase_minutes"),
        "deviations": _deviations(target, request, method),
        "request": asdict(request),
    }

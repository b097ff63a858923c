"""Reads and sets a drive's volatile write cache. No setting is saved, so a power cycle undoes it too."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import UserError
from ..kernel import block
from ..kernel.sysfs import text
from ..records.files import Json
from ..records.write_cache import DISABLED, ENABLED, CacheSwitch
from . import ata, nvme, system
from .disks import Disk
from .health import whole_number
from .target import Target

Send = Callable[[Sequence[str]], object]
_FEATURE = "--feature-id=6"
# Otherwise nvme-cli names the device's own namespace, which a drive refuses for a feature of the controller.
_WHOLE_CONTROLLER = "--namespace-id=0xffffffff"
_VWC_PRESENT, _ONCS_SELECT, _CHANGEABLE = 1 << 0, 1 << 4, 1 << 2
_KERNEL_WORDS = {ENABLED: "write back", DISABLED: "write through"}
KERNEL_PATIENCE_S = 10.0
_NONE = "The drive reports no volatile write cache."


def describe(target: Target) -> CacheSwitch:
    """Whether the cache can be switched. It changes nothing."""
    try:
        absent = _obstacle(target)
    except UserError as error:
        absent = f"The drive did not say whether its write cache can be switched: {error}"
    return {"absent": absent, "stand_in": target.rehearsal and not absent}


def _obstacle(target: Target) -> str | None:
    disk = target.disk
    if disk is None:
        return "A file has no write cache of its own, and that of the drive under it is left alone."
    if target.rehearsal:
        stands_in = disk.backing_file and os.access(_view_file(disk), os.W_OK)
        return None if stands_in else "A rehearsal switches no write cache, except on a loop device, as root."
    if disk.kind == "sata":
        return None if _read_sata(target, disk) else _NONE
    if disk.kind != "nvme":
        return "Only the write cache of an NVMe or SATA drive is switched."
    controller = _controller(target, disk)
    if not (whole_number(controller.get("vwc")) or 0) & _VWC_PRESENT:
        return _NONE
    if target.aliases or len(block.request_paths(disk.folder)) > 1:
        return "The drive has several ports, and each has its own setting of the write cache."
    if kernel_view(target) != _KERNEL_WORDS[ENABLED]:
        return "The kernel sends this drive no flushes, since its queue/write_cache is set to write through."
    tells = (whole_number(controller.get("oncs")) or 0) & _ONCS_SELECT
    if tells and not _feature(target, "--sel=3") & _CHANGEABLE:
        return "The drive does not let its write cache be switched."
    return None


def kernel_view(target: Target) -> str | None:
    return text(_view_file(target.disk)) if target.disk else None


def read(target: Target) -> str:
    """The setting, from a drive that also confirms its serial."""
    disk, setting = target.disk, None
    if disk and target.rehearsal and disk.backing_file:
        setting = next((name for name, words in _KERNEL_WORDS.items() if words == kernel_view(target)), None)
    elif disk and not target.rehearsal and disk.kind == "sata":
        setting = _read_sata(target, disk)
    elif disk and not target.rehearsal and disk.kind == "nvme":
        _controller(target, disk)
        setting = ENABLED if _feature(target) & 1 else DISABLED
    if setting is None:
        raise UserError(f"{target.label} has no write cache to switch.")
    return setting


def switch(target: Target, setting: str, send: Send) -> None:
    """Only the drive's own answer afterwards counts, since a tool's exit status says little."""
    if read(target) == setting:
        return
    assert target.disk
    value = int(setting == ENABLED)
    if target.rehearsal:
        _await_quiet(target, target.disk)
        _tell_kernel(_view_file(target.disk), _KERNEL_WORDS[setting], send)
    elif target.kind == "nvme":
        send(["nvme", "set-feature", target.path, _WHOLE_CONTROLLER, _FEATURE, f"--value={value}"])
    else:
        send(["hdparm", f"-W{value}", target.path])
        # Linux's own SATA driver notices the change, and that of a SAS adapter does not.
        with suppress(UserError):
            _tell_kernel(target.disk.folder / "device/rescan", "1", send)
        system.within(KERNEL_PATIENCE_S, lambda: kernel_view(target) == _KERNEL_WORDS[setting], 0.05)
    if (now := read(target)) != setting:
        raise UserError(f"The write cache of {target.label} stays {now}, though the command to switch it succeeded.")


def require_flushes(target: Target, setting: str) -> None:
    """With no flushes, a synced write would only have reached the cache, and look far too fast."""
    if setting == ENABLED and kernel_view(target) != _KERNEL_WORDS[ENABLED]:
        raise UserError(
            f"The write cache of {target.label} is enabled, but the kernel sends it no flushes. "
            "Write 'write back' to the drive's queue/write_cache in /sys/block, or reboot the bench."
        )


def _view_file(disk: Disk) -> Path:
    return disk.folder / "queue/write_cache"


def _await_quiet(target: Target, disk: Disk) -> None:
    """The kernel would wait for a hung request, and block every reader of the queue's settings meanwhile."""

    def is_quiet() -> bool:
        return set((text(disk.folder / "inflight") or "").split()) <= {"0"}

    if not system.within(system.QUERY_TIMEOUT_S, is_quiet, 0.05):
        raise UserError(f"{target.label} does not complete its I/O.")


def _tell_kernel(attribute: Path, value: str, send: Send) -> None:
    """By a child, which can be left behind, since the kernel first waits for all I/O to a drive that may be dead."""
    try:
        send(["/bin/sh", "-c", 'echo "$0" >"$1"', value, str(attribute)])
    except UserError as error:
        raise UserError(f"The kernel did not take {value!r} for {attribute}.") from error


def _controller(target: Target, disk: Disk) -> Json:
    controller = nvme.ask("id-ctrl", target.path)
    _require_serial(target, disk, str(controller.get("sn", "")).strip())
    return controller


def _require_serial(target: Target, disk: Disk, serial: str | None) -> None:
    if serial != disk.serial:
        raise UserError(f"{target.label} now gives its serial as {serial!r}, so its write cache is left alone.")


def _feature(target: Target, *options: str) -> int:
    answer = system.query(["nvme", "get-feature", target.path, _WHOLE_CONTROLLER, _FEATURE, *options])
    if match := re.search(rb" value: ?(?:0x)?([0-9a-fA-F]+)", answer):
        return int(match[1], 16)
    raise UserError(f"nvme-cli did not report the write cache of {target.label}. Install a later nvme-cli.")


def _read_sata(target: Target, disk: Disk) -> str | None:
    printed = system.query(["hdparm", "-I", target.path]).decode(errors="replace")
    _require_serial(target, disk, ata.parse(printed).serial)
    listed = re.search(r"^[ \t]*(\*?)[ \t]*Write cache[ \t]*$", printed, re.MULTILINE)
    return (ENABLED if listed[1] else DISABLED) if listed else None

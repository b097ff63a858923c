"""The conditions that a method asks of the bench, as the kernel reports them now. Reads sysfs, and never the drive."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..drive import mounts, system
from ..drive.disks import request_paths
from ..kernel import pci, sysfs
from ..records.manifest import Condition
from . import cpus, pcie, polling

GOVERNOR = "performance"
NO_DRIVE = "no drive named"
# fio's own thread, and the kernel's submission thread that spins beside it.
CORES_FOR_POLLING = 2

_ASPM_POLICY = "module/pcie_aspm/parameters/policy"
_TUNE = "host_tune=true sets it. If it does not hold, look for a udev rule or service that sets it back."
_LEFT_ALONE = "With drive_read_only or drive_directory, no setting of the drive is changed."


class Finding(NamedTuple):
    actual: str
    # None where it takes a drive to tell.
    met: bool | None
    # If it is not met: what to do, and whether the host role can do that.
    fix: str | None = None
    tunable: bool = False


class Kind(NamedTuple):
    name: str
    expected: str
    # Is given the disks that carry the drive's requests: none for a file, and None where no drive is named.
    find: Callable[[list[Path] | None], Finding]
    needs_drive: bool = False
    # Only a run that polls asks for it, and without it the run does not poll.
    for_polling: bool = False
    # It is the file of this name in a disk's queue, which host_queue sets.
    in_queue: bool = False
    # While it is met, buffered writes reach the drive a page at a time, which a report must say.
    splits_writes: bool = False


def read(drive_path: str | None, wanted: Mapping[str, bool]) -> list[Condition]:
    """For a folder, those of the disks under it. Nothing is polled through a file system."""
    disks = polled = None if drive_path is None else request_paths(drive_path)
    if drive_path and os.path.isdir(drive_path):
        disks = [path for disk in mounts.of_folder(drive_path).disks for path in request_paths(disk.path)]
    return [_condition(kind, polled if kind.for_polling else disks, wanted.get("polling", True)) for kind in KINDS]


def with_the_drive_left_alone(found: list[Condition]) -> list[Condition]:
    """Tuning sets nothing on a drive that may be in use."""
    of_the_drive = {kind.name for kind in KINDS if kind.in_queue or kind.for_polling}
    return [
        each | {"tunable": False, "fix": _LEFT_ALONE} if each["tunable"] and each["name"] in of_the_drive else each
        for each in found
    ]


def queue_value(disk_folder: Path, name: str) -> str | None:
    """A queue setting; of the schedulers on offer, the one in brackets."""
    value = sysfs.text(disk_folder / "queue" / name)
    chosen = re.search(r"\[(.+)\]", value or "")
    return chosen[1] if chosen else value


def _condition(kind: Kind, disks: list[Path] | None, polled: bool) -> Condition:
    expected = kind.expected
    if kind.for_polling and not polled:
        expected, found = "not used", Finding("not used", True)
    else:
        found = Finding(NO_DRIVE, None) if kind.needs_drive and disks is None else kind.find(disks)
    actual, met, fix, tunable = found if found.met is False else Finding(found.actual, found.met)
    return {"name": kind.name, "expected": expected, "actual": actual, "met": met, "fix": fix, "tunable": tunable}


def _governor(_: list[Path] | None) -> Finding:
    governors = Counter(cpus.governors())
    counts = sorted((governor or "no cpufreq driver", count) for governor, count in governors.items())
    if len(counts) == 1:
        actual = counts[0][0]
    else:
        actual = ", ".join(f"{name} on {count} of {sum(governors.values())} CPUs" for name, count in counts)
    fix = _TUNE
    if None in governors:
        fix = (
            "Let the operating system control the CPU's frequency in the BIOS (SpeedStep, CPPC or 'OS control'). "
            "A virtual machine has no governor."
        )
    return Finding(actual or "unknown", actual == GOVERNOR, fix, None not in governors)


def _poll_queues(count: int) -> str:
    return f"{count} poll queue{'' if count == 1 else 's'}" if count else "off"


def _polling(disks: list[Path] | None) -> Finding:
    if disks is not None and not any(disk.name.startswith("nvme") for disk in disks):
        return Finding("off", False, "Only an NVMe drive can be polled.")
    count = polling.parameter() if disks is None else min(polling.queues(disk) for disk in disks)
    actual = NO_DRIVE if count is None else _poll_queues(count)
    if not polling.fit_the_cpus():
        fix = (
            f"The bench needs at least {polling.QUEUES} CPUs, and has {len(cpus.online())}. The setting is "
            "refused: with more poll queues than CPUs the nvme module does not load, and every NVMe drive vanishes."
        )
        return Finding(actual, False, fix)
    if cpus.usable_cores() < CORES_FOR_POLLING:
        fix = "The kernel's polling thread needs a core of its own beside fio's: enable one more, or take off isolcpus."
        return Finding(f"{actual}, with no spare core", False, fix)
    fix = "host_tune=true sets it. If it does not hold, look for nvme.poll_queues on the kernel's command line."
    if polling.parameter() == polling.QUEUES:
        if short := [polling.queues(disk) + 1 for disk in disks or [] if polling.too_few_queues(disk, polling.QUEUES)]:
            fix = (
                f"That takes {polling.QUEUES + 1} I/O queues, and the drive's controller has only {min(short)}. No "
                "reboot or setting will change it: add polling to host_accept, and the drive is measured by interrupts."
            )
            return Finding(actual, False, fix)
        fix = (
            "The driver has the setting, and the drive gets it at the next reboot. "
            "If a reboot changes nothing, the drive has too few queues."
        )
    return Finding(actual, None if count is None else count == polling.QUEUES, fix, True)


def _queue_setting(name: str, expected: str) -> Kind:
    def find(disks: list[Path] | None) -> Finding:
        if not disks:
            return Finding("not a block device", False, "Test a drive, named by drive_serial.")
        actual = ", ".join(sorted({queue_value(disk, name) or "unknown" for disk in disks}))
        return Finding(actual, actual == expected, _TUNE, True)

    return Kind(name, expected, find, needs_drive=True, in_queue=True)


def _aspm(disks: list[Path] | None) -> Finding:
    devices = [device for disk in disks or [] for device in pci.devices_on_path(disk)]
    states = {device.name: pcie.aspm_state(device) for device in devices}
    if not any(states.values()):
        return Finding("no PCIe link", True)
    faults = {address: state for address, state in states.items() if state not in (None, pcie.OFF)}
    actual = ", ".join(f"{state} at {address}" for address, state in faults.items()) or pcie.OFF
    fix = _aspm_fix(devices, list(faults))
    if set(faults.values()) == {pcie.UNREADABLE}:
        fix = "Only root can read a device's ASPM state: connect as a user who may use sudo."
    return Finding(actual, not faults, fix)


def _aspm_fix(devices: list[Path], addresses: list[str]) -> str:
    """Where the firmware keeps control of ASPM, Linux neither turns it on nor can turn it off."""
    if any(map(pcie.kernel_controls_aspm, devices)):
        remedy = "Add pcie_aspm.policy=performance to the kernel's command line, and reboot."
        if any(map(pcie.is_vmd, devices)):
            return f"The drive is behind Intel VMD, where Linux can turn ASPM on whatever the BIOS says. {remedy}"
        if re.search(r"\[power\w+\]", sysfs.text(system.SYS / _ASPM_POLICY) or ""):
            return f"Linux's power-saving policy turns ASPM on, whatever the BIOS says. {remedy}"
    return f"ASPM is set in the BIOS: turn it off there for {' and '.join(addresses)} (`lspci -D` names the devices)."


KINDS = (
    Kind("governor", GOVERNOR, _governor),
    Kind("polling", _poll_queues(polling.QUEUES), _polling, for_polling=True),
    _queue_setting("rq_affinity", "1"),
    _queue_setting("nomerges", "2")._replace(splits_writes=True),
    _queue_setting("scheduler", "none"),
    Kind("aspm", pcie.OFF, _aspm, needs_drive=True),
)
NAMES = tuple(kind.name for kind in KINDS)
QUEUE_SETTINGS = {kind.name: kind.expected for kind in KINDS if kind.in_queue}

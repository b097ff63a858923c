"""What the host role needs to know before it changes anything."""

from __future__ import annotations

import stat
from contextlib import suppress
from pathlib import Path

from ..drive import locks, system
from ..kernel.sysfs import text
from . import cpus, polling

# Each sets the governor, ASPM or a drive's queue behind our back, or sends commands to a drive in mid-run.
RIVAL_SERVICES = (
    "tuned-ppd",
    "tuned",
    "power-profiles-daemon",
    "tlp",
    "auto-cpufreq",
    "cpupower",
    "cpufrequtils",
    "ondemand",
    "smartd",
    "udisks2",
)
FILES = {
    "governor_script": "/usr/local/sbin/ssdlab-governor",
    "governor_unit": "/etc/systemd/system/ssdlab-governor.service",
    # The names sort last, so that these settings win.
    "module_options": "/etc/modprobe.d/zz-ssdlab-bench.conf",
    "dracut_options": "/etc/dracut.conf.d/zz-ssdlab-bench.conf",
    "udev_rule": "/etc/udev/rules.d/zz-ssdlab-bench.rules",
    "sysctl": "/etc/sysctl.d/zz-ssdlab-bench.conf",
    # Written after the initramfs has been rebuilt, so that an interrupted rebuild is done again.
    "initramfs_stamp": "/var/lib/ssdlab-initramfs-stamp",
}
_INITRAMFS_COMMANDS = (
    ("update-initramfs", "-u", "-k", "all"),
    ("dracut", "--force", "--regenerate-all"),
)
_GOVERNOR_UNIT = Path(FILES["governor_unit"]).name
_IO_URING_OFF_FOR_ALL = "2"


def describe() -> dict[str, object]:
    root, driver = system.ROOT, system.SYS / "module/nvme"
    drop_ins = sorted(root.glob("etc/systemd/system/*.service.d/ssdlab-hold-off.conf"))
    services = _services() if (system.RUN / "systemd/system").exists() else []
    return {
        "run_in_progress": run_in_progress(),
        "cpufreq": any(cpus.governors()),
        "poll_queues": polling.QUEUES if polling.fit_the_cpus() else None,
        # Only a loadable module has an initstate.
        "nvme_built_in": driver.exists() and not (driver / "initstate").exists(),
        "initramfs_command": _initramfs_command(),
        "dracut": (root / "etc/dracut.conf.d").is_dir(),
        "io_uring_disabled": text(system.PROC / "sys/kernel/io_uring_disabled") == _IO_URING_OFF_FOR_ALL,
        "services": [service for service in services if service["name"] != _GOVERNOR_UNIT],
        "governor_runs": any(
            each["name"] == _GOVERNOR_UNIT and each["active"] and each["enabled"] for each in services
        ),
        "files": FILES,
        "installed": [name for name, path in FILES.items() if (root / path.lstrip("/")).exists()],
        "texts": _texts([*(root / path.lstrip("/") for path in FILES.values()), *drop_ins]),
        "drop_ins": [f"/{path.relative_to(root)}" for path in drop_ins],
    }


def run_in_progress() -> bool:
    """Whether a run or a rehearsal holds any target of this bench."""
    held = (line.split()[-2:] for line in (text(system.PROC / "locks") or "").splitlines())
    return [str(locks.RUN_BYTE)] * 2 in held


def _texts(paths: list[Path]) -> dict[str, str]:
    """Of our files that have the right mode, so that the role need run no module for one that is as it should be."""
    texts = {}
    for path in paths:
        name = f"/{path.relative_to(system.ROOT)}"
        with suppress(OSError):
            if stat.S_IMODE(path.stat().st_mode) == (0o755 if name == FILES["governor_script"] else 0o644):
                texts[name] = path.read_text(errors="replace")
    return texts


def _initramfs_command() -> list[str] | None:
    for name, *arguments in _INITRAMFS_COMMANDS:
        if program := system.which(name):
            return [program, *arguments]
    return None


def _services() -> list[dict[str, object]]:
    """The rivals that are installed, and our own, by their real names: Debian's smartd is an alias."""
    units = [*(f"{name}.service" for name in RIVAL_SERVICES), _GOVERNOR_UNIT]
    properties = "--property=Id,LoadState,ActiveState,UnitFileState,BusName"
    shown = system.query(["systemctl", "show", properties, *units]).decode()
    states = [dict(line.split("=", 1) for line in block.splitlines()) for block in shown.strip().split("\n\n")]
    return [
        {
            "name": state["Id"],
            "active": state["ActiveState"] not in ("inactive", "failed"),
            "enabled": state.get("UnitFileState") in ("enabled", "generated"),
            "on_bus": bool(state.get("BusName")),
        }
        for state in states
        if state["LoadState"] == "loaded"
    ]

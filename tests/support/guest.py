"""A virtual bench: a QEMU guest with a real kernel and emulated drives, reachable from this machine's loopback only."""

import ctypes
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import testinfra
import yaml

from support import guest_drives
from support.guest_drives import DRIVES
from support.guest_image import GuestError, image, run
from support.guest_systems import DEBIAN_12, USER

NAME = "lab"
BOOT_SECONDS = {"kvm": 180, "tcg": 900}
_ONE_THREAD = "tcg,thread=single"


def _accelerators():
    """The fastest first. SSDLAB_GUEST_ACCEL=tcg forces plain emulation."""
    if forced := os.environ.get("SSDLAB_GUEST_ACCEL"):
        return [forced]
    # A /dev/kvm without the CPU's help (PVM) runs only kernels that were built for it.
    usable = os.access("/dev/kvm", os.R_OK | os.W_OK) and re.search(r"\b(vmx|svm)\b", Path("/proc/cpuinfo").read_text())
    return ["kvm", "tcg"] if usable else ["tcg"]


def accel_option(accelerator, qemu_banner):
    """Before QEMU 8.1, a CPU on its own thread can run stale code while the kernel patches itself: a rare panic."""
    version = tuple(map(int, re.search(r"version (\d+)\.(\d+)", qemu_banner).groups()))
    return _ONE_THREAD if accelerator == "tcg" and version < (8, 1) else accelerator


def _pinning(accel):
    """On one thread QEMU drops the guest's memory barriers, so an NVMe drive on another core can miss a doorbell."""
    return ["taskset", "--cpu-list", str(ctypes.CDLL(None).sched_getcpu())] if accel == _ONE_THREAD else []


class Guest:
    """`with Guest() as guest:` boots a fresh system with fresh drives, and throws both away afterwards."""

    def __init__(self, cpus=4, system=DEBIAN_12):
        self.cpus = cpus
        self.system = system
        self._qemu = None

    def __enter__(self):
        self._image = image(self.system)
        # Not pytest's tmp_path: the sockets in here need short paths.
        self.folder = Path(tempfile.mkdtemp(prefix="ssdlab-guest-"))
        self.ssh_config = self.folder / "ssh_config"
        try:
            guest_drives.create(self.folder)
            self._boot()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._stop()
        shutil.rmtree(self.folder)

    def run(self, script, *, check=True, timeout=300):
        """Run a shell script as root in the guest, and give its output."""
        done = self._ssh(f"sudo sh -ec {shlex.quote(script)}", timeout)
        if check and done.returncode:
            raise GuestError(f"`{script}` exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout.strip()

    @property
    def host(self):
        """The guest for testinfra, as root."""
        return testinfra.get_host(f"ssh://{NAME}", ssh_config=str(self.ssh_config), sudo=True)

    def inventory(self, **variables):
        """Write an inventory in which the guest is the bench `lab`, and give its path."""
        bench = {
            "ansible_ssh_common_args": f"-F {shlex.quote(str(self.ssh_config))}",
            "ansible_host": "127.0.0.1",
            "ansible_port": self.port,
            "ansible_timeout": 60,
            "ansible_python_interpreter": "/usr/bin/python3",
            **variables,
        }
        path = self.folder / "inventory.yml"
        path.write_text(yaml.safe_dump({"benches": {"hosts": {NAME: bench}}}))
        return path

    def device(self, name):
        """A drive's present kernel name, such as /dev/nvme3n1. Either twin gives the one that was found first."""
        drive = DRIVES[name]
        for disk in json.loads(self.run("lsblk --json --nodeps --output NAME,SERIAL"))["blockdevices"]:
            if (disk["serial"] or "").strip() == drive.serial:
                namespace = self.run(f"cat /sys/block/{disk['name']}/nsid || echo 1")
                if int(namespace) == drive.namespace:
                    return f"/dev/{disk['name']}"
        raise GuestError(f"The guest has no drive {name}.")

    def backing_file(self, name):
        return guest_drives.backing_file(self.folder, name)

    def checksums(self):
        """Of every drive but the system disk, by name, read on this side of the emulation."""
        return {name: guest_drives.checksum(self.backing_file(name)) for name in DRIVES}

    def qmp(self, command, arguments=None):
        """Send one command to QEMU's monitor, and give its answer."""
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.settimeout(60)
            monitor.connect(str(self.folder / "qmp"))
            with monitor.makefile() as lines:
                answers = (line for line in map(json.loads, lines) if "return" in line or "error" in line)
                for request in ({"execute": "qmp_capabilities"}, {"execute": command, "arguments": arguments or {}}):
                    monitor.sendall(json.dumps(request).encode())
                    answer = next(answers, {"error": "QEMU has ended"})
        if "error" in answer:
            raise GuestError(f"{command}: {answer['error']}")
        return answer["return"]

    def throttle(self, name, **limits):
        """Limit a drive with QEMU's bps, bps_wr, iops, bps_max and so on. With no limits, lift them."""
        unlimited = dict.fromkeys(("bps", "bps_rd", "bps_wr", "iops", "iops_rd", "iops_wr"), 0)
        self.qmp("block_set_io_throttle", {"device": name, **unlimited, **limits})

    def fail_writes(self, name):
        """From now on, every write to the drive fails with an I/O error."""
        fault = {"driver": "blkdebug", "node-name": f"{name}-fault", "image": f"{name}-file", "discard": "unmap"}
        self.qmp("blockdev-add", {**fault, "inject-error": [{"event": "write_aio", "iotype": "write", "errno": 5}]})
        self._route(name, f"{name}-fault")

    def heal(self, name):
        """Undo fail_writes."""
        self._route(name, f"{name}-file")
        self.qmp("blockdev-del", {"node-name": f"{name}-fault"})

    def unplug(self):
        """Pull the `hotplug` drive, for good."""
        self.qmp("device_del", {"id": "hotplug-controller"})

    def plug(self, serial, io_queues):
        """Add an NVMe drive that keeps no data, and wait until the guest has it. There is room for one."""
        self.qmp("blockdev-add", {"driver": "null-co", "node-name": "spare", "read-zeroes": True})
        drive = {"driver": "nvme", "bus": "spare-port", "drive": "spare", "serial": serial, "max_ioqpairs": io_queues}
        self.qmp("device_add", drive)
        self.run(f"until lsblk --nodeps --output SERIAL | grep -q {serial}; do sleep 1; done; udevadm settle")

    def boot_id(self):
        return self.run("cat /proc/sys/kernel/random/boot_id")

    def reboot(self):
        """Shut down cleanly, and wait until the guest is back."""
        before = self.boot_id()
        self.run("systemd-run --on-active=0.1 --timer-property=AccuracySec=10ms systemctl reboot", check=False)
        self.wait(other_than=before)

    def reset(self):
        """Cut the power, and wait until the guest is back."""
        before = self.boot_id()
        self.qmp("system_reset")
        self.wait(other_than=before)

    def wait(self, other_than=None):
        """Until the system is up, with all its drives, in a boot other than the one given."""
        script = (
            "systemctl is-system-running --wait >/dev/null; sudo udevadm settle && cat /proc/sys/kernel/random/boot_id"
        )
        deadline = time.monotonic() + BOOT_SECONDS[self.accelerator]
        while time.monotonic() < deadline and self._qemu.poll() is None and "Kernel panic" not in self._logs():
            self._close_connection()
            try:
                done = self._ssh(script, 120, "-o", "ConnectTimeout=10")
                if done.returncode == 0 and done.stdout.strip() != other_than:
                    return
            except subprocess.TimeoutExpired:
                pass
            time.sleep(0.5)
        raise GuestError(f"The guest did not come up with {self.accelerator}:\n{self._logs()}")

    def _route(self, name, node):
        raw = {"driver": "raw", "node-name": f"{name}-raw", "discard": "unmap", "cache": {"no-flush": True}}
        self.qmp("blockdev-reopen", {"options": [{**raw, "file": node}]})

    def _boot(self):
        *faster, last = _accelerators()
        for accelerator in faster:
            try:
                return self._start(accelerator)
            except GuestError:
                # Under another hypervisor, /dev/kvm can be there and not work.
                self._stop()
        return self._start(last)

    def _start(self, accelerator):
        self.accelerator = accelerator
        base = self._image / "system.img"
        run("qemu-img", "create", "-f", "qcow2", "-F", "raw", "-b", base, self.folder / "system.qcow2")
        accel = accel_option(accelerator, run("qemu-system-x86_64", "--version"))
        command = [
            *_pinning(accel),
            # The guest ends with this process, however that ends.
            *("setpriv", "--pdeathsig", "KILL", "qemu-system-x86_64", "-nodefaults", "-display", "none"),
            *("-machine", "q35", "-accel", accel, "-cpu", "host" if accelerator == "kvm" else "qemu64"),
            *("-smp", str(self.cpus), "-m", "1536", "-kernel", str(self._image / "loader")),
            *("-serial", "file:console.log", "-qmp", "unix:qmp,server=on,wait=off", "-device", "virtio-rng-pci"),
            *("-netdev", "user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:0-:22"),
            *("-device", "virtio-net-pci,netdev=net,romfile="),
            *guest_drives.qemu_arguments(),
        ]
        with open(self.folder / "qemu.log", "w") as log:
            self._qemu = subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        self.port = self._forwarded_port()
        self.ssh_config.write_text(
            f"HostName 127.0.0.1\nPort {self.port}\nUser {USER}\n"
            f'IdentityFile "{self._image / "key"}"\nIdentitiesOnly yes\nBatchMode yes\n'
            "StrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel ERROR\n"
            "ServerAliveInterval 5\nServerAliveCountMax 12\n"
            f"ControlMaster auto\nControlPath {self.folder / 'ssh'}\nControlPersist 300\n"
        )
        self.wait()

    def _forwarded_port(self):
        """QEMU picks a free port itself, so two guests that start at once cannot clash."""
        while self._qemu.poll() is None:
            try:
                table = self.qmp("human-monitor-command", {"command-line": "info usernet"})
                return int(re.search(r"HOST_FORWARD\]\s+\d+\s+127\.0\.0\.1\s+(\d+)", table)[1])
            except OSError:
                time.sleep(0.1)
        raise GuestError(f"QEMU did not start:\n{self._logs()}")

    def _ssh(self, command, timeout, *options):
        words = ["ssh", "-F", str(self.ssh_config), *options, NAME, command]
        return subprocess.run(
            words, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=timeout, check=False
        )

    def _close_connection(self):
        if self.ssh_config.exists():
            subprocess.run(["ssh", "-F", str(self.ssh_config), "-O", "exit", NAME], capture_output=True, check=False)

    def _stop(self):
        self._close_connection()
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    def _logs(self):
        logs = (self.folder / name for name in ("qemu.log", "console.log"))
        return "\n".join(log.read_text(errors="replace")[-3000:] for log in logs if log.exists())

"""An sshd on loopback, with a sudo user who exists only in that sshd's own mount namespace."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from support import needs
from support.ansible import eventually

USER, USER_ID = "ssdlab-tester", 61234

_START = """
set -e
for file in passwd shadow group sudoers; do mount --bind "$1/$file" "/etc/$file"; done
mount --bind "$1/opt" /opt
mount -t tmpfs tmpfs /run
mkdir /run/sshd
exec /usr/sbin/sshd -D -f "$1/sshd_config" -E "$1/log"
"""


class Sshd:
    """`folder` must be one that any user can enter. What the product puts in /opt lands in `folder`/opt."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def create(self):
        needs.require("mounts", "sshd", "sudo")
        folder = self.folder
        (folder / "opt").mkdir(parents=True)
        (folder / "home").mkdir()
        folder.chmod(0o755)
        os.chown(folder / "home", USER_ID, USER_ID)
        entries = {
            "passwd": f"{USER}:x:{USER_ID}:{USER_ID}::{folder}/home:/bin/sh",
            "group": f"{USER}:x:{USER_ID}:",
        }
        for name, entry in entries.items():
            (folder / name).write_text(f"{Path('/etc', name).read_text()}{entry}\n")
        (folder / "shadow").write_text(f"root:*:20000::::::\n{USER}:*:20000::::::\n")
        (folder / "sudoers").write_text(
            f"Defaults !fqdn, secure_path=/usr/sbin:/usr/bin:/sbin:/bin\n{USER} ALL=(ALL) NOPASSWD: ALL\n"
        )
        (folder / "sudoers").chmod(0o440)
        for key in ("host_key", "user_key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            (folder / "port").write_text(str(probe.getsockname()[1]))
        settings = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": folder / "host_key",
            "AuthorizedKeysFile": folder / "user_key.pub",
            "PidFile": "none",
            "StrictModes": "no",
            "PasswordAuthentication": "no",
            "AllowUsers": USER,
            "Subsystem": "sftp internal-sftp",
        }
        (folder / "sshd_config").write_text("".join(f"{key} {value}\n" for key, value in settings.items()))
        return self

    @property
    def port(self):
        return int((self.folder / "port").read_text())

    def variables(self):
        return {
            "ansible_connection": "ssh",
            "ansible_host": "127.0.0.1",
            "ansible_port": self.port,
            "ansible_user": USER,
            "ansible_ssh_private_key_file": str(self.folder / "user_key"),
            "ansible_ssh_common_args": "-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR",
            "ansible_python_interpreter": "/usr/bin/python3",
        }

    def start(self):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(
            ["unshare", "--mount", "sh", "-c", _START, "sh", self.folder], start_new_session=True, **quiet
        )
        (self.folder / "pid").write_text(str(process.pid))
        eventually(lambda: self._listens() or process.poll() is not None, "sshd")
        assert process.poll() is None, (self.folder / "log").read_text()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    @property
    def pid(self):
        return int((self.folder / "pid").read_text())

    def cpu_seconds(self):
        """Of all that has run in its sessions."""
        ticks = 0
        for pid in _family(self.pid):
            with suppress(OSError):
                ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
        return ticks / os.sysconf("SC_CLK_TCK")

    def stop(self):
        """End the server and all that runs in its sessions, as a logout does."""
        if (self.folder / "pid").exists():
            for pid in _family(self.pid):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            (self.folder / "pid").unlink()
            eventually(lambda: not self._listens(), "the end of sshd")

    def destroy(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


def _family(pid):
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return []
    return [pid, *(member for child in children for member in _family(int(child)))]


if __name__ == "__main__":
    server = Sshd(sys.argv[2])
    if sys.argv[1] == "create":
        server.create().start()
        print(json.dumps(server.variables()))
    else:
        server.destroy()

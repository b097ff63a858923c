"""A model SSD: a loop device over a FUSE file that keeps its data, and behaves as a test says. It is simulated."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from support import needs
from support.ansible import eventually
from support.drive_targets import MIB, sh

_FUSE_3 = {"FUSE_LIBRARY_NAME": "fuse3"}
_AT_FIRST = {
    # The speed of reads, and of writes that the cache has no room for. 0 is no limit.
    "bytes_s": 0,
    # Triples of a start, an end, and the speed of the reads that begin between them.
    "regions": [],
    # The write cache: its size, its speed, and how fast it empties while nothing is written.
    "cache_bytes": 0,
    "cache_bytes_s": 0,
    "drain_bytes_s": 0,
    # By the bytes written since a whole discard: pairs of an end and the speed up to it; of a place and a stall's time.
    "stages": [],
    "stalls": [],
    "flush_s": 0,
    # Nothing completes for the last `pause_s` of each `pause_every_s`.
    "pause_s": 0,
    "pause_every_s": 1,
    # Which of read, write, flush and discard give EIO.
    "fails": [],
    "hangs": False,
    # Which of them hang, or a stat of the file under the loop device; and how long a discard takes.
    "holds": [],
    "discard_s": 0,
    # A fake: addresses past `wraps_at` come round to the start, writes to the pairs of start and end in `drops` are
    # lost, and reads flip a bit of each byte whose place is in `flips`.
    "wraps_at": 0,
    "drops": [],
    "flips": [],
}


class ModelSsd(ExitStack):
    """`with ModelSsd(folder, flush_s=0.007) as ssd:` gives `ssd.path`. It serves one request at a time."""

    def __init__(self, folder, size=32 * MIB, name="model", **behaviour):
        needs.require("fuse", "loop")
        super().__init__()
        self.flash, point = folder / f"{name}.flash", folder / name
        self.flash.touch()
        os.truncate(self.flash, size)
        point.mkdir()
        with ExitStack() as undo:
            command = [sys.executable, "-P", Path(__file__).with_name("model_ssd_server.py"), self.flash, point]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            self._server = undo.enter_context(subprocess.Popen(command, env=os.environ | _FUSE_3, **pipes))
            eventually(lambda: point.is_mount() or self._server.poll() is not None, "the model's mount")
            assert point.is_mount(), "The model SSD's server has ended."
            undo.callback(sh, "umount", "--lazy", point)
            self.path = sh("losetup", "--find", "--show", point / "flash")
            undo.callback(sh, "losetup", "--detach", self.path)
            undo.callback(self.set, **_AT_FIRST)
            self.set(**_AT_FIRST | behaviour)
            self.push(undo.pop_all())

    def seen(self):
        """Each request since the last call, as (operation, offset, size)."""
        return [tuple(request) for request in self._ask(None)]

    def in_flight(self):
        return sum(map(int, Path("/sys/block", Path(self.path).name, "inflight").read_text().split()))

    def set(self, **behaviour):
        assert behaviour.keys() <= _AT_FIRST.keys()
        self._ask(behaviour)

    def _ask(self, behaviour):
        print(json.dumps(behaviour), file=self._server.stdin, flush=True)
        return json.loads(self._server.stdout.readline())

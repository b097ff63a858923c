"""Serves a model SSD's flash as one FUSE file: model_ssd_server.py FLASH MOUNT_POINT.

Each line on standard input is JSON that changes its behaviour, and is answered once it holds. A null asks for
the requests so far. See ModelSsd.
"""

import ctypes
import errno
import itertools
import json
import os
import stat
import sys
import threading
import time

import mfusepy

LIBC = ctypes.CDLL(None)
# A sleep that overran is made up for, so that the rate holds. An idle drive saves up no more than this.
CREDIT_S = 0.02


class Drive(mfusepy.Operations):
    use_ns = True

    def __init__(self, flash):
        self._flash = os.open(flash, os.O_RDWR)
        self._behaviour = {}
        self._seen = []
        self._cached = self._written = 0
        self._since = self._idle_since = self._busy_until = time.monotonic()

    def obey(self):
        for line in sys.stdin:
            answer = []
            if (changes := json.loads(line)) is None:
                answer, self._seen = self._seen, []
            else:
                self._behaviour = self._behaviour | changes
                self._since = time.monotonic()
            print(json.dumps(answer), flush=True)
        # The test is gone, and nothing may be left hanging.
        os._exit(0)

    def getattr(self, path, fh=None):
        if path == "/":
            return {"st_mode": stat.S_IFDIR | 0o700, "st_nlink": 2}
        self._hold("stat")
        return {"st_mode": stat.S_IFREG | 0o600, "st_nlink": 1, "st_size": os.fstat(self._flash).st_size}

    def init_with_config(self, conn_info, config_3):
        if config_3:
            config_3.direct_io = True

    def read(self, path, size, offset, fh):
        local = (speed for start, end, speed in self._behaviour.get("regions", ()) if start <= offset < end)
        self._serve("read", offset, size, next(local, self._behaviour.get("bytes_s")))
        data = bytearray().join(os.pread(self._flash, end - start, at) for start, end, at in self._pieces(offset, size))
        for place in self._behaviour.get("flips", ()):
            if 0 <= place - offset < len(data):
                data[place - offset] ^= 1
        return bytes(data)

    def write(self, path, data, offset, fh):
        behaviour = self._behaviour
        drained = max(time.monotonic() - self._idle_since - 4 * CREDIT_S, 0) * behaviour.get("drain_bytes_s", 0)
        self._cached = max(self._cached - drained, 0)
        fits = self._cached + len(data) <= behaviour.get("cache_bytes", 0)
        self._cached += len(data) * fits
        before, self._written = self._written, self._written + len(data)
        time.sleep(sum(seconds for at, seconds in behaviour.get("stalls", ()) if before <= at < self._written))
        slow = next((speed for end, speed in behaviour.get("stages", ()) if before < end), behaviour.get("bytes_s"))
        self._serve("write", offset, len(data), behaviour.get("cache_bytes_s") if fits else slow)
        self._idle_since = time.monotonic()
        for start, end, at in self._pieces(offset, len(data)):
            if not any(first <= start < last for first, last in behaviour.get("drops", ())):
                os.pwrite(self._flash, data[start - offset : end - offset], at)
        return len(data)

    def _pieces(self, offset, size):
        """A request, cut where a fake changes its ways: each piece's start and end, and its place in the flash."""
        wrap = self._behaviour.get("wraps_at")
        cuts = [*itertools.chain(*self._behaviour.get("drops", ())), *(range(0, offset + size, wrap) if wrap else ())]
        edges = sorted({offset, offset + size, *(cut for cut in cuts if offset < cut < offset + size)})
        return [(start, end, start % wrap if wrap else start) for start, end in itertools.pairwise(edges)]

    def fsync(self, path, datasync, fh):
        self._serve("flush", 0, 0, None)
        time.sleep(self._behaviour.get("flush_s", 0))
        return 0

    def fallocate(self, path, mode, offset, size, fh):
        self._serve("discard", offset, size, None)
        time.sleep(self._behaviour.get("discard_s", 0))
        if size >= os.fstat(self._flash).st_size:
            self._cached = self._written = 0
        if LIBC.fallocate(self._flash, mode, ctypes.c_int64(offset), ctypes.c_int64(size)):
            raise mfusepy.FuseOSError(errno.EOPNOTSUPP)
        return 0

    def _hold(self, operation):
        while operation in self._behaviour.get("holds", ()) or (operation != "stat" and self._behaviour.get("hangs")):
            time.sleep(0.01)

    def _serve(self, operation, offset, size, bytes_s):
        self._seen.append((operation, offset, size))
        self._hold(operation)
        if operation in self._behaviour.get("fails", ()):
            raise mfusepy.FuseOSError(errno.EIO)
        if pause_s := self._behaviour.get("pause_s"):
            left_s = -(time.monotonic() - self._since) % self._behaviour["pause_every_s"]
            time.sleep(left_s if left_s < pause_s else 0)
        if bytes_s:
            self._busy_until = max(self._busy_until, time.monotonic() - CREDIT_S) + size / bytes_s
            time.sleep(max(self._busy_until - time.monotonic(), 0))


if __name__ == "__main__":
    drive = Drive(sys.argv[1])
    threading.Thread(target=drive.obey, daemon=True).start()
    # A loop device sends one request at a time. The threads let a stat of the file through while that one hangs.
    mfusepy.FUSE(drive, sys.argv[2], foreground=True)

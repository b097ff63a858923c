"""A model of flash: page-mapped, with greedy garbage collection, and host and collected writes in separate blocks.

Its speed is host pages ÷ programmed pages. It is simulated, and stands for no real drive.
"""

import re
import subprocess
from collections import Counter

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method.fio_options import IO_URING_ONLY
from support.planning import sections

PAGES = 16384
BLOCK_PAGES = 32
_FREE, _HOST, _COLLECTED = -1, 0, 1
# A block in use is never a victim.
_IN_USE = 10**6
# With a queue, fio's null engine would turn some I/Os back, and log them twice.
_NOT_OF_ADDRESSES = {"ioengine", "iodepth", "direct", "numjobs", "stonewall", *IO_URING_ONLY}


class Flash:
    def __init__(self, spare_pct):
        blocks = round(PAGES * (1 + spare_pct / 100) / BLOCK_PAGES)
        self._place = [_FREE] * PAGES
        self._owner = [_FREE] * (blocks * BLOCK_PAGES)
        self._valid = [_IN_USE] * blocks
        self._erased = list(range(blocks))
        self._next = [self._erased.pop() * BLOCK_PAGES for _ in (_HOST, _COLLECTED)]
        self.programmed = 0

    def write(self, pages):
        """Write these pages, and give the speed at which that went: 1 with no garbage to collect."""
        before = self.programmed
        for page in pages:
            while len(self._erased) < 2:
                self._collect()
            self._program(page, _HOST)
        return len(pages) / max(self.programmed - before, 1)

    def _program(self, page, stream):
        if (old := self._place[page]) != _FREE:
            self._owner[old] = _FREE
            self._valid[old // BLOCK_PAGES] -= 1
        new = self._place[page] = self._next[stream]
        self._owner[new] = page
        self._valid[new // BLOCK_PAGES] += 1
        self.programmed += 1
        self._next[stream] += 1
        if not self._next[stream] % BLOCK_PAGES:
            self._valid[new // BLOCK_PAGES] -= _IN_USE
            self._next[stream] = self._erased.pop() * BLOCK_PAGES

    def _collect(self):
        victim = self._valid.index(min(self._valid))
        for page in self._owner[victim * BLOCK_PAGES : (victim + 1) * BLOCK_PAGES]:
            if page != _FREE:
                self._program(page, _COLLECTED)
        self._valid[victim] = _IN_USE
        self._erased.append(victim)


def drawn_pages(fio, options, folder, page_bytes=4096):
    """The pages that real fio writes for a job's options, in order. No drive is touched."""
    common = {name: value for name, value in options.items() if name not in _NOT_OF_ADDRESSES and "log" not in name}
    threads = range(options.get("numjobs", 1))
    words = [fio, "--ioengine=null", *(f"--{name}={value}" for name, value in common.items())]
    for thread in threads:
        # fio appends to a log, and its threads can't share one.
        (folder / f"order{thread}").unlink(missing_ok=True)
        words += [f"--name=thread{thread}", f"--write_iolog=order{thread}", "--offset_increment=0"]
        words += [f"--offset={options['offset'] + thread * options.get('offset_increment', 0)}"]
    subprocess.run(words, cwd=folder, check=True, capture_output=True)
    writes = []
    for thread in threads:
        own = re.findall(r" write (\d+) (\d+)", (folder / f"order{thread}").read_text())
        writes += [((turn + 0.5) / len(own), int(offset), int(size)) for turn, (offset, size) in enumerate(own)]
    # The threads run side by side.
    return [
        page
        for _, offset, size in sorted(writes, key=lambda write: write[0])
        for page in range(offset // page_bytes, (offset + size - 1) // page_bytes + 1)
    ]


def settled_speed(spare_pct, pages):
    """The speed of a filled drive over the last third of a long stream of writes."""
    flash = Flash(spare_pct)
    flash.write(range(PAGES))
    flash.write(pages[: 2 * len(pages) // 3])
    return flash.write(pages[2 * len(pages) // 3 :])


def played(fio, planned, folder, spare_pct, page_bytes=4096):
    """A drive after a plan's set amounts of writes, and each phase's flash writes in drive writes."""
    drive, cost = Flash(spare_pct), Counter()
    for phase in planned.data["phases"]:
        for node in phase["nodes"]:
            if node["kind"] == "purge":
                drive = Flash(spare_pct)
            # On a large drive a steadiness rule's 30 s are next to nothing, so they get no credit.
            elif node["kind"] == "fio" and not node["workload"]["until_steady"]:
                before = drive.programmed
                drive.write(drawn_pages(fio, sections(planned, phase["name"])[node["sections"][0]], folder, page_bytes))
                cost[phase["name"]] += (drive.programmed - before) / PAGES
    return drive, cost

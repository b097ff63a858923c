"""Attachments with made-up values, and the ways in which people save them."""

import codecs
import json
import shutil
from datetime import datetime, timedelta, timezone

import numpy as np

from ansible_collections.ssdlab.bench.plugins.plugin_utils.attached.source import Source
from support import synthetic

RULE = "-" * 78
NVME_TESTS = (("SEQ", 1024, 8, 1), ("SEQ", 128, 32, 1), ("RND", 4, 32, 16), ("RND", 4, 1, 1))
FOOTNOTES = (
    "¹",
    "²³",
    "¹,²",
    "⁴⁾",
    "⁽⁵⁾",
    "ᵃ",
    "①",
    "*",
    "**",
    "†",
    " ‡",
    "[1]",
    " [2, 3]",
    "(1)",
    " (12)",
    "※1",
    "¹*",
)
SCORES = """tool,workload,fill_pct,score
3DMark,overall,0,3100
3DMark,overall,75,2500
SPEC,overall,0,1.25
SPEC,overall,75,1.3
SPEC,7zip,0,1.5
SPEC,7zip,75,1.2
SPEC,icePack,0,0.875
"""
PM983 = """source: PM983 960 GB
seq_read:
  speed: 3,000 MB/s
  qd: 32
seq_write:
  speed: 1050 MB/s
  qd: 32
rnd_read:
  - iops: 400K
    qd: 32
    threads: 4
  - qd: 1
    latency: 85 us
    qos_99: 0.1 ms
    qos_99.99: 0.2 ms
rnd_write:
  iops: 40k
  qd: 32
  threads: 4
capacity: 960 GB
endurance: 1366 TBW
warranty: 3 years
hold_up:
  capacitors: 10
  capacitance: 47 µF
  voltage: 35 V
  power: 10.6 W
"""
_CORNERS = """
format_version: 1
name: corners
title: Four corners
fio: {ioengine: libaio, direct: true}
phases:
  - {name: purge, title: Purge, steps: [purge], rest_after: 10s}
  - name: seq_read
    title: Sequential read
    workload: {pattern: seq, bs: 128KiB, read_pct: 100}
    sweep: {qd: [1, 32, 128]}
    steps: [measure: {ramp: 2s, time: 10s}]
  - {name: seq_write, title: Sequential write, like: seq_read, workload: {read_pct: 0}}
  - {name: rnd_read, title: Random read, like: seq_read, workload: {pattern: rnd, bs: 4KiB}}
  - {name: rnd_write, title: Random write, like: rnd_read, workload: {read_pct: 0}}
"""
# Each takes a file's text, and gives bytes that mean the same.
SAVED_AS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 with no bom": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "title": lambda text: f"My drive, second try\n\n{text}".encode(),
    "from a forum": lambda text: f"```\n{text}```\n".encode(),
    "empty rows": lambda text: text.replace("\n", "\n\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def source(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Source(folder / name)


def attach(result, files):
    """Make these, by name, the only files in a result's attached/."""
    shutil.rmtree(result / "attached", ignore_errors=True)
    (result / "attached").mkdir()
    for name, content in files.items():
        source(result / "attached", name, content)
    return result


def crystaldiskmark(reads=(7000, 6500, 4000, 80), writes=(5000, 4900, 3500, 250), used_pct=0, tests=NVME_TESTS):
    """As version 9 writes it."""

    def lines(speeds):
        for (pattern, kib, qd, threads), speed in zip(tests, speeds):
            size = f"{kib // 1024:4d}MiB" if kib >= 1024 else f"{kib:4d}KiB"
            figures = f"{speed:9.3f} MB/s [{speed * 1e6 / kib / 1024:9.1f} IOPS] <{123.45:9.2f} us>"
            yield f"  {pattern} {size} (Q={qd:3d}, T={threads:2d}): {figures}"

    head = [RULE, "CrystalDiskMark 9.0.1 x64", RULE, "* MB/s = 1,000,000 bytes/s", ""]
    foot = ["Profile: Default", f"   Test: 1 GiB (x5) [D: {used_pct}% (0/894GiB)]", "   Mode: [Admin]", ""]
    return "\n".join([*head, "[Read]", *lines(reads), "", "[Write]", *lines(writes), "", *foot])


def kdiskmark(version="3.1.4", threads=1):
    """2,000 and 1,000 IOPS of 1 MiB, and 10,000 and 25,000 of 4 KiB."""
    return f"""      KDiskMark ({version}): https://github.com/JonMagon/KDiskMark
{RULE}
* MB/s = 1,000,000 bytes/s

[Read]
Sequential   1 MiB (Q=  8, T= 1):  2048.000 MB/s [   2000.0 IOPS] <  4000.00 us>
    Random   4 KiB (Q=  1, T={threads:2d}):    40.000 MB/s [  10000.0 IOPS] <   100.00 us>

[Write]
Sequential   1 MiB (Q=  8, T= 1):  1024.000 MB/s [   1000.0 IOPS] <  8000.00 us>
    Random   4 KiB (Q=  1, T={threads:2d}):   100.000 MB/s [  25000.0 IOPS] <    40.00 us>

Profile: Default
   Test: 1 GiB (x5) [Measure: 5 sec / Interval: 5 sec]
 Target: /mnt/ssd 12% (110.00/916.00 GiB)
"""


def with_zeros(text):
    return text.replace("[Admin]", "[Admin] <0Fill>")


def pm983_run(parent, name="PM983", seed=1):
    """A short run whose four corners are those of the PM983 review, at the depths that its datasheet names."""
    method = parent / "corners.yml"
    method.write_text(_CORNERS)
    corners = {("seq", 100, 32): 3504e6 / 2**17, ("seq", 0, 32): 1319e6 / 2**17}
    corners |= {("rnd", 100, 128): 442_000, ("rnd", 0, 128): 46_000}

    def iops(node):
        workload = node["workload"]
        return [corners.get((workload["pattern"], workload["read_pct"], workload["qd"]), 10_000)] * 100

    return synthetic.write(parent, method, name=name, seed=seed, model=iops)


def journal(result):
    return [json.loads(line) for line in (result / "journal.jsonl").read_text().splitlines()]


def step_watts(line):
    """Another level for each step, so that a neighbour's samples would show."""
    return 1.5 if line["kind"] == "rest" else 4 + int(line["id"][:4]) * 7 % 11 / 2


def power(result, interval_s, lead_s=12.345, watts=step_watts, kept=None):
    """power.csv and power.yml of a recording that starts `lead_s` before the run. Ramps and gaps draw 30 W."""
    lines = journal(result)
    first = round(lines[0]["start"] - lead_s, 3)
    seconds = np.arange(0, lines[-1]["end"] + 1 - first, interval_s)
    drawn = np.full(len(seconds), 30.0)
    for line in lines:
        start, end = np.searchsorted(seconds, [line.get("measured_start", line["start"]) - first, line["end"] - first])
        drawn[start:end] = watts(line)
    drawn *= 1 + np.random.default_rng(1).uniform(-0.004, 0.004, len(drawn))
    keep = kept(first + seconds) if kept else slice(None)
    rows = (f"{time * 1e6:.0f},{level * 1e6:.0f}\n" for time, level in zip(seconds[keep], drawn[keep]))
    start = datetime.fromtimestamp(first, timezone(timedelta(hours=9)))
    return {"power.csv": "Time uS,Tot power uW\n" + "".join(rows), "power.yml": f"start: {start}\n"}

"""Writes a result folder without running anything: the real plan of a method, played on a made-up drive.

Its drive is named as synthetic, so that no chart of it can pass for a measurement.
"""

import hashlib
import json
import math
from types import SimpleNamespace

import numpy as np

from ansible_collections.ssdlab.bench.plugins.module_utils.histogram import Histogram
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from ansible_collections.ssdlab.bench.sample import result_folder
from ansible_collections.ssdlab.bench.sample.player import STARTED as STARTED
from ansible_collections.ssdlab.bench.sample.player import Player
from ansible_collections.ssdlab.bench.sample.result_folder import seal
from support import synthetic_fio
from support.synthetic_drive import Drive

CAPACITY_BYTES = 960_197_124_096
QUICK = Histogram({1000: 1}, 1000)
HOST = {
    "cpu_model": "Synthetic CPU",
    "cpus": 16,
    "smt": True,
    "ram_bytes": 2**36,
    "ram_available_bytes": 2**35,
    "bios": "Synthetic 1.0",
    "board": "Synthetic board",
    "kernel": "6.12.0",
    "cmdline": "ro quiet",
    "distribution": "Synthetic Linux",
    "architecture": "x86_64",
}
# A phase for a method file. A test adds its charts.
CROWD = """\
  - name: crowd
    title: Crowd
    summary: A search.
    steps:
      - search:
          load: clients
          jobs: {reads: {pattern: rnd, bs: 4KiB, read_pct: 100, threads: 1, scales: threads, judged: true}}
          passes: {latency: [{percentile: 99, at_most: 10ms}]}
          rule: double_then_bisect
          from: 4
          to: 16
          double_time: 100s
          bisect_time: 100s
          confirm: {time: 100s, trials: 1}
          error_fails_below: 8"""
CONDITIONS = {
    "governor": "performance",
    "polling": 4,
    "rq_affinity": 1,
    "nomerges": 2,
    "scheduler": "none",
    "aspm": "off",
}


def write(
    parent, method="cssd", multiple=1, name="SSD", speed=1.0, stalls=False, seed=1, end=None, model=None, **variables
):
    """Write a result under `parent`, and return its folder.

    `method` is a built-in name or a file's path. `multiple` scales the number of samples: 1 is a full run on 960 GB.
    `end` is (status, phase): the run fails or stops in that phase. `model` replaces the drive: it takes a node of the
    plan and gives the IOPS of each 100 ms. Other keywords are variables of the run, such as `run_skip`.
    """
    loaded = load.find(str(method))
    settings = {
        "run_time_scale": multiple,
        "run_size_scale": min(multiple, 1),
        "run_only": [],
        "run_skip": [],
        "drive_spare_pct": 0,
        "run_fio_options": {},
        "run_notes": "Synthetic data: nothing was measured.",
        "drive_name": f"{name} (synthetic)",
        "drive_purge": "auto",
        "drive_indirection_unit": None,
        "host_tune": True,
        "host_accept": [],
        "report_units": "MB",
    } | variables
    facts = _drive_facts(name, int(CAPACITY_BYTES * multiple) // 4096 * 4096, settings, seed)
    fingerprint = hashlib.sha256(f"{loaded.as_yaml()}{multiple}".encode()).hexdigest()
    work = {"method": loaded.data, "settings": settings | {"run_seed": seed}, "fingerprint": fingerprint}
    conditions = [
        {"name": key, "expected": value, "actual": value, "met": True, "fix": None} for key, value in CONDITIONS.items()
    ]
    folder = parent / f"20260101-000000-synthetic{seed}-{loaded.data['name']}"
    drive = Drive(facts["capacity_bytes"], loaded.data["name"].startswith("essd"), speed, stalls, seed)
    player = _Player(_Device(drive, model or drive), end)
    result_folder.write(folder, f"synthetic{seed}", work, facts, {"facts": HOST, "conditions": conditions}, player)
    return folder


def edit(folder, name, change):
    """Let `change` alter a JSON file, or the list of journal lines, in place; then seal the result again."""
    path = folder / name
    by_line = name.endswith(".jsonl")
    data = [json.loads(line) for line in path.read_text().splitlines()] if by_line else json.loads(path.read_text())
    change(data)
    path.write_text("".join(json.dumps(line) + "\n" for line in data) if by_line else json.dumps(data))
    seal(folder)


def _drive_facts(name, capacity_bytes, settings, seed):
    link = {"speed": "8 GT/s", "width": 4, "max_speed": "8 GT/s", "max_width": 4}
    return {
        "kind": "nvme",
        "rehearsal": False,
        "path": "/dev/nvme0n1",
        "serial": f"SYNTHETIC{seed}",
        "namespace": 1,
        "model": f"Synthetic {name}",
        "firmware": "1.0",
        "capacity_bytes": capacity_bytes,
        "logical_block_bytes": 512,
        "indirection_unit_bytes": settings["drive_indirection_unit"],
        "link": link | {"downgraded": False, "cpu_attached": True},
        "purge": "format",
        "deviations": [],
    }


class _Device:
    """The drive, or a test's model in its place. Of a trial, only the judged job is written out."""

    def __init__(self, drive, model):
        self.drive, self.model, self.purge, self.rest = drive, model, drive.purge, drive.rest

    def trim(self, length_bytes):
        """It changes none of this drive's speeds."""

    def serve(self, section, node, beside):
        iops = np.asarray(self.drive(node) if node.get("tail") else self.model(node), dtype=float)
        return {section: synthetic_fio.job(node["workload"], iops)}

    def heat_c(self, workload):
        return 42 + 2.5 * math.log2(workload["qd"]) * (1.2 - workload["read_pct"] / 200) if workload else 33

    def health(self, temperature_c):
        return {"temperature_c": temperature_c, "throttle_events": 0, "throttle_seconds": 0, "media_errors": 0}

    def flash_log(self, time):
        return None


class _Player(Player):
    def __init__(self, device, end):
        super().__init__(device)
        self.end = end

    def play(self, plan, folder):
        course = super().play(plan, folder)
        self.temperature_c = 38
        return course

    def ending(self, step, nodes_in_phase):
        status, phase = self.end or (None, None)
        if phase == step.line["phase"] and step.line["node"] >= nodes_in_phase // 2:
            return status, {"failed": "The drive returned an I/O error.", "stopped": "Stopped on request."}[status]
        return None

    def judged_by(self, step, jobs, output):
        """Every job passes at any load."""
        (job,) = jobs.values()
        passing = SimpleNamespace(
            iops=float(job.iops.mean()), ios=math.inf, bytes=math.inf, histogram=QUICK, longest_wait_us=0, started=None
        )
        return dict.fromkeys(step.node["sections"], passing)

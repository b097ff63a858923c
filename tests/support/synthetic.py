"""Writes a result folder without running anything: the real plan of a method, played on a made-up drive.

Its drive is named as synthetic, so that no chart of it can pass for a measurement.
"""

import hashlib
import json
import math

import numpy as np

from ansible_collections.ssdlab.bench.plugins.module_utils import rules
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from ansible_collections.ssdlab.bench.plugins.plugin_utils.plan.planner import plan
from support import synthetic_fio
from support.synthetic_drive import Drive

CAPACITY_BYTES = 960_197_124_096
STARTED = 1_767_225_600.0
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
    planned = plan(
        loaded.data, facts, {"cpus": 16, "memlock_bytes": None, "polling": True}, settings | {"run_seed": seed}
    )
    folder = parent / f"20260101-000000-synthetic{seed}-{loaded.data['name']}"
    (folder / "jobs").mkdir(parents=True)
    drive = Drive(facts["capacity_bytes"], loaded.data["name"].startswith("essd"), speed, stalls, seed)
    run = _Run(folder, drive, model or drive)
    status, reason = run.play(planned.data["phases"], end)
    manifest = {
        "format_version": 1,
        "id": folder.name,
        "bench": f"synthetic{seed}",
        "collection_version": "1.0.0",
        "method": {
            "name": loaded.data["name"],
            "title": loaded.data["title"],
            "fingerprint": hashlib.sha256(f"{loaded.as_yaml()}{multiple}".encode()).hexdigest(),
        },
        "variables": settings,
        "seed": seed,
        "host": {
            "facts": HOST,
            "conditions": [
                {"name": key, "expected": value, "actual": value, "met": True, "fix": None}
                for key, value in CONDITIONS.items()
            ],
        },
        "drive": facts,
        "tools": {"fio": {"version": "3.41", "pinned": True}},
        "deviations": planned.deviations,
        "smart": {"before": _health(33), "after": _health(38)},
        "link_after": facts["link"],
        "run": {"status": status, "reason": reason, "started": STARTED, "ended": run.now},
    }
    for path, text in planned.jobs.items():
        (folder / path).write_text(text)
    (folder / "method.yml").write_text(loaded.as_yaml(), encoding="utf-8")
    (folder / "plan.json").write_text(json.dumps(planned.data))
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2))
    (folder / "journal.jsonl").write_text("".join(json.dumps(line) + "\n" for line in run.lines))
    seal(folder)
    return folder


def seal(folder):
    """Write the checksums of the files as they are now."""
    paths = [folder / name for name in ("manifest.json", "method.yml", "plan.json", "journal.jsonl")]
    paths += sorted(path for top in ("jobs", "raw") for path in (folder / top).rglob("*") if path.is_file())
    (folder / "SHA256SUMS").write_text(
        "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder)}\n" for path in paths)
    )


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


def _health(temperature_c):
    return {"temperature_c": temperature_c, "throttle_events": 0, "throttle_seconds": 0, "media_errors": 0}


class _Run:
    def __init__(self, folder, drive, model):
        self.folder, self.drive, self.model = folder, drive, model
        self.lines, self.now, self.phase, self.temperature_c = [], STARTED, None, 33.0

    def play(self, phases, end):
        for phase in phases:
            self.phase = phase["name"]
            if end and end[1] == self.phase:
                reason = {"failed": "The drive returned an I/O error.", "stopped": "Stopped on request."}[end[0]]
                self._nodes(phase["nodes"][: len(phase["nodes"]) // 2])
                self._line("fio", 1, status=end[0], message=reason)
                return end[0], reason
            if phase["nodes"]:
                self._nodes(phase["nodes"])
                self.lines[-1]["ends_phase"] = True
        return "complete", None

    def _nodes(self, nodes):
        """Plays the nodes, and returns the point and IOPS of each measurement."""
        measured = []
        for node in nodes:
            if node["kind"] == "fio":
                iops = self._fio(node)
                measured += [(node["point"], iops)] * node["measured"]
            elif node["kind"] == "repeat":
                self._repeat(node)
            elif node["kind"] == "search":
                self._search(node)
            elif node["kind"] == "rest":
                self.drive.rest(node["seconds"])
                self._line("rest", node["seconds"], health=self._readings(node["seconds"], 33))
            else:
                if node["kind"] == "purge":
                    self.drive.purge()
                self._line(node["kind"], 2)
        return measured

    def _repeat(self, node):
        rule, values = node["rule"], []
        for run in node["runs"]:
            values += [iops for point, iops in self._nodes(run) if point == node.get("track", point)]
            if rule["rule"] == "rounds":
                if rules.is_steady(values, rule["window"], rule["span_pct"], rule["change_pct"]):
                    return
            elif len(values) >= rule["at_least"] and rules.is_stable(values, rule["window"], rule["below_pct"]):
                return

    def _search(self, node):
        """A drive that passes every trial, from the first load to the last."""
        judged = next(job for job in node["jobs"] if job["judged"])
        low, high = sorted((node["rule"]["from"], node["rule"]["to"]))
        for load_ in sorted({min(low * 2**step, high) for step in range(20)}):
            workload = judged["workload"] | {"threads": load_}
            trial = {"job": node["job"], "sections": [judged["section"]], "point": {node["load"]: load_}, "run": 1}
            iops = self._fio(trial | {"workload": workload, "measured": True})
            self.lines[-1]["trial"] = {
                "passed": True,
                "why": None,
                "stage": "double",
                "judged": judged["section"],
                "iops": iops,
            }
        self.lines[-1]["search"] = {"load": high, "iops": iops, "reason": None, "steps": [self.lines[-1]["id"]]}

    def _fio(self, node):
        workload, section = node["workload"], node["sections"][0]
        iops = np.asarray(self.drive(node) if node.get("tail") else self.model(node), dtype=float)
        done = np.concatenate([[0], np.cumsum(iops)]) / 10 * (workload["block_bytes"] or 4096)
        until_full_ms = float(np.interp(workload["bytes"] or math.inf, done, 100 * np.arange(len(done))))
        runtime_ms = max(1, round(min(until_full_ms, 1000 * (workload["time_s"] or math.inf))))
        iops = iops[: math.ceil(runtime_ms / 100)]
        if workload["bytes"] and done[-1] >= workload["bytes"] and runtime_ms < 100:
            iops = np.array([workload["bytes"] / (workload["block_bytes"] or 4096) / runtime_ms * 1000])
        steady = bool(done[-1] < workload["bytes"]) if workload["until_steady"] else None
        keys = synthetic_fio.write_step(self.folder, self._next_id(), section, workload, iops, runtime_ms, steady)
        keys |= {
            key: node[key]
            for key in ("job", "sections", "point", "run", "workload", "measured", "tail", "probe")
            if key in node
        }
        if self.lines and self.lines[-1]["kind"] == "fio":
            keys["gap_s"] = 0.005
        ramp_s, heat_c = (
            workload["ramp_s"] or 0,
            42 + 2.5 * math.log2(workload["qd"]) * (1.2 - workload["read_pct"] / 200),
        )
        health = self._readings(ramp_s, heat_c)
        self.temperature_c += (heat_c - self.temperature_c) * (1 - math.exp(-runtime_ms / 120_000))
        self._line(
            "fio", ramp_s + runtime_ms / 1000, section=section, measured_start=self.now + ramp_s, health=health, **keys
        )
        return float(iops.mean())

    def _readings(self, seconds, towards_c):
        readings = []
        for offset in np.arange(0, seconds, 60):
            readings.append({"time": self.now + float(offset), **_health(round(self.temperature_c))})
            self.temperature_c += (towards_c - self.temperature_c) * min(seconds, 60) / 200
        return readings

    def _next_id(self):
        return f"{len(self.lines) + 1:04d}-{self.phase}"

    def _line(self, kind, seconds, **keys):
        line = {"id": self._next_id(), "phase": self.phase, "kind": kind, "start": self.now, "end": self.now + seconds}
        self.lines.append(line | {"status": "ok"} | keys)
        self.now += seconds + 0.005

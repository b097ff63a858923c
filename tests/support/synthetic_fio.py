"""Writes what fio would have written for a made-up series of IOPS samples."""

import gzip
import json

import numpy as np

WINDOW_MS = 100
# Bins about 1.6% wide, as fio's are, from 1 µs to 17 s.
BINS_NS = np.unique(np.geomspace(1e3, 17e9, 1070).astype(np.int64))


def direction(iops=0.0, runtime_ms=0, block_bytes=4096, mean_us=0.0, longest_us=0.0):
    """One direction of a job entry. Its latency is log-normal, with one I/O in 3000 in a slow tail."""
    ios = round(iops * runtime_ms / 1000)
    latency = {"min": 0, "max": 0, "mean": 0.0, "stddev": 0.0, "N": 0}
    if ios:
        ratio = np.log(BINS_NS / (1000 * mean_us))
        shape = np.exp(-(((ratio + 0.02) / 0.2) ** 2) / 2) + 1e-4 * np.exp(-(((ratio - 1.5) / 0.7) ** 2) / 2)
        counts = np.diff(np.rint(np.cumsum(shape) / shape.sum() * ios), prepend=0).astype(np.int64)
        bins = {str(ns): int(count) for ns, count in zip(BINS_NS, counts) if count}
        slowest = max(int(list(bins)[-1]), round(1000 * longest_us))
        latency = {"min": int(next(iter(bins))), "max": slowest, "mean": 1000 * mean_us, "stddev": 210 * mean_us}
        latency |= {"N": ios, "bins": bins}
    return {
        "io_bytes": ios * block_bytes,
        "bw_bytes": round(iops * block_bytes),
        "iops": iops,
        "runtime": runtime_ms if ios else 0,
        "total_ios": ios,
        "clat_ns": latency,
        "lat_ns": {key: value for key, value in latency.items() if key != "bins"},
    }


def document(name="job", **fields):
    entry = {"jobname": name, "error": 0, "read": direction(), "write": direction(), "trim": direction()}
    return {"fio version": "fio-3.41", "jobs": [entry | fields]}


def write_step(folder, step, section, workload, iops, runtime_ms, steady):
    """The JSON and the logs of one job, whose last sample may be cut short. Returns the journal's keys for them."""
    (folder / "raw" / step).mkdir(parents=True)
    spans_ms = np.diff(np.minimum(np.arange(len(iops) + 1) * WINDOW_MS, runtime_ms))
    mean = float(np.sum(iops * spans_ms) / runtime_ms)
    depth, block = workload["qd"] * workload["threads"], workload["block_bytes"] or 4096
    if mean >= (workload["rate_iops"] or np.inf) * 0.9:
        # A drive that holds an offered rate is idle for much of the time.
        depth *= 0.2
    moving = np.flatnonzero(iops)
    stall_us = 1000 * WINDOW_MS * (np.diff(moving, prepend=-1, append=len(iops)).max() - 1)
    shares = {"read": workload["read_pct"] / 100, "write": 1 - workload["read_pct"] / 100}
    fields = {
        name: direction(mean * share, runtime_ms, block, 0.97e6 * depth / mean, float(stall_us))
        for name, share in shares.items()
    }
    fields["job options"] = {"ioengine": workload.get("ioengine") or "io_uring"}
    if steady is not None:
        fields["steadystate"] = {"attained": int(steady)}
    keys = {"output": f"raw/{step}/fio.json"}
    (folder / keys["output"]).write_text(json.dumps(document(section, **fields), indent=2))
    if workload.get("log"):
        whole = moving[spans_ms[moving] == WINDOW_MS]
        ends_ms = (whole + 1) * WINDOW_MS
        # fio logs latency at the first completion after a window's end.
        completions_ms = np.append(moving[1:] * WINDOW_MS, runtime_ms)
        logs = {
            "bw": [(ends_ms, iops[whole] * share * block / 1024) for share in shares.values()],
            "iops": [(ends_ms, iops[whole] * share) for share in shares.values()],
            "clat": [(completions_ms, 0.97e9 * depth / iops[moving] * bool(share)) for share in shares.values()],
        }
        keys["logs"] = {kind: [f"raw/{step}/{section}_{kind}.1.log.gz"] for kind in logs}
        for kind, columns in logs.items():
            _write_log(folder / keys["logs"][kind][0], columns)
    return keys


def _write_log(path, columns):
    rows = np.concatenate(
        [
            np.column_stack([times, np.rint(values), np.full(len(times), way)])
            for way, (times, values) in enumerate(columns)
        ]
    ).astype(np.int64)
    rows = rows[rows[:, 1] > 0]
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    with gzip.GzipFile(path, "wb", compresslevel=4, mtime=0) as file:
        for start in range(0, len(rows), 50_000):
            part = rows[start : start + 50_000]
            file.write((b"%d, %d, %d, 0, 0\n" * len(part)) % tuple(part.ravel().tolist()))

"""How long work takes and how much it writes, on a drive of an assumed speed."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...module_utils.records.plan import Estimate, Node, PlannedPhase
from .sprandom_pass import SprandomPass
from .workload import Workload


@dataclass(frozen=True)
class Speeds:
    read_bytes_s: float
    write_bytes_s: float
    read_iops: float
    write_iops: float
    read_latency_s: float = 90e-6
    write_latency_s: float = 25e-6

    def bytes_s(self, workload: Workload) -> float:
        block, depth = workload.mean_block_bytes, workload.qd * workload.threads
        # A pass of sprandom meets empty flash, so no garbage collection slows it.
        random = workload.pattern == "rnd" and not isinstance(workload, SprandomPass)
        pages = max(block / 4096, 1)
        read = max(block / self.read_bytes_s, self.read_latency_s / depth, 1 / self.read_iops)
        write = max(block / self.write_bytes_s, self.write_latency_s / depth, pages / self.write_iops if random else 0)
        iops = 1 / (read * (1 - workload.write_share) + write * workload.write_share)
        return min(iops, workload.rate_iops or iops) * block


def assumed_speeds(kind: str) -> Speeds:
    """A mid-range drive of its kind, in steady state."""
    return Speeds(540e6, 500e6, 95e3, 30e3) if kind == "sata" else Speeds(3000e6, 1300e6, 400e3, 50e3)


def of_workload(workload: Workload, speeds: Speeds) -> Estimate:
    speed = speeds.bytes_s(workload)
    limits = [workload.time_s, (workload.bytes or 0) / speed, workload.window_s]
    seconds = min((limit for limit in limits if limit), default=0) + (workload.ramp_s or 0)
    return {"seconds": round(seconds, 3), "written_bytes": round(seconds * speed * workload.write_share)}


def total(nodes: Sequence[Node | PlannedPhase]) -> Estimate:
    seconds = round(sum(node["estimate"]["seconds"] for node in nodes), 3)
    return {"seconds": seconds, "written_bytes": round(sum(node["estimate"]["written_bytes"] for node in nodes), 3)}


def idle(seconds: float) -> Estimate:
    return {"seconds": seconds, "written_bytes": 0}

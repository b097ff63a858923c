"""Keeps a job inside what an earlier write had time to cover, since a drive answers for unwritten blocks at once."""

from __future__ import annotations

from ..records.plan import FioOptions, Node
from .step import Step


def narrowed(node: Node, write: Step | None) -> Node:
    """Both regions begin at the start of the drive. With no `write`, the user has skipped it."""
    if not (write and "workload" in node):
        return node
    workload = node["workload"]
    written = min(sum(job.bytes for job in write.jobs.values()), write.node["workload"]["range_bytes"])
    if workload["range_bytes"] <= written:
        return node
    block = workload["block_bytes"] or workload["sizes"][-1]["block_bytes"]
    slices = workload["threads"] if workload["pattern"] == "seq" or workload["every_block"] else 1
    size = written // slices // block * block
    options: FioOptions = {"size": size or block}
    if slices > 1:
        # With less than a block for each thread, they share the first.
        options["offset_increment"] = size
    return node | {
        "workload": workload | {"range_bytes": size * slices or block},
        "narrowed": {node["sections"][0]: options},
    }

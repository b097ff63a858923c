"""Plans a method for a described drive, with no bench."""

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import coherence_files, load
from ansible_collections.ssdlab.bench.plugins.plugin_utils.plan import planner
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings

PM983_BYTES = 960_197_124_096
BENCH = {"cpus": 8, "memlock_bytes": None, "polling": True}


def plan(method, capacity=PM983_BYTES, block=512, iu=None, kind=None, bench=(), **variables):
    data = load.find(str(method)).data
    kind = kind or ("file" if coherence_files.needs_file_system(data) else "nvme")
    drive = {
        "kind": kind,
        "rehearsal": kind in ("file", "device"),
        "capacity_bytes": capacity,
        "logical_block_bytes": block,
        "indirection_unit_bytes": iu,
    }
    return planner.plan(data, drive, BENCH | dict(bench), settings.read({"run_seed": 1, **variables}))


def phase(planned, name):
    return next(entry for entry in planned.data["phases"] if entry["name"] == name)


def sections(planned, name):
    """The job file's sections with the global options laid under each, read without the product's code."""
    found = {}
    for line in planned.jobs[f"jobs/{name}.fio"].splitlines():
        if line.startswith("["):
            options = found[line.strip("[]")] = dict(found.get("global", {}))
        elif line and not line.startswith(";"):
            key, value = line.split("=", 1)
            options[key] = int(value) if value.isdigit() else value
    del found["global"]
    return found

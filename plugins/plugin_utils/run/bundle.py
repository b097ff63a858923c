"""All that a bench needs for a run, as one archive: the runner's code, the plan, the jobs and the manifest."""

import base64
import hashlib
import io
import itertools
import json
import re
import tarfile
import time
from pathlib import Path
from typing import TypedDict

import yaml

from ...module_utils.records.manifest import FORMAT_VERSION, Deviation, Drive, Host, Manifest
from ...module_utils.records.standing import Orders
from ..method import fingerprint
from ..method.load import Method
from ..plan.planner import Plan
from ..vocabulary.schema import Spec
from .work import ORIGINAL, Work

COLLECTION = Path(__file__).resolve().parents[3]
RECORDED_VARIABLES = (
    *fingerprint.VARIABLES,
    *("drive_name", "drive_size", "drive_purge", "drive_indirection_unit", "host_tune", "host_accept"),
    *("drive_read_only", "tools_fio", "run_sprandom_spare_pct", "run_notes", "report_units"),
)
# Those that only describe a run, and so may change while it is unfinished.
LABELS = ("drive_name", "run_notes", "report_units")


class FoundHost(Host):
    """What host_info returns."""

    deviations: list[Deviation]
    polled: bool


class Fio(TypedDict):
    path: str
    version: str
    pinned: bool


class Tools(TypedDict):
    """What tools_fio returns."""

    fio: Fio
    deviations: list[Deviation]


def file_name(text: str) -> str:
    """Two different texts never give the same one."""
    name = re.sub(r"[^\w.-]", "_", text).encode()[:64].decode(errors="ignore")
    return name if name == text else f"{name}-{hashlib.sha256(ascii(text).encode()).hexdigest()[:6]}"


def new_ids(bench: str, methods: list[str], results_dir: Path) -> list[str]:
    """Each is a second after the one before, so that they sort in this order and none is there twice."""
    while True:
        stamps = (time.strftime("%Y%m%d-%H%M%S", time.localtime(now)) for now in itertools.count(time.time()))
        ids = [f"{stamp}-{file_name(bench)}-{method}" for stamp, method in zip(stamps, methods)]
        if not any((results_dir / each).exists() for each in ids):
            return ids
        time.sleep(0.2)


def deviations(plan: Plan, drive: Drive, host: FoundHost, tools: Tools) -> list[Deviation]:
    return [*plan.deviations, *drive["deviations"], *host["deviations"], *tools["deviations"]]


def manifest(
    run_id: str, bench: str, work: Work, drive: Drive, host: FoundHost, tools: Tools, found: list[Deviation]
) -> Manifest:
    method, settings = work["method"], work["settings"]
    return {
        "format_version": FORMAT_VERSION,
        "id": run_id,
        "bench": bench,
        "collection_version": _collection_version(),
        "method": {"name": method["name"], "title": method["title"], "fingerprint": work["fingerprint"]},
        "variables": {name: settings.get(name) for name in RECORDED_VARIABLES},
        "seed": settings["run_seed"],
        "host": {"facts": host["facts"], "conditions": host["conditions"]},
        "drive": drive,
        "tools": {"fio": {"version": tools["fio"]["version"], "pinned": tools["fio"]["pinned"]}},
        "deviations": found,
        "smart": {"before": None, "after": None},
        "link_after": None,
        "run": {"status": "running", "reason": None, "started": None, "ended": None},
    }


def orders(work: Work, drive: Drive, host: FoundHost, tools: Tools, found: list[Deviation]) -> Orders:
    settings = work["settings"]
    met = [item["name"] for item in host["conditions"] if item["met"] and item["name"] not in settings["host_accept"]]
    return {
        "drive": drive,
        "fio": tools["fio"]["path"],
        "wanted": {"polling": work["polls"] and drive["kind"] != "sata"},
        "conditions_met": met,
        "enforce_conditions": settings["host_tune"]
        and not (drive["rehearsal"] or drive.get("read_only") or "file_system" in drive),
        "deviations": found,
        "setup": None,
        "labels": {name: settings.get(name) for name in LABELS if settings.get(name) is not None},
        "hang_timeout_s": settings["run_hang_timeout"],
        "command": None,
        "trial": False,
    }


def plan_files(plan: Plan) -> dict[str, str]:
    return {"plan.json": json.dumps(plan.data, indent=1, ensure_ascii=False) + "\n", **plan.jobs}


def result_files(plan: Plan, method: Spec, manifest: Manifest, original: str | None = None) -> dict[str, str]:
    kept = {ORIGINAL: base64.b64decode(original).decode(errors="surrogateescape")} if original else {}
    # The manifest comes last, as it is what makes a folder a run.
    return {**plan_files(plan), **kept, "method.yml": Method(method).as_yaml(), "manifest.json": json.dumps(manifest)}


def pack(result: dict[str, str]) -> bytes:
    code = COLLECTION / "plugins" / "module_utils"
    files = {f"code/bench/{path.relative_to(code)}": path.read_bytes() for path in code.rglob("*.py")}
    files |= {f"result/{name}": text.encode(errors="surrogateescape") for name, text in result.items()}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=6) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def _collection_version() -> str:
    built = COLLECTION / "MANIFEST.json"
    if built.exists():
        return str(json.loads(built.read_bytes())["collection_info"]["version"])
    return str(yaml.safe_load((COLLECTION / "galaxy.yml").read_bytes())["version"])

"""What a library of full-size results costs: the first comparison, the next, and the memory of a large one."""

from __future__ import annotations

import json
import os
import resource
import shutil
from pathlib import Path
from typing import NamedTuple

from reporting import in_new_process, own_memory

from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import comparison_folder
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.options import Options
from support import synthetic

_ORIGINALS = 10


class Cost(NamedTuple):
    cpu_s: float
    peak_bytes: int


def write(parent: Path, method: str, count: int) -> list[Path]:
    """Each is another drive. They share the raw files of a few, which saves the disk and none of the work."""
    originals = [synthetic.write(parent / "originals", method, seed=n, speed=1 + n / 20) for n in range(_ORIGINALS)]
    folders = []
    for number in range(count):
        folder = parent / "library" / f"20260101-000000-bench{number}-{method}"
        shutil.copytree(originals[number % _ORIGINALS], folder, copy_function=_linked)
        manifest = json.loads((folder / "manifest.json").read_text()) | {"id": folder.name}
        manifest["drive"] |= {"serial": f"SYNTHETIC{number}", "model": f"Synthetic {number}"}
        manifest["variables"]["drive_name"] = f"Drive {number} (synthetic)"
        (folder / "manifest.json").write_text(json.dumps(manifest))
        synthetic.seal(folder)
        folders.append(folder)
    return folders


def _linked(source: str, target: str) -> None:
    (os.link if f"{os.sep}raw{os.sep}" in source else shutil.copyfile)(source, target)


def compare(folders: list[Path], parent: Path) -> Cost:
    """In a process of its own, with its cache in `parent`. gnuplot's time and memory count."""
    return in_new_process(_compare, folders, parent)


def _compare(folders: list[Path], parent: Path) -> Cost:
    os.environ["XDG_CACHE_HOME"] = str(parent / "cache")
    comparison_folder.compare(folders, parent / "review", Options(highlight="Drive 45 (synthetic)"))
    own, gnuplot = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    cpu_s = own.ru_utime + own.ru_stime + gnuplot.ru_utime + gnuplot.ru_stime
    return Cost(cpu_s, max(own_memory("VmHWM"), 1024 * gnuplot.ru_maxrss))

"""Small results of drives whose speed is known, and their comparison short of drawing it."""

from pathlib import Path

import numpy as np

from ansible_collections.ssdlab.bench.plugins.plugin_utils.library import sources
from ansible_collections.ssdlab.bench.plugins.plugin_utils.library.shelf import Shelf
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import comparison_folder, comparison_page
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.options import Options
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report.page import Sentences, Table, Text
from support import synthetic

DAY_S = 86_400
READS = """
name: reads
title: Reads
source: {title: A test, author: ssdlab.bench}
fio: {ioengine: libaio, direct: true}
phases:
  - name: read
    title: Read
    steps:
      - measure: {pattern: seq, bs: 128KiB, qd: 1, read_pct: 100, time: 200s}
    scores:
      speed: {kind: value, metric: bw_bytes_s, title: Read speed, headline: true}
      wait: {kind: value, metric: lat_mean_us, title: Read latency, headline: true}
    charts:
      - {name: speed, kind: bars, title: Speed, y: bw_bytes_s}
"""


def run_at(parent, megabytes, name, seed, **more):
    """A drive that does everything at one speed."""

    def steady(node):
        return np.full(3000, megabytes * 1e6 / node["workload"]["block_bytes"])

    settings = {"multiple": 0.01, "run_only": ["active_range"], "drive_name": name, **more}
    return synthetic.write(parent, name=name, seed=seed, model=steady, **settings)


def reads_at(parent, megabytes, name, seed, method=READS, drive=(), **more):
    """By a method of one job, on day `seed`. Its serial follows from its name, unless `drive` has another."""
    parent.mkdir(parents=True, exist_ok=True)
    (path := parent / ".method.yml").write_text(method)
    folder = run_at(parent, megabytes, name, seed, **{"method": path, "run_only": [], **more})
    return of_drive(folder, seed, **{"serial": f"SN-{name}", **dict(drive)})


def of_drive(folder, day, **facts):
    def change(manifest):
        manifest["drive"] |= facts
        manifest["run"]["started"] += day * DAY_S

    synthetic.edit(folder, "manifest.json", change)
    return folder


def gathered(*paths, **options):
    found = sources.find(paths)
    return comparison_folder.gather(found, Shelf("MB", Path(paths[0]).parent), Options(**options))


def page_of(*paths, **options):
    return comparison_page.page(gathered(*paths, **options))


def blocks_of(page, kind):
    every = [*page.opening, *(block for section in page.sections for block in section.blocks)]
    return [block for block in every if isinstance(block, kind)]


def sentences(page):
    return [sentence for block in blocks_of(page, Sentences) for sentence in block.sentences]


def leads(page):
    return [block.lead for block in blocks_of(page, Text)]


def rows(page, title):
    (section,) = (each for each in page.sections if each.title == title)
    return [list(row) for block in section.blocks if isinstance(block, Table) for row in block.rows]

"""Runs a method with the real planner, runner and figures, but no Ansible, which would add 15 s to each test."""

import os

from ansible_collections.ssdlab.bench.plugins.module_utils.drive import facts
from ansible_collections.ssdlab.bench.plugins.module_utils.host import facts as host_facts
from ansible_collections.ssdlab.bench.plugins.module_utils.host import resources
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import handover
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.store import Store
from ansible_collections.ssdlab.bench.plugins.plugin_utils.plan import planner
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, publish
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import bundle, fio_archive, work
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support.ansible import Result, eventually


class DirectRun:
    """Starts at once. `polled` keeps sqthread_poll, which a rehearsal leaves off; only NVMe could keep hipri."""

    def __init__(self, lab, path, method, size=None, polled=False, **variables):
        chosen = work.choose(settings.read({"run_method": str(method), **variables}), None, reproduce=False)
        named = {"directory" if os.path.isdir(path) else "path": str(path), "size_bytes": size}
        drive = facts.describe(named | {"read_only": chosen["settings"]["drive_read_only"], "purges": chosen["purges"]})
        bench = resources.describe(lab.state) | {"polling": False}
        plan = planner.plan(chosen["method"], drive | {"rehearsal": not polled}, bench, chosen["settings"])
        host = {"facts": host_facts.describe(), "conditions": [], "deviations": []}
        tools = {"fio": {"path": str(lab.fio), "version": fio_archive.VERSION, "pinned": True}, "deviations": []}
        manifest = bundle.manifest("direct", "bench1", chosen, drive, host, tools, plan.deviations)
        orders = bundle.orders(chosen | {"polls": False}, drive, host, tools, [])
        self.store = Store(lab.state / f"run{len(lab.stores())}")
        packed = bundle.pack(bundle.result_files(plan, chosen["method"], manifest, chosen["original"]))
        handover.start(self.store, packed, orders, None, chosen["settings"]["run_notify_url"])

    def wait(self, seconds=180):
        eventually(lambda: not self.store.runner_pid(), "the end of the run", seconds)
        assert self.store.log.read_text() == ""
        return Result(self.store.result)

    def summarised(self):
        result = self.wait()
        publish.write_summary(build.load(result.path).summary, result.path)
        return result

    def reported(self):
        result = self.wait()
        build.write(build.load(result.path))
        return result

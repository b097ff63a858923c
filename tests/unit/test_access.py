"""What a plan may do on a read-only target, which reads meet no data, and what a repeated command may resume."""

import random
import shlex

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.records import access
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from ansible_collections.ssdlab.bench.plugins.plugin_utils.plan import planner, target_fit
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import bundle, decision, lines
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run.company import Company
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from support import planning

RUN = "20260101-090000-bench1-trial"
DRIVE = {"kind": "nvme", "rehearsal": False, "capacity_bytes": planning.PM983_BYTES, "logical_block_bytes": 512}


def fio(read_pct, start=0, end=8, **more):
    work = {"pattern": "seq", "read_pct": read_pct, "offset_bytes": start, "range_bytes": end - start}
    return {"kind": "fio", "buffered": False, "workload": work | {"bytes": end - start} | more}


def search(*read_pcts, buffered=False):
    return {"kind": "search", "jobs": [fio(each) | {"buffered": buffered} for each in read_pcts]}


def test_reads_and_rests_pass_on_a_read_only_target_but_not_one_write_among_them():
    nodes = [fio(100), {"kind": "rest"}, search(100, 100), {"kind": "repeat", "runs": [[fio(100)], [fio(100)]]}]
    access.require_only_reads("look", nodes)
    nodes[-1]["runs"][1].append(fio(99))
    with pytest.raises(UserError, match=r"phase 'look' writes to the drive.*run_skip.*drive_directory"):
        access.require_only_reads("look", nodes)


@pytest.mark.parametrize(
    ("node", "words"),
    [
        (fio(0), "writes to"),
        (fio(None), "trims"),
        (search(100, 0), "writes to"),
        (search(), "may change"),
        ({"kind": "purge"}, "purges"),
        ({"kind": "trim"}, "trims"),
        ({"kind": "oltp_load", "database": {}}, "loads a database"),
        ({"kind": "fio"}, "may change"),
        (fio(100) | {"kind": "invented"}, r"\(invented\) that may change"),
    ],
)
def test_all_else_is_refused(node, words):
    with pytest.raises(UserError, match=words):
        access.require_only_reads("phase", [node])


@pytest.mark.parametrize("capacity", [2**25, planning.PM983_BYTES])
def test_a_method_that_purges_is_refused_for_that_on_any_drive_and_with_any_consent(capacity):
    given = settings.read({"drive_read_only": True, "drive_allow_data_loss": True})
    with pytest.raises(UserError, match="'purge' purges the drive"):
        planner.plan(
            load.find("cssd").data, DRIVE | {"read_only": True, "capacity_bytes": capacity}, planning.BENCH, given
        )


def test_a_phase_that_is_left_out_does_not_count():
    given = settings.read({"run_only": "active_range", "run_skip": "purge,fill"})
    plan = planner.plan(load.find("cssd").data, DRIVE | {"read_only": True}, planning.BENCH, given)
    assert plan.data["estimate"]["written_bytes"] == 0 < plan.data["estimate"]["seconds"]


def test_a_folder_without_direct_io_takes_only_buffered_work():
    drive = {"path": "/mnt", "file_system": {"type": "fuse", "direct_io": False}}
    target_fit.require(drive, "one", [fio(0) | {"buffered": True}, search(0, buffered=True), {"kind": "purge"}])
    for node in (fio(0), search(100), {"kind": "invented"}):
        with pytest.raises(UserError, match=r"'two' needs direct I/O.*/mnt \(fuse\)"):
            target_fit.require(drive, "two", [node])


def test_a_folder_takes_no_database():
    with pytest.raises(UserError, match="needs a whole drive"):
        target_fit.require({"file_system": {"direct_io": True}}, "sql", [{"kind": "oltp_load", "database": {}}])


@pytest.mark.parametrize("seed", range(40))
def test_unwritten_reads_are_those_of_a_file_played_block_by_block(seed):
    dice, file = random.Random(seed), ["new"] * 24
    nodes, holes, emptied = [], set(), []
    for _ in range(12):
        start, end = sorted(dice.sample(range(len(file) + 1), 2))
        what = dice.choice(["read", "read", "mix", "fill", "fill", "timed", "random", "trim", "purge"])
        nodes.append(
            {
                "read": fio(100, start, end),
                "mix": fio(70, start, end),
                "fill": fio(0, start, end),
                "timed": fio(0, start, end, time_s=1),
                "random": fio(0, start, end, pattern="rnd"),
                "trim": {"kind": "trim", "offset_bytes": start, "length_bytes": end - start},
                "purge": {"kind": "purge"},
            }[what]
        )
        if what in ("read", "mix"):
            holes |= {block for block in range(start, end) if file[block] == "new"}
            emptied += [id(nodes[-1])] * ("emptied" in file[start:end])
        elif what in ("fill", "trim"):
            file[start:end] = ["data" if what == "fill" else "emptied"] * (end - start)
        elif what == "purge":
            file = ["emptied"] * len(file)
    assert [block for span in access.to_write_first([{"nodes": nodes}]) for block in range(*span)] == sorted(holes)
    assert [id(read.record) for read in access.unwritten_reads(nodes) if read.emptied] == emptied


def _move(then, now, status="interrupted", **naming):
    """`then` is None for a run from before the variable."""
    variables = {
        name: settings.read({"drive_serial": "A", "host_tune": False})[name] for name in bundle.RECORDED_VARIABLES
    }
    del variables["drive_read_only"]
    method = {"name": "trial", "fingerprint": "f"}
    run = {"id": RUN, "status": status, "method": method, "command": None, "seed": 1}
    run["variables"] = variables | ({} if then is None else {"drive_read_only": then})
    given = settings.read({"drive_serial": "A", "host_tune": False, "drive_read_only": now, **naming})
    work = {"settings": given, "seed_given": False, "method": method, "fingerprint": "f"}
    company = Company({"bench1": {"method": "trial", "history": []}}, "command", 1, given["run_restart"])
    return decision.decide("bench1", [run], work, company).move


@pytest.mark.parametrize("naming", [{}, {"run_resume": RUN}])
@pytest.mark.parametrize("then", [None, False, True])
@pytest.mark.parametrize("now", [False, True])
def test_a_run_goes_on_only_in_the_way_that_it_began(then, now, naming):
    same = bool(then) == now
    assert _move(then, now, **naming) == ("resume" if same else "refuse")
    assert _move(then, now, "running", **naming) == ("follow" if same else "refuse")


@pytest.mark.parametrize("status", ["running", "interrupted", "complete"])
def test_naming_a_read_only_run_never_starts_one_that_writes(status):
    assert _move(True, False, status, run_give_up=RUN) == "refuse"
    assert _move(True, True, status, run_give_up=RUN) == _move(False, True, status, run_give_up=RUN) == "replace"


@pytest.mark.parametrize("typed", ["drive_read_only=false", '{"drive_read_only": true, "ansible_password": "x"}'])
def test_every_printed_command_keeps_a_run_read_only(typed):
    outcome = {"id": RUN, "failure": "no", "read_only": True, "ways": ["run_resume", "run_give_up"]}
    commands = lines.advice(outcome, ["ansible-playbook", "run.yml", "-e", typed])[1::2]
    said = [[word for word in shlex.split(command) if "drive_read_only" in word] for command in commands]
    assert said == [["drive_read_only=true"]] * 2

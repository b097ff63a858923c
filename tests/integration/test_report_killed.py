"""Rebuilds and comparisons that are killed, or that run side by side, as real processes."""

import os
import signal
import subprocess
import sys
import tarfile

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, comparison_folder
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result import archive
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result.folder import open_result
from support import synthetic

METHOD = """
format_version: 1
name: brief
title: Brief
fio: {ioengine: libaio, direct: true}
phases:
  - {name: read, title: Read, steps: [measure: {pattern: seq, bs: 128KiB, qd: 1, read_pct: 100, time: 2s}]}
"""
# It halts just before it first gives something this name, until it gets a line or is killed.
HALTING = """
import os, sys
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build, comparison_folder

def halt(event, arguments):
    if event == "os.rename" and os.fspath(arguments[1]).endswith(sys.argv[1]):
        print("halted", flush=True)
        sys.stdin.readline()

sys.addaudithook(halt)
comparison_folder.compare(sys.argv[3:], sys.argv[2]) if sys.argv[3:] else build.rebuild(sys.argv[2])
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "brief.yml").write_text(METHOD)
    return synthetic.write(tmp_path, tmp_path / "brief.yml")


def halted(before, *paths):
    process = subprocess.Popen(
        [sys.executable, "-c", HALTING, before, *paths],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    assert process.stdout.readline() == "halted\n"
    return process


def kill(before, *paths):
    with halted(before, *paths) as process:
        process.kill()
    assert process.returncode == -signal.SIGKILL


def hidden(folder):
    return sorted(path.name for path in folder.glob(".*"))


def packed(path):
    with tarfile.open(path) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def test_a_rebuild_killed_between_two_renames_publishes_nothing_and_is_mended(folder):
    build.rebuild(folder)
    whole = packed(f"{folder}.tar.gz")
    kill("/charts", folder)
    assert hidden(folder) and not (folder / "charts").exists()
    assert packed(archive.pack(folder)).keys() == {name for name in whole if "/charts/" not in name}
    build.rebuild(folder)
    assert not hidden(folder)
    assert packed(f"{folder}.tar.gz").keys() == whole.keys()


def test_a_rebuild_clears_a_killed_ones_draft_and_spares_a_running_ones(folder):
    kill(".tar.gz", folder)
    (abandoned,) = hidden(folder.parent)
    with halted(".tar.gz", folder) as running:
        (in_use,) = hidden(folder.parent)
        archive.pack(folder)
        assert hidden(folder.parent) == [in_use] != [abandoned]
        running.communicate("\n")
    assert running.returncode == 0 and not hidden(folder.parent)


def test_a_first_comparison_that_was_killed_does_not_block_the_next(folder, tmp_path):
    runs = [folder, synthetic.write(tmp_path, tmp_path / "brief.yml", seed=2)]
    kill("/report.html", tmp_path / "review", *runs)
    assert hidden(tmp_path / "review") and (tmp_path / "review/charts").exists()
    comparison_folder.compare(runs, tmp_path / "review")
    assert not hidden(tmp_path / "review") and (tmp_path / "review/report.html").exists()


@pytest.mark.parametrize("name", [".report-a1b2c3d4", ".packing-a1b2c3d4", "attached/review/.unpacking-a1b2c3d4"])
def test_no_leftover_is_packed_or_spoils_a_result(folder, name):
    before = packed(archive.pack(folder))
    (folder / name).mkdir(parents=True)
    (folder / name / "draft").write_text("half")
    (folder / name / ".old-charts").symlink_to("/")
    assert not open_result(folder).damage
    assert packed(archive.pack(folder)) == before


def test_a_users_own_files_are_not_taken_for_leftovers(folder, tmp_path):
    (tmp_path / ".packing-list").mkdir()
    (tmp_path / ".packing-12345678").write_text("mine")
    (tmp_path / ".packing-abcdefgh").symlink_to(folder)
    archive.pack(folder)
    assert hidden(tmp_path) == [".packing-12345678", ".packing-abcdefgh", ".packing-list"]
    assert not open_result(folder).damage

"""methods.yml, and methods that a user wrote, as they are run."""

import re
import subprocess

import pytest

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load
from support.ansible import BIN, ENVIRONMENT, ROOT, Played

OWN = ROOT / "tests/fixtures/methods/video_cache.yml"


def without_inventory(folder, *arguments):
    (folder / "ansible.cfg").write_text(f"[defaults]\ncollections_path = {ROOT / 'collections'}\n")
    done = subprocess.run(
        [BIN / "ansible-playbook", "ssdlab.bench.methods", *arguments],
        cwd=folder,
        env=ENVIRONMENT | {"ANSIBLE_CONFIG": str(folder / "ansible.cfg")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    return Played(done.returncode, done.stdout + done.stderr)


@pytest.mark.full
def test_the_methods_are_listed_with_their_sources_with_no_inventory(tmp_path):
    output = without_inventory(tmp_path).ok().output
    assert re.findall(r"^(\w+)  .+\n +Source: ", output, re.MULTILINE) == load.built_in_names()
    assert "https://www.anandtech.com/show/13951/" in output


def test_a_file_from_windows_is_checked_once_and_no_bench_is_reached(lab):
    for name in ("bench1", "bench2"):
        lab.bench(name, ansible_python_interpreter="/no/such/python")
    (lab.folder / "my method.yml").write_text(OWN.read_text(), encoding="utf-8-sig", newline="\r\n")
    output = lab.play("methods", "-e", '{"run_method": "my method.yml"}', "-l", "benches").ok().output
    assert output.count("video_cache is a valid method") == 1
    assert re.search(r"^ +serving +\d", output, re.MULTILINE)
    assert not lab.results_dir.exists()


def test_a_slip_is_named_with_its_line(lab):
    lab.bench()
    text = OWN.read_text().replace("align: 4K", "align: 4KB")
    (lab.folder / "own.yml").write_text(text)
    line = text.splitlines().index("      align: 4KB") + 1
    lab.play("methods", run_method="own.yml").refused(f"own.yml, line {line}", "ambiguous", "4KiB")


@pytest.mark.full
def test_a_method_that_is_in_no_list_runs_to_a_report(lab):
    lab.bench(drive_size="16MiB")
    output = lab.play("run", run_method=OWN).ok().output
    result = lab.result()
    points = result.points("serving")
    assert [(point["read_pct"], point["threads"], len(point["steps"])) for point in points] == [(100, 1, 4), (90, 2, 4)]
    for point in points:
        assert abs(point["bw_bytes_s"] / point["iops"] / 1024 - (0.25 * 24 + 0.75 * 64)) < 4
    assert result.summary["phases"]["viewers"]["scores"] == {"viewers": 4}
    charts = {path.stem for path in (result.path / "charts").glob("*.svg")}
    assert charts == {"serving-speed", "serving-worst", "viewers-trials"}
    assert "Serving speed" in output
    assert "like" not in (result.path / "method.yml").read_text()


@pytest.mark.full
def test_the_tutorials_method_runs_to_a_report(lab):
    blocks = re.findall(r"```yaml\n(.+?)```", (ROOT / "docs/writing-a-method.md").read_text(), re.DOTALL)
    (lab.folder / "mail.yml").write_text("".join(blocks))
    lab.bench()
    lab.play("run", run_method="mail.yml", run_time_scale=0.005, run_size_scale=0.001, run_skip="reading").ok()
    result = lab.result()
    assert result.summary["phases"]["attachments"]["scores"]["best_bytes_s"] == max(
        point["bw_bytes_s"] for point in result.points("attachments")
    )
    assert (result.path / "charts/attachments-tail.png").exists()

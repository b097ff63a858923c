"""playbooks/report.yml, run as users run it."""

import json
import subprocess

import pytest

from support import synthetic
from support.ansible import BIN, ENVIRONMENT, ROOT, Played
from support.chart_reading import HOSTILE, prose
from support.comparing import reads_at


def play(cwd, *arguments):
    command = [BIN / "ansible-playbook", ROOT / "playbooks/report.yml", *arguments]
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert "Traceback" not in done.stdout + done.stderr
    return Played(done.returncode, done.stdout + done.stderr)


@pytest.fixture
def runs(tmp_path):
    settings = {"multiple": 0.01, "run_only": ["fill"]}
    return [
        synthetic.write(tmp_path / "runs", drive_name=HOSTILE, seed=1, **settings),
        synthetic.write(tmp_path / "runs", name="Other", seed=2, **settings),
    ]


def test_one_run_by_a_relative_path_with_no_inventory(runs, tmp_path):
    (tmp_path / "empty.yml").write_text("all: {}")
    arguments = ("-i", "empty.yml", "-e", f"report_runs=runs/{runs[0].name}/", "-e", "report_units=MiB")
    play(tmp_path, *arguments, "--check").ok()
    assert not (runs[0] / "report.html").exists()
    output = play(tmp_path, *arguments).ok().output
    assert f"Report: {runs[0]}/report.html" in output and HOSTILE in output and "MiB/s" in output
    assert HOSTILE in prose(runs[0] / "report.html")
    assert runs[0].with_name(f"{runs[0].name}.tar.gz").is_file()
    assert not list(tmp_path.rglob("ran"))


def test_a_folder_of_runs_with_a_limit_to_benches_that_are_off(runs, tmp_path):
    # Nothing listens on port 1, so a connection would fail the play.
    (tmp_path / "hosts.ini").write_text("[benches]\nbench[1:3] ansible_host=127.0.0.1 ansible_port=1\n")
    variables = "report_runs=runs report_dir=review/all report_highlight=Other"
    output = play(tmp_path, "-i", "hosts.ini", "-l", "bench2,bench3", "-e", variables).ok().output
    assert output.count(f"Report: {tmp_path}/review/all/report.html") == 1
    summary = json.loads((tmp_path / "review/all/summary.json").read_text())
    assert [run["name"] for run in summary["runs"] if run["highlighted"]] == ["Other (synthetic)"]


def test_half_the_speed_fails_the_gate_and_twice_the_speed_passes(tmp_path):
    old, half, twice = (reads_at(tmp_path, speed, "X", seed) for seed, speed in enumerate((1000, 500, 2000)))
    gate = ("-e", f"report_baseline={old.name} report_tolerance_pct=5")
    play(tmp_path, *gate, "-e", f"report_runs={half.name}").refused("The gate failed", "Read speed is 50% worse")
    assert "The gate failed" in prose(tmp_path / "comparison/report.html")
    look = f"report_title='{HOSTILE[:7]}' report_theme=dark report_names='{{SN-X: Mine}}' report_runs=*2-reads"
    assert "The gate passed" in play(tmp_path, *gate, "-e", look).ok().output
    assert (tmp_path / "comparison/report.md").read_text().startswith(f"# {HOSTILE[:6]}")
    assert f"{twice.name},Mine,reads,read," in (tmp_path / "comparison/figures.csv").read_text()
    assert 'background "#ffffff"' not in (tmp_path / "comparison/charts/differences.gp").read_text()


@pytest.mark.parametrize(
    ("variable", "complaint"),
    [
        ("report_units=MB", "-e report_runs=DIR"),
        ("report_runs=gone", "gone does not exist"),
        ("report_runs=.", "no manifest.json"),
    ],
)
def test_no_run_to_report_on_is_refused(tmp_path, variable, complaint):
    play(tmp_path, "-e", variable).refused(complaint)
    assert not list(tmp_path.iterdir())

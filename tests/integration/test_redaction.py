"""Redacted copies of stored and of made-up results."""

import gzip
import json
import shutil

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.redaction import folder, identifiers, raw_files
from ansible_collections.ssdlab.bench.plugins.plugin_utils.redaction.redactor import Redactor
from ansible_collections.ssdlab.bench.plugins.plugin_utils.report import build
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result import archive
from ansible_collections.ssdlab.bench.plugins.plugin_utils.result.folder import open_result
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import work
from ansible_collections.ssdlab.bench.plugins.plugin_utils.vocabulary import settings
from ansible_collections.ssdlab.bench.sample.result_folder import seal
from support import attached_files, identifier_search, synthetic
from support.ansible import ROOT
from support.identifier_search import without_texts

STORED = sorted(ROOT.glob("tests/fixtures/format*/*.tar.gz"))
# These have hundreds of steps, and no kind of file that the others lack.
LONG = ("cssd_extended", "cssd_legacy", "essd_legacy", "snia_iops", "snia_throughput", "snia_latency", "snia_hir")
SERIAL, BENCH, WWN, NGUID = "S4EVNX0M712345K", "gandalf", "5002538d41c7e9a3", "3634473052b0a1c20025384500000001"
ROOT_UUID, MAC, IP, VENDOR = "41d60826-8539-413e-bd31-9a2a9fe122e3", "52-54-00-ab-cd-ef", "10.20.30.40", "LOT-77-A"
METHOD = """
format_version: 1
name: small
title: Tuned for {bench}
phases:
  - {{name: purge, title: Purge, steps: [purge], rest_after: 10s}}
  - name: fill
    title: Fill
    steps: [measure: {{pattern: seq, bs: 128KiB, read_pct: 0, qd: 32, time: 10s, log: true}}]
    scores: {{serial: {{kind: overall_rate, metric: iops, title: A read of the SSD}}}}
  - name: read
    title: Random read
    steps: [measure: {{pattern: rnd, bs: 4KiB, read_pct: 100, qd: 1, time: 10s}}]
"""
HDPARM = """
\tSerial Number:      {serial}
Commands/features:
\t   *\tDevice Sleep (DEVSLP)
Logical Unit WWN Device Identifier: 5002538d41c7e9a3
\tUnique ID\t: d41c7e9a3
"""


def made_up(parent, bench=BENCH, serial=SERIAL, seed=1, kind="nvme", **keys):
    """A result that has its identifiers in every place."""
    parent.mkdir(exist_ok=True)
    (parent / "small.yml").write_text(METHOD.format(bench=BENCH if bench == BENCH else "speed"))
    path = synthetic.write(parent, parent / "small.yml", seed=seed, **keys)
    path = path.rename(parent / f"20260101-000000-{bench}-small")
    dumps = {
        "before-id-ctrl.json": json.dumps(
            {"sn": f"{serial:20}", "subnqn": f"nqn.x:{serial}", "vs": VENDOR, "apsta": 1}
        ),
        "before-id-ns.json": "A warning\n" + json.dumps({"nguid": NGUID, "lbafs": [{"ds": 12, "ms": 0, "rp": 0}]}),
        "before-smartctl.json": json.dumps(
            {"serial_number": serial, "wwn": {"naa": 5, "oui": 9528, "id": 56938195363}}
        ),
        "before-hdparm.txt": HDPARM.format(serial=serial),
    }
    (path / "raw/drive").mkdir(exist_ok=True)
    for name, text in dumps.items():
        (path / "raw/drive" / name).write_text(text)

    def name_it(manifest):
        manifest |= {"id": path.name, "bench": bench}
        manifest["drive"] |= {"kind": kind, "serial": serial, "key": f"nvme-{serial}-eac9110328"}
        manifest["drive"] |= {"request": {"serial": serial}, "file_system_uuid": ROOT_UUID}
        manifest["variables"] |= {"drive_name": f"Mine ({serial})", "run_notes": f"Measured on {bench}."}
        manifest["variables"]["tools_fio"] = "/home/alice/my builds/fio"
        boot = f"root=UUID={ROOT_UUID} ip={IP}::::frodo BOOTIF=01-{MAC} iommu=pt nvme-core.default_ps_max_latency_us=0"
        manifest["host"]["facts"]["cmdline"] = boot

    synthetic.edit(path, "manifest.json", name_it)
    return path


def redact(path, parent):
    return folder.copy(open_result(path), parent)


def manifest_of(path):
    return json.loads((path / "manifest.json").read_text())


def everything(path):
    return dict(identifier_search.contents(path))


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return made_up(tmp_path_factory.mktemp("made-up"))


@pytest.fixture
def original(template, tmp_path):
    return shutil.copytree(template, tmp_path / "results" / template.name)


@pytest.mark.parametrize(
    "stored",
    [pytest.param(path, marks=[pytest.mark.full] * path.name.startswith(LONG), id=path.name) for path in STORED],
)
def test_a_stored_result_keeps_its_figures_and_can_be_reproduced(stored, tmp_path):
    path = archive.unpack(stored, tmp_path)
    run = build.load(path)
    copy = folder.copy(run.result, tmp_path / "public")
    assert build.load(copy).summary == run.summary == Redactor([identifiers.of_result(run.result)]).summary(run.summary)
    left_out = {"oltp.tar.gz": ["raw/0003-transactions/mariadb.txt"], "guide.tar.gz": ["original.fio"]}
    assert manifest_of(copy)["left_out"] == left_out.get(stored.name, [])
    assert not any(b"bench1" in (copy / name).read_bytes() for name in ("manifest.json", "journal.jsonl", "plan.json"))
    chosen = work.choose(settings.read({"run_from": str(copy)}), None, reproduce=True)
    assert chosen["fingerprint"] == run.manifest["method"]["fingerprint"]


def test_no_identifier_is_left_in_any_file_or_name(tmp_path):
    path = made_up(tmp_path / "results", end=("failed", "read"))
    said = f"drive {SERIAL} (/dev/disk/by-id/wwn-0x{WWN}) left {BENCH} at {IP}, said /home/alice/fio"
    synthetic.edit(path, "manifest.json", lambda manifest: manifest["run"].update(reason=said))
    synthetic.edit(
        path,
        "manifest.json",
        lambda manifest: manifest["deviations"].append({"what": "x", "expected": 1, "actual": said}),
    )
    synthetic.edit(path, "journal.jsonl", lambda lines: lines[-1].update(message=said))
    synthetic.edit(path, "plan.json", lambda plan: plan["phases"][0].update(reason=said))
    (step,) = path.glob("raw/*-fill")
    (output,) = step.glob("fio.json*")
    document = json.loads(gzip.decompress(output.read_bytes()) if output.suffix == ".gz" else output.read_bytes())
    output.unlink()
    document["global options"] = {"filename": "/home/alice/drive.img"}
    (step / "fio.json.gz").write_bytes(gzip.compress(f"{said}\n{json.dumps(document)}".encode()))
    (step / "fio.txt").write_text(said)
    (step / "odd_lat.1.log").write_text(f"100, 5, 1, 0\n{said}\n")
    with (step / "named_lat.1.log.gz").open("wb") as file, gzip.GzipFile(SERIAL, "wb", fileobj=file) as zipped:
        zipped.write(b"100, 5, 1, 0\n")
    (path / "raw/drive/lspci.txt").write_text(f"Device Serial Number {MAC}")
    (path / f"raw/drive/{SERIAL}.bin").write_bytes(b"\0" + SERIAL.encode())
    (path / "notes.md").write_text(said)
    seal(path)
    saved = f"{attached_files.crystaldiskmark()}Comment: {SERIAL} {BENCH}에서 측정한 결과입니다\n"
    attached = {f"{SERIAL}.txt": saved.encode("utf-16"), f"{BENCH}.txt": saved.encode("cp949")}
    attached |= {"scores.csv": f"# {said}\n{attached_files.SCORES}", f"{BENCH}.png": b"\x89PNG" + SERIAL.encode()}
    attached |= {"datasheet.yml": attached_files.PM983.replace("PM983", SERIAL), **attached_files.power(path, 0.1)}
    attached["power.csv"] = f"Recorded by alice on {BENCH}\n{attached['power.csv']}"
    attached_files.attach(path, attached)
    (path / "attached/link.txt").symlink_to(path / "notes.md")
    before = everything(path)

    copy = redact(path, tmp_path / "public")
    summary, run = build.rebuild(copy), build.load(path)

    sought = [
        SERIAL,
        BENCH,
        WWN,
        WWN[7:],
        "56938195363",
        NGUID,
        ROOT_UUID,
        MAC,
        IP,
        VENDOR,
        "alice",
        "frodo",
        "eac9110328",
    ]
    assert identifier_search.found(path.parent, sought).keys() == set(sought)
    assert identifier_search.found(copy.parent, [*sought, str(tmp_path)]) == {}
    assert everything(path) == before
    manifest = manifest_of(copy)
    assert (manifest["redacted"], manifest["bench"], manifest["drive"]["serial"]) == (True, "bench", None)
    assert manifest["id"] == copy.name == "20260101-000000-bench-small"
    assert manifest["left_out"] == [
        *("attached/bench.png", "attached/link.txt", "notes.md", f"raw/{step.name}/odd_lat.1.log"),
        *("raw/drive/REDACTED.bin", "raw/drive/lspci.txt"),
    ]
    for part in ("phases", "hardware", "damage", "status", "exact"):
        assert without_texts(summary[part]) == without_texts(run.summary[part])
    assert summary["hardware"]["kernel_options"] == ["iommu=pt", "nvme_core.default_ps_max_latency_us=0"]
    for part in ("crystaldiskmark", "scores", "power", "datasheet"):
        assert summary["attached"][part]
        assert without_texts(summary["attached"][part]) == without_texts(run.summary["attached"][part])

    # As a comparison does it: from cached identifiers, with no copy.
    redactor = Redactor([json.loads(json.dumps(identifiers.of_result(run.result)))])
    shown = [redactor.summary(run.summary), redactor.manifest(run.manifest), redactor.method(run.result.method)]
    assert [each for each in sought if each.lower() in json.dumps(shown).lower()] == []
    assert without_texts(shown[0]["phases"]) == without_texts(run.summary["phases"])


@pytest.mark.parametrize(
    ("bench", "serial", "kind"),
    [
        *(("a", "1234", "nvme"), ("demo", "0", "sata"), ("fill", "deadbeef", "nvme"), ("ssd", "3100", "nvme")),
        *(("read", "4096", "nvme"), ("1", "32", "nvme"), ("sleep", "1", "sata"), ("power", "spec", "nvme")),
    ],
)
def test_short_names_go_and_harm_no_figure(tmp_path, bench, serial, kind):
    path = made_up(tmp_path / "results", bench, serial, kind=kind)
    saved = f"{attached_files.crystaldiskmark()}Comment: {serial}, on {bench}\n"
    attached = {f"{bench}.txt": saved, "scores.csv": attached_files.SCORES, "datasheet.yml": attached_files.PM983}
    attached_files.attach(path, attached | attached_files.power(path, 0.5))
    run, copy = build.load(path), build.load(redact(path, tmp_path / "public"))
    redactor = Redactor([identifiers.of_result(run.result)])
    assert copy.manifest["id"] == "20260101-000000-bench-small"
    assert copy.manifest["variables"]["run_notes"] == "Measured on bench."
    assert (copy.result.method, copy.result.plan, copy.steps) == (run.result.method, run.result.plan, run.steps)
    assert json.loads((copy.result.path / "raw/drive/before-id-ctrl.json").read_text())["sn"] is None
    for summary in (copy.summary, redactor.summary(run.summary)):
        assert summary["drive"]["name"] == "Mine (REDACTED)"
        (about,) = summary["attached"]["crystaldiskmark_files"]
        assert (about["file"], about["comment"]) == ("bench.txt", "REDACTED, on bench")
        assert all(summary[part] == run.summary[part] for part in ("phases", "hardware", "warnings", "method"))
        assert without_texts(summary["attached"]) == without_texts(run.summary["attached"])


def test_a_korean_bench_goes_from_a_file_in_the_korean_code_page(tmp_path):
    path = made_up(tmp_path / "results", "서울벤치")
    saved = f"{attached_files.crystaldiskmark()}Comment: from 서울벤치\n"
    attached_files.attach(path, {"서울벤치.txt": saved.encode("cp949")})
    (about,) = build.load(redact(path, tmp_path / "public")).summary["attached"]["crystaldiskmark_files"]
    assert (about["file"], about["comment"]) == ("bench.txt", "from bench")


def test_attachments_stay_distinct_and_in_order(original, tmp_path):
    names = (f"{SERIAL}.txt", "T.txt", f"{SERIAL.lower()}.txt")
    speeds = (7000, 6000, 5000)
    attached_files.attach(original, {n: attached_files.crystaldiskmark((s, 1, 1, 1)) for n, s in zip(names, speeds)})
    rows = build.load(redact(original, tmp_path / "public")).summary["attached"]["crystaldiskmark"][::8]
    assert [row["file"] for row in rows] == ["001-REDACTED.txt", "002-T.txt", "003-REDACTED.txt"]
    assert [row["bw_bytes_s"] for row in rows] == [7e9, 6e9, 5e9]


def test_an_attachment_whose_figures_would_change_is_refused(original, tmp_path):
    attached_files.attach(original, {"scores.csv": f"{attached_files.SCORES}Other,overall,0,1.200.100.100\n"})
    with pytest.raises(UserError, match="give other figures"):
        redact(original, tmp_path / "public")
    assert list((tmp_path / "public").iterdir()) == []


@pytest.mark.parametrize("name", ["manifest.json", "jobs/fill.fio", "raw/drive/before-hdparm.txt", "raw/new", None])
def test_damage_is_refused_and_never_sealed(original, tmp_path, name):
    if name:
        with (original / name).open("a") as file:
            file.write("\n")
    else:
        (original / "SHA256SUMS").unlink()
    with pytest.raises(UserError, match=f"would hide this: {name or 'SHA256SUMS'}"):
        redact(original, tmp_path / "public")
    assert not (tmp_path / "public").exists()


def test_an_edit_under_new_checksums_still_fails_to_reproduce(tmp_path):
    path = archive.unpack(ROOT / "tests/fixtures/format1/wsat.tar.gz", tmp_path)
    synthetic.edit(path, "manifest.json", lambda manifest: manifest["variables"].update(run_time_scale=1))
    copy = redact(path, tmp_path / "public")
    with pytest.raises(UserError, match="do not give the recorded fingerprint"):
        work.choose(settings.read({"run_from": str(copy)}), None, reproduce=True)


def test_a_phase_named_after_the_serial_is_refused(tmp_path):
    method = tmp_path / "named.yml"
    method.write_text(METHOD.format(bench="speed").replace("name: read", "name: read_synthetic1"))
    with pytest.raises(UserError, match="named after the drive's serial"):
        redact(synthetic.write(tmp_path, method), tmp_path / "public")


def test_redacting_twice_changes_nothing(original, tmp_path):
    attached_files.attach(original, {f"{BENCH}.txt": attached_files.crystaldiskmark(), "a.png": b"\x89PNG"})
    once = redact(original, tmp_path / "once")
    assert everything(redact(once, tmp_path / "twice")) == everything(once)


def test_only_an_earlier_copy_of_the_same_run_is_replaced(original, tmp_path):
    public = tmp_path / "public"
    first = redact(original, public)
    (first / "stale").touch()
    neighbour = redact(made_up(tmp_path / "other", "frodo", seed=2), public)
    assert manifest_of(neighbour)["id"] == neighbour.name == f"{first.name}-2"
    assert (first / "stale").exists()
    assert redact(original, public) == first
    assert not (first / "stale").exists()
    assert redact(first, public).name == f"{first.name}-3"


def test_an_original_of_the_same_name_and_its_archive_stay(tmp_path):
    path = made_up(tmp_path / "results", "bench")
    assert redact(path, path.parent).name == f"{path.name}-2"
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    shutil.copy(archive.pack(path), elsewhere)
    assert redact(path, elsewhere).name == f"{path.name}-2"
    with pytest.raises(UserError, match="inside the result"):
        redact(path, path / "public")


def test_a_full_disk_leaves_the_earlier_copy_whole(original, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    redact(original, tmp_path / "public")
    before = everything(tmp_path / "public")
    monkeypatch.setattr(raw_files.shutil, "copyfile", full)
    with pytest.raises(UserError, match="No space left on device"):
        redact(original, tmp_path / "public")
    assert everything(tmp_path / "public") == before

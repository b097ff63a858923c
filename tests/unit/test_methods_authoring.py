"""What an author meets: the docs, the editors' schema, typed spellings and the errors."""

import json
import re

import jsonschema
import pytest
import yaml

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.plugin_utils.method import load, schema
from support import method_reference
from support.ansible import ROOT
from support.planning import plan, sections

RANDOM = "pattern: rnd, bs: 4KiB, read_pct: 100, time: 1s"
MIX = "pattern: rnd, read_pct: 100, time: 1s, bs: "
SEARCH = (
    "steps: [{search: {load: %s, jobs: {a: {pattern: %s, bs: 4k, read_pct: 100, scales: threads, judged: true}}, "
    "passes: %s, rule: step_down, from: 2, to: 4, step_pct: 10, screen_time: 1s, time: 2s}}]"
)


def one_phase(keys):
    return f"name: own\nphases:\n  - {{name: test, {keys}}}\n"


def measuring(workload, more=""):
    return f"steps: [{{measure: {{{workload}}}}}], {more}"


@pytest.fixture
def planned(tmp_path):
    def plan_text(content, **keys):
        path = tmp_path / "own.yml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return plan(path, **keys)

    return plan_text


@pytest.fixture(scope="module")
def editor():
    document = json.loads((ROOT / "schemas/method.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(document)
    return jsonschema.Draft202012Validator(document)


def test_the_editors_schema_and_the_reference_are_current():
    for path, text in method_reference.files().items():
        assert path.read_text() == text, f"{path.name} is out of date. Run scripts/method-reference."


def test_the_reference_has_every_key_and_no_dead_link():
    def keys(node):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node if isinstance(node, list) else ()):
            yield from value if key == "properties" else ()
            yield from keys(value)

    page = (ROOT / "docs/method-reference.md").read_text()
    assert set(keys(schema.METHOD)) <= set(re.findall(r"`(\w+)`", page))
    headings = [re.sub(r"[^\w ]", "", title).lower().replace(" ", "-") for title in re.findall(r"\n## (.+)", page)]
    assert len(set(headings)) == len(headings)
    assert set(re.findall(r"\]\(#(.+?)\)", page)) <= set(headings)


def test_the_list_of_methods_has_every_one():
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/methods.md").read_text().split("## Earlier")[0], re.MULTILINE)
    assert sorted(listed) == load.built_in_names()


def test_an_editor_accepts_every_method_and_marks_slips(editor):
    for path in [*ROOT.glob("methods/*.yml"), *ROOT.glob("tests/fixtures/methods/*.yml")]:
        editor.validate(yaml.safe_load(path.read_text()))
    for right, wrong in (("4KiB", "4KB"), ("4KiB", "large"), ("read_pct", "reads"), ("rnd", "random")):
        assert not editor.is_valid(yaml.safe_load(one_phase(measuring(RANDOM.replace(right, wrong)))))


@pytest.mark.parametrize("size", ["4k", "4K", "4 KiB", "4kib", "4096", "4096 B"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_method_typed_on_windows_gives_the_same_jobs(planned, editor, size, encoding):
    clean = one_phase(measuring(RANDOM))
    typed = clean.replace("4KiB", size)
    assert planned(typed.replace("\n", "\r\n").encode(encoding)).jobs == planned(clean).jobs
    editor.validate(yaml.safe_load(typed))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (measuring(RANDOM.replace("4KiB", "4KB")), "ambiguous"),
        (measuring(MIX + "[{size: 4KB, pct: 50}, {size: 8k, pct: 50}]"), "ambiguous"),
        (measuring(MIX + "[{size: 4k, pct: 50}, {size: 8k, pct: 40}]"), "add up to 90"),
        (measuring(MIX + "[{size: 4k, pct: 50}, {size: 4096, pct: 50}]"), "in the mix twice"),
        (measuring(RANDOM + ", zones: [{space_pct: 5, io_pct: 50}, {space_pct: 20, io_pct: 50}]"), "add up to 25"),
        (measuring(RANDOM + ", align: 8k", "sweep: {pattern: [rnd, seq]}"), "need `pattern: rnd`"),
        (measuring(RANDOM + ", range: 1GiB, end: 50%"), "either `range` or `end`"),
        (measuring(RANDOM + ", offset: 50%, end: 50%"), "ends where it starts"),
        (measuring(RANDOM + ", offset: 50%, range: 75%"), "`range` is a length"),
        (measuring(RANDOM + ", offset: 900GB, end: 75%"), "too small"),
        (measuring(RANDOM + ", arrivals: poisson"), "needs a `rate`"),
        (measuring(RANDOM + ", arrivals: poisson, rate: 100", "sweep: {qd: [1, 2]}"), "more `threads`"),
        (measuring(RANDOM + ", arrivals: poisson, rate: 100, threads: 64"), "make this a whole number"),
        (measuring(RANDOM + ", arrivals: poisson, rate: 10, threads: 64"), "make this a whole number"),
        (measuring(RANDOM + ", arrivals: poisson, rate: 300000"), "Use more threads"),
        (measuring(RANDOM + ", rate: 100, ramp: 2s"), "Shorten the ramp"),
        (measuring(RANDOM + ", qd: 4, fio: {ioengine: psync}"), "QD4 would run as QD1"),
        (measuring(RANDOM + ", parts: 2, every_block: true"), "each part starts afresh"),
        (measuring(RANDOM + ", round_up: true", "sweep: {bs: [512B]}"), "wrong size"),
        (measuring(RANDOM, "sweep: {bs: {from: 512B, to: 4k, times: 1.5}}"), "no multiple of 512B"),
        (measuring(RANDOM, "sweep: {cases: [{qd: 1}, {threads: 2}]}"), "the same axes"),
        (measuring(RANDOM, "sweep: {cases: [{bs: 4k}, {bs: 4096}]}"), "listed twice"),
        (measuring(RANDOM, "sweep: {qd: [1], cases: [{qd: 2}]}"), "also an axis"),
        (measuring(RANDOM, "sweep: {cases: [{qd: 2}]}, weighted: {over: qd, weights: [1]}"), "not over `cases`"),
        (measuring(RANDOM, "charts: [{name: a, kind: tail, title: A, where: {block_bytes: 4k}}]"), "plain number"),
        (measuring(RANDOM, "charts: [{name: a, kind: tail, title: A, beside: [{phase: tset}]}]"), "Did you mean test"),
        (measuring(RANDOM, "charts: [{name: a, kind: score, title: A, score: b}]"), "no score called b"),
        (measuring(RANDOM, "charts: [&a {name: a, kind: tail, title: A}, *a]"), "two charts"),
        (SEARCH % ("iops", "rnd", "{}"), "already names a figure"),
        (SEARCH % ("users", "seq", "{}"), "needs `pattern: rnd`"),
        (SEARCH % ("users", "rnd", "{held_pct: 99}"), "no job has a `rate`"),
        ("steps: [purge]}\n  - name:\N{NO-BREAK SPACE}b\n    title: {B", "Line 4 has a no-break space"),
        ("like: essd/seq_read", "Add it with `like: essd/seq_precondition`"),
        ("like: essd/purge, without: [rest_afer]", "Did you mean rest_after"),
        ("steps: [purge], without: [repeat]", "Add `like`"),
    ],
)
def test_work_that_would_not_run_as_written_is_refused(planned, keys, message):
    with pytest.raises(UserError, match=re.escape(message)):
        planned(one_phase(keys))


def test_a_phase_from_another_method_takes_the_needs_and_options_of_its_new_one(planned):
    result = planned("name: own\nfio: {ioengine: libaio}\nphases: [{name: test, like: essd/seq_read, needs: []}]")
    jobs = sections(result, "test").values()
    assert [job["iodepth"] for job in jobs] == [2**power for power in range(9)]
    assert {(job["ioengine"], job.get("hipri")) for job in jobs} == {("libaio", None)}


def test_a_phase_with_no_case_for_the_drive_is_skipped(planned):
    text = one_phase(measuring(RANDOM, "sweep: {cases: [{qd: 2, only_if: sata}]}")) + "  - {name: last, steps: [purge]}"
    assert planned(text).data["phases"][0]["reason"] == "Only for SATA drives."


def test_each_step_of_the_tutorial_is_a_method(planned):
    blocks = re.findall(r"```yaml\n(.+?)```", (ROOT / "docs/writing-a-method.md").read_text(), re.DOTALL)
    counts = [len(planned("".join(blocks[:step])).data["phases"]) for step in range(1, len(blocks) + 1)]
    assert counts == [2, 3, 4, 5]


def test_the_tutorials_poisson_rates_are_all_accepted(planned):
    sweep = "sweep: {read_pct: {from: 0, to: 100, step: 10}, rate: {from: 1000, to: 600000, step: 37000}}"
    result = planned(one_phase(measuring(RANDOM + ", arrivals: poisson, threads: 100", sweep)))
    assert len(sections(result, "test")) == 11 * 18

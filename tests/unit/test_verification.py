"""A verification's content, order, ranges and plan, with no drive."""

import itertools
import random

import pytest
import yaml

from ansible_collections.ssdlab.bench.plugins.module_utils.errors import UserError
from ansible_collections.ssdlab.bench.plugins.module_utils.runner import verify_order
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.verify_content import Content, new_template
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.verify_ranges import BadRanges
from support.planning import phase, plan

MIB = 2**20
TEMPLATE = new_template()


def written(request, template=TEMPLATE):
    return bytearray(Content(template, 512).to_write(request, 0, MIB))


def faults(data, request, block=512):
    content = Content(TEMPLATE, block)
    content.to_read_into(0, MIB)[:] = data
    return list(content.faults(request, 0, MIB))


def test_no_two_sectors_are_alike_even_at_the_end_of_122_tb():
    data = b"".join(written(request) for request in (0, 1, 2**16, 117_187_499))
    assert len({data[at : at + 512] for at in range(0, len(data), 512)}) == 4 * 2048
    assert faults(written(117_187_499), 117_187_499) == []


@pytest.mark.parametrize("block", [512, 4096])
def test_a_flipped_bit_is_one_changed_block_wherever_it_is(block):
    draw, right = random.Random(block), written(7)
    # The ends of a sector hold its place and its mark.
    for byte in [*range(0, 24, 3), 100, 503, 504, 511]:
        data, place = right.copy(), draw.randrange(2048) * 512 + byte
        data[place] ^= 1 << draw.randrange(8)
        start = place // block * block
        assert faults(data, 7, block) == [(start, start + block, "changed")]


def test_other_data_is_lost_and_this_runs_from_elsewhere_is_misplaced():
    assert faults(written(7, new_template()), 7) == faults(bytes(MIB), 7) == [(0, MIB, "lost")]
    assert faults(written(8), 7) == [(0, MIB, "misplaced")]
    data = written(7)
    data[512:1536], data[4096:4608], data[-512:] = bytes(1024), data[:512], written(9)[-512:]
    assert faults(data, 7) == [(512, 1536, "lost"), (4096, 4608, "misplaced"), (MIB - 512, MIB, "misplaced")]


@pytest.mark.parametrize("seed", range(20))
def test_both_orders_cover_a_region_once_and_a_real_block_is_written_after_its_aliases(seed):
    draw = random.Random(seed)
    start = draw.choice([0, draw.randrange(2**30) * 4096])
    end = start + draw.randrange(1, 2 ** draw.randrange(2, 38)) * 512
    writes, reads = (
        verify_order.to_write(start, end),
        verify_order.to_read(start, end, ((end - start) // MIB // 50 + 1) * MIB),
    )
    for spans in (sorted(writes), reads):
        assert (spans[0][0], spans[-1][1]) == (start, end)
        assert all(first < after for first, after in spans)
        assert all(one[1] == other[0] and not one[1] % MIB for one, other in itertools.pairwise(spans))

    def turn(place):
        return next(turn for turn, span in enumerate(verify_order.to_write(0, 2**47)) if span[0] <= place < span[1])

    for wrap in (draw.randrange(MIB, 2 ** draw.randrange(21, 46)) for _ in range(20)):
        for real in (0, draw.randrange(wrap), wrap - 1):
            assert turn(real + wrap) < turn(real)


@pytest.mark.parametrize("seed", range(60))
def test_the_first_ranges_are_exact_however_the_threads_finish(seed):
    draw, most, threads = random.Random(seed), 5, 4
    causes = [
        cause for _ in range(draw.randrange(30)) for cause in [draw.choice([None, "a", "b"])] * draw.randint(1, 9)
    ]
    ranges, in_flight = BadRanges(most, threads), []
    for place in [*range(len(causes)), *[None] * threads]:
        in_flight += [] if place is None else [place]
        if in_flight and (place is None or len(in_flight) == threads):
            done = in_flight.pop(draw.randrange(len(in_flight)))
            if causes[done]:
                ranges.add(done, done + 1, causes[done])
    runs = [(cause, list(places)) for cause, places in itertools.groupby(range(len(causes)), causes.__getitem__)]
    expected = [{"start_bytes": at[0], "end_bytes": at[-1] + 1, "cause": cause} for cause, at in runs if cause]
    assert (ranges.listed(), ranges.is_cut) == (expected[:most], len(expected) > most)
    assert ranges.bad_bytes == sum(map(bool, causes))


@pytest.mark.parametrize("block", [512, 4096])
def test_122_tb_is_planned_whole_with_no_purge_and_a_small_result(block):
    capacity = 122_880_000_000_000 + block
    planned = plan("verify", capacity, block)
    write, read = phase(planned, "verify")["nodes"]
    assert [(node["offset_bytes"], node["length_bytes"]) for node in (write, read)] == [(0, capacity)] * 2
    assert planned.data["estimate"]["written_bytes"] == capacity
    assert 150 < len(verify_order.to_read(0, capacity, read["stretch_bytes"])) <= 200
    assert planned.data["estimate"]["result_bytes"] < MIB


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"steps": [{"verify": {}}, {"verify": {}}]}, "one `verify` step"),
        ({"steps": [{"verify": {}}], "sweep": {"pass": [1, 2]}}, "can't be swept"),
        (
            {"steps": [{"verify": {}}, {"measure": {"pattern": "seq", "bs": "4KiB", "read_pct": 100, "time": "1s"}}]},
            "Move the `measure`",
        ),
        ({"steps": [{"verify": {"range": "1GiB", "end": "2GiB"}}]}, "range"),
        ({"steps": [{"verify": {"offset": "1TiB", "range": "1GiB"}}]}, "too small"),
        ({"steps": ["purge"], "scores": {"passed": {"kind": "verified", "title": "Passed"}}}, "needs a `verify` step"),
    ],
)
def test_a_method_that_misuses_it_is_refused(tmp_path, keys, words):
    path = tmp_path / "own.yml"
    path.write_text(yaml.safe_dump({"name": "own", "phases": [{"name": "check", **keys}]}))
    with pytest.raises(UserError, match=words):
        plan(path)

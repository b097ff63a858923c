"""Seeded fio job files, spelt in the many ways that fio takes."""

import random


def _size(draw, count):
    """With fio's units, in which k, K and KB are all 1024."""
    spellings = [str(count), hex(count), *(f"{count // 1024}{unit}" for unit in ("k", "K", "kb", "KB"))]
    return draw.choice(spellings + [f"{count // 2**20}m"] * (not count % 2**20))


def _section(draw, number):
    block = draw.choice([4096, 8192, 65536])
    ways = ["read", "write", "randread", "randwrite", "trim", "write:4k", "randrw", "rw"]
    lines = [f"{draw.choice(['rw', 'readwrite'])}={draw.choice(ways)}"]
    lines += [f"{draw.choice(['bs', 'blocksize'])}={_size(draw, block)}"] if draw.random() < 0.8 else []
    lines += [f"size={draw.choice(['3%', _size(draw, 2**20), _size(draw, 2**19)])}"]
    maybe = [f"{draw.choice(['offset', 'fileoffset'])}={draw.choice(['25%', _size(draw, 2**22)])}", "loops=2"]
    maybe += [f"iodepth={draw.randint(2, 8)}", "ioengine=libaio", "write_bw_log=ignored", "gtod_reduce=1"]
    maybe += ["norandommap", f"rwmixwrite={draw.randint(1, 99)}", f"io_limit={_size(draw, 2**18)}", "randseed=7"]
    maybe += ["bssplit=4k/50:16k/:32k/", "number_ios=9"]
    lines += draw.sample(maybe, draw.randint(0, 4))
    draw.shuffle(lines)
    return [f"[job {number}]", *lines]


def seeded(seed):
    draw = random.Random(seed)
    lines = ["; seeded", "[global]", draw.choice(["direct=1", "buffered=0"]), "bs=16k  # unless a job has its own"]
    for stage in range(draw.randint(1, 3)):
        sections, threads = draw.choice([(1, 1), (1, 1), (2, 1), (1, 2)])
        for number in range(sections):
            lines += _section(draw, f"{stage}.{number}")
            lines += [draw.choice(["stonewall", "wait_for_previous"])] * (not number)
            lines += ["numjobs=2", "offset_increment=2m", *draw.sample(["group_reporting"], seed % 2)] * (threads > 1)
    return "\n".join(lines) + "\n"

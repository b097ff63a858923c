"""What is tried before the first purge: fio must accept every job, and read with the real options."""

from __future__ import annotations

import re
import subprocess
import tempfile
from pathlib import Path

from .. import fio_output
from ..errors import UserError
from ..records.plan import FioOptions
from . import fio_target
from .fio_process import GRACE_SECONDS, die_with_parent

# fio takes 4096 threads at most, even to parse them.
MOST_THREADS = 2048
# After this fio can mix its descriptors up, and then waits for ever on a read from its own pipe.
_OUT_OF_FILES = b"try reducing/setting openfiles"


def _fio(*command: str) -> subprocess.CompletedProcess[str]:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=pipe,
        stderr=pipe,
        text=True,
        errors="replace",
        preexec_fn=die_with_parent,
    ) as process:
        while True:
            try:
                output, messages = process.communicate(timeout=GRACE_SECONDS)
                return subprocess.CompletedProcess(command, process.returncode, output, messages)
            except subprocess.TimeoutExpired as unended:
                if _OUT_OF_FILES in (unended.stderr or b""):
                    process.kill()


def parse(fio: str, device: str, job: Path) -> None:
    batches: list[list[str]] = [[]]
    threads = 0
    for name, body in re.findall(r"^\[(?!global\])(.+)\]$([^\[]*)", job.read_text(), re.MULTILINE):
        count = int(found[1]) if (found := re.search(r"^numjobs=(\d+)", body, re.MULTILINE)) else 1
        if threads + count > MOST_THREADS:
            batches.append([])
            threads = 0
        batches[-1].append(f"--section={name}")
        threads += count
    for sections in batches:
        done = _fio(fio, "--parse-only", "--warnings-fatal", *fio_target.arguments(device), str(job), *sections)
        if done.returncode:
            raise UserError(
                f"fio does not accept the jobs of {job.stem}: {(done.stderr + done.stdout).strip()[:400]}. "
                "Check run_fio_options, the method's fio options, and tools_fio."
            )


def read(fio: str, device: str, options: FioOptions) -> None:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "fio.json")
        done = _fio(
            *(fio, "--readonly", "--output-format=json", f"--output={output}", "--name=tryout"),
            *fio_target.arguments(device),
            *("--thread", "--allow_file_create=0", "--rw=randread", "--norandommap", "--time_based"),
            "--group_reporting",
            *(f"--{name}={value}" for name, value in options.items()),
        )
        try:
            fault = fio_output.job(fio_output.read(output)).fault
        except UserError:
            fault = "fio gave no result"
    if fault:
        tried = " ".join(f"{name}={value}" for name, value in options.items())
        ring = "If the bench has io_uring turned off, host_tune=true allows it to root. "
        raise UserError(
            f"A short read with the method's options ({tried}) failed: {fault}. {done.stderr.strip()[:300]}\n"
            f"{ring if options['ioengine'] == 'io_uring' else ''}A scratch file must be on a file system that has "
            "direct I/O. To do without an option, set it in run_fio_options, which is a deviation."
        )

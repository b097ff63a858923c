"""One run of gnuplot."""

import subprocess
from pathlib import Path


def run(program: str, arguments: list[str], folder: Path | None) -> subprocess.CompletedProcess[str]:
    # -d skips the user's start-up files, so that every machine draws the same chart.
    return subprocess.run(
        [program, "-d", *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )

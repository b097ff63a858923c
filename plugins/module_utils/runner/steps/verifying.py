"""The steps that write a region, and read it back."""

from __future__ import annotations

from ..step import Step
from .bench import Bench


def verify_write(bench: Bench, step: Step) -> None:
    bench.verifier.write(step)


def verify_read(bench: Bench, step: Step) -> None:
    bench.verifier.read(step)

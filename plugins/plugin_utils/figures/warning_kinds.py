"""The kinds of warning. There is at most one of each kind for a phase, and for the run as a whole."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ..result.folder import Result
from ..result.summary import RunWarning
from . import health, interference, unwritten, verification, warnings
from .points import Phase


class WarningKind(NamedTuple):
    # Its sentences about one phase, or about the run; or a message for each phase, from a look at the whole run.
    of_phase: Callable[[Phase], Iterable[str]] = lambda phase: ()
    # If no chart shows it by itself: the words that the phase's charts must carry. Its scores are then marked too.
    on_charts: str = ""
    only_latency: bool = False
    # A report opens with all that it says, and so does not list it again.
    opens_report: bool = False
    of_run: Callable[[Result], Iterable[str]] = lambda result: ()
    by_phase: Callable[[Result], Mapping[str | None, str]] = lambda result: {}


WARNING_KINDS = {
    "unstable": WarningKind(warnings.unstable),
    "not_steady": WarningKind(warnings.not_steady),
    "not_settled": WarningKind(warnings.not_settled, "the drive was not in steady state"),
    "wrapped": WarningKind(warnings.wrapped),
    "few_samples": WarningKind(warnings.few_samples, only_latency=True),
    "queue_not_full": WarningKind(warnings.queue_not_full, "the queue was not kept full"),
    "host_limited": WarningKind(warnings.host_limited, "the bench's CPU may have been the limit"),
    "backlog": WarningKind(warnings.backlog, "latency leaves out a backlog of the offered load", only_latency=True),
    "staggered": WarningKind(warnings.staggered, "the threads did not all run at once"),
    "gap": WarningKind(interference.gaps, "the drive was idle between measurements"),
    "idle_overrun": WarningKind(interference.idle_overruns, "an idle time was longer than it says"),
    "foreign_io": WarningKind(interference.foreign_io, "other I/O reached the drive"),
    "io_error": WarningKind(warnings.io_error, "a trial ended in an I/O error"),
    "bad_data": WarningKind(verification.bad_data, "the drive did not keep what was written"),
    "impossible_latency": WarningKind(warnings.impossible_latency, only_latency=True),
    "thermal": WarningKind(by_phase=health.heat, on_charts="the drive was too hot"),
    "unwritten": WarningKind(by_phase=unwritten.reads, on_charts="reads of unwritten blocks flatter a drive"),
    "link_downgraded": WarningKind(of_run=warnings.link_downgraded, on_charts="the link was downgraded"),
    "media_errors": WarningKind(of_run=warnings.media_errors, on_charts="the drive logged media errors"),
    "health": WarningKind(of_run=health.faults, on_charts="the drive reported a fault of its own"),
    "resumed": WarningKind(of_run=warnings.resumed),
    "damaged": WarningKind(of_run=warnings.damaged, opens_report=True),
}


def of_phase(phase: Phase) -> list[RunWarning]:
    return _found(lambda kind: {phase.plan["name"]: " ".join(kind.of_phase(phase))})


def of_run(result: Result) -> list[RunWarning]:
    return _found(lambda kind: kind.by_phase(result) or {None: " ".join(kind.of_run(result))})


def in_words(kinds: Iterable[str]) -> str:
    """Each once."""
    return ", ".join(dict.fromkeys(kinds)).replace("_", " ")


def _found(messages: Callable[[WarningKind], Mapping[str | None, str]]) -> list[RunWarning]:
    return [
        {"kind": name, "phase": phase, "message": message}
        for name, kind in WARNING_KINDS.items()
        for phase, message in messages(kind).items()
        if message
    ]

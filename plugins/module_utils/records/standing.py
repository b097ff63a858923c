"""What a controller and a bench tell each other about a run. None of it is part of the result."""

from __future__ import annotations

from typing import TypedDict

from .manifest import Deviation, Drive, Manifest, MethodId
from .plan import Estimate

# Freed when the run ends, so that a full disk still has room to say so.
BALLAST_BYTES = 8 * 2**20
STOPPED = "It was asked to stop."
# The folders of a queue and its entries. Another run's is named by its target's key, which never begins like these.
QUEUE, ENTRY_PREFIX = "queue", "entry-"


class Resources(TypedDict, total=False):
    """What planning needs to know of the bench."""

    state_root: str
    free_bytes: int
    cpus: int
    # None for no limit.
    memlock_bytes: int | None
    memory_bytes: int
    io_uring: bool
    polling: bool


class Command(TypedDict, total=False):
    """The command that started a run: all its `benches`, those that it `starts`, and those that were `unseen`."""

    id: str
    at: float
    restart: bool
    benches: list[str]
    starts: list[str]
    unseen: list[str]
    gave_up: str


class Orders(TypedDict):
    """What one attempt at a run is told. The drive has the user's consents."""

    drive: Drive
    fio: str
    wanted: dict[str, bool]
    conditions_met: list[str]
    enforce_conditions: bool
    deviations: list[Deviation]
    # For a resume: the manifest that a new run would have.
    setup: Manifest | None
    labels: dict[str, object]
    hang_timeout_s: float
    command: Command | None
    trial: bool


class Progress(TypedDict, total=False):
    phase: str
    phase_number: int
    phases: int
    step_number: int
    steps: int
    turn: str | None
    kind: str
    label: str
    replay: bool
    node_ends_at: float
    unmeasured_until: float
    after_node_s: float
    last_bytes_s: float | None
    device: str | None
    # Added when it is asked for.
    left_s: float
    overdue: bool
    bytes_s: float


class Collection(TypedDict, total=False):
    at: float
    folder: str
    # The benches that it is still to be compared with.
    to_compare: list[str]


class Standing(TypedDict, total=False):
    """A run or a queue that a bench has, or with the status `collected`, the receipt of one that it had."""

    id: str
    bench: str
    status: str
    method: MethodId
    drive: Drive
    command: Command | None
    folder: str
    reason: str | None
    progress: Progress | None
    variables: dict[str, object]
    seed: int | None
    ended_as: str
    collection: Collection | None
    # In a bench's history: it is of a target that was asked about.
    here: bool
    # Why its notice did not arrive.
    notice_fault: str | None
    # Only of a queue: its runs, whose status may also be `waiting` or `refused`.
    entries: list[Standing]
    # Only of those: whether it has a result to fetch, and what was planned.
    begun: bool
    estimate: Estimate


class Handover(TypedDict, total=False):
    """What a bench is sent for one run."""

    folder: str
    # In base64.
    bundle: str
    orders: Orders
    # The id of the run to go on with.
    resumes: str | None
    notify_url: str | None
    # In a queue that is resumed, in place of those four: why this entry can't go on.
    refusal: str


class Packed(TypedDict):
    id: str
    identity: list[object]
    path: str
    sha256: str
    checksums_sha256: str

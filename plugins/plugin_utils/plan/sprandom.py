"""`run_sprandom_spare_pct`: finds whole-drive random preconditioning in planned phases, and puts sprandom in its place.

docs/sprandom.md has the rules.
"""

import itertools
from dataclasses import dataclass, field, replace

from ...module_utils.errors import UserError
from ...module_utils.records.manifest import Deviation
from ...module_utils.records.plan import Node
from ...module_utils.records.step_kinds import FIO, STEP_KINDS, kind_of
from ..method.fio_options import IO_URING_ONLY
from ..vocabulary.schema import Spec
from ..vocabulary.score_kinds import SCORE_KINDS
from . import estimate
from .frame import Frame, round_down
from .job_file import fio_node
from .phase import PhasePlanner
from .sprandom_pass import SprandomPass, layout
from .workload import Workload

VARIABLE = "run_sprandom_spare_pct"
# The independent draws after the pass, in drive writes. On a model of flash they mend a share that is somewhat wrong.
DRAWS = 0.2
# Fewer drive writes of independent draws reach no steady state, so sprandom would not be a shorter way to the same one.
_FEWEST_REPLACED = 0.9
_SHALLOWEST, _DEEPEST = 32, 256


class _LeftAloneError(Exception):
    """Why random writes over the whole drive stay as the method has them."""


@dataclass
class Shortcut:
    """Is given each planned phase in turn, and follows what they leave on the drive."""

    method: Spec
    frame: Frame
    spare_pct: float | None
    drive_bytes: int
    replaced: list[str] = field(default_factory=list)
    left_alone: dict[str, str] = field(default_factory=dict)
    # The phase of the last purge, and whether nothing has been written since.
    _purged_in: str | None = None
    _empty: bool = False

    def applied(self, planner: PhasePlanner, nodes: list[Node]) -> list[Node]:
        if self.spare_pct is None:
            return nodes
        done: list[Node] = []
        for spans, group in itertools.groupby(nodes, lambda node: self._may_precondition(planner, node)):
            stretch = list(group)
            if spans:
                stretch = self._shortened(planner, stretch, nodes)
            for node in stretch:
                if kind_of(node).purges:
                    self._purged_in, self._empty = planner.name, True
                elif kind_of(node).loads or kind_of(node).expands:
                    self._empty &= node.get("workload", {"read_pct": 0})["read_pct"] == 100
            done += stretch
        if planner.name in self.replaced and kind_of(done[0]).purges:
            # So that a resume replays nothing that this purge would erase.
            planner.phase = planner.phase | {"needs": []}
        return done

    def deviations(self) -> list[Deviation]:
        """After the last phase. A run in which nothing was replaced is refused."""
        if self.spare_pct is None:
            return []
        kept = [f"Phase {name} stays as it is: {why}." for name, why in self.left_alone.items()]
        if not self.replaced:
            why = " ".join(kept) or "No phase that is to run writes the whole drive over at random."
            raise UserError(f"{VARIABLE} has nothing to replace in {self.method['name']}. {why} Unset it.")
        what = (
            f"In {', '.join(dict.fromkeys(self.replaced))}, the purged drive gets one pass of sprandom and "
            f"{DRAWS} drive writes of independent draws."
        )
        return [{"what": VARIABLE, "expected": "unset", "actual": self.spare_pct, "reason": " ".join([what, *kept])}]

    def _may_precondition(self, planner: PhasePlanner, node: Node) -> bool:
        """A set amount of writes over the whole drive: random ones, or an unmeasured fill."""
        if kind_of(node).tool != FIO or node.get("as_written"):
            return False
        work = _workload(planner, node)
        spans = not work.offset_bytes and self.frame.capacity - work.range_bytes < work.block_bytes * work.threads
        is_set = work.until_steady or not work.time_s
        fits = spans and is_set and work.write_share and (work.pattern == "rnd" or not node["measured"])
        return bool(fits or node.get("tail"))

    def _shortened(self, planner: PhasePlanner, stretch: list[Node], of_phase: list[Node]) -> list[Node]:
        random = [at for at, node in enumerate(stretch) if _workload(planner, node).pattern == "rnd"]
        if not random:
            return stretch
        # A tail belongs to the job before it, and a last fill is no part of the random writes.
        start = next(at for at, node in enumerate(stretch) if not node.get("tail"))
        end = next((at for at in range(random[-1] + 1, len(stretch)) if not stretch[at].get("tail")), len(stretch))
        old = stretch[start:end]
        try:
            self._require_only_preparing(planner.phase, old, of_phase)
            self._require_steady_state([_workload(planner, stretch[at]) for at in random], len(old))
            sprandom = self._pass(_workload(planner, stretch[random[-1]]))
        except _LeftAloneError as why:
            self.left_alone[planner.name] = str(why)
            return stretch
        self.replaced.append(planner.name)
        return [*stretch[:start], *self._put(planner, old, stretch[random[-1]], sprandom), *stretch[end:]]

    def _require_only_preparing(self, phase: Spec, old: list[Node], of_phase: list[Node]) -> None:
        measured = sum(bool(node["measured"]) for node in old)
        if not measured:
            return
        kinds = [SCORE_KINDS[score["kind"]] for score in phase.get("scores", {}).values()]
        scored = any(kind.ranked and "steadiness" not in kind.rests_on for kind in kinds)
        if scored or any(map(phase.get, ("sweep", "repeat", "figures"))):
            raise _LeftAloneError("the course of its writes is the measurement")
        if measured < sum(bool(node.get("measured")) for node in of_phase):
            raise _LeftAloneError("its writes are measured together with other work")
        if not any(phase["name"] in other.get("needs", []) for other in self.method["phases"]):
            raise _LeftAloneError("no other phase needs it, so its writes are the measurement")

    def _require_steady_state(self, random: list[Workload], jobs: int) -> None:
        """That the method's own writes lead to the state that sprandom makes."""
        if any(map(_is_uneven, random)):
            raise _LeftAloneError("sprandom makes the state of direct writes of one size, spread evenly over the drive")
        amounts = [work for work in random if not (work.every_block or work.until_steady)]
        drawn = sum((work.bytes or 0) * work.write_share for work in amounts) / self.frame.capacity
        only_draws = len(amounts) == jobs
        if drawn < _FEWEST_REPLACED or (self._empty and only_draws):
            raise _LeftAloneError("its writes don't bring a full drive to its steady state, as sprandom would")
        if not self._purged_in:
            raise _LeftAloneError("sprandom needs a purged drive, and this run has no purge before it")

    def _pass(self, last: Workload) -> SprandomPass:
        # The flash sees a smaller write as one of a whole indirection unit.
        block = max(last.block_bytes, self.frame.indirection_unit)
        if block & (block - 1):
            raise _LeftAloneError(f"sprandom needs a block size that is a power of two, and this would be {block} B")
        length = round_down(self.frame.capacity, block)
        spare = self._spare()
        if not (found := layout(length // block, spare)):
            raise _LeftAloneError(f"the target has too few blocks of {block} B for sprandom")
        # It runs as one job, so a queue stands in for the threads. fio abandons the last queue of a pass: io_uring
        # then cancels those writes, and libaio completes all that it was given.
        kept = {name: value for name, value in last.fio.items() if name not in IO_URING_ONLY and "batch" not in name}
        return SprandomPass(
            pattern="rnd",
            block_bytes=block,
            qd=min(max(last.qd * last.threads, _SHALLOWEST), _DEEPEST),
            threads=1,
            read_pct=0,
            offset_bytes=0,
            range_bytes=length,
            bytes=max(int(found.writes - found.scatter), found.blocks) * block,
            log=last.log,
            fio=kept | {"ioengine": "libaio"},
            sprandom={"spare": spare, "regions": found.regions},
        )

    def _spare(self) -> float:
        """What drive_spare_pct leaves unwritten is spare flash too."""
        spare = round((1 + (self.spare_pct or 0) / 100) * self.drive_bytes / self.frame.capacity - 1, 6)
        if spare >= 1:
            raise UserError(
                f"With drive_spare_pct, a {VARIABLE} of {self.spare_pct} makes {spare:.0%} of spare flash, and "
                "sprandom takes less than 100%. Lower drive_spare_pct, or unset either."
            )
        return spare

    def _put(self, planner: PhasePlanner, old: list[Node], last: Node, sprandom: SprandomPass) -> list[Node]:
        """The new nodes. Their sections take the place of the old ones in the phase's job file."""
        model = _workload(planner, last)
        unit = model.block_bytes * model.threads
        amount = max(round_down(int(DRAWS * self.frame.capacity / model.write_share), unit), unit)
        draws = replace(model, bytes=amount, time_s=None, ramp_s=None, until_steady=None, every_block=False)
        names = list(planner.sections)
        later = names[names.index(old[-1]["sections"][0]) + 1 :]
        for node in old:
            gone = planner.by_section.pop(node["sections"][0])
            del planner.sections[node["sections"][0]]
            planner.workloads.remove(gone)

        def job(label: str, work: Workload) -> Node:
            section = planner.add_section(f"{planner.name}-{label}", work)
            marks: Node = {"point": last["point"], "run": last["run"], "measured": last["measured"]}
            return fio_node(planner.job, section, work, self.frame) | marks

        nodes = [job("sprandom", sprandom)]
        section = nodes[0]["sections"][0]
        planner.sections[section] = sprandom.options(planner.sections[section])
        if rest := self.frame.capacity - sprandom.range_bytes:
            tail = Workload("seq", rest, 1, 1, 0, sprandom.range_bytes, rest, rest, fio=sprandom.fio)
            nodes.append(job("sprandom-tail", tail) | {"measured": False, "tail": True})
        nodes.append(job("draws", draws))
        # A job file lists its sections in the order in which they run.
        planner.sections |= {name: planner.sections.pop(name) for name in later}
        # On a drive that holds data, the pass would cost most of what it is to save, and miss the steady state. A
        # resume replays only the phases that this one needs.
        sure = self._empty and self._purged_in in (planner.name, *planner.phase.get("needs", []))
        purge: Node = {"kind": "purge", "estimate": estimate.idle(STEP_KINDS["purge"].planned_s)}
        return nodes if sure else [purge, *nodes]


def _workload(planner: PhasePlanner, node: Node) -> Workload:
    return planner.by_section[node["sections"][0]]


def _is_uneven(work: Workload) -> bool:
    skewed = work.fio.get("random_distribution", "random") != "random" or work.fio.get("percentage_random", 100) != 100
    shifted = work.align_bytes not in (None, work.block_bytes)
    return bool(work.sizes or work.zones or skewed or shifted or not work.fio["direct"])

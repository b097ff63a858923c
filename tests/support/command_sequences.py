"""Seeded sequences of commands and faults over several benches, and what must hold after each.

A world carries them out. This file knows only what a user would: what was typed, and what happened to each drive.
"""

import random
from dataclasses import dataclass, field

BENCHES = ("one", "two", "three")
WAYS = ("run_resume", "run_give_up")
# What happens to a bench's run while a command follows it. With `outlasts` the user ends the command first.
FATES = ("completes", "completes", "completes", "killed", "outlasts", "fetch_fails", "report_fails", "refused", "away")


@dataclass(frozen=True)
class Command:
    benches: tuple[str, ...]
    restart: bool = False
    # run_resume or run_give_up, with a run's id.
    naming: tuple[str, str] | None = None


@dataclass
class Run:
    id: str
    complete: bool = False
    reported: bool = False


@dataclass
class Errand:
    """A command that the user wants carried out, and the run that it has got on each bench."""

    command: Command
    runs: dict[str, Run] = field(default_factory=dict)
    has_started_one: bool = False
    # The benches whose last run stands: it has said so, or that run was finished after it was given.
    kept: set[str] = field(default_factory=set)

    @property
    def done(self):
        """Giving the command once more would then ask for new runs."""
        left_out = self.has_started_one and set(self.command.benches) - {*self.runs, *self.kept}
        return not left_out and all(run.reported for run in self.runs.values())


class World:
    """Of one run a bench. Where each is given a queue, that counts as one run, which purges once for each entry."""

    SIZE = 1

    def goes_on_alone(self, _bench):
        """Whether the bench may still begin an entry with no command."""
        return False

    def unfinished(self, run_id):
        return int(not self.is_complete(run_id))


class User:
    def __init__(self, world, seed, benches=BENCHES, fates=FATES):
        self._world, self._rng, self._benches, self._fates = world, random.Random(seed), benches, fates
        self._errand, self._errands = None, {}
        self._runs = {bench: [] for bench in benches}
        self._suggested = []
        self.story = []

    def act(self):
        rng = self._rng
        choice = rng.choice(["repeat"] * 6 + ["start", "restart", "stop", "kill", "wait", "paste", "paste"])
        if self._errand is None or (choice == "repeat" and self._errand.done):
            choice = "start"
        if choice in ("start", "restart"):
            benches = tuple(sorted(rng.sample(self._benches, rng.randint(1, len(self._benches)))))
            command = Command(benches, restart=choice == "restart")
            # A command that was given before, and is not done, is being repeated.
            if command not in self._errands or self._errands[command].done:
                self._errands[command] = Errand(command)
            self._errand = self._errands[command]
        if choice in ("start", "restart", "repeat"):
            self._give(self._errand.command, {bench: rng.choice(self._fates) for bench in self._benches})
        elif choice == "paste" and self._suggested:
            self._give(rng.choice(self._suggested), dict.fromkeys(self._benches, "completes"))
        elif choice != "paste":
            bench = rng.choice(self._benches)
            self.story.append(f"{choice} {bench}")
            self._observe(lambda: getattr(self._world, choice)(bench), {})

    def finish(self):
        """With no more faults, one command collects all that was measured."""
        for bench in self._benches:
            if self._runs[bench] and not self._runs[bench][-1].reported:
                naming = ("run_resume", self._runs[bench][-1].id)
                self._give(Command((bench,), naming=naming), {bench: "completes"})
                assert self._runs[bench][-1].reported, self.story
        for run in (run for runs in self._runs.values() for run in runs):
            assert self._world.has_result(run.id, complete=run.complete), (f"{run.id} was lost", self.story)

    def _give(self, command, fates):
        allowed = {bench: self._may_start(command, bench) for bench in command.benches}
        self.story.append((command, {bench: fates[bench] for bench in command.benches}))
        moves, errand = {}, self._errand
        started = self._observe(lambda: moves.update(self._world.command(command, fates)), allowed)
        self.story.append(moves)
        if command == errand.command:
            errand.has_started_one |= bool(started)
            errand.kept |= {bench for bench, move in moves.items() if move == "keep"}
        for bench in command.benches:
            latest = self._runs[bench][-1] if self._runs[bench] else None
            if command == errand.command and moves.get(bench) in ("follow", "resume"):
                errand.runs[bench] = latest
            if latest and not latest.reported:
                self._suggested += [Command(command.benches, naming=(way, latest.id)) for way in WAYS]
            for each in self._errands.values() if bench in started else ():
                # A run that is given up by its id leaves its place to the next.
                if command == each.command or (command.naming and each.runs.get(bench) is self._runs[bench][-2]):
                    each.runs[bench] = latest
                elif bench in each.command.benches:
                    # The user has moved on: only its unfinished runs still bind that command.
                    each.has_started_one = False
                    if bench in each.runs and (each.command.restart or not each.runs[bench].reported):
                        del each.runs[bench]

    def _may_start(self, command, bench):
        latest = self._runs[bench][-1] if self._runs[bench] else None
        if command.naming:
            given_up_before = latest and not latest.complete
            return bool(
                latest and command.naming == ("run_give_up", latest.id) and (given_up_before or not latest.reported)
            )
        if bench in self._errand.runs:
            return False
        return command.restart or not latest or latest.reported

    def _observe(self, action, allowed):
        before = {bench: self._world.purges(bench) for bench in self._benches}
        left = {bench: self._world.unfinished(runs[-1].id) if runs else 0 for bench, runs in self._runs.items()}
        going = set(filter(self._world.goes_on_alone, self._benches))
        action()
        started = set()
        for bench in self._benches:
            for run_id in self._world.run_ids(bench)[len(self._runs[bench]) :]:
                assert allowed.get(bench) and bench not in started, (f"{bench} was started anew", self.story)
                self._runs[bench].append(Run(run_id))
                started.add(bench)
            goes_on = bench in going or (bench in allowed and bench not in started)
            needed = self._world.SIZE * (bench in started) + left[bench] * goes_on
            assert self._world.purges(bench) - before[bench] <= needed, (f"{bench} was purged", self.story)
            for run in self._runs[bench]:
                run.complete = run.complete or self._world.is_complete(run.id)
                if run.complete and not run.reported and self._world.has_report(run.id):
                    run.reported = True
                    for errand in self._errands.values():
                        errand.kept.add(bench)
                assert not run.complete or self._world.is_complete(run.id), (f"{run.id} was lost", self.story)
        return started

"""The runner: `python3 -m bench.runner.main FOLDER` walks the plan in that folder, or what is left of it."""

from __future__ import annotations

import errno
import os
import resource
import sys
import time
import traceback
from contextlib import ExitStack, suppress
from pathlib import Path

from ..database import tryout as database_tryout
from ..drive.claim import Claim
from ..errors import UserError
from ..host import conditions
from ..records import journal
from ..records.files import read_json, sync, write_json
from ..records.manifest import Deviation, Manifest
from ..records.plan import Plan
from ..records.standing import BALLAST_BYTES, Orders
from . import layout, notice, oltp, resume, seal, tryout, verifier, walk
from .cache_setting import CacheSetting
from .executor import Executor
from .progress import Progress
from .recorder import DRIVE_GONE, disk_full
from .signals import StoppedError, StopRequest
from .store import Store
from .waits import Waits
from .watchdog import STOP_GRACE_S, Wait, Watchdog

_NO_ANSWER = "the drive gave no answer for {}"


class Attempt:
    """One go at a run: its start, or a resume."""

    def __init__(self, store: Store, claim: Claim, orders: Orders, watchdog: Watchdog) -> None:
        self._store, self._claim, self._orders, self._watchdog = store, claim, orders, watchdog
        self._executor: Executor | None = None
        # The executor has journalled its last steps, which must not happen twice.
        self._wound_up = False
        self._flash = claim.flash_counter()
        self._plan: Plan = read_json(store.result / "plan.json")
        self._manifest: Manifest = read_json(store.manifest)
        self._cache = CacheSetting(store, orders["drive"])
        setup = orders.get("setup")
        with watchdog.waiting(watchdog.over(_NO_ANSWER)):
            # The drive was described as a crash left it.
            (setup or self._manifest)["drive"].update(self._cache.recover())
        self._add_deviations(orders["deviations"] + resume.changed_setup(self._manifest, setup))
        self._manifest["variables"] |= orders.get("labels", {})

    def try_out(self) -> None:
        for job in sorted(self._store.result.glob("jobs/*.fio")):
            with self._watchdog.waiting(self._watchdog.over("fio did not finish reading its jobs in {}")):
                tryout.parse(self._orders["fio"], self._claim.io_path, job)
        for options in self._plan["probes"]:
            with self._watchdog.waiting(self._watchdog.over("a one-second read by fio did not end in {}")):
                tryout.read(self._orders["fio"], self._claim.io_path, options)
        with self._watchdog.waiting(self._watchdog.over(_NO_ANSWER)):
            verifier.try_out(self._plan, self._claim)
        if databases := oltp.databases(self._plan):
            self._manifest["tools"] |= database_tryout.try_out(databases)
        self._check_conditions()
        with self._store.ballast.open("wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, BALLAST_BYTES)

    def run(self, stop: StopRequest) -> None:
        self._watchdog.end = self._end_stuck
        status, reason = "complete", None
        try:
            stretches, first_number = self._open()
            if leftover := self._orders["drive"]["request"].get("leftover_uuid"):
                with self._watchdog.waiting(self._watchdog.over(_NO_ANSWER)):
                    self._claim.wipe_leftover(str(leftover))
                self._record_file_system(None)
            layout.write_first(self._claim, stretches, stop, self._watchdog)
            device = None if self._orders["drive"]["kind"] == "file" else self._claim.path
            progress = Progress(self._store, self._plan, stretches, device)
            schedule = walk.Schedule(walk.steps(stretches, first_number))
            erase_s = 60 * (self._orders["drive"].get("ata_erase_minutes") or 0)
            self._executor = Executor(
                self._store,
                self._claim,
                self._flash,
                schedule,
                self._orders["fio"],
                stop,
                self._watchdog,
                Waits(self._claim, self._watchdog.timeout_s, erase_s),
                progress,
                self._check_conditions,
                self._record_file_system,
                self._cache,
            )
            try:
                self._executor.run()
            finally:
                self._wound_up = True
            self._manifest["flash_log"]["last"] = self._executor.flash.closing()
        except StoppedError as request:
            status, reason = "stopped", str(request)
        except Exception as error:
            status, reason = "failed", _sentence(self._cause(error))
        self._store.ballast.unlink(missing_ok=True)
        with self._watchdog.waiting(self._watchdog.over(_NO_ANSWER)):
            reason = _joined(reason, self._cache.put_back())
        with suppress(OSError):
            self._record_drive("after")
        self._seal(status, reason)

    def _end_stuck(self, cause: Exception) -> None:
        self._store.ballast.unlink(missing_ok=True)
        if self._executor and not self._wound_up:
            self._executor.wind_up(cause)
        reason = _joined(_sentence(str(cause)), self._cache.leave_to_keeper())
        self._seal("stopped" if isinstance(cause, StoppedError) else "failed", reason)

    def _seal(self, status: str, reason: str | None) -> None:
        additions = {key: value for key, value in self._manifest.items() if key in ("smart", "deviations", "flash_log")}
        seal.seal(self._store, status, reason, additions | {"link_after": self._claim.link()})

    def _open(self) -> tuple[list[resume.Stretch], int]:
        lines = seal.clear_debris(self._store)
        stretches, discards = resume.remaining(self._plan, lines)
        number = journal.next_number(lines)
        self._find_flash_log()
        if self._manifest["run"]["started"] is None:
            # The drive was described before the bench was tuned, and a service that is now held off had its own say.
            drive = self._manifest["drive"]
            drive["hardware"] = drive.get("hardware", {}) | self._claim.attachment()
            self._manifest["run"]["started"] = round(time.time(), 3)
            self._record_drive("before")
        elif stretches:
            again = ", ".join(stretch.phase["name"] for stretch in stretches if stretch.replay)
            phase = next(stretch.phase["name"] for stretch in stretches if not stretch.replay)
            message = f"The run was resumed in {phase}" + (f", after {again} had been done again." if again else ".")
            now = round(time.time(), 4)
            line = journal.begun(number, phase, {"kind": "resume"}) | {"start": now, "end": now}
            journal.append(self._store.journal, line | {"status": "ok", "discards": discards, "message": message})
            number += 1
        write_json(self._store.manifest, self._manifest)
        return stretches, number

    def _find_flash_log(self) -> None:
        """A drive that has none is asked once in a run, and not again at a resume."""
        if not ("flash_log" in self._manifest and self._manifest["flash_log"]["absent"]):
            with self._watchdog.waiting(self._watchdog.over(_NO_ANSWER)):
                absent = self._flash.find()
            self._manifest.setdefault("flash_log", {"absent": absent, "last": None})

    def _record_drive(self, when: str) -> None:
        self._manifest["smart"][when] = self._claim.health()
        folder = self._store.result / "raw" / "drive"
        for name, text in (self._claim.dumps() | self._flash.dumps()).items():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{when}-{name}").write_text(text, encoding="utf-8")
            sync(folder / f"{when}-{name}")

    def _record_file_system(self, uuid: str | None) -> None:
        """While this is set, the run's own file system may be on the drive, and the guard lets that one pass."""
        self._manifest["drive"]["file_system_uuid"] = uuid
        write_json(self._store.manifest, self._manifest)
        sync(self._store.result)

    def _check_conditions(self) -> None:
        """A condition that held at the start must still hold; where we don't tune, its loss is a deviation."""
        for condition in conditions.read(self._claim.path, self._orders["wanted"]):
            if condition["name"] in self._orders["conditions_met"] and not condition["met"]:
                name, expected, actual = condition["name"], condition["expected"], condition["actual"]
                if self._orders["enforce_conditions"]:
                    raise UserError(f"{name} changed from {expected} to {actual} during the run. Find what set it")
                self._add_deviations([{"what": name, "expected": expected, "actual": actual}])
                write_json(self._store.manifest, self._manifest)

    def _add_deviations(self, found: list[Deviation]) -> None:
        known = self._manifest["deviations"]
        known += [item for item in found if not any(item["what"] == old["what"] for old in known)]

    def _cause(self, error: Exception) -> str:
        if not self._claim.present():
            return DRIVE_GONE
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return disk_full(self._store)
        return _explain(error, self._store)


def _explain(error: Exception, store: Store) -> str:
    if isinstance(error, (UserError, OSError, StoppedError)):
        return str(error)
    traceback.print_exc()
    return f"the runner met a fault of its own ({error!r}). Please report it, with {store.log} from the bench"


def _sentence(text: str) -> str:
    return (text if text.startswith("fio") else text[:1].upper() + text[1:]).rstrip(".") + "."


def _joined(*sentences: str | None) -> str | None:
    return " ".join(filter(None, sentences)) or None


def main(store: Store) -> None:
    stop = StopRequest()
    # Each of fio's threads opens the drive and a ring, and the usual soft limit is 1024 files.
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 2**16), most_files))
    with store.held_by_runner():
        orders: Orders = read_json(store.orders)

        def refuse(cause: Exception) -> None:
            store.ballast.unlink(missing_ok=True)
            write_json(store.answer, {"refusal": _sentence(_explain(cause, store))})

        watchdog, held = Watchdog(store, orders["hang_timeout_s"], refuse), ExitStack()
        try:
            with watchdog.waiting(watchdog.over(_NO_ANSWER)):
                claim = held.enter_context(Claim(orders["drive"]))
            attempt = Attempt(store, claim, orders, watchdog)
            attempt.try_out()
        except Exception as error:
            refuse(error)
        else:
            store.outcome.unlink(missing_ok=True)
            write_json(store.answer, {"refusal": None})
            if not orders.get("trial"):
                notice.arrange(store)
                attempt.run(stop)
        finally:
            watchdog.end = lambda _: None
            # Closing a disk flushes it.
            with watchdog.waiting(Wait("", STOP_GRACE_S)):
                held.close()


if __name__ == "__main__":
    main(Store(Path(sys.argv[1])))

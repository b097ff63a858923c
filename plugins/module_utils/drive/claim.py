"""A run's hold on its target. Everything that erases goes through here, and is guarded here."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from ..errors import UserError
from ..kernel import block
from ..records.files import Json
from ..records.hardware import Hardware
from ..records.manifest import Drive, Link, Reading
from . import (
    advice,
    attachment,
    directory,
    discard,
    disks,
    guard,
    health,
    link,
    listing,
    locks,
    purge,
    scratch,
    superblock,
    system,
)
from .flash_log import FlashCounter
from .locks import Busy
from .target import Request, find

__all__ = ["Busy", "Claim"]


class Claim:
    """A context manager. It trusts nothing in `facts` but the request, and checks the rest against the bench."""

    def __init__(self, facts: Drive) -> None:
        self._facts = facts
        self._request = Request.of(facts["request"])
        self._held = ExitStack()
        self._fd = -1
        self._lock_fds: list[int] = []
        self._exclusive_fds: list[int] = []
        self._marked = False
        self._identity: Json = {}

    def __enter__(self) -> Claim:
        self._target = target = find(self._request)
        with listing.with_contents(target.path, target.disk):
            self._require_planned_access()
            self._require_planned_target()
            self._purge = purge.choose(target, self._request.purge) if self._request.purges else None
            try:
                with system.explained(f"Cannot take hold of {target.label}"):
                    (self._take_for_reading if self.read_only else self._take_folder if target.mount else self._take)()
            except BaseException:
                self._held.close()
                raise
        return self

    def __exit__(self, *exception: object) -> None:
        # If this fails, as on a full disk, the mark stays as a crash would leave it.
        with self._held, suppress(OSError):
            if self._marked and self.present():
                scratch.seal(self._fd, self.path)

    def _require_planned_access(self) -> None:
        planned = bool(self._facts.get("read_only"))
        if planned != self._request.read_only:
            raise UserError(
                f"This run was started with drive_read_only={str(planned).lower()}, and can only go on in that way."
            )

    def _require_planned_target(self) -> None:
        target, facts = self._target, self._facts
        now = (target.key, target.capacity_bytes, target.block_bytes)
        if now != (facts["key"], facts["capacity_bytes"], facts["logical_block_bytes"]):
            raise UserError(
                f"{target.label} is not the target that this run was planned for: it was {facts['key']}, with "
                f"{facts['capacity_bytes']:,} bytes in blocks of {facts['logical_block_bytes']}, and is {target.key}, "
                f"with {target.capacity_bytes:,} in blocks of {target.block_bytes}. "
                f"Put that one back. {advice.RESTART}"
            )

    def _take_for_reading(self) -> None:
        target = self._target
        guard.require_readable(target)
        self._fd = self._keep_lock(os.open(target.path, os.O_RDONLY))
        locks.announce(self._fd, target.label)
        if not target.rehearsal:
            self._keep_lock(locks.take_bench(target.label))
        self._require_same_target()

    def _take_folder(self) -> None:
        target = self._target
        directory.require_usable(target)
        locks.announce(self._keep_lock(os.open(target.path, os.O_RDONLY | os.O_DIRECTORY)), target.label)
        if not target.rehearsal:
            # Only root could lock the bench.
            locks.require_idle_bench()
        self._fd = self._keep_lock(directory.create(target))

    def _take(self) -> None:
        target = self._target
        guard.require_unused(target)
        guard.require_writable(target)
        if locks.run_holds(target.path):
            raise locks.target_is_busy(target.label)
        if target.disk:
            # Also before opening it: when a writer closes a disk, udev starts any RAID or LVM that it finds there.
            if self._purge:
                purge.require_possible(target, self._purge)
            guard.require_no_data(target, self._request)
        created = self._open()
        locks.take_target(self._fd, target.label)
        if not target.rehearsal:
            self._keep_lock(locks.take_bench(target.label))
        self._held.callback(self._drop_exclusive)
        self._take_exclusive()
        # Only now can the target no longer change under the checks.
        self._require_same_target()
        if not created:
            guard.require_no_data(target, self._request)
        if not target.disk:
            self._prepare_file(created)

    def _keep_lock(self, fd: int) -> int:
        self._held.callback(os.close, fd)
        self._lock_fds.append(fd)
        return fd

    def _open(self) -> bool:
        """Returns whether a scratch file was created."""
        target = self._target
        if not target.disk:
            scratch.require_room(target.path, target.capacity_bytes)
            with suppress(FileExistsError):
                self._fd = self._keep_lock(os.open(target.path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600))
                return True
        self._fd = self._keep_lock(os.open(target.path, os.O_RDWR))
        return False

    def _prepare_file(self, created: bool) -> None:
        ours = created or scratch.is_ours(self.path)
        if self._request.size_bytes and os.fstat(self._fd).st_size != self._request.size_bytes:
            try:
                os.ftruncate(self._fd, self._request.size_bytes)
            except OSError:
                if created:
                    os.unlink(self.path)
                raise
        if ours:
            self._mark()

    def _mark(self) -> None:
        scratch.mark_in_use(self._fd, self.path)
        self._marked = True

    def _take_exclusive(self) -> None:
        target = self._target
        if target.disk:
            for path in [self.io_path, *(alias.path for alias in target.aliases)]:
                self._exclusive_fds.append(guard.open_exclusively(target, path, os.O_RDWR))

    def _drop_exclusive(self) -> None:
        while self._exclusive_fds:
            os.close(self._exclusive_fds.pop())

    @property
    def _erasing_fd(self) -> int:
        """The kernel takes a discard only from the exclusive holder."""
        self.require_writable()
        if len(self._exclusive_fds) < len(self._target.disks):
            raise UserError(f"{self._target.label} is no longer held exclusively, so nothing more is written to it.")
        return self._exclusive_fds[0] if self._target.disk else self._fd

    @property
    def read_only(self) -> bool:
        return self._request.read_only

    @property
    def is_new_file(self) -> bool:
        """Whether the target was made for this attempt, and ends with it."""
        return self._target.mount is not None

    @property
    def path(self) -> str:
        return self._target.path

    @property
    def io_path(self) -> str:
        """A path for fio that leads to the open target, whatever happens to its name."""
        return f"/proc/{os.getpid()}/fd/{self._fd}"

    def present(self) -> bool:
        """Whether the target's name still leads to what was opened."""
        disk = self._target.disk
        if self.is_new_file:
            return True
        try:
            opened, named = os.fstat(self._fd), os.stat(self.path)
        except OSError:
            return False
        if disk:
            return opened.st_rdev == named.st_rdev == disk.device_number and disks.read(disk.name) == disk
        return os.path.samestat(opened, named)

    def _require_same_target(self) -> None:
        if not self.present():
            gone = "unplugged, replaced or resized" if self._target.disk else "deleted or replaced"
            raise UserError(f"{self._target.label} is gone: it was {gone}. Put it back.")

    def verify(self) -> None:
        """Confirms that the target is the same and still ours alone. It sends the drive nothing."""
        self._require_same_target()
        if not self._target.disk:
            if not (self.read_only or self.is_new_file):
                # No lock keeps a loop device or swap off a file.
                guard.require_unused(self._target)
            if os.fstat(self._fd).st_size < self._target.capacity_bytes:
                raise UserError(f"Another program has shortened {self.path}. End it.")

    def require_writable(self) -> None:
        """For any step that changes the target, or a setting of it."""
        if self.read_only:
            raise UserError(f"drive_read_only is set, so nothing may change {self._target.label}.")

    def _verify_for_erasing(self) -> None:
        self.require_writable()
        self.verify()
        guard.require_unused(self._target)

    def purge(self) -> dict[str, object]:
        """Erases the whole target and proves it. Blocks until the drive is done."""
        self._verify_for_erasing()
        if not self._purge:
            raise UserError(f"{self._target.label} was not checked for a purge, so it gets none.")
        # Found afresh, since a namespace may have been added.
        target = find(self._request) if self._request.serial else self._target
        if target.disk != self._target.disk:
            raise UserError(f"{self._target.label} is now {target.path}. A resume will find it there.")
        outcome = purge.run(target, self._purge, self._erasing_fd, self._lock_fds)
        if self.is_new_file:
            directory.reserve(target, self._fd)
        elif not target.disk and not self._marked:
            # Nothing is left of the user's file, and what follows is our test data.
            with system.explained(f"Cannot mark {self.path} as a scratch file"):
                self._mark()
        return outcome

    def trim(self, offset: int, length: int) -> None:
        self._verify_for_erasing()
        if offset < 0 or length < 0 or offset + length > self._target.capacity_bytes:
            raise UserError(f"A trim of {length:,} bytes at byte {offset:,} lies outside {self._target.label}.")
        if length:
            discard.discard(self._target, self._erasing_fd, offset, length)

    def lay_out(self, offset: int, data: bytes) -> None:
        """Puts data into a new file, and leaves none of it in the page cache."""
        if not self.is_new_file:
            raise UserError(f"{self._target.label} is no file of this run's own, so it is not laid out.")
        with (
            system.explained(f"Cannot write the test file in {self.path}"),
            open(self._fd, "r+b", closefd=False) as file,
        ):
            file.seek(offset)
            file.write(data[: max(self._target.capacity_bytes - offset, 0)])
            file.flush()
            os.fdatasync(self._fd)
            os.posix_fadvise(self._fd, 0, 0, os.POSIX_FADV_DONTNEED)

    def wipe_leftover(self, uuid: str) -> None:
        """Removes the signature of the file system that a run made with this UUID, if that is still there."""
        self._verify_for_erasing()
        with system.explained(f"Cannot remove the run's own file system from {self._target.label}"):
            superblock.wipe(f"/proc/self/fd/{self._erasing_fd}", uuid)

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Lets a mount, or fio's own trims, have the disk for a while. The locks stay."""
        self.require_writable()
        self._drop_exclusive()
        try:
            yield
        except BaseException:
            # The first error is the one to report.
            with suppress(UserError, OSError):
                self._take_exclusive()
            raise
        self._require_same_target()
        with system.explained(f"Cannot take hold of {self._target.label} again"):
            self._take_exclusive()

    def counters(self) -> dict[str, int] | None:
        return block.moved_bytes(block.request_paths(self._target.disk.folder)) if self._target.disk else None

    def health(self) -> Reading | None:
        if not self.present():
            return None
        self._identity = self._identity or health.controller(self._target.drive)
        return health.read(self._target.drive, self._identity)

    def dumps(self) -> dict[str, str]:
        return health.dumps(self._target.drive) if self.present() else {}

    def flash_counter(self) -> FlashCounter:
        return FlashCounter(self._fd if self._target.kind == "nvme" else None)

    def attachment(self) -> Hardware:
        return attachment.read(self._target.drive.disk)

    def link(self) -> Link | None:
        planned = self._facts.get("link")
        return link.read(self._target.drive.disk, link.rate(planned.get("max_speed") if planned else None))

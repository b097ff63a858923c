"""A result as one .tar.gz to publish, and the safe way back."""

import gzip
import os
import shutil
import sys
import tarfile
import zlib
from pathlib import Path, PurePosixPath

from ...module_utils.errors import UserError
from ...module_utils.records.files import free_bytes
from ..vocabulary.amounts import show_bytes
from . import limits, scratch
from .folder import files
from .limits import MAX_FILES

_LARGEST_READ = 2**20
_LONGEST_NAME = 1024
# 2000-01-01, so that the same files give the same archive. tar warns about a time of 0.
_FIXED_TIME = 946_684_800


def pack(folder: Path) -> Path:
    """Write <folder>.tar.gz beside the folder. It appears whole or not at all."""
    folder = folder.resolve()
    archive = folder.with_name(f"{folder.name}.tar.gz")
    try:
        # The lock keeps another rebuild from replacing files while they are read.
        with scratch.folder(folder.parent, scratch.PACKING) as drafts, scratch.locked(folder, shared=True):
            draft = drafts / "draft"
            # What shrinks so well that it would be taken for a bomb is left as it is.
            if _write(folder, draft, level=6) > limits.most_unpacked(draft.stat().st_size):
                _write(folder, draft, level=0)
            draft.replace(archive)
    except OSError as error:
        raise UserError(f"{archive} can't be written: {error.strerror or error}.") from None
    return archive


def _write(folder: Path, archive: Path, level: int) -> int:
    """Returns the size before compression."""
    with archive.open("wb") as file, gzip.GzipFile("", "wb", compresslevel=level, fileobj=file, mtime=0) as zipped:
        with tarfile.open(fileobj=zipped, mode="w", format=tarfile.PAX_FORMAT) as tar:
            for name, size in files(folder).items():
                member = tarfile.TarInfo(f"{folder.name}/{name}")
                member.size, member.mtime = size, _FIXED_TIME
                with (folder / name).open("rb") as content:
                    tar.addfile(member, content)
        return zipped.tell()


def unpack(archive: Path, into: Path, ours: bool = False) -> Path:
    """Unpack a result under `into`, and return its folder. Nothing is written until every entry has been checked.

    An archive that is `ours`, straight from the bench, may have shrunk by any ratio.
    """
    try:
        size = archive.stat().st_size
        if not archive.is_file():
            raise UserError("it is not a plain file")
        limit = sys.maxsize if ours else limits.most_unpacked(size)
        with _Unzipped(archive, limit) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
            members = _checked_files(tar, limit, into)
            # gzip compares its own checksum only at the very end.
            while stream.read(_LARGEST_READ):
                pass
            return _extract(tar, members, into)
    except UserError as error:
        raise UserError(f"{archive} is refused: {error}.") from None
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError):
        raise UserError(f"{archive} is cut short, damaged or not a .tar.gz. Get a new copy of it.") from None
    except OSError as error:
        raise UserError(f"{archive} can't be unpacked into {into}: {error.strerror}.") from None


class _Unzipped(gzip.GzipFile):
    """Bounds what tarfile reads by itself: it takes an extended header into memory, whatever size that claims."""

    def __init__(self, path: Path, limit: int) -> None:
        super().__init__(path, "rb")
        self._limit = limit

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _LARGEST_READ or self.tell() > self._limit:
            raise _too_large(self._limit)
        return super().read(size)


def _too_large(limit: int) -> UserError:
    return UserError(f"it unpacks to more than {limit // 2**20:,} MiB, the most for an archive of its size")


def _checked_files(tar: tarfile.TarFile, limit: int, into: Path) -> list[tarfile.TarInfo]:
    members, content, room = [], 0, free_bytes(into)
    for number, member in enumerate(tar):
        path = PurePosixPath(member.name)
        if number >= MAX_FILES:
            raise UserError(f"it holds more than {MAX_FILES:,} files")
        if member.offset_data + member.size > limit or member.size < 0:
            raise _too_large(limit)
        if (content := content + member.size) > room:
            raise UserError(f"it unpacks to more than the {show_bytes(room)} free in {into}. Free some space")
        if path.is_absolute() or ".." in path.parts or len(member.name) > _LONGEST_NAME:
            raise UserError(f"{member.name!r:.200} is no path inside its folder")
        if member.issparse() or not (member.isfile() or member.isdir()):
            raise UserError(f"{member.name!r:.200} is a link or a special file")
        # The tar of macOS adds a ._ file for each file.
        if member.isfile() and not path.name.startswith("._"):
            members.append(member)
    paths = [PurePosixPath(member.name) for member in members]
    if len({path.parts[:1] for path in paths}) != 1 or all(path.parts[1:] != ("manifest.json",) for path in paths):
        raise UserError("it does not hold exactly one result folder, with a manifest.json")
    if len(set(paths)) < len(paths):
        raise UserError("it holds a file twice")
    return members


def _extract(tar: tarfile.TarFile, members: list[tarfile.TarInfo], into: Path) -> Path:
    folder = into / PurePosixPath(members[0].name).parts[0]
    if os.path.lexists(folder):
        raise UserError(f"{folder} is there already; name that folder instead, or move it away")
    into.mkdir(parents=True, exist_ok=True)
    with scratch.folder(into, scratch.UNPACKING) as draft:
        for member in members:
            target = draft / member.name
            target.parent.mkdir(parents=True, exist_ok=True)
            content = tar.extractfile(member)
            assert content is not None
            with target.open("xb") as file:
                shutil.copyfileobj(content, file)
        (draft / folder.name).rename(folder)
    return folder

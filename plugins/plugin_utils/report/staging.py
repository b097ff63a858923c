"""Replace files in a folder, which may be a stranger's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..result import scratch


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A new folder to write in. Its entries then replace those of `folder`, so no link there is ever followed."""
    with scratch.folder(folder, scratch.REPORT) as staging:
        yield staging
        with scratch.locked(folder):
            # The summary marks a comparison's folder as ours, so a kill must not leave the rest there without it.
            for new in sorted(staging.iterdir(), key=lambda path: (path.name != "summary.json", path.name)):
                old = folder / new.name
                if old.is_symlink() or old.is_dir() or (old.exists() and new.is_dir()):
                    old.rename(staging / f".old-{new.name}")
                new.replace(old)

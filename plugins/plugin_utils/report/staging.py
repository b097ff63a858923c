"""Replace files in a folder, which may be a stranger's."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A new folder to write in. Its entries then replace those of `folder`, so no link there is ever followed."""
    staging = Path(tempfile.mkdtemp(prefix=".report-", dir=folder))
    try:
        yield staging
        for new in sorted(staging.iterdir()):
            old = folder / new.name
            if old.is_symlink() or old.is_dir() or (old.exists() and new.is_dir()):
                old.rename(staging / f".old-{new.name}")
            new.replace(old)
    finally:
        shutil.rmtree(staging, ignore_errors=True)

"""One run, to publish without its identifiers."""

import tempfile
from pathlib import Path

from ..charts import gnuplot
from ..figures.run_view import Run
from ..library import drives, loading, sources
from ..redaction import folder, identifiers
from ..redaction.redactor import Redactor
from ..result import archive
from . import build
from .options import Options


def write(given: Path, parent: Path, options: Options) -> Run:
    """A folder with its report, and its archive, under `parent`. What is given is only read."""
    gnuplot.require()
    with tempfile.TemporaryDirectory(prefix="ssdlab-") as scratch:
        original = loading.load(sources.as_folder(given, Path(scratch)))
        redactor = Redactor([identifiers.of_result(original.result)])
        run = loading.load(folder.copy(original.result, parent), options.units)
    run.name = redactor.typed(drives.given_name(original, options.names) or "") or run.name
    build.write(run, options._replace(title=options.title and redactor.typed(options.title)))
    archive.pack(run.result.path)
    return run

"""Builds the pinned fio for a bench: conda-forge's binary and the libraries it loads, checked by SHA-256."""

import asyncio
import fcntl
import hashlib
import json
import tarfile
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...module_utils.errors import UserError
from ...module_utils.records.files import Json
from ..vocabulary.cache_folder import cache_folder

_PINS_TEXT = (Path(__file__).resolve().parents[3] / "roles/tools/files/fio-packages.json").read_bytes()
PINS = json.loads(_PINS_TEXT)
VERSION: str = PINS["version"]
BUILD = f"fio-{VERSION}-{hashlib.sha256(_PINS_TEXT).hexdigest()[:8]}"
_WAY_OUT = "Or install fio on the bench, and name it in tools_fio."


def archive(architecture: str) -> Path:
    """The archive's path in the controller's cache. Only the first call needs a network."""
    if architecture not in PINS:
        raise UserError(
            f"There is no pinned fio for {architecture}. Install fio {VERSION} on the bench, and name it in tools_fio."
        )
    return cached(f"{BUILD}-{architecture}.tar.gz", partial(_build, PINS[architecture]))


def cached(name: str, build: Callable[[Path], Path]) -> Path:
    """A file or folder in the controller's cache. If it is missing, `build` makes it in a scratch folder."""
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (cache / name).exists():
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                build(Path(scratch)).replace(cache / name)
    return cache / name


def download(pins: Json, scratch: Path) -> None:
    """Unpack each pinned package into a folder that is named for its checksum."""
    from rattler import Channel, Client
    from rattler.package_streaming import download_and_extract

    async def each() -> None:
        client, base = Client.default_client(), Channel("conda-forge").base_url
        for pin in pins["packages"]:
            url = f"{base}{pins['subdir']}/{pin['package']}"
            await download_and_extract(client, url, scratch / pin["sha256"], bytes.fromhex(pin["sha256"]))

    asyncio.run(each())


def _build(pins: Json, scratch: Path) -> Path:
    try:
        download(pins, scratch)
    except ImportError:
        raise UserError(
            f"The controller lacks py-rattler, which fetches fio. Run: pip install py-rattler. {_WAY_OUT}"
        ) from None
    except Exception as error:
        raise UserError(
            f"The controller could not fetch fio {VERSION} from conda-forge ({error}). Check its network. {_WAY_OUT}"
        ) from None
    draft = scratch / "draft"
    with tarfile.open(draft, "w:gz", compresslevel=6, dereference=True) as tar:
        for pin in pins["packages"]:
            for name in pin["files"]:
                tar.add(scratch / pin["sha256"] / name, name)
    return draft


def recorded(found: Json, pinned: bool) -> Json:
    """The tools of a run, from what the bench said of its fio."""
    version = found["version"] or VERSION
    other = [{"what": "tools_fio", "expected": VERSION, "actual": version}]
    fio = {"path": found["fio"], "version": version, "pinned": pinned, "installed": bool(found["version"])}
    return {"fio": fio, "deviations": other if version != VERSION else []}

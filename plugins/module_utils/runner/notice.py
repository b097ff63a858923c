"""Posts a run's end to run_notify_url: `python3 -m bench.runner.notice FOLDER`.

It is a process of its own that sleeps on the runner's lock, so it also tells of a runner that was killed.
"""

from __future__ import annotations

import base64
import fcntl
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..records import journal
from ..records.files import read_json, write_json
from ..records.manifest import Manifest
from . import detach
from .store import Store

# A post has this long in all. The next entry of a queue starts after it, so none falls in a measured window.
PATIENCE_S = 5
_ENDINGS = {
    "complete": "is complete.",
    "failed": "failed.",
    "stopped": "was stopped.",
    "refused": "was refused.",
    "interrupted": "was interrupted: its runner was killed.",
}


def keep_address(store: Store, url: str) -> None:
    with open(os.open(store.notify_url, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8") as file:
        file.write(url)
        file.flush()
        os.fsync(file.fileno())


def arrange(store: Store) -> None:
    """Has the notice posted as soon as the store has no runner. It returns once that process is asleep."""
    with suppress(OSError), store.notify_url.open() as address:
        # The process inherits the lock, which so lasts until the post is over.
        fcntl.flock(address, fcntl.LOCK_SH)
        process = subprocess.Popen(
            detach.python("notice", store), stdin=address, stdout=subprocess.PIPE, start_new_session=True
        )
        assert process.stdout
        with process.stdout as ready:
            ready.read(1)


def await_posted(store: Store) -> None:
    with suppress(FileNotFoundError), store.notify_url.open() as address:
        fcntl.flock(address, fcntl.LOCK_EX)


def _notice(store: Store, manifest: Manifest) -> dict[str, str]:
    refusal = (read_json(store.answer) or {}).get("refusal")
    ending = {"status": "refused", "reason": refusal} if refusal else read_json(store.outcome)
    status, reason = (ending["status"], ending["reason"]) if ending else ("interrupted", None)
    drive, method = manifest["drive"], manifest["method"]["name"]
    name = manifest["variables"].get("drive_name") or f"{drive['model']} {drive['serial'] or drive['path']}"
    bad_data = any(line.get("verification", {}).get("bad_ranges") for line in journal.read(store.journal))
    sentences = [f"{manifest['bench']}: {method} on {name} {_ENDINGS[status]}", reason]
    text = " ".join(filter(None, [*sentences, "Its verification found bad data." * bad_data]))
    return {"id": manifest["id"], "bench": manifest["bench"], "method": method, "status": status, "text": text}


def main(store: Store) -> None:
    # Only this process needs them, and they take a tenth of a second to load.
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    address, manifest = urlsplit(sys.stdin.read()), read_json(store.manifest)
    headers = {"Content-Type": "application/json", "User-Agent": "ssdlab.bench"}
    login, _, host = address.netloc.rpartition("@")
    # At a shutdown the runner is stopped, and that is still to be told.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    print(flush=True)
    store.await_runner()
    # No timeout of Python's covers the look-up of a name. This signal ends the process wherever it is.
    signal.alarm(PATIENCE_S)
    request = Request(address._replace(netloc=host).geturl(), json.dumps(_notice(store, manifest)).encode(), headers)
    if login:
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(unquote(login).encode()).decode()}")
    _record(store, f"the listener gave no answer in {PATIENCE_S} s")
    # An error's own words may quote the address.
    try:
        urlopen(request).close()
    except HTTPError as error:
        _record(store, f"the listener answered with HTTP {error.code}")
    except (OSError, HTTPException, ValueError) as error:
        _record(store, f"the listener could not be reached ({type(getattr(error, 'reason', error)).__name__})")
    else:
        _record(store, None)


def _record(store: Store, fault: str | None) -> None:
    with suppress(OSError):
        write_json(store.notice, {"fault": fault}, durable=False)


if __name__ == "__main__":
    main(Store(Path(sys.argv[1])))

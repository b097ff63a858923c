"""run_notify_url, with real runners and a listener on loopback."""

import base64
import socket
import stat
from pathlib import Path

import pytest

from ansible_collections.ssdlab.bench.plugins.module_utils.runner import notice, signals
from ansible_collections.ssdlab.bench.plugins.module_utils.runner.report import report
from ansible_collections.ssdlab.bench.plugins.plugin_utils.run import lines
from support.ansible import kill_and_await
from support.direct import DirectRun
from support.listener import TOKEN, Listener
from support.runs import FILL, MIB, PURGE, processes_in, timed


def start(lab, url, seconds=0.1):
    method = lab.method(PURGE, FILL, timed("read", seconds))
    return DirectRun(lab, lab.folder / "scratch.img", method, 4 * MIB, run_notify_url=url, drive_name='A "b" ü')


@pytest.mark.parametrize("status", ["complete", "stopped", "failed", "interrupted"])
def test_one_notice_is_posted_however_a_run_ends(lab, status):
    listener = Listener(lab)
    run = start(lab, listener.url, 0.1 if status == "complete" else 600)
    if status != "complete":
        lab.await_step(phase="read")
        assert TOKEN not in str(processes_in(lab.folder))
        assert not listener.posts
    if status == "stopped":
        signals.ask_to_stop(run.store)
    if status == "interrupted":
        kill_and_await(run.store.runner_pid())
    if status == "failed":
        pid = run.store.runner_pid()
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            if Path(f"/proc/{child}/comm").read_text() == "fio\n":
                kill_and_await(int(child))
    run.wait()
    notice.await_posted(run.store)
    (posted,) = listener.notices
    assert posted.pop("text").startswith('bench1: trial on A "b" ü ')
    assert posted == {"id": "direct", "bench": "bench1", "method": "trial", "status": status}
    assert listener.posts[0]["path"].endswith(TOKEN)
    assert stat.S_IMODE(run.store.notify_url.stat().st_mode) == 0o600
    assert "notice" not in lines.status(report(run.store))


def test_a_login_in_the_address_is_sent_as_one(lab):
    listener = Listener(lab)
    run = start(lab, listener.url.replace("//", "//me:a%40b@"))
    run.wait()
    notice.await_posted(run.store)
    assert listener.posts[0]["headers"]["Authorization"] == f"Basic {base64.b64encode(b'me:a@b').decode()}"


@pytest.mark.parametrize(
    ("answer", "words"), [("dead", "not be reached"), (404, "HTTP 404"), (None, "no answer in 5 s")]
)
def test_a_bad_listener_fails_nothing_and_status_says_so(lab, answer, words):
    # Bound and not listening, so that the port is ours and refuses.
    dead = lab.enter_context(socket.socket())
    dead.bind(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{dead.getsockname()[1]}/{TOKEN}" if answer == "dead" else Listener(lab, answer).url
    run = start(lab, url)
    assert run.wait().manifest["run"]["status"] == "complete"
    notice.await_posted(run.store)
    said = lines.status(report(run.store))
    assert words in said
    assert TOKEN not in said + run.store.log.read_text()

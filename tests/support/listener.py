"""A listener for notices, on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "T0ps3cretHook"


class Listener:
    """It answers each post with `status`, or with None not until the lab ends."""

    def __init__(self, lab, status=204):
        self.posts, ended = [], threading.Event()
        posts = self.posts

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                post = {"body": body, "at": time.time(), "path": self.path, "headers": self.headers}
                posts.append(post)
                if status is None:
                    self.rfile.read()
                    post["hung_up"] = time.time()
                    ended.wait()
                    return
                self.send_response(status)
                self.end_headers()

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for end in (server.server_close, server.shutdown, ended.set):
            lab.callback(end)
        self.url = f"http://127.0.0.1:{server.server_port}/hooks/{TOKEN}"

    @property
    def notices(self):
        return [post["body"] for post in self.posts]

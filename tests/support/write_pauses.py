"""The pauses in a device's writes, as the kernel's counters show them."""

import threading
import time
from itertools import pairwise

from support.runs import counters


def pauses_s(device, work):
    """Those of over 0.14 s, while `work()` runs."""
    moments, done = [], threading.Event()

    def watch():
        seen = counters(device)["written"]
        while not done.wait(0.002):
            if (now := counters(device)["written"]) != seen:
                seen = now
                moments.append(time.monotonic())

    threading.Thread(target=watch).start()
    try:
        work()
    finally:
        done.set()
    return [later - earlier for earlier, later in pairwise(moments) if later - earlier > 0.14]

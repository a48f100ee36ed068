"""What the samples share. Each takes a mode, prints "ready" once in it, and ends with its input.

A line of input makes it print faulthandler's dump.
"""

from __future__ import annotations

import faulthandler
import os
import sys
import threading
import time
from typing import Callable, NoReturn

MODE = sys.argv[1] if len(sys.argv) > 1 else "sick"
HEALTHY = MODE.startswith("healthy")
SECRET = "s3cr3t"


def start(name: str, work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    return thread


def every(seconds: float, work: Callable[[], object]) -> None:
    def repeat() -> None:
        while True:
            work()
            time.sleep(seconds)

    start("traffic", repeat)


def until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.01)


def threads_in(function: str) -> int:
    """How many threads have a call of that name on their stacks."""
    count = 0
    for top in sys._current_frames().values():
        frame = top
        while frame.f_back and frame.f_code.co_name != function:
            frame = frame.f_back
        count += frame.f_code.co_name == function
    return count


def ready(detail: object = "") -> NoReturn:
    print("ready", detail, flush=True)
    while os.read(0, 4096):
        faulthandler.dump_traceback(sys.stdout)
        print("dumped", flush=True)
    os._exit(0)

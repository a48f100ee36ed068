"""Tasks leave their request in a threading.local, where the next task finds it.

In growing each task adds to a list there. The healthy twin clears the request, and keeps a buffer,
a start time and a reference to what all the workers share.
"""

import itertools
import threading
import time
from concurrent import futures
from dataclasses import dataclass

import sample

WORKERS = 4


@dataclass
class Request:
    number: int
    token: str


context = threading.local()
catalogue = [bytes(30_000_000)]
numbers = itertools.count(1000)
together = threading.Barrier(WORKERS)
handlers = futures.ThreadPoolExecutor(WORKERS, thread_name_prefix="handler")


def handle() -> None:
    together.wait()
    context.started = time.monotonic()
    context.catalogue = catalogue
    context.__dict__.setdefault("buffer", bytearray(8192))[0] = next(numbers) % 256
    context.request = Request(next(numbers), sample.SECRET)
    if sample.MODE == "growing":
        context.__dict__.setdefault("history", []).append(bytes(next(numbers)))
    if sample.MODE != "sick":
        del context.request


sample.every(0.1, lambda: futures.wait([handlers.submit(handle) for _ in range(WORKERS)]))
sample.until(lambda: next(numbers) > 1030)
sample.ready()

"""Threads at rest in many kinds of frame. Writes what Python says of them to the file it is given."""

import asyncio
import contextlib
import functools
import json
import os
import sys
import threading
import time
import _thread

gate = threading.Lock()
gate.acquire()
arrived = []


def rest():
    arrived.append(None) or gate.acquire()


def recurse(depth):
    return recurse(depth - 1) if depth else rest()


def generator():
    yield from (rest() for _ in range(1))


async def coroutine(depth):
    await (coroutine(depth - 1) if depth else asyncio.sleep(0))
    rest()


class Built:
    def __init__(self, stop):
        if stop:
            rest()

    @property
    def value(self):
        return [rest() for _ in range(1)]


def specialised():
    for round in range(200):
        Built(round == 199)


def handler():
    try:
        raise ValueError
    except ValueError:
        with contextlib.suppress(KeyError):
            sorted(
                [1, 2],
                key=lambda item: rest(),
            )


class Dying:
    def __del__(self):
        rest()


def thrown_into():
    def inner():
        try:
            yield
        finally:
            rest()

    def outer():
        yield from inner()

    started = outer()
    next(started)
    started.throw(ValueError)


def größe_名前():
    rest()


far = {"rest": rest}
exec(compile("def far_down():\n" + "    x = 1\n" * 300 + "\n" * 5000 + "    rest()\n", "/tmp/é😀/far.py", "exec"), far)

sys.setrecursionlimit(5000)
shapes = {
    "deep": lambda: recurse(1500),
    "generator": lambda: list(generator()),
    "coroutine": lambda: asyncio.run(coroutine(3)),
    "property": lambda: Built(False).value,
    "specialised": specialised,
    "handler": handler,
    "finaliser": lambda: Dying() and None,
    "thrown": thrown_into,
    "a name that is longer than the kernel's, ü😀": größe_名前,
    "far": far["far_down"],
    "partial": functools.partial(recurse, 2),
}
for name, shape in shapes.items():
    thread = threading.Thread(target=shape, name="to be renamed", daemon=True)
    if name == "far":
        vars(thread)
    thread.start()
    thread.name = name
stranger = _thread.start_new_thread(rest, ())
while len(arrived) <= len(shapes):
    time.sleep(0.01)


def frames_from(frame):
    while frame:
        yield {"function": frame.f_code.co_name, "file": frame.f_code.co_filename, "line": frame.f_lineno}
        frame = frame.f_back


tops = sys._current_frames()
with open(sys.argv[1], "w") as out:
    json.dump({"version": sys.version.split()[0].rstrip("+"), "threads": [
        {"name": thread.name, "tid": thread.native_id, "frames": list(frames_from(tops[thread.ident]))}
        for thread in threading.enumerate() if thread is not threading.main_thread()]}, out)
print("ready", flush=True)
os.read(0, 1)
os._exit(0)

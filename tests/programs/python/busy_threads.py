"""Threads that call and return as fast as they can, so that any torn read shows.

A function step_PATH calls only step_PATHa and step_PATHb, each from a line of its own: the first from
the line that leaves 2 when divided by 10, and the second from the one that leaves 4.
"""

import os
import sys
import threading
import time

DEPTH = 4
CALLS = ["{}()", "next(map({}, (0,)))", "for _ in {}(): pass"]


def source_of(path, style):
    """Ten lines. By its style a function is called directly, through C, or as a generator."""
    lines = [f"def step_{path}(_=None):", "", "", "", "", "", "", "", "", ""]
    styles = [(len(path) + turn) % len(CALLS) if sys.argv[2] == "mixed" else 0 for turn in (0, 1)]
    lines[5] = "    yield" if style == 2 else "    return"
    if len(path) == DEPTH:
        return lines
    for line, letter, inner in zip((1, 3), "ab", styles):
        lines[line] = "    " + CALLS[inner].format(f"step_{path}{letter}")
        lines += source_of(path + letter, inner)
    return lines


steps = {}
exec(compile("\n".join(source_of("", 0)), "steps.py", "exec"), steps)


def spin():
    while True:
        steps["step_"]()
        if sys.argv[2] == "napping":
            time.sleep(0.00001)


def churn():
    while True:
        thread = threading.Thread(target=steps["step_"], name="brief")
        thread.start()
        thread.join()


for number in range(int(sys.argv[1])):
    threading.Thread(target=churn if sys.argv[2] == "churning" else spin, name=f"busy-{number}", daemon=True).start()
print("ready", flush=True)
os.read(0, 1)
os._exit(0)

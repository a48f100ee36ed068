"""The main thread has returned, and the exit waits for a task that never ends.

In polling that task wakes all the time. The healthy twin's exit waits for a backlog that drains.
In healthy-consumer the main thread stays at the end of a `with`, while a task waits for messages.
"""

import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import sample

exports = ThreadPoolExecutor(2, thread_name_prefix="export")


def export_report() -> None:
    while sample.MODE == "polling":
        time.sleep(0.05)
    threading.Event().wait(0.1 if sample.HEALTHY else None)


def announce() -> None:
    sample.until(lambda: sample.threads_in("_python_exit") or sample.threads_in("shutdown"))
    sample.ready()


sample.start("announcer", announce)
if sample.MODE == "healthy-consumer":
    with exports:
        exports.submit(lambda: queue.Queue().get())
for _ in range(5000 if sample.HEALTHY else 1):
    exports.submit(export_report)

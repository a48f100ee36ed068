"""The main thread has returned, and the exit waits for a task that never ends.

In polling that task wakes all the time. The healthy twin's exit waits for a backlog that drains.
"""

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
    sample.until(lambda: sample.threads_in("_python_exit"))
    sample.ready()


for _ in range(5000 if sample.HEALTHY else 1):
    exports.submit(export_report)
sample.start("announcer", announce)

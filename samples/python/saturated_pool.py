"""Tasks arrive faster than the workers finish them.

In gil the tasks compute, so that the workers only take turns at the GIL. The healthy twin keeps up,
healthy-batch drains a backlog to which nothing is added, and in healthy-brisk there is always a
queue, but no task waits long in it.
"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import sample

thumbnails = ThreadPoolExecutor(4, thread_name_prefix="thumbnail")


def make_thumbnail() -> None:
    if sample.MODE == "gil":
        sum(pixel * pixel for pixel in range(1_000_000))
    else:
        time.sleep(0.005 if sample.MODE == "healthy-brisk" else 0.2)


if sample.MODE == "healthy-batch":
    for _ in range(2000):
        thumbnails.submit(make_thumbnail)
elif sample.MODE == "healthy-brisk":
    slots = threading.Semaphore(16)
    sample.every(0, lambda: slots.acquire() and
                 thumbnails.submit(make_thumbnail).add_done_callback(lambda _: slots.release()))
elif sample.MODE == "gil":
    # The submitter waits for the GIL too, so it brings many tasks at each turn.
    sample.every(0.05, lambda: [thumbnails.submit(make_thumbnail) for _ in range(50)])
else:
    sample.every(0.2 if sample.HEALTHY else 0.005, lambda: thumbnails.submit(make_thumbnail))
sample.until(lambda: sample.HEALTHY or thumbnails._work_queue.qsize() > 20)
sample.ready()

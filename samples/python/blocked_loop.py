"""A coroutine makes a blocking call, which stops its event loop.

In queue it waits on a queue.Queue. The healthy twin makes the call on the loop's default executor.
"""

import asyncio
import queue
import time

import sample


def fetch_profile() -> None:
    if sample.MODE == "queue":
        queue.Queue().get()
    time.sleep(0.05 if sample.HEALTHY else 3600)


async def serve() -> None:
    while True:
        if sample.HEALTHY:
            await asyncio.to_thread(fetch_profile)
        else:
            fetch_profile()


def announce() -> None:
    sample.until(lambda: sample.threads_in("fetch_profile"))
    sample.ready()


sample.start("announcer", announce)
asyncio.run(serve())

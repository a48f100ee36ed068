"""Every worker of a multiprocessing ThreadPool waits for a subtask in the same pool.

The healthy twin has that pool and AnyIO's worker threads, each with one busy worker.
In the modes "limited" and "raised", AnyIO has 45 calls that hang and a limit of 3 or 100.
In "apart", they are under a limiter of their own, with room for 42.
"""

import threading
import time
from multiprocessing.pool import ThreadPool

import sample

crawlers = ThreadPool(3)
all_busy = threading.Barrier(3)


def fetch_page() -> None:
    time.sleep(3600)


def crawl_site() -> None:
    all_busy.wait()
    crawlers.apply(fetch_page)


async def serve() -> None:
    async with anyio.create_task_group() as group:
        group.start_soon(anyio.to_thread.run_sync, fetch_page)
        group.start_soon(anyio.to_thread.run_sync, time.sleep, 0.1)


def announce() -> None:
    sample.until(lambda: sample.threads_in("fetch_page") == 2 and sample.threads_in("get") >= 1)
    sample.ready()


async def flood(limit: int, apart: bool) -> None:
    default = anyio.to_thread.current_default_thread_limiter()
    limiter = anyio.CapacityLimiter(limit) if apart else default
    limiter.total_tokens = limit
    async with anyio.create_task_group() as group:
        for _ in range(45):
            group.start_soon(lambda: anyio.to_thread.run_sync(fetch_page, limiter=limiter))
        while sample.threads_in("fetch_page") < min(limit, 45):
            await anyio.sleep(0.01)
        sample.start("announcer", sample.ready)


if sample.MODE in ("limited", "raised", "apart"):
    import anyio

    anyio.run(flood, {"limited": 3, "raised": 100, "apart": 42}[sample.MODE], sample.MODE == "apart")
if sample.HEALTHY:
    import asyncio

    import anyio

    crawlers.apply_async(fetch_page)
    sample.start("announcer", announce)
    asyncio.run(serve())
for _ in range(3):
    crawlers.apply_async(crawl_site)
sample.until(lambda: sample.threads_in("apply") == 3)
sample.ready()

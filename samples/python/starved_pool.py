"""Every worker waits for a subtask in its own pool's queue.

The mode says how: sick (Future.result), wait, as-completed, map, or timed. In two-pools each pool
waits for the other. The healthy twin gives the subtasks a pool of their own, and in healthy-first
the workers wait for the first of two futures, one of which a thread outside the pool will complete.
"""

import functools
import threading
import time
from concurrent import futures

import sample

WORKERS = 4
orders = futures.ThreadPoolExecutor(WORKERS, thread_name_prefix="order-worker")
prices = futures.ThreadPoolExecutor(WORKERS, thread_name_prefix="price-worker")
all_busy = threading.Barrier(WORKERS * 2 if sample.MODE == "two-pools" else WORKERS)


def price_order(seconds: float) -> None:
    time.sleep(seconds)


def take_order(pool: futures.Executor) -> None:
    if sample.MODE != "healthy":
        all_busy.wait()
    if sample.MODE == "wait":
        futures.wait([pool.submit(price_order, 0), futures.Future()])
    elif sample.MODE == "as-completed":
        list(futures.as_completed([pool.submit(price_order, 0) for _ in range(3)]))
    elif sample.MODE == "map":
        list(pool.map(price_order, [0, 0]))
    elif sample.MODE == "healthy-first":
        answer: futures.Future[None] = futures.Future()
        threading.Timer(0.05, answer.set_result, [None]).start()
        futures.wait([pool.submit(price_order, 0), answer], return_when=futures.FIRST_COMPLETED)
    else:
        subtask = pool.submit(functools.partial(price_order, 0.02))
        subtask.result(3600 if sample.MODE == "timed" else None)


def take_orders(pool: futures.Executor, subtasks: futures.Executor) -> list[futures.Future[None]]:
    return [pool.submit(take_order, subtasks) for _ in range(WORKERS)]


if sample.HEALTHY:
    helpers = prices if sample.MODE == "healthy" else orders
    sample.every(0.05, lambda: futures.wait(take_orders(orders, helpers)))
    sample.until(lambda: sample.threads_in("take_order"))
else:
    take_orders(orders, prices if sample.MODE == "two-pools" else orders)
    if sample.MODE == "two-pools":
        take_orders(prices, orders)
    sample.until(lambda: orders._work_queue.qsize() >= WORKERS)
    sample.until(lambda: sample.threads_in("wait") == all_busy.parties and not all_busy.n_waiting)
sample.ready()

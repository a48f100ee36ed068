"""Two threads take two RLocks in opposite orders.

In plain they are Locks, which record no owner. In join a thread waits for one that needs its lock,
and in dead-owner the owner has ended. The healthy twin takes the locks in one order.
"""

import threading
import time
from typing import ContextManager

import sample

make_lock = threading.Lock if sample.MODE.endswith("plain") else threading.RLock
checking, savings = make_lock(), make_lock()
both_hold_one = threading.Barrier(2)


def debit(account: ContextManager[bool]) -> None:
    with account:
        time.sleep(0.002)


def transfer(source: ContextManager[bool], target: ContextManager[bool]) -> None:
    while True:
        with source:
            if not sample.HEALTHY:
                both_hold_one.wait()
            debit(target)
        time.sleep(0.02)


def audit() -> None:
    with checking:
        sample.start("auditor-helper", lambda: debit(checking)).join()


if sample.MODE == "join":
    sample.start("auditor", audit)
    sample.until(lambda: sample.threads_in("join") and sample.threads_in("debit"))
elif sample.MODE == "dead-owner":
    holding = threading.Event()
    owner = sample.start("forgetful", lambda: checking.acquire() and holding.wait())
    sample.until(lambda: sample.threads_in("wait"))
    sample.start("teller", lambda: debit(checking))
    holding.set()
    owner.join()
    sample.until(lambda: sample.threads_in("debit"))
else:
    second = (checking, savings) if sample.HEALTHY else (savings, checking)
    sample.start("teller-1", lambda: transfer(checking, savings))
    sample.start("teller-2", lambda: transfer(*second))
    sample.until(lambda: sample.HEALTHY or sample.threads_in("debit") == 2)
sample.ready()

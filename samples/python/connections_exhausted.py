"""Workers pile up on a connection pool whose connections are never given back.

The pool is SQLAlchemy's, or in urllib3 that library's. The healthy twin closes its connections.
"""

import sqlite3
import time
from concurrent import futures

import sqlalchemy.pool
import urllib3

import sample

database = sqlalchemy.pool.QueuePool(lambda: sqlite3.connect(":memory:", check_same_thread=False),
                                     pool_size=2, max_overflow=1, timeout=3600)
search = urllib3.HTTPConnectionPool("localhost", maxsize=2, block=True)
reports = futures.ThreadPoolExecutor(8, thread_name_prefix="report")
leaked = []


def run_report() -> None:
    # A lease of urllib3's is taken as its requests take one, but nothing is sent.
    connection = search._get_conn() if sample.MODE == "urllib3" else database.connect()
    time.sleep(0.005)
    if sample.HEALTHY:
        connection.close()
    else:
        leaked.append(connection)


sample.every(0.1, lambda: futures.wait([reports.submit(run_report) for _ in range(7)]))
sample.until(lambda: sample.HEALTHY or sample.threads_in("get") >= 4)
sample.ready()

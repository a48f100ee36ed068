"""A child submits to the pool that it inherited through fork, whose workers stayed in the parent.

It prints the child's pid after "ready". The healthy twin's child makes a pool of its own. In
healthy-backlog a worker forks while tasks are queued, which are then the parent's to run.
"""

import ctypes
import os
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import sample

PR_SET_PTRACER, ANY = 0x59616D61, ctypes.c_ulong(-1)
warnings.simplefilter("ignore", DeprecationWarning)
uploads = ThreadPoolExecutor(1, thread_name_prefix="upload")


def store_upload() -> None:
    pass


def serve_in_child(pool: ThreadPoolExecutor) -> None:
    if sample.MODE != "healthy-backlog":
        upload = pool.submit(store_upload)
        sample.start("request", upload.result)
        sample.until(lambda: upload.done() or sample.threads_in("result"))
    sample.ready(os.getpid())


def fork_child() -> None:
    if os.fork() == 0:
        # Under Yama a child must give leave to be read for itself.
        ctypes.CDLL(None).prctl(PR_SET_PTRACER, ANY)
        serve_in_child(ThreadPoolExecutor(1, "child-upload") if sample.HEALTHY else uploads)
    os.wait()


if sample.MODE == "healthy-backlog":
    queued = threading.Event()
    uploads.submit(queued.wait)
    uploads.submit(fork_child)
    uploads.submit(store_upload)
    queued.set()
else:
    uploads.submit(store_upload).result()
    fork_child()

"""Lets the same user read gunicorn's workers under Yama's ptrace_scope=1."""

import ctypes

PR_SET_PTRACER, ANY = 0x59616D61, ctypes.c_ulong(-1)


def post_fork(server, worker):
    ctypes.CDLL(None).prctl(PR_SET_PTRACER, ANY)

"""Passes itself off as a CPython that does not exist yet."""

import ctypes
import os
import sys

sys.hexversion = 0x036300F0
if sys.version_info >= (3, 13):
    (ctypes.c_uint64 * 2).in_dll(ctypes.pythonapi, "_PyRuntime")[1] = sys.hexversion
print("ready", flush=True)
os.read(0, 1)

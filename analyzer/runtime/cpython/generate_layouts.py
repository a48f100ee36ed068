#!/usr/bin/env python3
"""Prints layouts.def: where each CPython keeps its fields, by compiling against its headers.

Usage: generate_layouts.py PYTHON... > layouts.def
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ABSENT = -1

PREAMBLE = """
#define Py_BUILD_CORE 1
#include <Python.h>
#include <frameobject.h>
#include <stddef.h>
#include <structmember.h>
#include <internal/pycore_interp.h>
#include <internal/pycore_runtime.h>
#if PY_MINOR_VERSION >= 11
#include <internal/pycore_code.h>
#include <internal/pycore_dict.h>
#include <internal/pycore_frame.h>
#include <internal/pycore_object.h>
typedef _PyInterpreterFrame Frame;
#else
typedef PyFrameObject Frame;
#endif
#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe.h>
#endif
#ifdef Py_GIL_DISABLED
#define FREE_THREADED 1
#else
#define FREE_THREADED 0
#endif
typedef _PyRuntimeState Runtime;
typedef PyInterpreterState Interpreter;
typedef struct _gil_runtime_state Gil;
typedef PyThreadState Thread;
typedef PyCodeObject Code;
"""


class Field(NamedTuple):
    name: str
    # From each minor version on: "Type:member", a C expression, or None where it has gone.
    since: dict[int, str | None]
    # The member of _Py_DebugOffsets that gives it from 3.13 on.
    published: str | None = None


def always(name: str, where: str, published: str | None = None) -> Field:
    return Field(name, {9: where}, published)


# Plain numbers stand where a version installs no header for the structure.
FIELDS = [
    always("minor", "PY_MINOR_VERSION"),
    always("free_threaded", "FREE_THREADED"),
    always("runtime_interpreters", "Runtime:interpreters.head", "runtime_state.interpreters_head"),
    Field("runtime_gil", {9: "Runtime:ceval.gil", 12: None}),
    always("interpreter_next", "Interpreter:next", "interpreter_state.next"),
    Field("interpreter_threads", {9: "Interpreter:tstate_head", 11: "Interpreter:threads.head"},
          "interpreter_state.threads_head"),
    Field("interpreter_modules", {9: "Interpreter:modules", 12: "Interpreter:imports.modules"},
          "interpreter_state.imports_modules"),
    always("interpreter_sys", "Interpreter:sysdict", "interpreter_state.sysdict"),
    Field("interpreter_gil", {12: "Interpreter:ceval.gil"}, "interpreter_state.ceval_gil"),
    always("gil_holder", "Gil:last_holder"),
    always("gil_locked", "Gil:locked"),
    always("gil_size", "sizeof(Gil)"),
    always("thread_next", "Thread:next", "thread_state.next"),
    always("thread_previous", "Thread:prev", "thread_state.prev"),
    always("thread_interpreter", "Thread:interp", "thread_state.interp"),
    always("thread_ident", "Thread:thread_id", "thread_state.thread_id"),
    Field("thread_tid", {11: "Thread:native_thread_id"}, "thread_state.native_thread_id"),
    Field("thread_frame", {9: "Thread:frame", 11: None, 13: "Thread:current_frame"},
          "thread_state.current_frame"),
    Field("thread_cframe", {10: "Thread:cframe", 13: None}),
    always("thread_dict", "Thread:dict"),
    Field("thread_local_key", {13: "Thread:threading_local_key"}),
    Field("thread_local_sentinel", {13: "Thread:threading_local_sentinel"}),
    Field("cframe_frame", {11: "_PyCFrame:current_frame", 13: None}),
    Field("cframe_previous", {10: "CFrame:previous", 11: "_PyCFrame:previous", 12: None}),
    Field("frame_previous", {9: "Frame:f_back", 11: "Frame:previous"},
          "interpreter_frame.previous"),
    Field("frame_code", {9: "Frame:f_code", 13: "Frame:f_executable"},
          "interpreter_frame.executable"),
    always("frame_globals", "Frame:f_globals"),
    Field("frame_slots", {9: "Frame:f_localsplus", 11: "Frame:localsplus"},
          "interpreter_frame.localsplus"),
    Field("frame_position", {9: "Frame:f_lasti", 11: None}),
    Field("frame_position_bytes", {9: "1", 10: "2", 11: None}),
    Field("frame_state", {9: "Frame:f_executing", 10: "Frame:f_state", 11: None}),
    Field("frame_executing", {9: "1", 10: "FRAME_EXECUTING", 11: None}),
    Field("frame_stack", {9: "Frame:f_valuestack", 11: None}),
    Field("frame_block_count", {9: "Frame:f_iblock", 11: None}),
    Field("frame_block_level", {9: "Frame:f_blockstack[0].b_level", 11: None}),
    Field("frame_block_size", {9: "sizeof(PyTryBlock)", 11: None}),
    Field("frame_instruction", {11: "Frame:prev_instr", 13: "Frame:instr_ptr"},
          "interpreter_frame.instr_ptr"),
    Field("frame_owner", {11: "Frame:owner"}, "interpreter_frame.owner"),
    Field("frame_is_entry", {11: "Frame:is_entry", 12: None}),
    Field("frame_copy", {14: "Frame:tlbc_index if FREE_THREADED"}, "interpreter_frame.tlbc_index"),
    Field("owner_generator", {11: "FRAME_OWNED_BY_GENERATOR"}),
    Field("owner_shim", {12: "FRAME_OWNED_BY_CSTACK", 14: "FRAME_OWNED_BY_INTERPRETER"}),
    always("code_name", "Code:co_name", "code_object.name"),
    always("code_file", "Code:co_filename", "code_object.filename"),
    always("code_first_line", "Code:co_firstlineno", "code_object.firstlineno"),
    Field("code_lines", {9: "Code:co_lnotab", 10: "Code:co_linetable"}, "code_object.linetable"),
    Field("code_variables", {9: "Code:co_varnames", 11: "Code:co_localsplusnames"},
          "code_object.localsplusnames"),
    always("code_stack_size", "Code:co_stacksize"),
    Field("code_handlers", {11: "Code:co_exceptiontable"}),
    Field("code_first_traceable", {11: "Code:_co_firsttraceable"}),
    Field("code_instructions", {11: "Code:co_code_adaptive"}, "code_object.co_code_adaptive"),
    Field("code_copies", {14: "Code:co_tlbc if FREE_THREADED"}, "code_object.co_tlbc"),
    Field("code_copy_entries", {14: "_PyCodeArray:entries if FREE_THREADED"}),
    always("object_head", "sizeof(PyObject)", "pyobject.size"),
    always("object_type", "PyObject:ob_type", "pyobject.ob_type"),
    always("object_length", "PyVarObject:ob_size", "tuple_object.ob_size"),
    Field("managed_dict", {11: "-MANAGED_DICT_OFFSET", 12: "24", 13: "-MANAGED_DICT_OFFSET"}),
    Field("managed_values", {11: "32", 12: None}),
    Field("flag_managed_dict", {11: "Py_TPFLAGS_MANAGED_DICT"}),
    Field("flag_inline_values", {13: "Py_TPFLAGS_INLINE_VALUES"}),
    always("type_name", "PyTypeObject:tp_name", "type_object.tp_name"),
    always("type_flags", "PyTypeObject:tp_flags", "type_object.tp_flags"),
    always("type_size", "PyTypeObject:tp_basicsize"),
    always("type_item_size", "PyTypeObject:tp_itemsize"),
    always("type_base", "PyTypeObject:tp_base"),
    always("type_dict", "PyTypeObject:tp_dict"),
    always("type_dict_offset", "PyTypeObject:tp_dictoffset"),
    always("type_members", "PyTypeObject:tp_members"),
    always("type_shared_keys", "PyHeapTypeObject:ht_cached_keys"),
    always("dict_used", "PyDictObject:ma_used"),
    always("dict_keys", "PyDictObject:ma_keys", "dict_object.ma_keys"),
    always("dict_values", "PyDictObject:ma_values", "dict_object.ma_values"),
    Field("keys_size", {9: "8", 11: None}),
    Field("keys_index_bytes_log2", {11: "PyDictKeysObject:dk_log2_index_bytes"}),
    Field("keys_kind", {11: "PyDictKeysObject:dk_kind"}),
    Field("keys_count", {9: "32", 11: "PyDictKeysObject:dk_nentries"}),
    Field("keys_indices", {9: "40", 11: "PyDictKeysObject:dk_indices"}),
    Field("values_items", {9: "0", 11: "PyDictValues:values"}),
    Field("values_capacity", {13: "PyDictValues:capacity"}),
    Field("values_valid", {13: "PyDictValues:valid"}),
    always("tuple_items", "PyTupleObject:ob_item", "tuple_object.ob_item"),
    always("list_items", "PyListObject:ob_item", "list_object.ob_item"),
    always("set_mask", "PySetObject:mask"),
    always("set_table", "PySetObject:table"),
    always("bytes_data", "PyBytesObject:ob_sval", "bytes_object.ob_sval"),
    Field("int_tag", {12: "PyLongObject:long_value.lv_tag"}, "long_object.lv_tag"),
    Field("int_digits", {9: "PyLongObject:ob_digit", 12: "PyLongObject:long_value.ob_digit"},
          "long_object.ob_digit"),
    always("text_length", "PyASCIIObject:length", "unicode_object.length"),
    always("text_state", "PyASCIIObject:state", "unicode_object.state"),
    always("text_kind_bit", "({ PyASCIIObject text = {.state.kind = 1};"
                            " __builtin_ctz(*(unsigned *)&text.state); })"),
    always("text_ascii_data", "sizeof(PyASCIIObject)", "unicode_object.asciiobject_size"),
    always("text_data", "sizeof(PyCompactUnicodeObject)"),
    always("function_code", "PyFunctionObject:func_code"),
    always("builtin_definition", "PyCFunctionObject:m_ml"),
    always("builtin_self", "PyCFunctionObject:m_self"),
    always("weak_object", "PyWeakReference:wr_object"),
    always("weak_callback", "PyWeakReference:wr_callback"),
    always("weak_next", "PyWeakReference:wr_next"),
]


def expression(field: Field, minor: int, free_threaded: bool) -> str | None:
    versions = [version for version in field.since if version <= minor]
    where = field.since[max(versions)] if versions else None
    if where is None:
        return None
    where, _, condition = where.partition(" if ")
    if condition and not free_threaded:
        return None
    holder, _, member = where.partition(":")
    return f"offsetof({holder}, {member})" if member else where


def measure(python: str) -> tuple[list[int], list[int]]:
    """Each field's value, and the place at which the interpreter publishes it."""
    question = ("import sys, sysconfig; print(sys.version_info.minor, int('t' in sys.abiflags),"
                " sysconfig.get_path('include'))")
    answer = subprocess.check_output([python, "-c", question], text=True)
    minor, free_threaded, include = answer.strip().split(maxsplit=2)
    lines = []
    for field in FIELDS:
        value = expression(field, int(minor), free_threaded == "1")
        published = value and field.published and int(minor) >= 13
        place = f"offsetof(_Py_DebugOffsets, {field.published})" if published else ABSENT
        lines.append(f'printf("%d %d\\n", (int)({value or ABSENT}), (int){place});')
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "measure")
        source = PREAMBLE + "int main(void) {\n" + "\n".join(lines) + "\n}\n"
        subprocess.run(["cc", "-w", "-x", "c", "-I", include, "-o", program, "-"],
                       input=source, text=True, check=True)
        numbers = [int(word) for word in subprocess.check_output([program]).split()]
    return numbers[0::2], numbers[1::2]


def row(macro: str, name: str, numbers: list[int]) -> str:
    return f"{macro}({name + ',':<{33 - len(macro)}}" + ",".join(f"{n:5}" for n in numbers) + ")"


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    by_build = {tuple(build[0][:2]): build for build in map(measure, sys.argv[1:])}
    builds = [by_build[key] for key in sorted(by_build)]
    print("/* Written by generate_layouts.py. A column for each build; -1 where it lacks the field. */\n")
    for at, field in enumerate(FIELDS):
        print(row("FIELD", field.name, [values[at] for values, _ in builds]))
    print("\n/* Where in _Py_DebugOffsets the interpreter gives the value itself. */\n")
    for at, field in enumerate(FIELDS):
        if field.published:
            print(row("PUBLISHED", field.name, [places[at] for _, places in builds]))


if __name__ == "__main__":
    main()

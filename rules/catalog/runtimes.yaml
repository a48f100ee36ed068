# The machine code of HotSpot, CPython and Node.js, as --native and the native reader show it.
native_libraries: [libjvm.so, libjava.so, libjli.so, libnet.so, libnio.so, libzip.so, java, "libpython3*", "python3*",
                   python, "*.cpython-3*", "[generated code]"]

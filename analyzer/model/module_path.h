/* Names a function of a language whose modules are files, as Python's are. */
#pragma once

/**
 * "result" in "/usr/lib/python3.11/concurrent/futures/_base.py" gives
 * "concurrent.futures._base.result". nullptr if @file is no such module. The caller frees it.
 */
char *module_path_qualify(const char *function, const char *file);

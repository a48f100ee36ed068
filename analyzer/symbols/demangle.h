/* Function names as people write them. */
#pragma once

/**
 * The C, C++ or Rust function that @symbol names, without parameters, symbol version or the suffix
 * of a compiler's copy. A very long one loses its innermost template arguments. It is safe to
 * print. The caller frees it.
 */
char *demangle(const char *symbol);

/* Files, lines and inlined calls, from DWARF. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/** One function in the source. Its strings are safe to print, and each may be nullptr. */
struct source_frame {
    char *function;
    char *file; /* without its folder */
    int line;   /* 0 if unknown */
};

/** An array of struct source_frame that frees their strings. */
GArray *source_frames_new(void);

struct source_index;
/** @dwarf must outlive the index. Only the units that are asked about are read. */
struct source_index *source_index_new(Dwarf *dwarf);
void source_index_free(struct source_index *index);

/** Appends the functions at @address, the file's, to @frames: the innermost inlined one first. */
void source_index_find(struct source_index *index, Dwarf_Addr address, GArray *frames);

/* The files that a target has mapped. */
#pragma once

#include "target/target.h"

#define VDSO_PATH "[vdso]"

struct mapping {
    remote_addr start;
    remote_addr end;
    uint64_t offset;
    uint64_t inode; /* 0 in a core */
    char *path;     /* as the target sees it, without " (deleted)"; or VDSO_PATH. Not sanitised */
    bool deleted;
    bool executable;
};

/** The mapped files and the vDSO (struct mapping), by address. The caller frees it. */
GArray *target_mappings(struct target *target);

/** Between these two calls, target_mappings() gives one reading: each thread adds two lines to it.
 */
void target_hold_mappings(struct target *target);
void target_release_mappings(struct target *target);

/** The first of @mappings whose base name matches @glob, or nullptr. */
const struct mapping *mappings_find(const GArray *mappings, const char *glob);

/** The one of @mappings that holds @address, or nullptr. */
const struct mapping *mappings_at(const GArray *mappings, remote_addr address);

/** The mapping of the start of the file that @mapping, one of @mappings, is part of. */
const struct mapping *mappings_first_of_file(const GArray *mappings, const struct mapping *mapping);

/* For the other files of this layer. */
GArray *mappings_new(void);
void mappings_add(GArray *mappings, struct mapping mapping, const char *path);
GArray *mappings_read(int proc_fd);
/** Cuts " (deleted)" off @path, and says whether it was there. */
bool path_cut_deleted(char *path);

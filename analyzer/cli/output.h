/* Where results and progress go. */
#pragma once

#include <stdio.h>

#include "base/error.h"

struct output {
    FILE *file;
    const char *path; /* nullptr for standard output */
    char *draft;      /* the file that will replace it; nullptr where it is written in place */
};

/** Fails as output_open() would, so that long work is not done in vain. */
bool output_check(const char *path, GError **error);

/** Whether @path is a file that has something in it. */
bool output_would_replace(const char *path);

/** Fails if @path is one of @sources, which ends with nullptr. */
bool output_spares(const char *path, char *const *sources, GError **error);

/** @path may be nullptr or "-". A file is replaced only by output_close(), and only as a whole. */
bool output_open(struct output *output, const char *path, GError **error);
/** As output_open(), but it appends to a file, since a log is read while it grows. */
bool output_open_log(struct output *output, const char *path, GError **error);

/** Fails if anything was not written. A reader that closed its pipe is no failure. */
bool output_close(struct output *output, GError **error);

bool output_has_colour(const struct output *output);

/** One line on standard error that each call replaces, if that is a terminal. */
void progress_show(const char *what, double share);

/** Prints "poolscope: MESSAGE" on standard error. */
void output_complain(const char *message);

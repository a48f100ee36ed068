/* Reading the text files of /proc and /sys. */
#pragma once

#include <dirent.h>
#include <glib.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

/** A file descriptor that g_auto() closes. */
typedef int Descriptor;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Descriptor, close, -1)

struct proc_text {
    char text[4096];
};

/** Reads the start of the file that @format names, relative to @directory. Sets errno. */
bool procfs_read(int directory, struct proc_text *out, const char *format, ...) G_GNUC_PRINTF(3, 4);

/** The same from an open file, which can be read again and again. @fd may be -1. */
bool procfs_read_fd(int fd, struct proc_text *out);

FILE *procfs_open(int directory, const char *path);
DIR *procfs_open_directory(int directory, const char *path);

/** The entries (int) of a directory that are numbers. The caller frees it. */
GArray *procfs_list_numbers(int directory, const char *path);

/** What follows @key, such as "Uid:", at the start of a line, without blanks; "" if absent. */
const char *procfs_value(const struct proc_text *file, const char *key);

/** procfs_value() as a number; 0 if absent. */
int64_t procfs_number(const struct proc_text *file, const char *key, unsigned base);

/** The last NSpid of a status file: the id in the innermost of its @namespaces. */
int procfs_innermost_id(const struct proc_text *status, unsigned *namespaces);

/** The state letter of a stat file; 0 if it is malformed. */
char procfs_stat_state(const struct proc_text *stat);

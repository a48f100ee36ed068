/* The files of rules/, built into the binary. */
#pragma once

struct embedded_file {
    const char *path;
    const char *text;
};

/** Ends with a NULL path. */
extern const struct embedded_file embedded_files[];

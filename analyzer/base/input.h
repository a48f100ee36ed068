/* A stream of bytes from a file or standard input, with gzip, xz, zstd or lz4 taken off. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

struct input;

/** "-" is standard input. Every error of an input names it. */
struct input *input_open(const char *path, GError **error);
void input_free(struct input *input);
typedef struct input Input;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/** For messages: the path, made safe, or "standard input". */
const char *input_name(const struct input *input);

/**
 * The next bytes, without consuming them: @wanted or more, and fewer only where the stream ends or
 * fails. They stay valid until the next peek or read.
 */
const uint8_t *input_peek(struct input *input, size_t wanted, size_t *length);
/** Consumes @length of the bytes that the last peek gave. */
void input_skip(struct input *input, size_t length);
/** Fills @buffer, and returns less than @length only where the stream ends or fails. */
size_t input_read(struct input *input, void *buffer, size_t length);

/** After a short peek or read: false if the stream failed, as a cut-off archive does. */
bool input_check(const struct input *input, GError **error);

/** How many bytes have been unpacked, and in @expansion how many that is for each in the file. */
uint64_t input_unpacked(const struct input *input, uint64_t *expansion);

/** Ends the stream as a failure. @why follows its name in the message. */
void input_refuse(struct input *input, const char *why);

/** The descriptor of an uncompressed regular file, for pread() and mmap(); otherwise -1. */
int input_seekable_fd(const struct input *input);
/** How much of the file has been read, from 0 to 1; negative for a pipe. */
double input_share_read(const struct input *input);

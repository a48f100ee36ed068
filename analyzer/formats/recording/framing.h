/* What surrounds the samples of a recording. docs/recordings.md describes the format. */
#pragma once

#define RECORDING_MAGIC "\x89poolscope\r\n"

enum {
    RECORDING_VERSION = 1,
    VERSION_LINE_BYTES = 64,
    CHUNK_HEAD_BYTES = 12, /* the length of the chunk's body, its complement, and a CRC-32 */
    ZSTD_WINDOW_LOG = 21,
};

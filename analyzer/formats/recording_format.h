/* The framing of a recording. docs/recordings.md describes the format. */
#pragma once

#define RECORDING_MAGIC "\x89poolscope\r\n"

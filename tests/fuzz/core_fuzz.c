/* A core's headers and notes. */
#include <elf.h>
#include <string.h>

#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (length < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return 0;
    struct session_setup setup = fuzz_setup();
    // So that no path which the fuzzer makes up leads to a file of this machine.
    setup.sysroot = SOURCE_DIR "/tests/fuzz/cases";
    fuzz_exercise(fuzz_file(bytes, length), &setup);
    return 0;
}

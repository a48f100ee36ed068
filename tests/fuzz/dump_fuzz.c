/* The importers of text dumps. */
#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct session_setup setup = fuzz_setup();
    setup.sysroot = SOURCE_DIR "/tests/fuzz/cases"; // in case it turns into a core
    fuzz_exercise(fuzz_file(bytes, length), &setup);
    return 0;
}

/* A user's file of rules and catalogue entries, and what they then make of a recording. */
#include <stdlib.h>
#include <string.h>

#include "catalog/load.h"
#include "fuzz/exercise.h"
#include "report/rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autoptr(GError) error = nullptr;
    char *paths[] = {(char *)fuzz_file(bytes, length), nullptr};
    g_autoptr(Rulebook) book = rulebook_load(&(struct rulebook_request){.paths = paths}, &error);
    if (!book) {
        fuzz_check_text(error->message, strlen(error->message));
        return 0;
    }
    char *text = nullptr;
    size_t written = 0;
    FILE *out = open_memstream(&text, &written);
    report_reference(out, book);
    fclose(out);
    fuzz_check_text(text, written);
    free(text);

    struct session_setup setup = fuzz_setup();
    setup.book = book;
    if (!fuzz_exercise(SOURCE_DIR "/tests/unit/recordings/version-1.rec", &setup))
        abort();
    return 0;
}

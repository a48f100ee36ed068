/* Stands in for libFuzzer: runs the target on each file of the folders that it is given. */
#include <stdio.h>

#include "fuzz/exercise.h"

int main(int argc, char **argv)
{
    unsigned cases = 0;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (int i = 1; i < argc; i++) {
        g_autoptr(GDir) folder = g_dir_open(argv[i], 0, nullptr);
        for (const char *name = nullptr; folder && (name = g_dir_read_name(folder)); cases++) {
            g_autofree char *path = g_build_filename(argv[i], name, nullptr);
            g_autofree char *bytes = nullptr;
            size_t length = 0;
            fprintf(stderr, "%s\n", path);
            if (!g_file_get_contents(path, &bytes, &length, nullptr))
                return 1;
            LLVMFuzzerTestOneInput((const uint8_t *)bytes, length);
        }
    }
    printf("%u cases\n", cases);
    return cases == 0;
}

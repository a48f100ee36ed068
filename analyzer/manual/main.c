/* write_manual man|bash|zsh: run by the build, and not installed. */
#include "base/text.h"
#include "manual/manual.h"

int main(int argc, char **argv)
{
    static const char *const names[] = {"man", "bash", "zsh", nullptr};
    static void (*const writers[])(GString *) = {manual_append_man, manual_append_bash,
                                                 manual_append_zsh};
    int which = argc == 2 ? text_index(argv[1], names) : -1;
    if (which < 0) {
        fputs("usage: write_manual man|bash|zsh\n", stderr);
        return 2;
    }
    g_autoptr(GString) text = g_string_new(nullptr);
    writers[which](text);
    return fputs(text->str, stdout) < 0 || fflush(stdout) != 0;
}

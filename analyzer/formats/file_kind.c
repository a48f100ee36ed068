#include "formats/file_kind.h"

#include <elf.h>
#include <string.h>

#include "formats/recording/framing.h"

struct signature {
    size_t offset;
    const char *bytes;
    size_t length;
};

// clang-format off
#define AT(offset, bytes) {offset, bytes, sizeof(bytes) - 1}
// clang-format on

static const struct {
    struct signature signature;
    const char *what;
} unreadable_kinds[] = {
    {AT(0, "JAVA PROFILE 1.0"),
     "a Java heap dump (hprof), which poolscope does not read; " TAKE_A_DUMP},
    {AT(2, "portable heap dump"),
     "an OpenJ9 heap dump (phd), which holds no threads; `kill -3 PID` writes a javacore, which "
     "poolscope reads"},
    {AT(0, "FLR\0"),
     "a Java flight recording (JFR); its thread dumps can be read with `jfr print --events "
     "jdk.ThreadDump FILE | poolscope check -`, or " TAKE_A_DUMP},
    {AT(0, ELFMAG), "a program or library (ELF), not a core; name the core alone, or a pid"},
    {AT(0, "\xca\xfe\xba\xbe"), "a Java class file, not a thread dump; " TAKE_A_DUMP},
    {AT(0, "\xcf\xfa\xed\xfe"), "a macOS program or core, and only Linux cores can be read"},
    {AT(0, "MDMP\x93\xa7"), "a minidump, and only Linux cores can be read"},
    {AT(0, "PERFILE2"), "a perf recording, not a thread dump; run `poolscope PID` on the process"},
    {AT(0, "PK\3\4"), "a zip archive (or a jar or Office document); unpack the dumps from it"},
    {AT(0, "7z\xbc\xaf"), "a 7-Zip archive; unpack the dumps from it"},
    {AT(0, "Rar!\x1a"), "a RAR archive; unpack the dumps from it"},
    {AT(4, "1AY&SY"), "compressed with bzip2; try `bzcat FILE | poolscope check -`"},
    {AT(0, "%PDF-"), "a PDF document; save the dump as plain text"},
    {AT(0, "{\\rtf"), "a rich text (RTF) document; save the dump as plain text"},
    {AT(0, "\x89PNG"), "a picture (PNG); save the dump as plain text"},
    {AT(0, "\xff\xd8\xff"), "a picture (JPEG); save the dump as plain text"},
    {AT(257, "ustar"), "a tar archive; unpack the dumps from it"},
};

static bool has_signature(struct input *input, struct signature signature)
{
    size_t length = 0;
    const uint8_t *bytes = input_peek(input, signature.offset + signature.length, &length);
    return length >= signature.offset + signature.length &&
           memcmp(bytes + signature.offset, signature.bytes, signature.length) == 0;
}

static bool is_core(struct input *input)
{
    // Either byte order, so that the core reader can refuse another CPU by name.
    return has_signature(input, (struct signature)AT(0, ELFMAG)) &&
           (has_signature(input, (struct signature)AT(offsetof(Elf64_Ehdr, e_type), "\4\0")) ||
            has_signature(input, (struct signature)AT(offsetof(Elf64_Ehdr, e_type), "\0\4")));
}

bool file_kind_of(struct input *input, enum file_kind *kind, GError **error)
{
    if (has_signature(input, (struct signature)AT(0, RECORDING_MAGIC))) {
        *kind = FILE_RECORDING;
        return true;
    }
    if (is_core(input)) {
        *kind = FILE_CORE;
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(unreadable_kinds); i++)
        if (has_signature(input, unreadable_kinds[i].signature))
            return fail(error, ERROR_INPUT, "%s is %s", input_name(input),
                        unreadable_kinds[i].what);
    size_t length = 0;
    input_peek(input, 1, &length);
    if (length == 0)
        return input_check(input, error) &&
               fail(error, ERROR_INPUT, "%s is empty", input_name(input));
    *kind = FILE_TEXT;
    return true;
}

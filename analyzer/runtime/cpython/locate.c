#include "runtime/cpython/locate.h"

#include <string.h>

#include "base/each.h"
#include "runtime/cpython/containers.h"
#include "symbols/elf_file.h"
#include "symbols/exports.h"

enum {
    LEVEL_ALPHA = 0xa,
    LEVEL_BETA = 0xb,
    LEVEL_CANDIDATE = 0xc,
};

static bool find_export(struct memory *memory, remote_addr base, struct location *location)
{
    struct exports exports;
    if (!exports_open(&exports, memory, base, nullptr) || !exports_find(&exports, "Py_GetVersion"))
        return false;
    remote_addr version = exports_find(&exports, "Py_Version");
    location->runtime = exports_find(&exports, "_PyRuntime");
    location->version = version ? memory_uint(memory, version, sizeof(uint32_t)) : 0;
    return true;
}

/* A program that embeds the interpreter may export nothing, but stripping leaves its section. */
static bool find_section(struct target *target, const struct mapping *program,
                         struct location *location)
{
    struct elf_head head;
    if (!elf_head_from_memory(target, program->start, &head))
        return false;
    struct elf_file *file = elf_file_open(target_open_mapped(target, program, &head));
    Elf_Scn *section = elf_file_section(file, ".PyRuntime");
    GElf_Shdr header;
    if (section && gelf_getshdr(section, &header))
        location->runtime = header.sh_addr + (head.header.e_type == ET_DYN ? program->start : 0);
    elf_file_free(file);
    return location->runtime != 0;
}

bool locate_python(struct target *target, struct location *location)
{
    g_autoptr(GArray) mappings = target_mappings(target);
    g_autoptr(Memory) memory = memory_new(target);
    g_autofree char *path = target_executable(target);
    const struct mapping *program = nullptr;
    *location = (struct location){};
    FOR_EACH_VALUE (const struct mapping, mapping, mappings)
        if (!program && g_strcmp0(mapping->path, path) == 0)
            program = mapping;
    // The program's symbols take the place of a library's.
    if (program && find_export(memory, program->start, location))
        return true;
    FOR_EACH_VALUE (const struct mapping, mapping, mappings)
        if (mapping->offset == 0 && strstr(mapping->path, "/libpython") &&
            find_export(memory, mapping->start, location))
            return true;
    return program && find_section(target, program, location);
}

char *version_text(uint64_t version)
{
    unsigned level = version >> 4 & 15;
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "%u.%u.%u", (uint8_t)(version >> 24), (uint8_t)(version >> 16),
                    (uint8_t)(version >> 8));
    if (level >= LEVEL_ALPHA && level <= LEVEL_CANDIDATE)
        g_string_append_printf(text, "%s%u", (const char *[]){"a", "b", "rc"}[level - LEVEL_ALPHA],
                               (unsigned)version & 15);
    return g_string_free(text, FALSE);
}

/* A layout that leads to sys.hexversion, and agrees with it, has most of its numbers right. */
static bool confirm(struct objects *objects, struct location *location)
{
    const struct layout *layout = objects->layout;
    remote_addr interpreter = word_of(objects, location->runtime, layout->runtime_interpreters);
    remote_addr sys = word_of(objects, interpreter, layout->interpreter_sys);
    int64_t version = 0;
    if (!int_read(objects, dict_get(objects, sys, "hexversion"), &version) ||
        version >> 16 != 0x300 + layout->minor)
        return false;
    location->version = (uint64_t)version;
    return true;
}

bool locate_layout(struct target *target, struct location *location, struct layout *layout,
                   GError **error)
{
    g_autoptr(Objects) objects = objects_new(target, layout);
    struct publication publication;
    bool known = false;
    if (publication_read(objects->memory, location->runtime, &publication))
        location->version = publication.version;
    for (unsigned build = 0; location->runtime && build < LAYOUT_BUILDS; build++) {
        if (!layout_of_build(layout, build, objects->memory, location->runtime))
            continue;
        known |= location->version >> 16 == 0x300 + (uint64_t)layout->minor;
        objects_forget(objects);
        // Structures change until the first release candidate.
        if (confirm(objects, location) && (location->version >> 4 & 15) >= LEVEL_CANDIDATE)
            return true;
    }
    g_autofree char *version = version_text(location->version);
    if (!location->version)
        return fail(error, ERROR_UNSUPPORTED,
                    "its CPython is older than 3.9, or has not started or has ended");
    if (known && (location->version >> 4 & 15) >= LEVEL_CANDIDATE)
        return fail(error, ERROR_UNSUPPORTED,
                    "its CPython %s has not started or has ended, or is an unusual build", version);
    return fail(error, ERROR_UNSUPPORTED,
                "CPython %s cannot be read: poolscope knows the releases of 3.9 to 3.14", version);
}

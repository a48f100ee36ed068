#include "symbols/elf_file.h"

#include <lzma.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "base/limits.h"
#include "target/procfs.h"

/* libelf writes to the headers of a section that it decompresses, so @bytes must be private. */
static struct elf_file *from_bytes(GBytes *bytes)
{
    elf_version(EV_CURRENT);
    struct elf_file *file = g_new(struct elf_file, 1);
    file->bytes = bytes;
    file->elf = elf_memory((char *)g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes));
    if (gelf_getclass(file->elf) == ELFCLASS64)
        return file;
    elf_file_free(file);
    return nullptr;
}

void elf_file_free(struct elf_file *file)
{
    if (!file)
        return;
    elf_end(file->elf);
    g_bytes_unref(file->bytes);
    g_free(file);
}

/* A page that has been cut off a mapped file reads as zeros (test: a_file_may_shrink_in_use). */
static void replace_lost_page(int number, siginfo_t *fault, void *)
{
    char *page = (char *)fault->si_addr - (uintptr_t)fault->si_addr % PAGE_BYTES;
    if (fault->si_code == BUS_ADRERR &&
        mmap(page, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1,
             0) != MAP_FAILED)
        return;
    signal(number, SIG_DFL);
    raise(number);
}

struct elf_file *elf_file_open(int fd)
{
    g_auto(Descriptor) owned = fd;
    sigaction(SIGBUS,
              &(struct sigaction){.sa_sigaction = replace_lost_page, .sa_flags = SA_SIGINFO},
              nullptr);
    g_autoptr(GMappedFile) mapped =
        owned < 0 ? nullptr : g_mapped_file_new_from_fd(owned, TRUE, nullptr);
    return mapped ? from_bytes(g_mapped_file_get_bytes(mapped)) : nullptr;
}

/* Reading maps a file's pages into the target, so segments of nothing but code are left out. */
static bool holds_tables(const struct elf_head *head, const Elf64_Phdr *load)
{
    Elf64_Phdr segment;
    for (size_t i = 0; load->p_type == PT_LOAD && elf_head_segment(head, i, &segment); i++)
        if ((segment.p_type == PT_GNU_EH_FRAME || load->p_offset == 0) &&
            segment.p_offset - load->p_offset < load->p_filesz)
            return load->p_offset <= MAX_IMAGE_BYTES && load->p_filesz <= MAX_IMAGE_BYTES;
    return false;
}

struct elf_file *elf_file_from_memory(struct target *target, const struct elf_head *head,
                                      const struct mapping *first, remote_addr bias)
{
    bool whole = strcmp(first->path, VDSO_PATH) == 0;
    size_t size = whole ? MIN(first->end - first->start, MAX_IMAGE_BYTES) : 0;
    Elf64_Phdr load;
    for (size_t i = 0; elf_head_segment(head, i, &load); i++)
        if (holds_tables(head, &load))
            size = MAX(size, load.p_offset + load.p_filesz);
    if (size < sizeof(Elf64_Ehdr))
        return nullptr;
    g_autofree uint8_t *image = g_malloc0(size);
    if (whole && !target_read(target, first->start, image, size))
        return nullptr;
    for (size_t i = 0; !whole && elf_head_segment(head, i, &load); i++)
        if (holds_tables(head, &load) &&
            !target_read(target, bias + load.p_vaddr, image + load.p_offset, load.p_filesz))
            return nullptr;
    Elf64_Ehdr *header = (Elf64_Ehdr *)(void *)image;
    if (!whole)
        header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
    return from_bytes(g_bytes_new_take(g_steal_pointer(&image), size));
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name)
{
    size_t names = 0;
    if (!file || elf_getshdrstrndx(file->elf, &names) != 0)
        return nullptr;
    for (Elf_Scn *section = nullptr; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
            g_strcmp0(elf_strptr(file->elf, names, header.sh_name), name) == 0)
            return section;
    }
    return nullptr;
}

struct elf_file *elf_file_embedded(const struct elf_file *file)
{
    const Elf_Data *packed = elf_getdata(elf_file_section(file, ".gnu_debugdata"), nullptr);
    if (!packed)
        return nullptr;
    // Only the pages that are written cost memory.
    g_autofree uint8_t *image = g_malloc(MAX_IMAGE_BYTES);
    uint64_t memory_limit = MAX_IMAGE_BYTES;
    size_t consumed = 0;
    size_t size = 0;
    if (lzma_stream_buffer_decode(&memory_limit, 0, nullptr, packed->d_buf, &consumed,
                                  packed->d_size, image, &size, MAX_IMAGE_BYTES) != LZMA_OK)
        return nullptr;
    return from_bytes(g_bytes_new_take(g_realloc(g_steal_pointer(&image), size), size));
}

#include <asm/perf_regs.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/cursor.h"
#include "target/capture.h"

enum {
    HEADER_BYTES = 4096,
    RING_BYTES = 2 * CAPTURE_STACK_BYTES,
    PERIOD_NS = 20000,
    /* All but the flags and the segments, which lie between ip and r8. */
    SAMPLED_REGISTERS = ((2 << PERF_REG_X86_IP) - 1) | 0xff << PERF_REG_X86_R8,
};

struct perf_probe {
    int fd;
    struct perf_event_mmap_page *header;
};

struct perf_probe *perf_probe_new(int tid)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_TASK_CLOCK,
        .sample_period = PERIOD_NS,
        .sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .sample_regs_user = SAMPLED_REGISTERS,
        .sample_stack_user = CAPTURE_STACK_BYTES,
        .disabled = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    int fd = (int)syscall(SYS_perf_event_open, &attributes, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return nullptr;
    void *ring =
        mmap(nullptr, HEADER_BYTES + RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (ring == MAP_FAILED) {
        close(fd);
        return nullptr;
    }
    // The event turns itself off after one sample.
    ioctl(fd, PERF_EVENT_IOC_REFRESH, 1);
    return g_memdup2(&(struct perf_probe){fd, ring}, sizeof(struct perf_probe));
}

void perf_probe_free(struct perf_probe *probe)
{
    if (!probe)
        return;
    munmap(probe->header, HEADER_BYTES + RING_BYTES);
    close(probe->fd);
    g_free(probe);
}

static bool parse_sample(struct cursor *record, struct capture *capture)
{
    if (cursor_uint(record, 8) != PERF_SAMPLE_REGS_ABI_64)
        return false;
    // DWARF's number for each register, in the order of their bits in the mask.
    static const uint8_t numbers[REGISTERS] = {0, 3, 2,  1,  4,  5,  6,  7, 16,
                                               8, 9, 10, 11, 12, 13, 14, 15};
    for (size_t i = 0; i < REGISTERS; i++)
        capture->registers[numbers[i]] = cursor_uint(record, 8);
    capture->known = ALL_REGISTERS;
    capture->call = NO_CALL;
    uint64_t room = cursor_uint(record, 8);
    capture->stack_length = cursor_uint_at(record, record->position + room, 8);
    if (record->overrun || room > CAPTURE_STACK_BYTES || capture->stack_length > room)
        return false;
    memcpy(capture->stack, record->bytes + record->position, capture->stack_length);
    return true;
}

bool perf_probe_take(struct perf_probe *probe, struct capture *capture)
{
    uint64_t written = __atomic_load_n(&probe->header->data_head, __ATOMIC_ACQUIRE);
    struct cursor ring = {(const uint8_t *)probe->header + HEADER_BYTES, MIN(written, RING_BYTES),
                          0, false};
    for (;;) {
        size_t start = ring.position;
        uint64_t type = cursor_uint(&ring, 4);
        uint64_t size = cursor_uint(&ring, 4) >> 16;
        if (ring.overrun || size == 0)
            return false;
        if (type == PERF_RECORD_SAMPLE)
            return parse_sample(&ring, capture);
        ring.position = start + size;
    }
}

#include "fuzz/exercise.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "catalog/load.h"
#include "report/html.h"
#include "report/json.h"
#include "report/prometheus.h"
#include "report/stacks.h"
#include "report/text.h"

const char *fuzz_file(const void *bytes, size_t length)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("fuzz", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    if (ftruncate(fd, (off_t)length) != 0 || pwrite(fd, bytes, length, 0) != (ssize_t)length)
        abort();
    return path;
}

struct session_setup fuzz_setup(void)
{
    static const struct rulebook *book;
    book = book ?: rulebook_load(&(struct rulebook_request){}, nullptr);
    return (struct session_setup){.book = book,
                                  .plan = {.diagnose = true, .once = true},
                                  .horizon_ns = 10 * NS_PER_S,
                                  .keep_trends = true,
                                  .skims = true};
}

void fuzz_check_text(const char *text, size_t length)
{
    bool safe = g_utf8_validate(text, (gssize)length, nullptr);
    for (size_t i = 0; safe && i < length; i++)
        safe = !g_ascii_iscntrl(text[i]) || text[i] == '\n' || text[i] == '\t';
    if (!safe) {
        fprintf(stderr, "not plain text: %s\n", g_strescape(text, "\n"));
        abort();
    }
}

static void write_json(FILE *out, const struct verdict *verdict)
{
    report_json(out, verdict, false);
}

static void write_stacks_json(FILE *out, const struct verdict *verdict)
{
    if (verdict->diagnosis)
        report_stacks_json(out, verdict->diagnosis);
}

static void write_others(FILE *out, const struct verdict *verdict)
{
    g_autoptr(GPtrArray) verdicts = g_ptr_array_new();
    g_ptr_array_add(verdicts, (gpointer)verdict);
    report_text(out, verdict, false);
    report_html(out, verdicts);
    report_prometheus(out, verdicts);
    if (!verdict->diagnosis)
        return;
    report_stacks_text(out, verdict->diagnosis);
    report_stacks_jstack(out, verdict->diagnosis);
    report_stacks_folded(out, verdict->diagnosis);
}

static void check_report(const struct verdict *verdict,
                         void (*write_report)(FILE *, const struct verdict *), bool is_json)
{
    char *text = nullptr;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    write_report(out, verdict);
    fclose(out);
    fuzz_check_text(text, length);
    json_t *json = is_json ? json_loadb(text, length, 0, nullptr) : nullptr;
    if (is_json && !json && verdict->diagnosis) {
        fprintf(stderr, "not JSON: %s\n", text);
        abort();
    }
    json_decref(json);
    free(text);
}

bool fuzz_exercise(const char *source, const struct session_setup *setup)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(Session) session = session_open((char *[]){(char *)source, nullptr}, setup, &error);
    struct diagnosis *diagnosis = nullptr;
    while (session && session_next(session, &diagnosis, &error) && diagnosis &&
           session_kind(session) != SOURCE_LIVE)
        continue;
    g_autoptr(Verdict) verdict =
        error ? verdict_new_unknown(0, error->message) : session_verdict(session, true);
    check_report(verdict, write_json, true);
    check_report(verdict, write_stacks_json, true);
    check_report(verdict, write_others, false);
    return !error;
}

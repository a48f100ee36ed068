/* Cores of native programs: whole, packed, cut off, damaged, and away from their files. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "live/native_probe.h"
#include "target/files.h"

static const char *gcore_of(const char *path, const char *mode, const char *name)
{
    require_command("gcore");
    g_autoptr(Program) program = program_await_ready(
        program_spawn("env MALLOC_ARENA_MAX=1 prlimit --stack=262144 '%s' %s", path, mode));
    await_rest(program->pid);
    g_autoptr(Run) run = run_command("gdb -batch -nx -readnever -p %d -ex 'gcore %s'", program->pid,
                                     scratch_path(name));
    assert_status(run, 0);
    return scratch_path(name);
}

static const char *deadlock_core(void)
{
    static const char *path;
    return path = path ?: gcore_of(PROGRAMS "lock_cycle", "sick", "deadlock");
}

/* A @signal of 0 leaves the program to crash by itself. */
static const char *kernel_core_of(const char *command, int signal, const char *name)
{
    require_cores_in_working_directory();
    g_autoptr(Program) program =
        program_spawn("env -C '%s' prlimit --core=unlimited --stack=262144 '" PROGRAMS "'%s",
                      scratch_directory("cores"), command);
    if (signal) {
        await_rest(program_await_ready(program)->pid);
        kill(program->pid, signal);
    }
    waitpid(program->pid, nullptr, 0);
    g_autofree char *move = g_strdup_printf("mv cores/* %s; rmdir cores", name);
    run_in_scratch(move);
    return scratch_path(name);
}

static void gcore_gives_the_proven_verdict(void **)
{
    g_autoptr(Run) run = run_poolscope("check --format json '%s'", deadlock_core());
    assert_deadlock(run);
    assert_string_equal(json_text_at(run->json, "source.kind"), "core");
    assert_string_equal(json_text_at(run->json, "pools.0.name"), "transfer_crosswise");
    assert_string_equal(json_text_at(run->json, "pools.0.grouped_by"), "entry");
    assert_lacks(run->out, "SIG");
}

static void each_lambda_is_the_entry_of_its_own_pool(void **)
{
    g_autoptr(Run) run = run_poolscope("check --format json '%s'",
                                       gcore_of(PROGRAMS "standard_pools", "idle", "lambdas"));
    assert_status(run, 0);
    assert_int_equal(json_array_size(json_at(run->json, "pools")), 7);
}

static void a_kernel_core_shows_a_starved_pool(void **)
{
    g_autoptr(Run) run = run_poolscope("check --format json '%s'",
                                       kernel_core_of("starved_pool sick", SIGABRT, "starved"));
    assert_status(run, 1);
    assert_string_equal(json_text_at(run->json, "findings.0.rule"), "pool-starved");
    assert_string_equal(json_text_at(run->json, "findings.0.confidence"), "likely");
    g_autoptr(Run) twin =
        run_poolscope("check '%s'", kernel_core_of("starved_pool healthy", SIGABRT, "healthy"));
    assert_lacks(twin->out, "pool-starved:");
    assert_status(twin, 0);
}

static void the_fatal_signal_is_shown_with_its_thread(void **)
{
    g_autoptr(Run) run = run_poolscope("check '%s'", kernel_core_of("awkward crash", 0, "crashed"));
    assert_contains(run->out, "SIGSEGV");
    assert_contains(run->out, "crash (awkward.c:");
}

static void packed_cores_and_standard_input_give_the_same(void **)
{
    static const char *const packers[] = {"cat", "gzip -1", "xz -0", "zstd", "lz4"};
    deadlock_core();
    for (size_t i = 0; i < G_N_ELEMENTS(packers); i++) {
        g_autofree char *pack = g_strdup_printf("%s <deadlock >packed; mkdir -p room", packers[i]);
        run_in_scratch(pack);
        g_autoptr(Run) run = run_poolscope("check --format json '%s'", scratch_path("packed"));
        assert_deadlock(run);
        g_autoptr(Run) piped = run_command(
            "env -C '%s' TMPDIR=room sh -c \"cat packed | '" POOLSCOPE "' check --format json -\"",
            scratch_path(""));
        assert_deadlock(piped);
        run_in_scratch("rmdir room");
    }
}

static void a_full_disk_is_a_clear_error(void **)
{
    deadlock_core();
    run_in_scratch("gzip -1 <deadlock >packed; mkdir small");
    g_autoptr(Run) run =
        run_command("env -C '%s' TMPDIR=small unshare --user --map-root-user --mount sh -c \"mount "
                    "-t tmpfs -o size=16k none small && '" POOLSCOPE "' check packed 2>&1\"",
                    scratch_path(""));
    if (strstr(run->err, "unshare"))
        skip_because("this user cannot make namespaces");
    assert_status(run, 3);
    assert_contains(run->out, "No space left");
    assert_contains(run->out, "TMPDIR");
}

static void a_moved_program_needs_a_sysroot_and_its_own_build(void **)
{
    run_in_scratch("mkdir bin; cp '" PROGRAMS "awkward' bin/shop");
    const char *core = gcore_of(scratch_path("bin/shop"), "plain", "moved");
    g_autoptr(Run) notes = run_command("readelf --notes '%s'", scratch_path("bin/shop"));
    const char *id = strstr(notes->out, "Build ID: ") + strlen("Build ID: ");
    g_autofree char *build_id = g_strndup(id, strcspn(id, "\n"));

    run_in_scratch("mkdir image; cp --parents \\$(realpath bin/shop \\$(ldd bin/shop | grep -o "
                   "'/[^ ]*')) image; rm bin/shop");
    g_autoptr(Run) missing = run_poolscope("check '%s'", core);
    assert_status(missing, 3);
    assert_contains(missing->out, "is missing");
    assert_contains(missing->out, build_id);

    run_in_scratch("cp '" PROGRAMS "lock_cycle' bin/shop");
    g_autoptr(Run) wrong = run_poolscope("check '%s'", core);
    assert_status(wrong, 3);
    assert_contains(wrong->out, "does not match");

    g_autoptr(Run) run = run_poolscope("check --sysroot '%s' '%s'", scratch_path("image"), core);
    assert_status(run, 0);
    assert_contains(run->out, "wait_quietly");
}

static void a_truncated_core_is_never_ok(void **)
{
    g_autofree char *whole = nullptr;
    gsize length = 0;
    const char *path = kernel_core_of("awkward plain", SIGABRT, "whole");
    assert_true(g_file_get_contents(path, &whole, &length, nullptr));
    for (gsize kept = length - 1; kept > 64; kept = kept * 3 / 4) {
        g_autoptr(Run) run =
            run_poolscope("check --format json '%s'", scratch_file("cut", whole, (gssize)kept));
        assert_status(run, 3);
        assert_contains(json_text_at(run->json, "error"), "truncated");
    }
    run_in_scratch("gzip <whole | head -c -2000 >cut.gz");
    g_autoptr(Run) packed = run_poolscope("stacks '%s'", scratch_path("cut.gz"));
    assert_contains(packed->out, "pause");
}

static void an_overwritten_core_never_crashes_it(void **)
{
    g_autofree char *whole = nullptr;
    gsize length = 0;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    assert_true(g_file_get_contents(deadlock_core(), &whole, &length, nullptr));
    for (int round = 0; round < 60; round++) {
        g_autofree char *damaged = g_memdup2(whole, length);
        // Most of a core is zeros that nothing reads.
        for (int hits = 0; hits < 20 << round % 8;) {
            gint32 at = g_rand_int_range(random, (gint32)sizeof(Elf64_Ehdr), (gint32)length);
            if (damaged[at] && ++hits)
                damaged[at] = (char)g_rand_int(random);
        }
        g_autoptr(Run) run =
            run_poolscope("check '%s'", scratch_file("damaged", damaged, (gssize)length));
        assert_in_range(run->status, 0, 3);
    }
}

static void segments_that_share_a_note_do_not_multiply_it(void **)
{
    enum {
        SEGMENTS = 20000,
        FILES = 40000
    };
    struct crafted {
        Elf64_Ehdr header;
        Elf64_Phdr segments[SEGMENTS];
        Elf64_Nhdr note;
        char owner[8];
        uint32_t counts[4];
        uint8_t files[FILES][25];
    };
    g_autofree struct crafted *core = g_new0(struct crafted, 1);
    core->header =
        (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB},
                     .e_type = ET_CORE,
                     .e_machine = EM_X86_64,
                     .e_phoff = offsetof(struct crafted, segments),
                     .e_phnum = SEGMENTS};
    for (size_t i = 0; i < SEGMENTS; i++)
        core->segments[i] = (Elf64_Phdr){
            .p_type = PT_NOTE, .p_offset = offsetof(struct crafted, note), .p_filesz = 1};
    core->note = (Elf64_Nhdr){sizeof "CORE", sizeof core->counts + sizeof core->files, NT_FILE};
    memcpy(core->owner, "CORE", sizeof "CORE");
    core->counts[0] = FILES;
    assert_true(g_file_set_contents(scratch_path("crafted"), (char *)core, sizeof *core, nullptr));
    g_autoptr(Run) run =
        run_command("prlimit --cpu=2 '" POOLSCOPE "' check '%s'", scratch_path("crafted"));
    assert_status(run, 3);
    assert_contains(run->err, "lists no threads");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(gcore_gives_the_proven_verdict),
        live_test(each_lambda_is_the_entry_of_its_own_pool),
        live_test(a_kernel_core_shows_a_starved_pool),
        live_test(the_fatal_signal_is_shown_with_its_thread),
        live_test(packed_cores_and_standard_input_give_the_same),
        live_test(a_full_disk_is_a_clear_error),
        live_test(a_moved_program_needs_a_sysroot_and_its_own_build),
        live_test(a_truncated_core_is_never_ok),
        live_test(an_overwritten_core_never_crashes_it),
        live_test(segments_that_share_a_note_do_not_multiply_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

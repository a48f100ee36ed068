/* What a target's names and links may lead to, and how it is described. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "support/test.h"
#include "target/access.h"
#include "target/files.h"
#include "target/processes.h"
#include "target/procfs.h"

static int root;

static int plant_links(void **)
{
    root = open(scratch_directory("root"), O_PATH);
    scratch_directory("root/lib");
    scratch_file("root/lib/plain", "inside", -1);
    scratch_file("outside", "outside", -1);
    return symlinkat(scratch_path("outside"), root, "absolute") ||
           symlinkat("../outside", root, "relative") ||
           symlinkat(scratch_path(""), root, "folder") || symlinkat("/dev/zero", root, "device") ||
           mkfifoat(root, "fifo", 0600);
}

static void only_regular_files_under_the_root_open(void **)
{
    static const char *const refused[] = {"/absolute",
                                          "/relative",
                                          "/folder/outside",
                                          "../outside",
                                          "/lib/../../outside",
                                          "/device",
                                          "/fifo",
                                          "/lib",
                                          ""};
    g_auto(Descriptor) plain = file_open_under(root, "/lib/plain");
    assert_true(plain >= 0);
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        if (file_open_under(root, refused[i]) >= 0)
            fail_msg("%s was opened", refused[i]);
}

static void the_same_holds_on_a_kernel_without_openat2(void **state)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat2, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {G_N_ELEMENTS(filter), filter};
    assert_int_equal(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    assert_int_equal(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
    only_regular_files_under_the_root_open(state);
}

static void a_refusal_names_what_is_missing(void **)
{
    static const struct {
        struct access_facts facts;
        const char *words;
    } cases[] = {
        {{.own_uid = 5, .target_uid = 7}, "as uid 7"},
        {{.own_gid = 5}, "CAP_SYS_PTRACE"},
        {{.target_privileged = true}, "not dumpable"},
        {{.yama_scope = 1}, "ptrace_scope is 1"},
        {{.yama_scope = 3, .can_ptrace = true}, "next boot"},
        {{.seccomp_filtered = true}, "seccomp"},
        {{.can_ptrace = true, .target_uid = 7}, "security module"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *cause = access_explain(&cases[i].facts);
        assert_contains(cause, cases[i].words);
    }
}

static void a_main_class_is_never_an_argument(void **)
{
    static const char *const cases[][2] = {
        {"-Xmx1g -cp a.jar:b.jar shop.Main secret", "shop.Main"},
        {"-Dkey=secret -jar /opt/shop.jar secret", "shop.jar"},
        {"--add-opens a/b=c -m shop/shop.Main secret", "shop.Main"},
        {"@options secret", "none"},
        {"-version", "none"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) arguments = g_strsplit(cases[i][0], " ", -1);
        assert_string_equal(process_java_main(arguments) ?: "none", cases[i][1]);
    }
}

static void a_container_is_known_by_its_cgroup(void **)
{
    g_autofree char *id = process_container_id(
        "0::/kubepods.slice/kubepods-pod1f0c_aa.slice/cri-containerd-"
        "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef.scope\n");
    assert_string_equal(id, "0123456789ab");
    assert_null(process_container_id("0::/system.slice/shop.service\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_regular_files_under_the_root_open),
        cmocka_unit_test(a_refusal_names_what_is_missing),
        cmocka_unit_test(a_main_class_is_never_an_argument),
        cmocka_unit_test(a_container_is_known_by_its_cgroup),
        cmocka_unit_test(the_same_holds_on_a_kernel_without_openat2),
    };
    return cmocka_run_group_tests(tests, plant_links, nullptr);
}

/* A process's limits, read from copies of /proc and of both kinds of cgroup tree. */
#include <fcntl.h>
#include <sys/stat.h>

#include "support/test.h"
#include "target/capacity.h"
#include "target/cgroup.h"

static const char *tree;

static int new_tree(void **)
{
    static unsigned trees;
    g_autofree char *name = g_strdup_printf("tree-%u", trees++);
    tree = scratch_directory(name);
    return 0;
}

static char *make_path(const char *name)
{
    char *path = g_build_filename(tree, name, nullptr);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    return path;
}

static void put(const char *name, const char *content)
{
    g_autofree char *path = make_path(name);
    assert_true(
        g_file_set_contents_full(path, content, -1, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
}

static int open_folder(const char *name)
{
    g_autofree char *path = g_build_filename(tree, name, nullptr);
    return open(path, O_PATH);
}

static struct target_capacity read_tree(void)
{
    g_auto(Descriptor) process = open_folder("process");
    g_auto(Descriptor) proc = open_folder("proc");
    g_auto(Descriptor) cgroups = open_folder("cgroup");
    return capacity_read(process, proc, cgroups);
}

static bool tree_is_frozen(void)
{
    g_auto(Descriptor) process = open_folder("process");
    g_auto(Descriptor) cgroups = open_folder("cgroup");
    return cgroup_frozen(process, cgroups);
}

static void version_2_takes_the_tightest_ancestor(void **)
{
    put("process/status", "Uid:\t0\t0\nThreads:\t9\nCpus_allowed:\t1,0000000f\n");
    put("process/limits", "Max processes   50   50\nMax open files   10   4096   files\n");
    put("process/fd/0", "");
    put("process/fd/1", "");
    put("process/cgroup", "0::/pod/app\n");
    put("proc/meminfo", "MemAvailable:  1000 kB\n");
    put("cgroup/pod/cgroup.procs", "");
    put("cgroup/pod/cpu.max", "50000 100000\n");
    put("cgroup/pod/cpu.stat", "nr_throttled 3\nthrottled_usec 7\n");
    put("cgroup/pod/pids.max", "100\n");
    put("cgroup/pod/pids.current", "40\n");
    put("cgroup/pod/app/cgroup.procs", "");
    put("cgroup/pod/app/cpu.max", "max 100000\n");
    put("cgroup/pod/app/memory.max", "9000\n");
    put("cgroup/pod/app/memory.current", "5000\n");
    put("cgroup/pod/app/memory.stat", "active_file 1\ninactive_file 2000\n");
    struct target_capacity found = read_tree();
    assert_int_equal(found.affinity_cores, 5);
    assert_int_equal(found.quota_millicores, 500);
    assert_int_equal(found.throttled_ns, 7000);
    assert_int_equal(found.free_memory_bytes, 6000);
    assert_int_equal(found.free_descriptors, 8);
    assert_int_equal(found.free_pids, 60);
    assert_false(tree_is_frozen());
    put("cgroup/pod/app/cgroup.events", "populated 1\nfrozen 1\n");
    assert_true(tree_is_frozen());
}

static void version_1_has_a_tree_for_each_controller(void **)
{
    put("process/status", "Uid:\t1000\t1000\nThreads:\t9\n");
    put("process/limits", "Max processes   50   50\n");
    put("process/cgroup", "5:freezer:/a\n4:pids:/a\n3:memory:/a\n2:cpu,cpuacct:/a\n0::/a\n");
    put("proc/meminfo", "MemAvailable:  1000 kB\n");
    put("cgroup/cpu,cpuacct/a/cgroup.procs", "");
    put("cgroup/cpu,cpuacct/a/cpu.cfs_quota_us", "250000\n");
    put("cgroup/cpu,cpuacct/a/cpu.cfs_period_us", "100000\n");
    put("cgroup/cpu,cpuacct/a/cpu.stat", "throttled_time 12\n");
    put("cgroup/memory/a/cgroup.procs", "");
    put("cgroup/memory/a/memory.limit_in_bytes", "9223372036854771712\n");
    put("cgroup/pids/a/cgroup.procs", "");
    put("cgroup/pids/a/pids.max", "max\n");
    put("cgroup/freezer/a/cgroup.procs", "");
    put("cgroup/freezer/a/freezer.state", "FROZEN\n");
    struct target_capacity found = read_tree();
    assert_int_equal(found.quota_millicores, 2500);
    assert_int_equal(found.throttled_ns, 12);
    assert_int_equal(found.free_memory_bytes, 1024000);
    assert_int_equal(found.free_pids, 41);
    assert_true(tree_is_frozen());
}

static void set_up_sidecar(void)
{
    put("process/cgroup", "0::/../app\n");
    put("cgroup/cgroup.procs", "");
    put("cgroup/cpu.max", "10000 100000\n");
    put("process/root/sys/fs/cgroup/cgroup.procs", "");
}

static void sidecar_reads_the_targets_own_view(void **)
{
    set_up_sidecar();
    put("process/root/sys/fs/cgroup/cpu.max", "200000 100000\n");
    assert_int_equal(read_tree().quota_millicores, 2000);
}

static void planted_fifo_and_link_are_not_read(void **)
{
    set_up_sidecar();
    g_autofree char *fifo = make_path("process/root/sys/fs/cgroup/memory.max");
    g_autofree char *link = make_path("process/root/sys/fs/cgroup/cpu.max");
    g_autofree char *outside = make_path("cgroup/cpu.max");
    assert_int_equal(mkfifo(fifo, 0600), 0);
    assert_int_equal(symlink(outside, link), 0);
    assert_int_equal(read_tree().quota_millicores, INT64_MAX);
}

static void what_cannot_be_read_is_unknown(void **)
{
    put("process/cgroup", "0::/hidden\n");
    struct target_capacity found = read_tree();
    const struct target_capacity unknown = {-1, -1, -1, -1, -1, -1};
    assert_memory_equal(&found, &unknown, sizeof found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(version_2_takes_the_tightest_ancestor, new_tree),
        cmocka_unit_test_setup(version_1_has_a_tree_for_each_controller, new_tree),
        cmocka_unit_test_setup(sidecar_reads_the_targets_own_view, new_tree),
        cmocka_unit_test_setup(planted_fifo_and_link_are_not_read, new_tree),
        cmocka_unit_test_setup(what_cannot_be_read_is_unknown, new_tree),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

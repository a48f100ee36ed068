#include "target/cgroup.h"

#include <fcntl.h>
#include <string.h>

#include "target/files.h"

/* The process may have put anything where its own view of the groups should be. */
bool cgroup_read(const struct cgroup_place *place, const char *name, struct proc_text *out)
{
    g_autofree char *path = g_strconcat(place->path, "/", name, nullptr);
    g_auto(Descriptor) fd = file_open_under(place->mount, path);
    return procfs_read_fd(fd, out);
}

static bool is_group(const struct cgroup_place *place)
{
    g_autofree char *path = g_strconcat(place->path, "/cgroup.procs", nullptr);
    g_auto(Descriptor) fd = strstr(path, "/..") ? -1 : file_open_under(place->mount, path);
    return fd >= 0;
}

static bool locate(int process, int mount, const char *hierarchy, const char *group,
                   struct cgroup_place *place)
{
    place->mount = fcntl(mount, F_DUPFD_CLOEXEC, 0);
    place->path = g_strconcat("./", hierarchy, strcmp(group, "/") == 0 ? "" : group, nullptr);
    if (is_group(place))
        return true;
    cgroup_place_clear(place);
    place->mount = openat(process, "root", O_PATH | O_CLOEXEC);
    place->path = g_strconcat("sys/fs/cgroup/", hierarchy, nullptr);
    return is_group(place);
}

bool cgroup_find(int process, int mount, const char *controller, struct cgroup_place *place)
{
    *place = (struct cgroup_place){.mount = -1};
    struct proc_text file;
    procfs_read(process, &file, "cgroup");
    g_auto(GStrv) lines = g_strsplit(file.text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3);
        if (g_strv_length(parts) != 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(parts[1], ",", -1);
        // The kernel lists the unified hierarchy last, and it has what no other one has.
        place->unified = !*parts[1];
        if (place->unified || g_strv_contains((const char *const *)controllers, controller))
            return locate(process, mount, parts[1], parts[2], place);
    }
    return false;
}

void cgroup_place_clear(struct cgroup_place *place)
{
    g_clear_pointer(&place->path, g_free);
    if (place->mount >= 0)
        close(place->mount);
    place->mount = -1;
}

bool cgroup_ascend(struct cgroup_place *place)
{
    char *slash = strrchr(place->path, '/');
    if (!slash)
        return false;
    *slash = '\0';
    return is_group(place);
}

bool cgroup_frozen(int process, int mount)
{
    g_auto(CgroupPlace) group;
    struct proc_text file;
    if (!cgroup_find(process, mount, "freezer", &group) ||
        !cgroup_read(&group, group.unified ? "cgroup.events" : "freezer.state", &file))
        return false;
    return group.unified ? procfs_number(&file, "frozen", 10) != 0
                         : !g_str_has_prefix(file.text, "THAWED");
}

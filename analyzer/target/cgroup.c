#include "target/cgroup.h"

#include <fcntl.h>
#include <string.h>

#include "target/procfs.h"

#define OWN_MOUNT "root/sys/fs/cgroup"

static bool is_group(int mount, const char *path)
{
    g_autofree char *file = g_strconcat(path, "/cgroup.procs", NULL);
    return !strstr(path, "/..") && faccessat(mount, file, F_OK, 0) == 0;
}

static bool locate(int process, int mount, const char *hierarchy, const char *group,
                   struct cgroup_place *place)
{
    place->mount = mount;
    place->path = g_strconcat("./", hierarchy, strcmp(group, "/") == 0 ? "" : group, NULL);
    if (is_group(mount, place->path))
        return true;
    g_free(place->path);
    place->mount = process;
    place->path = g_strconcat(OWN_MOUNT "/", hierarchy, NULL);
    return is_group(process, place->path);
}

bool cgroup_find(int process, int mount, const char *controller, struct cgroup_place *place)
{
    *place = (struct cgroup_place){0};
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
}

bool cgroup_ascend(struct cgroup_place *place)
{
    char *slash = strrchr(place->path, '/');
    if (!slash)
        return false;
    *slash = '\0';
    return is_group(place->mount, place->path);
}

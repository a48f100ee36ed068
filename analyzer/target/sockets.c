#include "target/sockets.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#include "base/each.h"
#include "target/procfs.h"

/* The kernel prints an address as 32-bit words in host order, then a colon and the port. */
static unsigned parse_address(const char *hex, char text[SOCKET_ADDRESS_BYTES])
{
    struct in6_addr address = {};
    size_t words = MIN(strcspn(hex, ":") / 8, 4);
    for (size_t i = 0; i < words; i++) {
        char word[9] = {};
        memcpy(word, hex + 8 * i, 8);
        address.s6_addr32[i] = (uint32_t)strtoul(word, nullptr, 16);
    }
    unsigned port = (unsigned)strtoul(hex + 8 * words + (hex[8 * words] == ':'), nullptr, 16);
    char host[INET6_ADDRSTRLEN];
    if (words == 1 || IN6_IS_ADDR_V4MAPPED(&address))
        g_snprintf(text, SOCKET_ADDRESS_BYTES, "%s:%u",
                   inet_ntop(AF_INET, &address.s6_addr32[words - 1], host, sizeof host), port);
    else
        g_snprintf(text, SOCKET_ADDRESS_BYTES, "[%s]:%u",
                   inet_ntop(AF_INET6, &address, host, sizeof host), port);
    return port;
}

static void read_table(struct target *target, const char *path, GArray *all)
{
    enum {
        LOCAL = 1,
        PEER,
        STATE,
        SENT_AND_UNREAD,
        INODE = 9,
        COLUMNS
    };
    g_autoptr(FILE) table = procfs_open(target_proc_fd(target), path);
    char line[512];
    while (table && fgets(line, sizeof line, table)) {
        char *columns[COLUMNS] = {};
        char *rest = nullptr;
        for (size_t i = 0; i < COLUMNS; i++)
            columns[i] = strtok_r(i ? nullptr : line, " ", &rest);
        const char *unread = columns[INODE] ? strchr(columns[SENT_AND_UNREAD], ':') : nullptr;
        long state = unread ? strtol(columns[STATE], nullptr, 16) : TCP_TIME_WAIT;
        if (state == TCP_TIME_WAIT)
            continue;
        struct tcp_socket socket = {
            .inode = g_ascii_strtoull(columns[INODE], nullptr, 10),
            .unread = g_ascii_strtoll(unread + 1, nullptr, 16),
            .listening = state == TCP_LISTEN,
            .established = state == TCP_ESTABLISHED,
        };
        // A peer's FIN counts as one unread byte.
        if (state == TCP_CLOSE_WAIT && socket.unread > 0)
            socket.unread--;
        socket.local_port = parse_address(columns[LOCAL], socket.local);
        parse_address(columns[PEER], socket.peer);
        g_array_append_val(all, socket);
    }
}

static bool read_link(int directory, const char *name, char link[static 64])
{
    return readlinkat(directory, name, memset(link, 0, 64), 63) > 0;
}

/* Maps the inode of each of the target's sockets to its descriptor. */
static GHashTable *own_sockets(struct target *target)
{
    g_autoptr(DIR) descriptors = procfs_open_directory(target_proc_fd(target), "fd");
    if (!descriptors)
        return nullptr;
    GHashTable *fds = address_table_new(nullptr);
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        char link[64];
        if (read_link(dirfd(descriptors), entry->d_name, link) &&
            g_str_has_prefix(link, "socket:["))
            g_hash_table_insert(fds, as_key(g_ascii_strtoull(strchr(link, '[') + 1, nullptr, 10)),
                                as_key(g_ascii_strtoull(entry->d_name, nullptr, 10)));
    }
    return fds;
}

struct sockets *sockets_read(struct target *target)
{
    g_autoptr(GHashTable) fds = own_sockets(target);
    if (!fds)
        return nullptr;
    struct sockets *sockets = g_new(struct sockets, 1);
    sockets->all = ARRAY_OF(struct tcp_socket);
    sockets->by_fd = address_table_new(nullptr);
    sockets->by_ends = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    sockets->own_ports = address_table_new(nullptr);
    if (g_hash_table_size(fds) > 0) {
        read_table(target, "net/tcp", sockets->all);
        read_table(target, "net/tcp6", sockets->all);
    }
    FOR_EACH_VALUE (struct tcp_socket, socket, sockets->all) {
        gpointer fd = nullptr;
        socket->own = g_hash_table_lookup_extended(fds, as_key(socket->inode), nullptr, &fd);
        if (socket->own)
            g_hash_table_insert(sockets->by_fd, fd, socket);
        if (socket->own && socket->listening)
            g_hash_table_add(sockets->own_ports, as_key(socket->local_port));
        else if (socket->unread > 0)
            g_hash_table_insert(sockets->by_ends, g_strconcat(socket->local, socket->peer, nullptr),
                                socket);
    }
    return sockets;
}

void sockets_free(struct sockets *sockets)
{
    if (!sockets)
        return;
    g_hash_table_unref(sockets->by_fd);
    g_hash_table_unref(sockets->by_ends);
    g_hash_table_unref(sockets->own_ports);
    g_array_unref(sockets->all);
    g_free(sockets);
}

const struct tcp_socket *sockets_by_fd(const struct sockets *sockets, int fd)
{
    return g_hash_table_lookup(sockets->by_fd, as_key((uint64_t)fd));
}

bool sockets_unread_by_own_process(const struct sockets *sockets, const struct tcp_socket *socket)
{
    g_autofree char *mirrored = g_strconcat(socket->peer, socket->local, nullptr);
    const struct tcp_socket *other_end = g_hash_table_lookup(sockets->by_ends, mirrored);
    return other_end && g_hash_table_contains(sockets->own_ports, as_key(other_end->local_port));
}

/* By name, since a stat() could block on the file system that the target is stuck in. */
static bool describe(struct target *target, int fd, char link[static 64])
{
    g_autofree char *path = g_strdup_printf("fd/%d", fd);
    return read_link(target_proc_fd(target), path, link);
}

bool descriptor_is_stream(struct target *target, int fd)
{
    char link[64];
    return describe(target, fd, link) &&
           (g_str_has_prefix(link, "pipe:") || g_str_has_prefix(link, "socket:") ||
            g_str_has_prefix(link, "/dev/pts/"));
}

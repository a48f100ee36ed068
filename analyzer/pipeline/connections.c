#include "pipeline/connections.h"

#include <string.h>
#include <unistd.h>

#include "target/sockets.h"
#include "target/tasks.h"

static unsigned peer_port(const struct tcp_socket *socket)
{
    const char *colon = strrchr(socket->peer, ':');
    return colon ? (unsigned)g_ascii_strtoull(colon + 1, nullptr, 10) : 0;
}

static struct listener *listener_on(GArray *listeners, GHashTable *by_port, unsigned port)
{
    uint64_t position = from_key(g_hash_table_lookup(by_port, as_key(port)));
    return position ? &g_array_index(listeners, struct listener, position - 1) : nullptr;
}

/* The sockets of one port count as one listener, whatever their addresses. */
static GArray *listeners_of(const struct sockets *sockets, struct names *names)
{
    GArray *listeners = ARRAY_OF(struct listener);
    g_autoptr(GHashTable) by_port = address_table_new(nullptr);
    FOR_EACH_VALUE (const struct tcp_socket, socket, sockets->all) {
        if (!socket->listening || !socket->own)
            continue;
        if (!listener_on(listeners, by_port, socket->local_port)) {
            struct listener added = {.address = names_string(names, socket->local)};
            g_array_append_val(listeners, added);
            g_hash_table_insert(by_port, as_key(socket->local_port), as_key(listeners->len));
        }
        listener_on(listeners, by_port, socket->local_port)->backlog += socket->unread;
    }
    FOR_EACH_VALUE (const struct tcp_socket, socket, sockets->all) {
        if (socket->listening || !socket->own)
            continue;
        struct listener *served = listener_on(listeners, by_port, socket->local_port);
        struct listener *called = listener_on(listeners, by_port, peer_port(socket));
        if (served && socket->unread > 0) {
            served->unread_identity =
                served->unread++ ? MIN(served->unread_identity, socket->inode) : socket->inode;
        }
        if (called && sockets_unread_by_own_process(sockets, socket))
            called->unread_own++;
    }
    return listeners;
}

static struct wait *wait_on(struct target *target, const struct sockets *sockets,
                            struct names *names, struct snapshot *snapshot, int fd, bool writing)
{
    const struct tcp_socket *socket = sockets_by_fd(sockets, fd);
    if (socket && !socket->listening) {
        struct wait *wait = snapshot_add_wait(snapshot, WAIT_SOCKET, "socket");
        wait->name = names_string(names, socket->peer);
        wait->unread_by_own_process = !writing && sockets_unread_by_own_process(sockets, socket);
        return wait;
    }
    if (socket || !writing || !descriptor_is_stream(target, fd))
        return nullptr;
    struct wait *wait = snapshot_add_wait(snapshot, WAIT_PIPE, "pipe");
    wait->name = fd == STDOUT_FILENO ? "stdout" : fd == STDERR_FILENO ? "stderr" : nullptr;
    return wait;
}

/*
 * A native server's thread that reads from a connection which it accepted is between requests,
 * unless other clients wait to be accepted meanwhile.
 */
static bool awaits_client(const struct snapshot *snapshot, const struct sockets *sockets, int fd)
{
    const struct tcp_socket *socket = sockets_by_fd(sockets, fd);
    FOR_EACH_VALUE (const struct listener, listener, snapshot->listeners)
        if (listener->backlog > 0)
            return false;
    return socket && strcmp(snapshot->runtime, "native") == 0 &&
           g_hash_table_contains(sockets->own_ports, as_key(socket->local_port));
}

/*
 * A server may have read a request before it queued it. It is then told by its port, which has a
 * connection for each caller's call and another for the request that the caller is serving.
 */
static void find_queued_self_calls(const struct sockets *sockets, GHashTable *calls_by_peer)
{
    g_autoptr(GHashTable) served = address_table_new(nullptr);
    FOR_EACH_VALUE (const struct tcp_socket, socket, sockets->all) {
        gpointer port = as_key(socket->local_port);
        GPtrArray *calls = g_hash_table_lookup(calls_by_peer, socket->local);
        if (!calls || !socket->established || !socket->own ||
            !g_hash_table_contains(sockets->own_ports, port))
            continue;
        uint64_t count = from_key(g_hash_table_lookup(served, calls)) + 1;
        g_hash_table_insert(served, calls, as_key(count));
        if (count == 2 * (uint64_t)calls->len)
            FOR_EACH (struct wait, wait, calls)
                wait->unread_by_own_process = true;
    }
}

void connections_add(struct target *target, struct names *names, struct snapshot *snapshot)
{
    g_autoptr(Sockets) sockets = sockets_read(target);
    if (!sockets)
        return;
    g_autoptr(GHashTable) calls_by_peer =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_ptr_array_unref);
    snapshot->listeners = listeners_of(sockets, names);
    FOR_EACH (struct thread, thread, snapshot->threads) {
        if (!thread->in_kernel || thread->wait || thread->busy == TRI_NO)
            continue;
        bool writing = false;
        int fd =
            task_blocked_fd(target, thread->carrier ? thread->carrier->tid : thread->tid, &writing);
        struct wait *wait =
            fd < 0 ? nullptr : wait_on(target, sockets, names, snapshot, fd, writing);
        thread->wait = wait;
        if (wait && !writing && awaits_client(snapshot, sockets, fd))
            wait->kind = WAIT_SIGNAL;
        if (wait && wait->kind == WAIT_SOCKET && !writing && thread->executor)
            g_ptr_array_add(list_at(calls_by_peer, wait->name), wait);
    }
    find_queued_self_calls(sockets, calls_by_peer);
}

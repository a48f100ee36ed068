/* The target's TCP sockets and pipes, as /proc lists them. */
#pragma once

#include "target/target.h"

enum {
    SOCKET_ADDRESS_BYTES = 56,
};

struct tcp_socket {
    char local[SOCKET_ADDRESS_BYTES];
    char peer[SOCKET_ADDRESS_BYTES];
    unsigned local_port;
    uint64_t inode;
    int64_t unread; /* bytes; for a listener, connections that wait to be accepted */
    bool listening;
    bool established;
    bool own; /* the target has it open */
};

struct sockets {
    GArray *all; /* struct tcp_socket, of the target's whole network namespace */
    GHashTable *by_fd;
    GHashTable *by_ends;
    GHashTable *own_ports;
};

/** nullptr if the target's descriptors cannot be listed. */
struct sockets *sockets_read(struct target *target);
void sockets_free(struct sockets *sockets);
typedef struct sockets Sockets;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sockets, sockets_free)

const struct tcp_socket *sockets_by_fd(const struct sockets *sockets, int fd);

/** Whether @socket leads to a port of the target itself, where what it sent lies unread. */
bool sockets_unread_by_own_process(const struct sockets *sockets, const struct tcp_socket *socket);

/** Whether @fd is one end of a pipe, a terminal or a local socket. */
bool descriptor_is_stream(struct target *target, int fd);

# Its loops are Netty's, and its workers the JDK's.
libraries: [io.vertx.]
threads:
  - {match: ["vert.x-eventloop-thread-*", "vert.x-acceptor-thread-*"], kind: Vert.x, role: event-loop}
  - {match: ["vert.x-worker-thread-*", "vert.x-internal-blocking-*"], kind: Vert.x}

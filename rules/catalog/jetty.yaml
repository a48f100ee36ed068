# Checked against 9.4.57, 10.0.24 and 12.0.14.
libraries: [org.eclipse.jetty., jetty.util., jetty.io., jetty.server.]
frames:
  - {tag: idle, match: [jetty.util.thread.QueuedThreadPool$Runner.idleJobPoll,
                        jetty.util.thread.QueuedThreadPool.idleJobPoll]}
  - {tag: reserved, match: [jetty.util.thread.ReservedThreadExecutor$ReservedThread.reservedWait,
                            jetty.util.thread.ReservedThreadExecutor$ReservedThread.waitForTask]}
  - {tag: acceptor, match: jetty.server.AbstractConnector$Acceptor.run}
  # A selector may run the request that it found, but only after produce has returned.
  - {tag: selector, match: jetty.io.ManagedSelector$SelectorProducer.produce}
  - {tag: request, match: [jetty.server.Server.handle, jetty.server.HttpChannel.handle]}
  - {tag: remote-wait, match: [jetty.util.SharedBlockingCallback$Blocker.block,
                               jetty.server.HttpInput.blockForContent,
                               jetty.server.BlockingContentProducer.nextContent,
                               jetty.client.HttpRequest.send,
                               jetty.client.transport.HttpRequest.send]}
  - {tag: expected-wait, match: jetty.util.thread.QueuedThreadPool.join}
threads:
  - {match: "qtp*", kind: Jetty, cut: "-acceptor-", role: request}
  - {match: "*-acceptor-*@*", kind: Jetty, cut: "-acceptor-"}
executors:
  - kind: Jetty
    class: jetty.util.thread.QueuedThreadPool
    loop: jetty.util.thread.QueuedThreadPool$Runner.run
    # All the threads share one Runner.
    worker: {class: jetty.util.thread.QueuedThreadPool$Runner, pool: this$0}
    core: _minThreads
    max: _maxThreads
    keep_alive_ms: _idleTimeout
    queue: _jobs
    shut_down: "_counts.value[63:63]" # stopping makes the thread count negative
    growth: threads-first
    role: request
queues:
  - {class: jetty.util.BlockingArrayQueue, length: _size.value, capacity: _maxCapacity, array: _elements}

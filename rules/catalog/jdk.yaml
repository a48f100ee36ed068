# The JDK itself, 8 to 25.
libraries: [java., javax., jdk., sun., com.sun.]
frames:
  - {tag: idle, match: [java.util.concurrent.ThreadPoolExecutor.getTask,
                        java.util.concurrent.ForkJoinPool.awaitWork]}
  - {tag: idle, match: java.util.concurrent.ForkJoinPool.runWorker,
     calls: [LockSupport.park, LockSupport.parkUntil, LockSupport.parkNanos, ForkJoinPool.deactivate]}
  - {tag: idle, match: java.util.TimerThread.mainLoop, calls: java.lang.Object.wait}
  - {tag: idle, match: java.util.concurrent.DelayScheduler.loop, calls: Unsafe.park}
  - {tag: idle, match: [sun.nio.ch.Poller.subPollerLoop, sun.nio.ch.Poller.pollerLoop, sun.nio.ch.Poller.pollLoop,
                        java.lang.VirtualThread.unblockVirtualThreads]}
  - {tag: queue-take, match: ["java.util.concurrent.*Queue.take", "java.util.concurrent.*Queue.poll",
                              "java.util.concurrent.*Deque.takeFirst", "java.util.concurrent.*Deque.pollFirst",
                              java.lang.ref.ReferenceQueue.remove, sun.nio.fs.AbstractWatchService.take,
                              sun.nio.fs.AbstractWatchService.poll]}
  - {tag: expected-wait, match: [java.net.ServerSocket.accept, sun.nio.ch.ServerSocketChannelImpl.accept,
                                 sun.nio.ch.SelectorImpl.select, java.net.DatagramSocket.receive,
                                 sun.nio.ch.EPollPort$EventHandlerTask.poll,
                                 java.lang.ref.Reference.waitForReferencePendingList,
                                 java.lang.ProcessHandleImpl.waitForProcessExit0,
                                 java.lang.UNIXProcess.waitForProcessExit]}
  # A JMX or RMI connection between calls.
  - {tag: expected-wait, match: sun.rmi.transport.tcp.TCPTransport.handleMessages, calls: read}
  - {tag: expected-wait, match: com.sun.jmx.remote.internal.ArrayNotificationBuffer.fetchNotifications}
  - {tag: future-wait, match: [java.util.concurrent.FutureTask.get,
                               java.util.concurrent.CompletableFuture.waitingGet,
                               java.util.concurrent.CompletableFuture.timedGet,
                               java.util.concurrent.ForkJoinTask.awaitDone,
                               java.util.concurrent.ForkJoinTask.externalAwaitDone,
                               java.util.concurrent.ForkJoinTask.externalInterruptibleAwaitDone,
                               java.util.concurrent.ForkJoinTask.internalWait,
                               java.util.concurrent.ExecutorCompletionService.take,
                               java.util.concurrent.ExecutorCompletionService.poll,
                               java.util.concurrent.CountDownLatch.await,
                               jdk.internal.misc.ThreadFlock.awaitAll]}
  - {tag: task-wait, match: [java.util.concurrent.FutureTask.get, java.util.concurrent.ExecutorCompletionService.take,
                             java.util.concurrent.ExecutorCompletionService.poll]}
  - {tag: periodic, match: java.util.concurrent.FutureTask.runAndReset}
  - {tag: runs-task, match: [java.util.concurrent.FutureTask.run, java.util.concurrent.FutureTask$Sync.innerRun]}
  - {tag: carrying, match: jdk.internal.vm.Continuation.run}
  - {tag: latch-wait, match: java.util.concurrent.CountDownLatch.await}
  - {tag: remote-wait, match: jdk.internal.net.http.HttpClientImpl.send}
  - {tag: lock-wait, match: [java.util.concurrent.locks.ReentrantLock.lock,
                             java.util.concurrent.locks.ReentrantLock.lockInterruptibly,
                             java.util.concurrent.locks.ReentrantLock.tryLock,
                             "java.util.concurrent.locks.ReentrantReadWriteLock$*.lock",
                             "java.util.concurrent.locks.ReentrantReadWriteLock$*.lockInterruptibly",
                             "java.util.concurrent.locks.ReentrantReadWriteLock$*.tryLock",
                             java.util.concurrent.locks.StampedLock.acquireRead,
                             java.util.concurrent.locks.StampedLock.acquireWrite]}
  # Only calls that block: an event loop reads and writes its channels all the time.
  - {tag: io, match: [java.net.SocketInputStream.socketRead0, java.net.SocketOutputStream.socketWrite0,
                      java.net.PlainSocketImpl.socketConnect, sun.nio.ch.NioSocketImpl.read,
                      sun.nio.ch.NioSocketImpl.write, sun.nio.ch.NioSocketImpl.connect,
                      sun.nio.ch.Net.poll, "java.net.Inet?AddressImpl.lookupAllHostAddr",
                      java.io.FileInputStream.readBytes, java.io.FileOutputStream.writeBytes]}
  - {tag: sleep, match: [java.lang.Thread.sleep, java.lang.VirtualThread.sleepNanos]}
  - {tag: caller-runs, match: java.util.concurrent.ThreadPoolExecutor$CallerRunsPolicy.rejectedExecution}
  - {tag: rejecting, match: java.util.concurrent.ThreadPoolExecutor.reject}
  - {tag: task-hook, match: ThreadPoolExecutor.runWorker, calls: [afterExecute, beforeExecute]}
  - {tag: exit-hooks, match: java.lang.ApplicationShutdownHooks.runHooks}
  - {tag: request, match: [sun.net.httpserver.ServerImpl$Exchange.run, servlet.http.HttpServlet.service]}
  - {tag: fragile-map, match: ["java.util.HashMap.*", "java.util.HashMap$TreeNode.*", "java.util.TreeMap.*",
                               "java.util.WeakHashMap.*", "java.util.LinkedHashMap.*"]}
threads:
  - {match: DestroyJavaVM, pool: false, awaits_exit: true}
  - {match: "pool-*-thread-*", default_name: true}
  - {match: ["SubPoller*", "Read-Poller*", "Write-Poller*", "Read-Updater*", "Write-Updater*"], pool: false}
  - {match: "Thread-*", default_name: true, size: unbounded}
  - {match: "Timer-*", default_name: true, kind: Timer, size: unbounded}
  - {match: "ForkJoinPool*-worker-*", kind: ForkJoinPool}
  - {match: "RMI TCP Connection*", name: RMI TCP Connection}
  - {match: ["RMI *", "JMX server connection timeout *", "Cleaner-*", "process reaper*", "JFR *",
             "HttpClient-*-SelectorManager"], pool: false}
executors:
  - kind: ThreadPoolExecutor
    class: java.util.concurrent.ThreadPoolExecutor
    loop: java.util.concurrent.ThreadPoolExecutor.runWorker
    task_local: 3
    worker: {class: java.util.concurrent.ThreadPoolExecutor$Worker, pool: this$0, thread: thread,
             busy: state == 1, completed: completedTasks}
    core: corePoolSize
    max: maximumPoolSize
    keep_alive_ns: keepAliveTime
    core_times_out: allowCoreThreadTimeOut
    completed: completedTaskCount
    queue: workQueue
    policy: handler
    shut_down: "ctl.value[31:31] == 0"
    growth: queue-first
  # It never grows past its core size, whatever its maximum says.
  - kind: ScheduledThreadPoolExecutor
    class: java.util.concurrent.ScheduledThreadPoolExecutor
    loop: java.util.concurrent.ThreadPoolExecutor.runWorker
    task_local: 3
    worker: {class: java.util.concurrent.ThreadPoolExecutor$Worker, pool: this$0, thread: thread,
             busy: state == 1, completed: completedTasks}
    core: corePoolSize
    max: corePoolSize
    keep_alive_ns: keepAliveTime
    core_times_out: allowCoreThreadTimeOut
    completed: completedTaskCount
    queue: workQueue
    policy: handler
    shut_down: "ctl.value[31:31] == 0"
    growth: fixed
  - kind: ForkJoinPool
    class: java.util.concurrent.ForkJoinPool
    loop: java.util.concurrent.ForkJoinPool.runWorker
    worker: {class: java.util.concurrent.ForkJoinWorkerThread, pool: pool}
    core: "parallelism | mode[0:15] | config[0:15]"
    max: "parallelism | mode[0:15] | config[0:15]"
    queue: queues | workQueues
    growth: fixed
queues:
  - {class: java.util.concurrent.LinkedBlockingQueue, length: count.value, capacity: capacity,
     first: head.next, next: next, item: item}
  - {class: java.util.concurrent.LinkedBlockingDeque, length: count, capacity: capacity,
     first: first, next: next, item: item}
  - {class: java.util.concurrent.ArrayBlockingQueue, length: count, capacity: items.length,
     array: items, start: takeIndex}
  - {class: java.util.concurrent.SynchronousQueue, length: 0, capacity: 0}
  - {class: java.util.concurrent.PriorityBlockingQueue, length: size, array: queue}
  - {class: java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue, length: size,
     array: queue, due_ns: time}
  - {class: [java.util.concurrent.LinkedTransferQueue, java.util.concurrent.ConcurrentLinkedQueue],
     first: head, next: next, item: item}
  - {class: java.util.concurrent.ForkJoinPool$WorkQueue, length: top - base, array: array, start: base,
     owner: owner}
policies:
  - {class: java.util.concurrent.ThreadPoolExecutor$AbortPolicy, does: abort}
  - {class: java.util.concurrent.ThreadPoolExecutor$CallerRunsPolicy, does: caller-runs}
  - {does: discard, class: [java.util.concurrent.ThreadPoolExecutor$DiscardPolicy,
                            java.util.concurrent.ThreadPoolExecutor$DiscardOldestPolicy]}
task_wrappers: [java.util.concurrent.FutureTask, java.util.concurrent.Executors$RunnableAdapter,
                "java.util.concurrent.CompletableFuture$*", "java.util.concurrent.ForkJoinTask$Adapted*",
                java.util.concurrent.ForkJoinTask$RunnableExecuteAction]
text_types: [java.lang.String, java.util.UUID]
thread_locals:
  - {name: JDK direct buffers, holds: cache, field: sun.nio.ch.Util.bufferCache}
  - {name: JDK cache, holds: cache,
     field: [java.lang.StringCoding.decoder, java.lang.StringCoding.encoder, java.lang.StringCoding.resultCached,
             sun.nio.cs.ThreadLocalCoders$Cache.cache, sun.nio.ch.IOVecWrapper.cached,
             sun.nio.fs.NativeBuffers.threadLocal, jdk.internal.misc.TerminatingThreadLocal.REGISTRY,
             java.util.concurrent.locks.ReentrantReadWriteLock$Sync.readHolds]}

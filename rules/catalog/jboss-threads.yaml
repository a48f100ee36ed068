# The executor of Undertow, WildFly and Quarkus. Checked against 3.5.0 to 3.9.1.
libraries: [org.jboss., org.wildfly., io.quarkus., io.smallrye.]
frames:
  - {tag: idle, match: jboss.threads.EnhancedQueueExecutor$PoolThreadNode.park}
  - {tag: idle, match: jboss.threads.EnhancedQueueExecutor$ThreadBody.run,
     calls: [LockSupport.park, LockSupport.parkNanos]}
  # The timer comes from the workers' thread factory, but only hands tasks over.
  - {tag: reserved, match: jboss.threads.EnhancedQueueExecutor$SchedulerTask.run}
  - {tag: rejecting, match: jboss.threads.EnhancedQueueExecutor.rejectQueueFull}
executors:
  # From 3.7 the hot fields lie in padded arrays, 128 bytes apart.
  - kind: EnhancedQueueExecutor
    class: jboss.threads.EnhancedQueueExecutor
    loop: jboss.threads.EnhancedQueueExecutor$ThreadBody.run
    worker: {class: jboss.threads.EnhancedQueueExecutor$ThreadBody, pool: this$0}
    core: "threadStatus[20:39] | unsharedLongs.16[20:39]"
    max: "threadStatus[40:59] | unsharedLongs.16[40:59]"
    core_times_out: "threadStatus[60:60] | unsharedLongs.16[60:60]"
    shut_down: "threadStatus[61:61] | unsharedLongs.16[61:61]"
    keep_alive_ns: timeoutNanos
    queue: this
    policy: handoffExecutor
    growth: threads-first
queues:
  # Nodes are counted, as an unlimited queue keeps no size; idle workers are nodes too.
  # The head is element 16 with 8-byte references; otherwise that is null and the head is 32.
  - class: jboss.threads.EnhancedQueueExecutor
    capacity: "queueSize[32:62] | unsharedLongs.32[32:62]"
    first: head.next | unsharedTaskNodes.16.next | unsharedTaskNodes.32.next
      | unsharedObjects.16.next | unsharedObjects.32.next
    next: next
    item: task.delegate | task
    node: jboss.threads.EnhancedQueueExecutor$TaskNode
policies:
  - {class: jboss.threads.RejectingExecutor, does: abort}
  - {class: jboss.threads.DiscardingExecutor, does: discard}
  - {class: jboss.threads.SimpleDirectExecutor, does: caller-runs}

libraries: [org.apache.dubbo., com.alibaba.dubbo.]
frames:
  - {tag: remote-wait, match: [dubbo.common.threadpool.ThreadlessExecutor.waitAndDrain,
                               dubbo.rpc.AsyncRpcResult.get]}
threads:
  - {match: "DubboServerHandler-*", kind: Dubbo, role: request}
  - {match: "DubboClientHandler-*", kind: Dubbo}
  - {match: "NettyServerWorker-*", kind: Netty, role: event-loop}
executors:
  # Its queue refuses tasks while the pool can still grow.
  - kind: ThreadPoolExecutor
    class: support.eager.EagerThreadPoolExecutor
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
    growth: threads-first
task_wrappers: [dubbo.common.threadlocal.InternalRunnable]

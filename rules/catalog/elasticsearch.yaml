libraries: [org.elasticsearch., co.elastic.clients., org.apache.lucene.]
frames:
  - {tag: remote-wait, match: elasticsearch.client.RestClient.performRequest}
threads:
  - {match: "elasticsearch[*[T#*", kind: Elasticsearch, cut: "[T#"}
executors:
  # A scaling pool's queue refuses tasks while the pool can still grow.
  - kind: ThreadPoolExecutor
    class: common.util.concurrent.EsThreadPoolExecutor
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
queues:
  - {class: common.util.concurrent.SizeBlockingQueue, length: size.value, capacity: capacity}

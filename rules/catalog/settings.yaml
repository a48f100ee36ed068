# What `poolscope size` gives to paste. The last entry that matches counts.
settings:
  - kind: [threads, ThreadPoolExecutor]
    runtime: [hotspot, openj9]
    policy: abort
    code: |-
      new ThreadPoolExecutor({threads}, {threads}, 60, TimeUnit.SECONDS,
          new ArrayBlockingQueue<>({queue}), new ThreadPoolExecutor.AbortPolicy())
  - kind: [threads, ThreadPoolExecutor]
    runtime: [hotspot, openj9]
    policy: caller-runs
    code: |-
      new ThreadPoolExecutor({threads}, {threads}, 60, TimeUnit.SECONDS,
          new ArrayBlockingQueue<>({queue}), new ThreadPoolExecutor.CallerRunsPolicy())
  - {kind: ScheduledThreadPoolExecutor, code: "new ScheduledThreadPoolExecutor({threads})"}
  - {kind: ForkJoinPool, code: "new ForkJoinPool({threads})"}
  - {kind: Tomcat, code: '<Executor name="..." maxThreads="{threads}" maxQueueSize="{queue}"/>'}
  - kind: Jetty
    code: "new QueuedThreadPool({threads}) // and one more for each acceptor, selector and reserved thread"
  - kind: EnhancedQueueExecutor
    code: |-
      new EnhancedQueueExecutor.Builder().setCorePoolSize({threads}).setMaximumPoolSize({threads})
          .setMaximumQueueSize({queue}).build()
  - {kind: virtual threads, code: "new Semaphore({permits}, true)"}
  - {kind: multiprocessing ThreadPool, code: "ThreadPool({threads})"}
  - kind: ThreadPoolExecutor
    runtime: cpython
    code: "ThreadPoolExecutor(max_workers={threads})  # its queue has no limit; guard submit() with BoundedSemaphore({queue})"

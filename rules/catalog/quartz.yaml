libraries: [org.quartz.]
frames:
  - {tag: idle, match: quartz.simpl.SimpleThreadPool$WorkerThread.run, calls: java.lang.Object.wait}
  - {tag: no-free-worker, match: quartz.simpl.SimpleThreadPool.blockForAvailableThreads}
  - {tag: expected-wait, match: quartz.core.QuartzSchedulerThread.run, calls: java.lang.Object.wait}
threads:
  - {match: "*_Worker-*", kind: Quartz, size: fixed}
  - {match: "*_QuartzSchedulerThread", pool: false}

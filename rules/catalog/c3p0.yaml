libraries: [com.mchange.]
frames:
  - {tag: connection-wait, match: resourcepool.BasicResourcePool.awaitAvailable}
  - {tag: idle, match: async.ThreadPoolAsynchronousRunner$PoolThread.run, calls: java.lang.Object.wait}

# Checked against 2.7.9 and 6.0.0.
libraries: [com.zaxxer.hikari.]
frames:
  - {tag: connection-wait, match: [hikari.util.ConcurrentBag.borrow, hikari.util.SuspendResumeLock.acquire]}
threads:
  - {match: ["*?housekeeper", "*?connection?adder", "*?connection?closer"], pool: false}
resources:
  - kind: HikariCP
    class: hikari.pool.HikariPool
    wait: hikari.pool.HikariPool.getConnection
    name: poolName
    size: config.maxPoolSize
    items: connectionBag.sharedList.array
    leased: state == 1
    handle: connection
thread_locals:
  - {field: hikari.util.ConcurrentBag.threadList, name: HikariCP recent connections, holds: cache}
shared_types: [hikari.pool.PoolEntry, hikari.pool.HikariPool]

# Under DBCP and Jedis; "pool?" also matches Tomcat's copy. Checked against 2.11.1, 2.13.1 and pool3.
frames:
  # borrowObject also opens connections, which is no wait for the pool.
  - tag: connection-wait
    match: ["pool?.impl.GenericObjectPool.borrowObject", "pool?.impl.GenericKeyedObjectPool.borrowObject"]
    calls: [LinkedBlockingDeque.takeFirst, LinkedBlockingDeque.pollFirst]
resources:
  - kind: commons-pool
    class: "pool?.impl.GenericObjectPool"
    wait: "pool?.impl.GenericObjectPool.borrowObject"
    size: maxTotal
    items: allObjects
    leased: state.ordinal == 1 # ALLOCATED
    handle: object
shared_types: ["pool?.impl.BaseGenericObjectPool"]

libraries: [org.apache.http., org.apache.hc.]
frames:
  - {tag: connection-wait, match: [http.pool.AbstractConnPool.getPoolEntryBlocking,
                                   client5.http.impl.classic.InternalExecRuntime.acquireEndpoint]}
  - {tag: remote-wait, match: [http.concurrent.BasicFuture.get, core5.concurrent.BasicFuture.get]}
  - {tag: idle, calls: SelectorImpl.select,
     match: [nio.reactor.AbstractIOReactor.execute, core5.reactor.SingleCoreIOReactor.doExecute]}

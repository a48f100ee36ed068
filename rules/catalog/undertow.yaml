libraries: [io.undertow., org.xnio.]
frames:
  - {tag: idle, match: xnio.nio.WorkerThread.run, calls: [SelectorImpl.select, SelectorImpl.selectNow]}
  - {tag: event-loop, match: xnio.nio.WorkerThread.run}
  - {tag: request, match: undertow.server.Connectors.executeRootHandler}
  - {tag: remote-wait, match: xnio.nio.SelectorUtils.await}
threads:
  - {match: ["XNIO-* task-*", "default task-*"], kind: XNIO, role: request}
  - {match: ["XNIO-* I/O-*", "default I/O-*"], kind: XNIO, role: event-loop}
  - {match: ["XNIO-* Accept", default Accept], pool: false}
thread_locals:
  - {field: undertow.servlet.handlers.ServletRequestContext.CURRENT, name: Undertow request, holds: request}

libraries: [org.slf4j., ch.qos.logback., org.apache.log4j., org.apache.logging., com.lmax.disruptor.]
frames:
  - {tag: idle, match: logback.core.AsyncAppenderBase$Worker.run, calls: take}
thread_locals:
  - {name: logging MDC, holds: request,
     field: [LogbackMDCAdapter.readWriteThreadLocalMap, LogbackMDCAdapter.copyOnThreadLocal,
             "slf4j.helpers.BasicMDCAdapter.inheritableThreadLocal*",
             log4j.spi.DefaultThreadContextMap.localMap, log4j.spi.DefaultThreadContextMap.localState,
             "*SortedArrayThreadContextMap.localMap"]}
  # Named only: Log4j 1 copies its map to each new thread.
  - {name: logging MDC, field: log4j.MDC.tlm}
  - {name: logging cache, holds: cache,
     field: [LogbackMDCAdapter.readOnlyThreadLocalMap, LogbackMDCAdapter.lastOperation,
             ReusableLogEventFactory.mutableLogEventThreadLocal, AbstractStringLayout.threadLocal,
             StringBuilderEncoder.threadLocal, ReusableMessageFactory.threadLocalParameterized,
             ReusableMessageFactory.threadLocalSimpleMessage, ReusableMessageFactory.threadLocalObjectMessage]}
shared_types: [logback.core.ContextBase, logback.classic.Logger, log4j.core.LoggerContext,
               log4j.spi.AbstractLogger]

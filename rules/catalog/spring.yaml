# Checked against Framework 7.0.9.
libraries: [org.springframework.]
frames:
  - {tag: connection-wait, match: springframework.util.ConcurrencyThrottleSupport.beforeAccess}
threads:
  - {match: "SimpleAsyncTaskExecutor-*", kind: Spring, size: unbounded}
  - {match: ["task-?", "task-??", "scheduling-?", "ThreadPoolTask*-*"], kind: Spring}
task_wrappers: [scheduling.support.DelegatingErrorHandlingRunnable,
                core.task.SimpleAsyncTaskExecutor$TaskTrackingRunnable]
thread_locals:
  - {name: Spring request attributes, holds: request,
     field: [request.RequestContextHolder.requestAttributesHolder,
             request.RequestContextHolder.inheritableRequestAttributesHolder]}
  - {name: Spring locale context, holds: request,
     field: [context.i18n.LocaleContextHolder.localeContextHolder,
             context.i18n.LocaleContextHolder.inheritableLocaleContextHolder]}
  - {name: Spring transactional resources, holds: request,
     field: support.TransactionSynchronizationManager.resources}
  - {name: Spring transaction, holds: request,
     field: [support.TransactionSynchronizationManager.synchronizations,
             interceptor.TransactionAspectSupport.transactionInfoHolder]}
  - {name: Spring security context, holds: request,
     field: "security.core.context.*SecurityContextHolderStrategy.contextHolder"}
shared_types: [context.support.AbstractApplicationContext, beans.factory.support.AbstractBeanFactory]

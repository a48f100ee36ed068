# Checked against 9.0.50, 9.0.121, 10.1.60 and 11.0.25.
libraries: [org.apache.catalina., org.apache.coyote., org.apache.tomcat., org.apache.jasper.,
            org.apache.juli., org.apache.el., org.apache.naming.]
frames:
  - {tag: idle, match: tomcat.util.threads.ThreadPoolExecutor.getTask}
  - {tag: acceptor, match: tomcat.util.net.Acceptor.run}
  - {tag: selector, match: tomcat.util.net.NioEndpoint$Poller.run}
  - {tag: request, match: [catalina.connector.CoyoteAdapter.service,
                           catalina.connector.CoyoteAdapter.asyncDispatch]}
  # Blocking I/O on a slow client waits on a monitor that the poller notifies.
  - tag: remote-wait
    match: [tomcat.util.net.NioEndpoint$NioSocketWrapper.fillReadBuffer,
            tomcat.util.net.NioEndpoint$NioSocketWrapper.doWrite]
    calls: java.lang.Object.wait
  - {tag: connection-wait, match: tomcat.jdbc.pool.ConnectionPool.borrowConnection, calls: poll}
  - {tag: rejecting, match: tomcat.util.threads.ThreadPoolExecutor.reject}
  - {tag: caller-runs, match: tomcat.util.threads.ThreadPoolExecutor$CallerRunsPolicy.rejectedExecution}
  - {tag: expected-wait, match: catalina.core.StandardServer.await}
threads:
  - {match: ["http*-exec-*", "ajp-*-exec-*", "tomcat-exec-*", "catalina-exec-*",
             "http*-virt-*", "ajp-*-virt-*"], kind: Tomcat, role: request}
  - {match: ["http*-Acceptor*", "http*Poller*", "ajp-*-Acceptor*", "ajp-*Poller*",
             "AsyncFileHandlerWriter-*"], pool: false}
executors:
  # A subclass of the JDK's executor up to 9.0.50, then a copy with the same fields.
  - kind: Tomcat
    class: tomcat.util.threads.ThreadPoolExecutor
    loop: [tomcat.util.threads.ThreadPoolExecutor.runWorker,
           java.util.concurrent.ThreadPoolExecutor.runWorker]
    task_local: 3
    worker:
      class: [tomcat.util.threads.ThreadPoolExecutor$Worker,
              java.util.concurrent.ThreadPoolExecutor$Worker]
      pool: this$0
      thread: thread
      busy: state == 1
      completed: completedTasks
    core: corePoolSize
    max: maximumPoolSize
    keep_alive_ns: keepAliveTime
    core_times_out: allowCoreThreadTimeOut
    completed: completedTaskCount
    queue: workQueue
    policy: handler
    shut_down: "ctl.value[31:31] == 0"
    growth: threads-first
    role: request
policies:
  - {does: abort, class: [tomcat.util.threads.ThreadPoolExecutor$RejectPolicy,
                          tomcat.util.threads.ThreadPoolExecutor$RejectHandler,
                          tomcat.util.threads.ThreadPoolExecutor$AbortPolicy]}
  - {does: discard, class: [tomcat.util.threads.ThreadPoolExecutor$DiscardPolicy,
                            tomcat.util.threads.ThreadPoolExecutor$DiscardOldestPolicy]}
  - {does: caller-runs, class: tomcat.util.threads.ThreadPoolExecutor$CallerRunsPolicy}

libraries: [okhttp3., okio., retrofit2.]
frames:
  - {tag: remote-wait, match: okhttp3.internal.http2.Http2Stream.waitForIo}
  # Each HTTP/2 connection keeps a reader, and one task runner sleeps until the next task is due.
  - {tag: expected-wait, match: [okhttp3.internal.http2.Http2Reader.nextFrame,
                                 okhttp3.internal.concurrent.TaskRunner.awaitTaskToRun]}
  # Before OkHttp 4.3, each connection pool has a task that sleeps between its clean-ups.
  - {tag: expected-wait, match: ["okhttp3.ConnectionPool$1.run", "okhttp3.internal.connection.RealConnectionPool*"],
     calls: java.lang.Object.wait}
threads:
  # A busy thread carries the URL or host in its name.
  - {match: "OkHttp *", kind: OkHttp, name: OkHttp}

# What piles up.
rules:
  - id: thread-explosion
    scope: pool
    title: a pool without a real bound has hundreds of threads, or keeps growing
    about: >
      Each task that finds no idle worker gets a new thread, so a slow dependency turns into
      threads, until memory or the limit on pids runs out. Many virtual threads are normal.
    needs: the pool's maximum or its kind; for growth, samples of a live process.
    when: {virtual: false}
    severity: warning
    headline: pool {name} has {threads} threads and no real bound
    message: "{name} has {threads} threads, {busy} of them busy, and no real bound"
    now: see what its threads wait for, and unblock that or shed load.
    advice: give the pool a maximum and a bounded queue, and its calls a timeout.
    cases:
      - when: {threads: {min: 200}, limit: {min: 5000}}
        confidence: proven
      - when: {threads: {min: 200}, default_name: true, takes_tasks: false}
      - when: {threads: {min: 50}, limit: {min: 5000}, thread_growth_per_s: {min: 2}}
        for: 2s
        confirm: 5s
        message: "{name} has {threads} threads and no real bound, and gains {thread_growth_per_s} a second"
      - when: {threads: {min: 100}, takes_tasks: false, thread_growth_per_s: {min: 2}}
        for: 2s
        confirm: 5s
        message: "{name} has {threads} threads, and gains {thread_growth_per_s} a second"

  - id: executor-leak
    scope: pool
    title: 100 or more live executors of one origin sit idle
    about: >
      Code makes an executor for each request or object and never shuts it down. Its threads keep
      it alive for ever.
    needs: stacks.
    quiet: true
    merge: origin
    when:
      idle_siblings: {min: 100}
    severity: warning
    headline: "{idle_siblings} executors named {origin} sit idle"
    message: "{idle_siblings} executors named {origin} are alive and idle"
    now: it will run out of threads or memory. Plan a restart.
    advice: share one executor, or shut each one down in a finally block.

  - id: thread-local-leak
    scope: thread-local
    title: idle workers keep request state, values behind collected keys, state that grows, or very much of it
    about: >
      A worker outlives its tasks, so what a task leaves in a thread-local is seen by the next one
      and is never freed. A reused buffer, a date format or a start time is no leak. Values are
      reported by type and size, never by content.
    needs: a live process or a core; for change and growth, several samples.
    quiet: true
    when: {pool.virtual: false}
    severity: warning
    headline: pool {pool.name} leaks thread-local state
    evidence:
      - "{type} in {field}"
      - "{values:value} of type {type} on {holders:thread}, {bytes} in all"
    advice: clear it in a finally block around each task, with remove() in Java or del in Python.
    cases:
      - when: {key_collected: true, bytes: {min: 1000000}}
        confidence: proven
        message: "workers of {pool.name} keep {bytes} behind thread-local keys that were collected"
        now: the memory comes back only as those workers end. Plan a restart if it grows.
        advice: make the ThreadLocal a static final field, and call remove() when done with it.
      - when: {holds: request, idle_holders: {min: 1}}
        confidence: proven
        confirm: 500ms
        message: "request state ({name}) is left on {idle_holders} idle of the workers of {pool.name}"
        now: the next task on such a worker can see another request's data. Judge whether that matters.
      - when: {growing: true, holds: other, library_key: false}
        confirm: 5s
        message: "{name} on the workers of {pool.name} grows with each task, by {growth_bytes} so far"
        now: it will fill the heap. Plan a restart.
      - when: {growing: true, holds: other, growth_bytes: {min: 1000000}}
        confirm: 5s
        message: "{name} on the workers of {pool.name} grows with each task, by {growth_bytes} so far"
        now: it will fill the heap. Plan a restart.
      - when:
          process.runtime: [hotspot, cpython]
          holds: other
          key_collected: false
          application_value: true
          library_key: false
          distinct: {min: 2}
          changes: {min: 1}
        confirm: 500ms
        message: "idle workers of {pool.name} keep {name}, which differs between them and changes from task to task"
        now: the next task on such a worker can see another request's data. Judge whether that matters.
      - when: {bytes: {min: 100000000}}
        confidence: proven
        message: "the workers of {pool.name} keep {bytes} in {name}"
        now: the memory comes back only as those workers end.
        advice: cap what each thread keeps (for direct buffers, jdk.nio.maxCachedBufferSize), or share a pool of buffers.
      - when: {process.runtime: native, key_collected: false, values: {min: 64}, values_per_holder: {min: 16}}
        message: "pthread keys pile up: the workers of {pool.name} hold {values:value} under such keys ({name})"
        now: a process has 1024 keys, and pthread_key_create then fails. Plan a restart.
        advice: create the key once, with pthread_once, or delete each one when done with it.
      - when: {process.runtime: native, key_collected: false, distinct: {min: 2}, changes: {min: 3}}
        confirm: 500ms
        message: "idle workers of {pool.name} keep a value under a pthread key ({name}), which changes from task to task"
        now: the next task on such a worker can see another request's data. Judge whether that matters.
        advice: free the value and set the key to NULL at the end of each task; its destructor runs only when the thread ends.
      - when: {process.runtime: native, key_collected: false, idle_holders: {min: 2}}
        severity: info
        headline: pool {pool.name} keeps values under a pthread key
        message: "{idle_holders} idle workers of {pool.name} keep a value under a pthread key ({name})"
        advice: that is right for a cache. If it belongs to a request, free it and set the key to NULL after each task.
      - when: {holds: other, key_collected: false, application_value: true, library_key: false, distinct: {min: 2}, pool.moved: false, changes: 0}
        severity: info
        message: "idle workers of {pool.name} keep differing values of {name} ({type}); check it under traffic"
      - when: {holds: other, key_collected: false, application_value: true, library_key: false, distinct: {min: 2}, process.samples: 1}
        severity: info
        message: "idle workers of {pool.name} keep differing values of {name} ({type}), which may be request state"

  - id: virtual-thread-locals
    scope: thread-local
    title: per-thread state multiplies across virtual threads
    about: >
      A thread-local that is cheap on a few pooled threads is made, or inherited, anew for each
      virtual thread.
    needs: a live JVM of JDK 21 or later, or its core.
    quiet: true
    when: {pool.virtual: true}
    confidence: proven
    headline: virtual threads keep {bytes} of thread-locals
    message: "{holders} virtual threads of {pool.name} each keep {name} ({type}), {bytes} in all"
    evidence: "inherited by new threads: {inheritable}"
    advice: share one immutable object or a pool of them, or pass the context in a ScopedValue.
    cases:
      - when: {bytes: {min: 50000000}}
        severity: warning
        now: memory grows with the number of virtual threads. Limit how many run at once.
      - when: {holders: {min: 100}, library_key: false}
        severity: info

  - id: task-failed
    scope: task
    title: an exception lies in a future
    about: >
      A future keeps its task's exception until someone asks for it, and nothing is logged. A
      periodic task that throws is never run again. The exception's message is not read.
    needs: --scan-heap, on a live JVM or its core.
    confidence: proven
    evidence: thrown at {thrown_at}
    cases:
      - when: {periodic: true}
        severity: warning
        headline: the periodic task {name} has died
        message: the periodic task {name} threw {exception}, and will not run again
        now: whatever it kept up to date is going stale. Restart, or schedule it again.
        advice: catch and log every exception inside the task.
      - when: {periodic: false}
        severity: info
        message: "{name} threw {exception} at {thrown_at}, which lies in {futures:future}"
        advice: get each future's result, or log failures inside the task.

# Settings that hide overload or its source.
rules:
  - id: unbounded-queue
    scope: pool
    title: a pool's queue has no limit
    about: Overload then shows as latency and heap, and never as an error.
    needs: a live process or a core.
    quiet: true
    when: {takes_tasks: true, growth: queue-first, queue_bounded: false}
    severity: info
    confidence: proven
    message: the queue of {name} has no limit
    advice: bound the queue at the rate times the longest useful wait, and choose a rejection policy.

  - id: tasks-discarded
    scope: pool
    title: a pool drops rejected tasks without a word
    about: Whoever waits for the future of a dropped task waits for ever, and nothing is logged.
    needs: a live process or a core.
    quiet: true
    when: {takes_tasks: true, policy: discard}
    severity: info
    confidence: proven
    message: "{name} drops the tasks that it rejects, without a word"
    advice: use a policy that counts and logs each rejection, and cancels the task's future.

  - id: unnamed-pool
    scope: pool
    title: a pool's threads have default names
    about: No dump, log line or metric then says whose pool it is.
    needs: the threads' names.
    quiet: true
    when: {takes_tasks: true, default_name: true}
    severity: info
    confidence: proven
    message: "{name} has a default name"
    advice: name its threads for their job, with a thread factory or a prefix.

  - id: virtual-threads-pooled
    scope: pool
    title: virtual threads are a fixed pool's workers
    about: The pool then limits how many run at once, and they bring nothing over platform threads.
    needs: a live JVM of JDK 21 or later, or its core.
    quiet: true
    when: {virtual: true, takes_tasks: true, limit: {max: 1000000}}
    severity: info
    confidence: proven
    message: "{name} pools virtual threads, at most {limit}"
    advice: start a virtual thread for each task, and limit the scarce resource with a semaphore.

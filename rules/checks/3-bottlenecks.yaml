# One thing that many threads wait for.
rules:
  - id: resource-exhausted
    scope: resource
    title: threads pile up on a connection pool or semaphore with nothing free
    about: >
      Threads stay waiting for a lease or a permit. The finding shows the holders where they can be
      told, and says whether leases have leaked, whether holders wait for a second one, and whether
      tasks that have not started hold them.
    needs: stacks; for the sizes and holders, a live process or a core.
    unless: [process-stopped]
    when:
      kind: [pool, semaphore]
    severity: warning
    confirm: 3s
    headline: "{name} is exhausted"
    message: "{name} has nothing free, with {waiters:thread} waiting"
    evidence:
      - "size {size}, {leased} leased, {free} free"
    now: see what the holders are slow in. More threads will not help.
    advice: hold each lease for less time, bound the wait, and size the threads to the resource.
    cases:
      - when: {waiters: {min: 2}, queued_holders: true}
        message: "{name} has nothing free for {waiters:thread}, while tasks that have not started hold leases"
        now: those tasks need the workers that wait for them. Save the evidence, then restart.
        advice: take the lease inside the task that uses it, not before submitting it.
      - when: {waiters: {min: 2}, waiting_holders: {min: 1}}
        message: "{name} has nothing free: {waiting_holders} of its {waiters:waiter} hold one lease and wait for a second"
        now: it lasts until those waits time out. Raise its size, or restart.
        advice: use one lease for each task, or make its size more than threads x (leases a task - 1).
      - when: {motionless_waiters: {min: 1}, waiting_holders: {min: 1}}
        confirm: 5s
        message: "{name} has nothing free, and a thread that holds one lease waits for a second"
        advice: use one lease for each task, or make its size more than threads x (leases a task - 1).
      - when: {waiters: {min: 2}, unheld: {min: 1}}
        message: "{name} has nothing free for {waiters:thread}, and no thread is using {unheld} of its {leased:lease}"
        now: leaked leases never come back. Save the evidence, then restart.
        advice: return each lease in a finally block or with try-with-resources, on error paths too.
      - when: {motionless_waiters: {min: 2}}
      - when: {waiters: {min: 3}}
        confirm: 5s

  - id: lock-convoy
    scope: stuck-group
    title: most of a pool stays behind one holder
    about: >
      Most workers of a pool wait for one lock, directly or through other locks, sample after sample.
      The pool then runs no faster than that lock's holder, whose stack the finding shows.
    needs: stacks with their locks.
    unless: [deadlock, process-stopped]
    when:
      kind: convoy
      pool_ratio: {min: 0.6}
    severity: warning
    headline: pool {name} is stuck behind one lock
    message: "{pool_ratio} of {name} is held up by one lock ({lock}), with {threads:waiter}"
    now: unblock what the holder is in. More threads will only lengthen the line.
    advice: move slow calls and I/O out of the locked section, or split the lock.
    cases:
      - when: {threads: {min: 3}, pool.virtual: false}
        confirm: 3s
      # A group of virtual threads has no idle ones, so at any instant a few can be most of it.
      - when: {threads: {min: 3}, process.samples: {min: 2}}
        confirm: 3s
      - when: {threads: {min: 20}}
        confirm: 3s
      - when: {motionless: true}
        for: 2s
        confirm: 5s

  - id: event-loop-blocked
    scope: thread
    title: an event loop stays in a blocking call
    about: >
      An event loop serves many connections from one thread. While it sleeps, waits or blocks on
      I/O, all of them stand still.
    needs: stacks.
    unless: [process-stopped]
    merge: home
    when: {role: event-loop, blocked: true}
    confirm: 2s
    severity: warning
    headline: event loop {home} is blocked
    message: the event loop {name} stays in a blocking call, in {function}
    now: every connection of that loop waits. Unblock what it calls, or restart.
    advice: run blocking calls on a worker pool, or use their asynchronous form.
    cases:
      - when: {standing: false}
      # An asyncio loop waits for work in its selector, never on a queue.
      - when: {process.runtime: cpython, tagged.queue-take.count: {min: 1}}

  - id: pool-monopolised
    scope: pool
    title: one dependency holds most of a pool while other work waits
    about: >
      Most workers wait for one peer, connection pool or remote call, and tasks queue behind them,
      so that a fault in one dependency becomes a fault in everything that the pool serves.
    needs: stacks; a live process also shows the queue and the peer's address.
    unless: [pool-starved, deadlock, carriers-pinned, process-stopped]
    when:
      full: true
      dependency_ratio: {min: 0.75}
    confirm: 3s
    severity: warning
    headline: pool {name} is held by {dependency}
    message: "{dependency_ratio} of the {workers} workers of {name} wait for {dependency}, while other work waits"
    evidence: "{queued:task} queued, mostly {queued_type}"
    now: look at that dependency, or cut it off so that its calls fail fast.
    advice: give its calls a timeout, and a small pool or a limit of their own.
    cases:
      - when: {workers: {min: 2}, queue_growth_per_s: {min: 0.5}, backlog_s: {min: 0.25}}
      - when: {workers: {min: 2}, queued: {min: 1}, stalled: true}
        for: 2s
        confirm: 4s
      - when:
          workers: {min: 2}
          queued: {min: 1}
          progressing: true
          drain_ratio: {max: 0.25}
          backlog_s: {min: 0.25}
      - when: {workers: {min: 2}, queued_per_worker: {min: 1}, counts_tasks: false, drain_ratio: {max: 0.25}}
      - when: {workers: {min: 2}, queued_per_worker: {min: 1}, process.samples: {max: 1}}
      - when: {workers: {min: 4}, grouped_by: [name, entry], role: request}

  - id: cpu-starved
    scope: pool
    title: a pool is slow for want of CPU
    about: >
      Its threads spend most of their busy time runnable but without a CPU, because the cgroup's
      quota throttles them or because more threads compete than there are cores. That time is not
      I/O wait, and more threads make it worse.
    needs: two samples of a live process, on a kernel with scheduler statistics.
    unless: [gc-thrash, process-stopped]
    merge: process.runtime
    severity: warning
    confidence: proven
    for: 2s
    confirm: 5s
    headline: pool {name} is short of CPU
    evidence: the process uses {process.cpu_cores} cores and may use {process.cores}
    cases:
      - when:
          process.throttled_ratio: {min: 0.25}
          runnable_ratio: {min: 0.3}
          runnable_threads: {min: 0.5}
        message: "the CPU quota throttles {name}: it is runnable without a CPU for {runnable_ratio} of its busy time"
        now: raise the CPU limit, or add replicas. More threads make it worse.
        advice: size the pools to the quota, not to the host's cores.
      - when:
          runnable_ratio: {min: 0.6}
          runnable_threads: {min: 2}
          busy_ratio: {min: 0.9}
        message: "{name} is runnable without a CPU for {runnable_ratio} of its busy time"
        now: give it more cores, or stop what else uses them. More threads make it worse.
        advice: keep threads that compute near the number of cores.

# Threads that wait for each other.
rules:
  - id: deadlock
    scope: stuck-group
    title: threads wait for each other in a cycle, or for a lock whose owner has ended
    about: >
      Each thread of the cycle waits for a lock, a join, a class initialisation or a running task
      that depends on the next. There is one finding for each cycle. It counts only the threads on
      the cycle, and names those that are stuck behind them as its victims.
    needs: the owners of the locks. A JVM's text dump shows those of ReentrantLocks only with -l.
    hangs: true
    severity: critical
    headline: deadlock of {name}
    now: it will not recover by itself. Save the evidence, then restart.
    advice: take the locks in one order everywhere, and hold none while waiting for another thread.
    cases:
      - when: {kind: deadlock, proven: true, threads: {max: 1}}
        confidence: proven
        message: "{name} waits for itself, through {through}"
        advice: release what the thread holds before it waits for it; a read lock cannot be upgraded.
      - when: {kind: deadlock, proven: true, through: class initialisation}
        confidence: proven
        message: "{threads:thread} wait for each other, through {through}"
        advice: break the cycle between the static initialisers, or load those classes on one thread at start-up.
      - when: {kind: deadlock, proven: true}
        confidence: proven
        message: "{threads:thread} wait for each other, through {through}"
      - when: {kind: dead-owner, proven: true}
        confidence: proven
        headline: "{name} cannot get a lock whose owner has ended"
        message: a lock ({lock}) is held by a thread that has ended, with {threads:waiter}
        advice: unlock in a finally block or a destructor, so that no way out of the code keeps the lock.
      - when: {kind: dead-owner}
        confirm: 2s
        headline: "{name} cannot get a lock whose owner has ended"
        message: a lock ({lock}) is held by a thread that has ended, with {threads:waiter}
        now: nobody can release it. Save the evidence, then restart.
        advice: unlock in a finally block or a destructor, so that no way out of the code keeps the lock.
      - when: {kind: deadlock, way_out: [motion, inferred]}
        confirm: 2s
        message: "{threads:thread} seem to wait for each other, through {through}"
        now: if a second check shows the same threads, save the evidence and restart.
      - when: {kind: deadlock}
        confirm: 3s
        severity: warning
        message: "{threads:thread} wait for each other, through {through}, until a timeout"
        now: it clears at the timeout, and can come back at once.

  - id: pool-starved
    scope: stuck-group
    title: a pool's workers wait for work that only this pool, or one that waits on it, could run
    about: >
      Every worker waits for a task that cannot start until a worker is free. It is proven when the
      wait graph shows that it cannot clear by itself: no wait has a timeout, the pool cannot grow,
      and no thread involved ran during the read. With a way out, or from stacks alone, it is likely.
    needs: the queues and futures of a live process or a core, for a proof; otherwise only stacks.
    hangs: true
    severity: warning
    headline: pool {name} is starved
    evidence:
      - "{pool.queued:task} queued; core {pool.core}, max {pool.max}"
    advice: compose the futures, or run the subtasks on another pool.
    cases:
      - when: {kind: starved, workers_gone: true, victims: 0}
        message: "{name} has queued tasks, and counts workers that do not exist; nobody waits for them"
        now: tasks that this process submitted will never run. Those from before its fork are its parent's.
        advice: make the pool after the fork, in each child, or start children without forking.
      - when: {kind: starved, workers_gone: true}
        severity: critical
        confidence: proven
        message: "{name} has queued tasks, and counts workers that do not exist"
        now: it will not recover by itself. Save the evidence, then restart.
        advice: make the pool after the fork, in each child, or start children without forking.
      - when: {kind: starved, proven: true, worker_queue: true}
        severity: critical
        confidence: proven
        message: "{name} has {threads:worker} waiting for a task in a queue that no other worker takes from"
        now: it will not recover by itself. Save the evidence, then restart.
        advice: never wait on an event loop; add a listener to the future, or compose it.
      - when: {kind: starved, worker_queue: true}
        confirm: 2s
        headline: pool {name} is stalled
        message: "{name} has {threads:worker} waiting for a task in a queue that no other worker takes from"
        now: it lasts until those waits time out, if they do. If it stays so, save the evidence and restart.
        advice: never wait on an event loop; add a listener to the future, or compose it.
      - when: {kind: starved, proven: true, own_queue: true, threads: {max: 1}}
        severity: critical
        confidence: proven
        message: the only worker of {name} waits for a task in its own queue
        evidence: it awaits a task that has not started ({task})
        now: it will not recover by itself. Save the evidence, then restart.
      - when: {kind: starved, proven: true, own_queue: true}
        severity: critical
        confidence: proven
        message: all {threads} workers of {name} wait for tasks in its own queue
        evidence: each awaits a task that has not started ({task})
        now: it will not recover by itself. Save the evidence, then restart.
      - when: {kind: starved, proven: true, pools: {min: 2}}
        severity: critical
        confidence: proven
        headline: pools {name} starve each other
        message: all the workers of {name} wait for tasks in each other's queues
        now: it will not recover by itself. Save the evidence, then restart.
        advice: let work flow one way between the pools, or compose the futures without waiting.
      - when: {kind: starved, proven: true}
        severity: critical
        confidence: proven
        message: all the workers of {name} wait, through {through}, for tasks in its own queue
        now: it will not recover by itself. Save the evidence, then restart.
      - when: {kind: starved, way_out: timeout}
        confirm: 2s
        headline: pool {name} stalls until its waits time out
        message: all the workers of {name} wait, with a timeout, for tasks that only they could run
        evidence: the awaited tasks have not started ({task})
        now: the stall clears at the timeout and comes back while the load lasts. Shed load.
      - when: {kind: starved, way_out: growth, process.runtime: cpython}
        confirm: 2s
        headline: pool {name} is stalled
        message: all the workers of {name} wait for tasks that only they could run, until it grows
        evidence: the awaited tasks have not started ({task})
        now: it adds a thread only when more tasks are submitted. If none come, save the evidence and restart.
      - when: {kind: starved, way_out: growth}
        confirm: 2s
        headline: pool {name} is stalled
        message: all the workers of {name} wait for tasks that only they could run, until it grows
        evidence: the awaited tasks have not started ({task})
        now: it adds a thread only when more tasks fill its queue. Raise its core size, or restart.
      - when: {kind: starved, through: "*sockets*"}
        confirm: 2s
        message: all the workers of {name} wait for answers from this same process, which has no worker to give them
        now: it lasts until those calls time out. Save the evidence, then restart.
        advice: call the code directly and not over a socket, or serve those calls from another pool.
      - when: {kind: starved}
        confirm: 2s
        message: all the workers of {name} wait for {through} that seem to depend on tasks queued behind them
        evidence: queued tasks refer to what they wait for ({task})
        now: if a second check shows the same, save the evidence and restart.
      - when:
          kind: unseen
          pool.future_ratio: {min: 1}
          pool.full: true
          pool.moved: false
          pool.helped: false
          pool.grouped_by: executor
          pool.queued: {min: 1}
        confirm: 3s
        message: every worker of {name} waits on a future whose producer cannot be seen, while tasks queue
        now: if the queued tasks would complete those futures, only a restart ends it. Check what should.
        advice: wait with a timeout, and compose the futures or run the subtasks on another pool.
      - when:
          kind: unseen
          pool.future_ratio: {min: 1}
          pool.full: true
          pool.moved: false
          pool.helped: false
          pool.grouped_by: [name, entry]
          threads: {min: 2}
        confirm: 3s
        message: all {threads} workers of {name} wait on futures, and no other pool is seen to work on them
        now: if it stays so, save the evidence and restart.
      - when:
          kind: unseen
          pool.future_ratio: {min: 1}
          pool.full: true
          pool.moved: false
          pool.helped: false
          pool.grouped_by: [name, entry]
          pool.takes_tasks: true
          tagged.latch-wait.count: {max: 0}
        confirm: 3s
        message: the only worker of {name} waits on a future, and no other pool is seen to work on it
        now: if it stays so, save the evidence and restart.

  - id: carriers-pinned
    scope: pool
    title: pinned virtual threads hold every carrier while others wait to run
    about: >
      A virtual thread that waits inside a native frame or a class initialiser, or before JDK 24
      inside synchronized code, keeps its carrier. Once every carrier is kept so, no other virtual
      thread runs. Pinning that holds nothing up is not reported.
    needs: a live JVM of JDK 21 or later, or its core.
    hangs: true
    when:
      role: carrier
      pinned_ratio: {min: 1}
      queued: {min: 1}
    severity: critical
    headline: every carrier of the virtual threads is pinned
    message: all {workers:carrier} are pinned ({pinned_by}), while {queued} virtual threads wait to run
    evidence: the frame to change is {pinned_at}
    now: save the evidence, then restart; a higher jdk.virtualThreadScheduler.parallelism only buys time.
    advice: move the wait out of the native call or the class initialiser, or run it on a platform thread.
    cases:
      - when: {stuck_for_good: true, pinned_by: monitor}
        confidence: proven
        now: it will not recover by itself. Save the evidence, then restart.
        advice: replace synchronized with a ReentrantLock at that frame, or move to JDK 24 or later.
      - when: {stuck_for_good: true}
        confidence: proven
        now: it will not recover by itself. Save the evidence, then restart.
      - when: {pinned_by: monitor}
        confirm: 3s
        advice: replace synchronized with a ReentrantLock at that frame, or move to JDK 24 or later.
      - confirm: 3s

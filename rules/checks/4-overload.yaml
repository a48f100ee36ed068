# More work than workers, and workers that are lost to it.
rules:
  - id: shutdown-stuck
    scope: thread
    title: a pool that was shut down does not drain, or idle workers or a hook keep the process from exiting
    about: >
      The process is on its way out and does not get there, so a deployment waits for its grace
      period and then kills it.
    needs: stacks; for a pool's state, a live process or a core.
    unless: [pool-starved, deadlock, process-stopped]
    merge: home
    severity: warning
    cases:
      - when: {process.exiting: true, busy: true, pool.grouped_by: executor, pool.queue_growth_per_s: {min: 0}}
        for: 3s
        confirm: 8s
        headline: pool {home} keeps the process from exiting
        message: the process is exiting, and waits for tasks of {home} that do not end, in {function}
        now: save the evidence, then kill the process.
        advice: have long tasks watch an event that is set before the exit, and give their waits a timeout.
      # Leaving a `with` shuts a pool down and waits, which is also how consumers are run for ever.
      - when: {process.runtime: cpython, busy: true, standing: false, pool.shut_down: true, pool.stalled: true}
        for: 3s
        confirm: 8s
        headline: pool {home} was shut down and does not drain
        message: "{home} was shut down, and finishes none of its tasks"
        evidence: "{pool.queued:task} still queued"
        now: save the evidence, then kill the process.
        advice: give every wait in a task a timeout, and have long tasks watch an event that asks them to end.
      - when: {process.runtime: [hotspot, openj9, native], busy: true, pool.takes_tasks: true, pool.shut_down: true, pool.stalled: true}
        for: 3s
        confirm: 8s
        headline: pool {home} was shut down and does not drain
        message: "{home} was shut down, and finishes none of its tasks"
        evidence: "{pool.queued:task} still queued"
        now: save the evidence, then kill the process.
        advice: follow shutdown with a timed wait and an interrupt, and make the tasks heed it.
      - when: {pool.blocks_exit: true, process.listeners: {max: 0}, pool.progressing: false}
        for: 1s
        confirm: 5s
        headline: idle workers of {home} keep the process from exiting
        message: the main thread has returned, and only idle non-daemon workers of {home} keep the process alive
        now: it has nothing left to do, and can be ended.
        advice: shut the pool down when the work is done, or make its threads daemons.
      - when: {tagged.exit-hooks.count: {min: 1}, blocked: true}
        confirm: 5s
        headline: the process is stuck in its exit
        message: "{name} waits for a shutdown hook that does not end"
        now: save the evidence, then kill the process.
        advice: give every wait in a shutdown hook a timeout.

  - id: max-unreachable
    scope: pool
    title: an unbounded queue keeps the pool at its core size, below its maximum
    about: >
      This kind of pool adds threads past its core size only when its queue is full, and this queue
      is never full. Its maximum has no effect.
    needs: a live process or a core.
    quiet: true
    when:
      takes_tasks: true
      growth: queue-first
      unreachable: {min: 1}
    confidence: proven
    message: "{name} stays at {limit:thread}, and never reaches its maximum of {max}, because its queue has no limit"
    advice: set the core size to the maximum and let core threads time out, or bound the queue.
    cases:
      - when: {full: true, queued: {min: 1}, queued_per_worker: {min: 1}}
        confirm: 3s
        severity: warning
        headline: pool {name} has a backlog and cannot grow
        evidence: "{queued:task} queued"
        now: raise its core size, if that can be done while it runs.
      - severity: info

  - id: pool-saturated
    scope: pool
    title: all the workers that a pool can have stay busy, and its backlog does not drain
    about: >
      Tasks arrive faster than they complete. It is critical when the pool turns tasks away, or
      completes nothing for 10 s. A batch that drains is healthy, and so is a busy pool that keeps
      up. One sample, or stacks without a queue, can only show that it is likely.
    needs: samples of a live process, to be sure; otherwise a core or a dump.
    unless: [pool-starved, deadlock, carriers-pinned, process-stopped]
    when:
      full: true
      standing_ratio: {max: 0.5}
    severity: warning
    confidence: proven
    confirm: 3s
    headline: pool {name} is saturated
    message: "{name} has no worker free out of {workers}, and its backlog does not drain"
    evidence:
      - "{queued:task} queued, mostly {queued_type}; core {core}, max {max}"
      - "{arrival_per_s} tasks are accepted and {completed_per_s} completed a second; a new one waits {backlog_s} or more"
    now: shed load or add replicas, and see what the workers are busy in.
    advice: make the tasks faster, or size the pool with `poolscope size`, and bound its queue.
    cases:
      - when: {takes_tasks: true, role: carrier, process.samples: {max: 1}, queued_per_worker: {min: 20}}
        confidence: likely
        headline: virtual threads wait for a carrier
        message: "all {workers:carrier} are busy, while {queued} virtual threads wait to run"
        advice: run work that computes on a pool of platform threads, as nothing preempts a virtual thread.
      - when: {takes_tasks: true, role: carrier, queued: {min: 1}, drain_ratio: {max: 0.25}}
        confirm: 5s
        headline: virtual threads wait for a carrier
        message: "all {workers:carrier} stay busy, while {queued} virtual threads wait to run"
        evidence: "the scheduler's parallelism is {max}"
        advice: run work that computes on a pool of platform threads, as nothing preempts a virtual thread.
      - when: {takes_tasks: true, queue_bounded: true, rejected_per_s: {min: 0.5}, policy: [abort, discard]}
        severity: critical
        headline: pool {name} is rejecting tasks
        message: "{name} has no worker free out of {workers}, and rejects {rejected_per_s} tasks a second"
      - when: {takes_tasks: true, queue_ratio: {min: 0.9}, drain_ratio: {max: 0.25}, policy: [abort, discard]}
        severity: critical
        headline: pool {name} is rejecting tasks
        message: "{name} has no worker free out of {workers} and no room to queue, so it rejects new tasks"
        evidence: its queue holds at most {queue_capacity}, and its policy is {policy_type}
      - when: {takes_tasks: true, global_lock_ratio: {min: 0.6}, workers: {min: 2}, queued: {min: 1}, stalled: true}
        for: 10s
        severity: critical
        headline: pool {name} completes nothing
        message: "{name} has completed nothing for 10 s while tasks queue, and its {workers} workers only take turns at the GIL"
        advice: more threads will not help. Run the computing in processes, or in code that releases the GIL.
      - when: {takes_tasks: true, queued: {min: 1}, stalled: true, role: [none, request, event-loop]}
        for: 10s
        severity: critical
        headline: pool {name} completes nothing
        message: "{name} has no worker free out of {workers}, and has completed nothing for 10 s while tasks queue"
        now: see what the workers are in, and unblock that. Failing that, save the evidence and restart.
        advice: give every call that a task makes a timeout.
      - when: {takes_tasks: true, global_lock_ratio: {min: 0.6}, workers: {min: 2}, queued: {min: 1}, drain_ratio: {max: 0.25}, backlog_s: {min: 0.25}, progressing: true}
        message: "{name} has no worker free out of {workers}, and they only take turns at the GIL while its backlog does not drain"
        advice: more threads will not help. Run the computing in processes, or in code that releases the GIL.
      - when: {takes_tasks: true, global_lock_ratio: {min: 0.6}, workers: {min: 2}, queued_per_worker: {min: 1}, queue_growth_per_s: {min: 0.5}, backlog_s: {min: 0.25}}
        message: "{name} has no worker free out of {workers}, and they only take turns at the GIL while its queue grows by {queue_growth_per_s} a second"
        advice: more threads will not help. Run the computing in processes, or in code that releases the GIL.
      - when: {takes_tasks: true, global_lock_ratio: {min: 0.6}, workers: {min: 2}, queued: {min: 1}, stalled: true}
        for: 2s
        confirm: 10s
        confidence: likely
        message: "{name} has no worker free out of {workers}, and they only take turns at the GIL and complete nothing"
        advice: more threads will not help. Run the computing in processes, or in code that releases the GIL.
      - when: {takes_tasks: true, global_lock_ratio: {min: 0.6}, workers: {min: 2}, process.samples: {max: 1}, queued_per_worker: {min: 0.5}}
        confidence: likely
        message: "{name} has no worker free out of {workers}, and they only take turns at the GIL, with {queued:task} queued"
        advice: more threads will not help. Run the computing in processes, or in code that releases the GIL.
      # A queue that moves this fast cannot be followed from sample to sample.
      - when: {takes_tasks: true, global_lock_ratio: {min: 0.6}, workers: {min: 2}, queued: {min: 2000}, queue_growth_per_s: {min: 100}}
        message: "{name} has no worker free out of {workers}, and they only take turns at the GIL while its queue grows by {queue_growth_per_s} a second"
        advice: more threads will not help. Run the computing in processes, or in code that releases the GIL.
      - when: {takes_tasks: true, process.runtime: cpython, queued: {min: 2000}, queue_growth_per_s: {min: 100}}
        message: "{name} has no worker free out of {workers}, and its queue grows by {queue_growth_per_s} a second"
      - when: {takes_tasks: true, queue_ratio: {min: 0.9}, drain_ratio: {max: 0.25}}
        message: "{name} has no worker free out of {workers} and no room to queue, so it holds its submitters up"
        evidence: its queue holds at most {queue_capacity}, and its policy is {policy_type}
      - when: {takes_tasks: true, queue_growth_per_s: {min: 0.5}, queued_per_worker: {min: 0.5}, backlog_s: {min: 0.25}}
        message: "{name} has no worker free out of {workers}, and its queue grows by {queue_growth_per_s} a second"
      - when: {takes_tasks: true, queued: {min: 1}, progressing: true, drain_ratio: {max: 0.25}, backlog_s: {min: 0.25}}
      - when: {takes_tasks: true, queued_per_worker: {min: 2}, queue_growth_per_s: {min: 1}, counts_tasks: false}
        confirm: 4s
      - when: {takes_tasks: true, queued_per_worker: {min: 1}, drain_ratio: {max: 0.25}, counts_tasks: false, waiting_ratio: {min: 0.5}}
        confirm: 4s
      - when: {takes_tasks: true, queued: {min: 1}, stalled: true}
        for: 2s
        confirm: 10s
        confidence: likely
        message: "{name} has no worker free out of {workers}, and completed nothing while tasks queued"
      - when: {takes_tasks: true, process.samples: {max: 1}, queued_per_worker: {min: 0.5}, role: [none, request, event-loop]}
        confidence: likely
        message: "{name} has no worker free out of {workers}, with {queued:task} queued"
      - when: {takes_tasks: true, process.samples: {max: 1}, queue_ratio: {min: 0.9}}
        confidence: likely
        message: "{name} has no worker free out of {workers} and no room to queue"
      - when: {grouped_by: [name, entry], takes_tasks: true, role: [none, request], virtual: false, workers: {min: 3}}
        confirm: 5s
        confidence: likely
        message: all {workers} workers of {name} are busy, and none is seen idle
      - when: {grouped_by: [name, entry], takes_tasks: true, role: [none, request], virtual: false, workers: {min: 2}, stalled: true}
        confirm: 5s
        confidence: likely
        message: all {workers} workers of {name} are busy, and none is seen to move
      - when: {process.runtime: native, role: [none, request], workers: {min: 2}}
        confirm: 5s
        confidence: likely
        message: all {workers} workers of {name} are busy, and none is seen idle

  - id: worker-lost
    scope: thread
    title: workers stay stuck or spin while their pool moves on, hang outside any task, or keep dying
    about: >
      A pool that loses workers one by one looks healthy until the last has gone. A timed wait or a
      sleep is not counted as a loss, and neither is a wait that is meant to last.
    needs: several seconds of samples of a live process.
    unless: [deadlock, pool-starved, lock-convoy, resource-exhausted, pool-monopolised, shutdown-stuck, process-stopped]
    merge: home
    when: {pool.takes_tasks: true, role: [none, request, event-loop]}
    severity: warning
    headline: pool {home} is losing workers
    now: it has fewer workers than it counts. Save the evidence, and restart before the rest go.
    cases:
      - when: {tagged.task-hook.count: {min: 1}, blocked: true, motionless: true}
        for: 1s
        confirm: 3s
        message: workers of {home} hang outside any task, in {function}
        advice: never wait in a hook of the executor; ask whether a future is done before getting it.
      - when: {tagged.fragile-map.count: {min: 1}, spinning: true}
        for: 3s
        message: workers of {home} spin inside a map that unsynchronised use seems to have corrupted
        advice: use a concurrent map, or guard every use of this one.
      - when: {tagged.fragile-map.count: {min: 1}, pool.counts_tasks: false, cpu_cores: {min: 0.05}}
        for: 8s
        message: workers of {home} spin inside a map that unsynchronised use seems to have corrupted
        advice: use a concurrent map, or guard every use of this one.
      - when: {pool.worker_deaths: {min: 3}}
        headline: workers of {home} keep dying
        message: "{pool.worker_deaths} workers of {home} died and were replaced"
        now: look for uncaught exceptions on the standard error of the process.
        advice: catch and log exceptions in the tasks, or set a handler for uncaught ones.
      - when:
          blocked: true
          standing: false
          state: [RUNNABLE, BLOCKED, WAITING]
          motionless: true
          pool.progressing: true
          pool.limit: {max: 4999}
        for: 8s
        message: workers of {home} stay stuck in {function} while the pool moves on
        advice: give that call a timeout.
      - when: {spinning: true, pool.progressing: true, pool.limit: {max: 4999}}
        for: 8s
        message: workers of {home} spin in {function} while the pool moves on
        advice: bound that loop, or run such long work on a pool of its own.

  - id: caller-runs
    scope: thread
    title: a submitting thread is running a rejected task
    about: >
      A full pool has handed a task back to the thread that submitted it. That is back-pressure,
      and is meant; but a request worker or an event loop that does so stops serving meanwhile.
    needs: stacks.
    unless: [process-stopped]
    merge: home
    when: {caller_runs: true}
    confidence: proven
    severity: warning
    headline: "{home} runs tasks that a full pool handed back"
    message: "{home} runs a task that a full pool handed back, in {function}"
    evidence: the full pool is {rejected_by}
    now: shed load, or make room in the full pool.
    advice: reject and answer with an error there, or give the pool a larger bounded queue.
    cases:
      - when: {role: [request, event-loop]}
        confirm: 1s
      - when: {motionless: true}
        for: 5s
        message: "{home} is stuck in a task that a full pool handed back, in {function}"
      - severity: info

  - id: not-accepting
    scope: resource
    title: a listening socket's backlog does not drain
    about: >
      The kernel has completed connections that the process does not accept, or holds requests that
      it does not read. With idle pools, its acceptor or selector thread has died or is stuck.
    needs: two samples of a live process.
    unless: [process-stopped]
    when: {kind: listener}
    severity: warning
    headline: "{name} does not serve its connections"
    now: clients hang though the port is open. Take it out of service, save the evidence, and restart.
    advice: make the accept and select loops survive any exception, and have the health check use this port.
    cases:
      - when: {backlog: {min: 1}, backlog_fell: false}
        for: 1s
        confirm: 3s
        message: "{name} has {backlog:connection} waiting to be accepted, and accepts none"
      - when: {unread: {min: 3}, unread_moved: false, process.full_pools: {max: 0}}
        for: 2s
        confirm: 5s
        message: "{name} has {unread:connection} with requests that nobody reads, though no pool is full"

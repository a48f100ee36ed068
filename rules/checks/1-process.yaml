# What stops or slows every pool at once. The files' order puts causes before their effects.
rules:
  - id: process-stopped
    scope: process
    title: a live process is stopped or frozen
    about: >
      No thread runs, because of SIGSTOP, a debugger or the cgroup freezer. poolscope reads such a
      process and leaves it as it is. Rules that need progress say nothing until it runs again.
    needs: a live process or a recording.
    when: {halted: true}
    severity: warning
    confidence: proven
    headline: the process is {halted_as}
    message: the process is {halted_as}, so none of its threads runs
    now: find out who did it, then send SIGCONT, detach the debugger or unpause the container.
    advice: keep job control, debuggers and container pauses away from a service that takes traffic.

  - id: gc-thrash
    scope: process
    title: the collector takes most of the time
    about: >
      Collections pause the process for most of the window, so every pool is slow whatever its size.
      Usually the heap is nearly full of live objects.
    needs: two samples of a JVM that keeps its performance counters.
    unless: [process-stopped]
    when:
      runtime: [hotspot, openj9]
      gc_ratio: {min: 0.6}
    confirm: 3s
    severity: warning
    confidence: proven
    headline: the collector takes {gc_ratio} of the time
    message: collections paused the process for {gc_ratio} of the time
    evidence: "{gc_per_s} collections a second"
    now: shed load, take a heap dump if you can afford the pause, then restart. More threads will not help.
    advice: find what fills the heap, such as an unbounded queue or cache, or raise -Xmx.

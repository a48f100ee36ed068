# Pekko and Akka. Dispatchers are JDK pools, except for old Akka's own fork-join.
libraries: [org.apache.pekko., akka.actor., akka.dispatch., akka.stream., akka.pattern.]
frames:
  - {tag: idle, match: akka.dispatch.forkjoin.ForkJoinPool.scan}
  - {tag: expected-wait, match: actor.LightArrayRevolverScheduler.waitNanos}
threads:
  - {match: "*-pekko.actor.*", kind: Pekko}
  - {match: "*-akka.actor.*", kind: Akka}

libraries: [reactor.core., reactor.netty., reactor.util., reactor.pool., org.reactivestreams.]
frames:
  - {tag: future-wait, match: [publisher.BlockingSingleSubscriber.blockingGet,
                               publisher.BlockingOptionalMonoSubscriber.blockingGet,
                               publisher.BlockingIterable$SubscriberIterator.hasNext]}
threads:
  # "?" for each digit keeps out the evictor and an application's own "parallel-..." names.
  - {match: ["boundedElastic-?", "boundedElastic-??", "boundedElastic-???", "boundedElastic-????",
             "boundedElastic-?????", "boundedElastic-??????", "parallel-?", "parallel-??", "parallel-???",
             "single-?"], kind: Reactor, executor_per_thread: true}
  - {match: "boundedElastic-evictor-*", pool: false}
  - {match: "loomBoundedElastic-*", kind: Reactor}
  - {match: ["reactor-http-*", "reactor-tcp-*"], kind: Reactor Netty, role: event-loop}
task_wrappers: [reactor.core.scheduler.SchedulerTask, reactor.core.scheduler.WorkerTask]

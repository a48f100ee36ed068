libraries: [io.reactivex.]
frames:
  - {tag: future-wait, match: [observers.BlockingMultiObserver.blockingGet,
                               observers.BlockingMultiObserver.blockingAwait,
                               observers.BlockingBaseObserver.blockingGet,
                               subscribers.BlockingBaseSubscriber.blockingGet]}
threads:
  - {match: ["RxComputationThreadPool-*", "RxSingleScheduler-*"], kind: RxJava, executor_per_thread: true}
  - {match: ["RxCachedThreadScheduler-*", "RxNewThreadScheduler-*"], kind: RxJava,
     executor_per_thread: true, size: unbounded}
  - {match: "RxCachedWorkerPoolEvictor-*", pool: false}
task_wrappers: [internal.schedulers.ScheduledRunnable, internal.schedulers.ScheduledDirectTask]

libraries: [kotlinx.coroutines., kotlin.coroutines., kotlin.jvm., kotlin.collections.]
frames:
  - {tag: idle, match: coroutines.scheduling.CoroutineScheduler$Worker.tryPark}
  - {tag: future-wait, match: coroutines.BlockingCoroutine.joinBlocking}
threads:
  # Dispatchers.Default and Dispatchers.IO share these threads, which start on demand.
  - {match: "DefaultDispatcher-worker-*", kind: Kotlin coroutines}

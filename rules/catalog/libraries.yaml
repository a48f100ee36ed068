# Libraries too small here for a file of their own. A prefix also matches after a dot,
# so one-word roots such as "scala." are given with their subpackages.
libraries: [
  javax.servlet., jakarta., org.glassfish., org.apache.commons., com.google.common., com.google.gson.,
  com.google.inject., com.google.protobuf., com.fasterxml., tools.jackson., com.github.benmanes.caffeine.,
  org.postgresql., com.mysql., org.mariadb., oracle.jdbc., oracle.net., com.microsoft.sqlserver., org.h2.,
  org.sqlite., org.hibernate., org.apache.ibatis., org.mybatis., org.jooq., com.mongodb., org.bson.,
  redis.clients., io.lettuce., org.redisson., com.datastax., com.rabbitmq., software.amazon.awssdk.,
  com.amazonaws., io.micrometer., io.opentelemetry., io.prometheus., com.codahale.metrics.,
  io.github.resilience4j., org.aspectj., net.bytebuddy., scala.concurrent., scala.collection.,
  scala.runtime., scala.util., groovy.lang., org.codehaus., org.apache.groovy., clojure.lang.,
  org.apache.maven., org.eclipse.aether., org.eclipse.sisu., org.gradle.]
frames:
  - {tag: future-wait, match: [common.util.concurrent.AbstractFuture.get,
                               scala.concurrent.impl.Promise$DefaultPromise.tryAwait,
                               scala.concurrent.impl.Promise$DefaultPromise.tryAwait0]}
  - {tag: remote-wait, match: [lettuce.core.internal.Futures.awaitOrCancel,
                               lettuce.core.internal.Futures.awaitAll,
                               lettuce.core.protocol.AsyncCommand.await,
                               redisson.command.CommandAsyncService.get,
                               redisson.command.CommandAsyncService.getInterrupted,
                               mongodb.internal.connection.BaseCluster.selectServer,
                               awssdk.utils.CompletableFutureUtils.joinLikeSync,
                               awssdk.utils.async.ByteBufferStoringSubscriber.blockingTransferTo]}
  - {tag: connection-wait, match: mongodb.internal.connection.ConcurrentPool.acquirePermit}
  - {tag: expected-wait, match: multithreaded.MultiThreadedBuilder.multiThreadedProjectTaskSegmentBuild}
task_wrappers: ["common.util.concurrent.TrustedListenableFutureTask*"]
thread_locals:
  - {field: opentelemetry.context.ThreadLocalContextStorage.THREAD_LOCAL_STORAGE,
     name: OpenTelemetry context, holds: request}
  - {field: [core.util.BufferRecyclers._recyclerRef, core.JsonFactory._recyclerRef],
     name: Jackson buffers, holds: cache}

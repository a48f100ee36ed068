# Checked against 4.1.48, 4.1.128 and 4.2.7.
libraries: [io.netty., org.jctools.]
frames:
  - {tag: idle, match: [netty.channel.nio.NioEventLoop.select,
                        netty.channel.nio.NioIoHandler.select,
                        netty.channel.epoll.Native.epollWait,
                        netty.channel.epoll.Native.epollBusyWait,
                        netty.channel.kqueue.Native.keventWait,
                        netty.channel.uring.IoUringIoHandler.submitAndWaitWithTimeout,
                        netty.util.concurrent.SingleThreadEventExecutor.takeTask,
                        netty.util.concurrent.GlobalEventExecutor.takeTask,
                        netty.util.HashedWheelTimer$Worker.waitForNextTick]}
  # The quiet period of a graceful shutdown.
  - {tag: idle, match: netty.util.concurrent.SingleThreadEventExecutor.confirmShutdown,
     calls: java.lang.Thread.sleep}
  - {tag: event-loop, match: [netty.channel.nio.NioEventLoop.run,
                              netty.channel.epoll.EpollEventLoop.run,
                              netty.channel.kqueue.KQueueEventLoop.run,
                              netty.channel.SingleThreadIoEventLoop.run]}
  - {tag: future-wait, match: [netty.util.concurrent.DefaultPromise.await,
                               netty.util.concurrent.DefaultPromise.await0,
                               netty.util.concurrent.DefaultPromise.awaitUninterruptibly]}
  # A channel's promise is completed by a connect, write or close.
  - {tag: remote-wait, match: [netty.channel.DefaultChannelPromise.await,
                               netty.channel.DefaultChannelPromise.awaitUninterruptibly]}
threads:
  - {match: ["nioEventLoopGroup-*", "epollEventLoopGroup-*", "multiThreadIoEventLoopGroup-*"],
     kind: Netty, role: event-loop}
  - {match: "globalEventExecutor-*", pool: false}
executors:
  # 4.2 renumbered the states, so shutdown is told from the timeout that it sets.
  - kind: Netty
    class: netty.channel.MultithreadEventLoopGroup
    loop: "netty.util.concurrent.SingleThreadEventExecutor$*.run"
    worker: {class: netty.util.concurrent.SingleThreadEventExecutor, pool: parent, thread: thread,
             queue: taskQueue, shut_down: gracefulShutdownTimeout >= 1}
    core: children.length
    max: children.length
    growth: fixed
    role: event-loop
  # These groups exist to run handlers that block.
  - kind: Netty
    class: [netty.util.concurrent.MultithreadEventExecutorGroup, netty.channel.DefaultEventLoopGroup]
    loop: "netty.util.concurrent.SingleThreadEventExecutor$*.run"
    worker: {class: netty.util.concurrent.SingleThreadEventExecutor, pool: parent, thread: thread,
             queue: taskQueue, shut_down: gracefulShutdownTimeout >= 1}
    core: children.length
    max: children.length
    growth: fixed
queues:
  # Chunked queues count in twos, and the array is only the oldest chunk.
  - class: [jctools.queues.MpscUnboundedArrayQueue, jctools.queues.atomic.MpscUnboundedAtomicArrayQueue]
    length: "producerIndex[1:63] - consumerIndex[1:63]"
    array: consumerBuffer.array | consumerBuffer
  - class: [jctools.queues.MpscChunkedArrayQueue, jctools.queues.atomic.MpscChunkedAtomicArrayQueue]
    length: "producerIndex[1:63] - consumerIndex[1:63]"
    capacity: "maxQueueCapacity[1:63]"
    array: consumerBuffer.array | consumerBuffer
  - {class: jctools.queues.MpscArrayQueue, length: producerIndex - consumerIndex, array: buffer}
task_wrappers: [netty.util.concurrent.PromiseTask, netty.util.concurrent.PromiseTask$RunnableAdapter]
thread_locals:
  - name: Netty cache
    holds: cache
    field: [netty.util.Recycler.threadLocal, netty.util.Recycler.threadLocalPool,
            netty.util.Recycler.DELAYED_RECYCLED, netty.buffer.PooledByteBufAllocator.threadCache,
            netty.buffer.AdaptivePoolingAllocator.threadLocalGroup, netty.buffer.ByteBufUtil.BYTE_ARRAYS,
            netty.channel.ChannelOutboundBuffer.NIO_BUFFERS, netty.util.internal.ThreadExecutorMap.mappings,
            netty.handler.codec.CodecOutputList.CODEC_OUTPUT_LISTS_POOL,
            "netty.util.internal.*InternalThreadLocalMap.slowThreadLocalMap"]
thread_local_tables:
  - {thread: netty.util.concurrent.FastThreadLocalThread, values: threadLocalMap.indexedVariables,
     key: netty.util.concurrent.FastThreadLocal, index: index}
shared_types: [netty.buffer.PoolArena, netty.buffer.PoolChunk, netty.buffer.AbstractByteBufAllocator,
               netty.buffer.AdaptivePoolingAllocator, netty.util.concurrent.AbstractEventExecutor,
               netty.channel.AbstractChannel]

# A bare "kafka." would claim an application's own package of that name.
libraries: [org.apache.kafka., kafka.server., kafka.network., kafka.cluster.]
frames:
  - {tag: idle, match: [kafka.network.RequestChannel.receiveRequest, kafka.network.Processor.poll]}
  - {tag: acceptor, match: kafka.network.Acceptor.run}
  - {tag: remote-wait, match: [producer.internals.ProduceRequestResult.await,
                               producer.internals.ProducerMetadata.awaitUpdate,
                               producer.internals.TransactionalRequestResult.await,
                               clients.consumer.KafkaConsumer.commitSync,
                               kafka.common.internals.KafkaFutureImpl.get]}
  - {tag: connection-wait, match: producer.internals.BufferPool.allocate}
  - {tag: expected-wait, match: [clients.consumer.KafkaConsumer.poll,
                                 kafka.server.KafkaRaftServer.awaitShutdown]}
threads:
  - {match: "*kafka-request-handler-*", kind: Kafka, role: request, size: fixed}
  - {match: "*kafka-network-thread-*", kind: Kafka}
  - {match: "*-StreamThread-*", kind: Kafka Streams}
  - {match: "*-C-?", kind: Spring Kafka}
  - {match: ["*kafka-socket-acceptor-*", "kafka-producer-network-thread*",
             "kafka-coordinator-heartbeat-thread*", "consumer_background_thread*"], pool: false}

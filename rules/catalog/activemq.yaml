libraries: [org.apache.activemq.]
frames:
  - {tag: acceptor, match: activemq.transport.tcp.TcpTransportServer.run}
  - {tag: remote-wait, match: activemq.transport.FutureResponse.getResult}
  - {tag: expected-wait, match: [activemq.transport.tcp.TcpTransport.readCommand,
                                 activemq.ActiveMQMessageConsumer.dequeue,
                                 activemq.broker.BrokerService.waitUntilStopped]}
threads:
  # One reader for each connection, by design.
  - {match: "ActiveMQ Transport*", pool: false}

libraries: [org.apache.zookeeper., org.apache.jute., org.apache.curator.]
frames:
  - {tag: acceptor, match: zookeeper.server.NIOServerCnxnFactory$AcceptThread.run}
  - {tag: selector, match: zookeeper.server.NIOServerCnxnFactory$SelectorThread.run}
  - {tag: remote-wait, match: zookeeper.ClientCnxn.submitRequest}
  - {tag: expected-wait, match: zookeeper.server.ZooKeeperServerMain.runFromConfig, calls: await}
threads:
  - {match: "NIOServerCxnFactory.*", pool: false}

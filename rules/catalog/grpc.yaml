libraries: [io.grpc.]
frames:
  - {tag: remote-wait, match: [grpc.stub.ClientCalls$ThreadlessExecutor.waitAndDrain,
                               grpc.stub.ClientCalls.getUnchecked]}
threads:
  - {match: "grpc-default-executor-*", kind: gRPC, size: unbounded}
  - {match: "grpc-*-ELG-*", kind: Netty, role: event-loop}
  - {match: "grpc-timer-*", pool: false}
thread_locals:
  - {field: grpc.ThreadLocalContextStorage.localContext, name: gRPC context, holds: request}

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.*;

/**
 * The server's acceptor thread has died. Its workers look idle while clients wait in the listening
 * socket's backlog. In mode "selector" the acceptor lives, but nobody reads the connections.
 * In the twin both threads live.
 */
public class DeadAcceptor {
    static final class Server {
        final ServerSocketChannel listener =
                ServerSocketChannel.open().bind(new InetSocketAddress(Sample.LOOPBACK, 0));
        final Selector selector = Selector.open();
        final Queue<SocketChannel> accepted = new ConcurrentLinkedQueue<>();
        final ThreadPoolExecutor workers = Sample.fixedPool("http-worker", 4);

        Server() throws IOException {
            workers.prestartAllCoreThreads();
        }

        void accept() throws IOException {
            accepted.add(listener.accept());
            selector.wakeup();
        }

        void select() throws IOException {
            selector.select();
            for (SocketChannel client; (client = accepted.poll()) != null; ) {
                client.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            }
            for (SelectionKey key : selector.selectedKeys()) {
                key.cancel();
                workers.submit(() -> echo((SocketChannel) key.channel()));
            }
            selector.selectedKeys().clear();
        }

        static int echo(SocketChannel connection) throws IOException {
            try (SocketChannel client = connection) {
                ByteBuffer request = ByteBuffer.allocate(1);
                client.read(request);
                return client.write(ByteBuffer.wrap(request.array()));
            }
        }
    }

    static final List<Socket> WAITING_CLIENTS = new ArrayList<>();
    static Server server;

    static Socket sendRequest() throws IOException {
        Socket socket = Sample.connect(server.listener.socket().getLocalPort());
        socket.getOutputStream().write('?');
        return socket;
    }

    static void startThread(String name, Sample.Action step, boolean dies) throws InterruptedException {
        if (dies) {
            Sample.thread(name, () -> {
                throw new OutOfMemoryError("part of the sample");
            }).join();
        } else {
            Sample.every(name, 0, step);
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "selector");
        server = new Server();
        startThread("http-acceptor", server::accept, mode.equals("sick"));
        startThread("http-selector", server::select, mode.equals("selector"));
        if (mode.equals("healthy")) {
            Sample.steady(Sample.fixedPool("client", 2), 50, () -> {
                try (Socket socket = sendRequest()) {
                    return socket.getInputStream().read();
                }
            });
        } else {
            for (int i = 0; i < 10; i++) {
                WAITING_CLIENTS.add(sendRequest());
            }
        }
        if (mode.equals("selector")) {
            Sample.await("the connections", () -> server.accepted.size() == WAITING_CLIENTS.size());
        }
        Sample.ready();
    }
}

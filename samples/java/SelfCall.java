import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;

/**
 * To answer a request, each worker calls the stock service over a socket. That service is this same
 * server, so the calls queue up behind their callers. In the twin it is another server.
 */
public class SelfCall {
    static final List<Socket> CLIENTS = new ArrayList<>();
    static int stockPort;

    static int fetchStock() throws IOException {
        try (Socket stock = Sample.connect(stockPort)) {
            return stock.getInputStream().read();
        }
    }

    static Void handle(Socket connection) throws IOException {
        try (Socket client = connection) {
            client.getOutputStream().write(fetchStock());
        }
        return null;
    }

    static void serve(ServerSocket server, ExecutorService workers) {
        Sample.every("http-acceptor", 0, () -> {
            Socket client = server.accept();
            workers.submit(() -> handle(client));
        });
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor workers = Sample.fixedPool("http-worker", 4);
        ServerSocket server = Sample.listen();
        int port = server.getLocalPort();
        stockPort = sick ? port : Sample.peer("stock", 100);
        if (sick) {
            for (int i = 0; i < 4; i++) {
                CLIENTS.add(Sample.connect(port));
            }
            serve(server, workers);
            Sample.await("the calls to queue up", () -> workers.getQueue().size() == 4);
            Sample.awaitThreads("http-worker", 4, "InputStream.read");
        } else {
            serve(server, workers);
            Sample.steady(Sample.fixedPool("client", 8), 35, () -> {
                try (Socket socket = Sample.connect(port)) {
                    return socket.getInputStream().read();
                }
            });
        }
        Sample.ready();
    }
}

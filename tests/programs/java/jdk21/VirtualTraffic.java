import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Virtual threads in constant motion. "healthy" serves and calls over HTTP, and "contended" takes
 * nested locks without rest, which a torn read could take for a cycle. In "sick" each task is
 * pinned only briefly, but there are always more. "spare" first makes the scheduler grow.
 */
public class VirtualTraffic {
    static final ReentrantLock OUTER = new ReentrantLock();
    static final ReentrantLock INNER = new ReentrantLock();

    static void serveAndCall() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(Sample.LOOPBACK, 0), 100);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            Sample.pause(100);
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        URI uri = URI.create("http://" + Sample.LOOPBACK + ":" + server.getAddress().getPort());
        Callable<?> call = () -> client.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding());
        Sample.steady(Executors.newVirtualThreadPerTaskExecutor(), 30, () -> {
            try (ExecutorService fanOut = Executors.newVirtualThreadPerTaskExecutor()) {
                Future<?> first = fanOut.submit(call);
                fanOut.submit(call).get();
                return first.get();
            }
        });
    }

    static void contend(boolean outerFirst) {
        while (true) {
            if (outerFirst) {
                OUTER.lock();
            }
            INNER.lock();
            Thread.yield();
            INNER.unlock();
            if (outerFirst) {
                OUTER.unlock();
            }
            OUTER.lock();
            OUTER.unlock();
        }
    }

    static void pinFor(long millis) {
        StackWalker.getInstance().walk(frames -> {
            Sample.pause(millis);
            return null;
        });
    }

    static void growScheduler() throws InterruptedException {
        Object signal = new Object();
        Thread[] waiters = new Thread[4];
        for (int i = 0; i < waiters.length; i++) {
            waiters[i] = Virtual.start("waiter", () -> {
                synchronized (signal) {
                    signal.wait(200);
                }
            });
        }
        for (Thread waiter : waiters) {
            waiter.join();
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "contended", "spare");
        Virtual.carriers(2);
        if (mode.equals("healthy")) {
            serveAndCall();
        } else if (mode.equals("contended")) {
            for (int i = 0; i < 4; i++) {
                boolean outerFirst = i % 2 == 0;
                Virtual.start("contender-" + i, () -> contend(outerFirst));
            }
        } else {
            if (mode.equals("spare")) {
                growScheduler();
            }
            long millis = mode.equals("spare") ? Sample.FOREVER : 20;
            Sample.submit(Executors.newVirtualThreadPerTaskExecutor(), 20_000, Executors.callable(() -> pinFor(millis)));
        }
        Sample.ready();
    }
}

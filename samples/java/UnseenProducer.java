import com.sun.net.httpserver.HttpServer;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Queue;
import java.util.concurrent.*;

/**
 * Workers wait for replies that nothing in the process is going to deliver, with a backlog behind
 * them. That is trouble, but no proof of starvation. The twin's workers wait on futures too, inside
 * HttpClient.send to a slow server, and keep up. The twin needs JDK 11.
 */
public class UnseenProducer {
    static final Queue<CompletableFuture<String>> AWAITING_REPLY = new ConcurrentLinkedQueue<>();

    static String askBroker() throws Exception {
        CompletableFuture<String> reply = new CompletableFuture<>();
        AWAITING_REPLY.add(reply);
        return reply.get();
    }

    /** Calls java.net.http by reflection, so that the file compiles on JDK 8. */
    static final class RateClient {
        private final Object client = http("HttpClient").getMethod("newHttpClient").invoke(null);
        private final Object discard = http("HttpResponse$BodyHandlers").getMethod("discarding").invoke(null);
        private final Method send =
                http("HttpClient").getMethod("send", http("HttpRequest"), http("HttpResponse$BodyHandler"));
        private final Object request;

        RateClient(URI server) throws ReflectiveOperationException {
            Object builder = http("HttpRequest").getMethod("newBuilder", URI.class).invoke(null, server);
            request = http("HttpRequest$Builder").getMethod("build").invoke(builder);
        }

        Object fetchRate() throws ReflectiveOperationException {
            return send.invoke(client, request, discard);
        }

        private static Class<?> http(String name) throws ClassNotFoundException {
            return Class.forName("java.net.http." + name);
        }
    }

    static URI startSlowServer() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(Sample.LOOPBACK, 0), 0);
        server.setExecutor(Sample.fixedPool("rate-server", 8));
        server.createContext("/", exchange -> {
            Sample.pause(1000);
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
        return URI.create("http://" + Sample.LOOPBACK + ":" + server.getAddress().getPort() + "/");
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor quotes = Sample.fixedPool("quote-worker", 4);
        if (sick) {
            Sample.submit(quotes, 12, UnseenProducer::askBroker);
            Sample.awaitThreads("quote-worker", 4, "CompletableFuture.get");
        } else {
            RateClient rates = new RateClient(startSlowServer());
            rates.fetchRate(); // The first call loads classes, which would leave a backlog.
            Sample.steady(quotes, 280, rates::fetchRate);
        }
        Sample.ready();
    }
}

import java.io.IOException;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.AbstractHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * Of Jetty's 12 threads, one accepts, one selects, one is held in reserve and the other 9 hang in a
 * handler, with a backlog behind them. The twin's handler takes 100 ms, and it keeps up.
 */
public class JettyServer {
    static final class StockHandler extends AbstractHandler {
        private final long lookupMillis;

        StockHandler(long lookupMillis) {
            this.lookupMillis = lookupMillis;
        }

        @Override
        public void handle(String path, Request base, HttpServletRequest request, HttpServletResponse response)
                throws IOException {
            try {
                Thread.sleep(lookupMillis);
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
            response.getWriter().println("in stock");
            base.setHandled(true);
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        QueuedThreadPool threads = new QueuedThreadPool(12, 4);
        Server server = new Server(threads);
        ServerConnector connector = new ServerConnector(server, 1, 1);
        connector.setHost(Sample.LOOPBACK);
        connector.setIdleTimeout(Sample.FOREVER);
        server.addConnector(connector);
        server.setHandler(new StockHandler(sick ? Sample.FOREVER : 100));
        server.start();

        if (sick) {
            // One at a time, so that each reaches its handler before the backlog forms.
            for (int held = 1; held <= 9; held++) {
                WebClients.pileUp(connector.getLocalPort(), 1);
                Sample.awaitThreads("qtp", held, "StockHandler.handle");
            }
            WebClients.pileUp(connector.getLocalPort(), 12);
            Sample.await("a backlog", () -> threads.getQueueSize() >= 10);
        } else {
            WebClients.steady(connector.getLocalPort());
        }
        Sample.ready();
    }
}

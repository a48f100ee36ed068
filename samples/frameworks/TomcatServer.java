import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.ExpandWar;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;

/**
 * All 8 of Tomcat's request threads hang in a servlet, and 12 more requests are queued.
 * The twin's servlet takes 100 ms, and the server keeps up.
 */
public class TomcatServer {
    @SuppressWarnings("serial")
    static final class StockServlet extends HttpServlet {
        private final long lookupMillis;

        StockServlet(long lookupMillis) {
            this.lookupMillis = lookupMillis;
        }

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            try {
                Thread.sleep(lookupMillis);
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
            response.getWriter().println("in stock");
        }
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        File baseDir = Files.createTempDirectory("tomcat-sample").toFile();
        Tomcat tomcat = new Tomcat();
        tomcat.setSilent(true);
        tomcat.setBaseDir(baseDir.getPath());
        tomcat.setPort(0);
        Connector connector = tomcat.getConnector();
        connector.setProperty("address", Sample.LOOPBACK);
        connector.setProperty("minSpareThreads", "2");
        connector.setProperty("maxThreads", "8");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "stock", new StockServlet(sick ? Sample.FOREVER : 100)).setLoadOnStartup(1);
        context.addServletMappingDecoded("/stock", "stock");
        tomcat.start();
        ExpandWar.delete(baseDir); // Nothing uses it, and a halt would leave it behind.

        if (sick) {
            ThreadPoolExecutor workers = (ThreadPoolExecutor) connector.getProtocolHandler().getExecutor();
            // One at a time, since Tomcat may queue a request that races with the pool's growth.
            for (int held = 1; held <= 8; held++) {
                WebClients.pileUp(connector.getLocalPort(), 1);
                Sample.awaitThreads("http-nio", held, "StockServlet.doGet");
            }
            WebClients.pileUp(connector.getLocalPort(), 12);
            Sample.await("a backlog", () -> workers.getQueue().size() == 12);
        } else {
            WebClients.steady(connector.getLocalPort());
        }
        Sample.ready();
    }
}

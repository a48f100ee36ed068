import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.util.concurrent.*;

/**
 * Thousands of virtual threads wait for three connections, whose holders wait for a slow report.
 * In "pinned" they wait inside synchronized code, so that up to JDK 23 the holders have no carrier
 * on which to give the connections back. The twin's report is ready at once.
 */
public class VirtualConnections {
    static final int CONNECTIONS = 3;
    static final int REQUESTS = 2000;

    record Export(HikariDataSource source, CountDownLatch started, Future<?> report) implements Callable<Object> {
        @Override
        public Object call() throws Exception {
            try (Connection connection = source.getConnection()) {
                started.countDown();
                return report.get();
            }
        }
    }

    record Lookup(HikariDataSource source, boolean pinned) implements Callable<Object> {
        @Override
        public Object call() throws Exception {
            return pinned ? lookUpSynchronized() : lookUp();
        }

        synchronized Object lookUpSynchronized() throws Exception {
            return lookUp();
        }

        Object lookUp() throws Exception {
            try (Connection connection = source.getConnection()) {
                return connection.getSchema();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "pinned");
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "2");
        HikariConfig config = new HikariConfig();
        config.setPoolName("orders-db");
        config.setJdbcUrl("jdbc:h2:mem:orders");
        config.setMaximumPoolSize(CONNECTIONS);
        config.setConnectionTimeout(Sample.FOREVER);
        HikariDataSource source = new HikariDataSource(config);

        ExecutorService requests = Executors.newVirtualThreadPerTaskExecutor();
        CountDownLatch started = new CountDownLatch(CONNECTIONS);
        CompletableFuture<Object> report = new CompletableFuture<>();
        Sample.submit(requests, CONNECTIONS, new Export(source, started, report));
        started.await();
        Sample.await("the holders", () -> report.getNumberOfDependents() == CONNECTIONS);
        for (int i = 0; i < REQUESTS; i++) {
            requests.submit(new Lookup(source, mode.equals("pinned")));
        }
        int waiters = mode.equals("pinned") ? 2 : REQUESTS;
        Sample.await("the queue", () -> source.getHikariPoolMXBean().getThreadsAwaitingConnection() >= waiters);
        if (!mode.equals("sick")) {
            report.complete("done");
        }
        Sample.ready();
    }
}

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.*;

/**
 * All 4 connections were borrowed and never closed. No thread uses them, and every worker waits for
 * one. The twin closes its connections. The further modes run out of connections in other ways.
 */
public class HikariLeak {
    static final int CONNECTIONS = 4;
    static final HikariDataSource DATABASE = new HikariDataSource();

    static boolean query(Connection connection) throws SQLException, InterruptedException {
        try (Statement statement = connection.createStatement()) {
            Thread.sleep(50);
            return statement.execute("select 1");
        }
    }

    static boolean findOrder() throws Exception {
        try (Connection connection = DATABASE.getConnection()) {
            return query(connection);
        }
    }

    static boolean findOrderCarelessly() throws Exception {
        return query(DATABASE.getConnection());
    }

    static boolean updateOrder(CountDownLatch allHoldOne) throws Exception {
        try (Connection transaction = DATABASE.getConnection()) {
            Sample.meet(allHoldOne);
            return findOrder() && query(transaction);
        }
    }

    static boolean finishOrder(Connection borrowed) throws Exception {
        try (Connection connection = borrowed) {
            return query(connection);
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = Sample.start(args, "nested", "queued");
        DATABASE.setPoolName("orders-db");
        DATABASE.setJdbcUrl("jdbc:h2:mem:orders");
        DATABASE.setMaximumPoolSize(CONNECTIONS);
        DATABASE.setConnectionTimeout(Sample.FOREVER);
        findOrder(); // Starts the connection pool.

        ThreadPoolExecutor workers = Sample.fixedPool("order-worker", CONNECTIONS);
        switch (mode) {
        case "healthy":
            Sample.steady(workers, 25, HikariLeak::findOrder);
            break;
        case "sick":
            for (Future<Boolean> found : Sample.submit(workers, CONNECTIONS, HikariLeak::findOrderCarelessly)) {
                found.get();
            }
            Sample.submit(workers, CONNECTIONS, HikariLeak::findOrderCarelessly);
            break;
        case "nested": // Each worker holds one connection and waits for a second.
            CountDownLatch allHoldOne = new CountDownLatch(CONNECTIONS);
            Sample.submit(workers, CONNECTIONS, () -> updateOrder(allHoldOne));
            Sample.await("the first connections", () -> allHoldOne.getCount() == 0);
            break;
        case "queued": // The connections belong to tasks that are queued behind the waiting ones.
            Connection[] borrowed = new Connection[CONNECTIONS];
            for (int i = 0; i < CONNECTIONS; i++) {
                borrowed[i] = DATABASE.getConnection();
            }
            Sample.submit(workers, CONNECTIONS, HikariLeak::findOrder);
            for (Connection connection : borrowed) {
                workers.submit(() -> finishOrder(connection));
            }
            break;
        }
        if (!mode.equals("healthy")) {
            Sample.awaitThreads("order-worker", CONNECTIONS, "ConcurrentBag.borrow");
        }
        Sample.ready();
    }
}

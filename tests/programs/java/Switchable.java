import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.*;

/** A healthy pool that starves on the command "starve", and recovers on "cure". */
public class Switchable {
    public static void main(String[] args) throws Exception {
        ThreadPoolExecutor orders = Sample.pool("order-worker", 4, 4, new ArrayBlockingQueue<>(100));
        orders.prestartAllCoreThreads();
        Sample.announce();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        List<Future<String>> summaries = null;
        for (String line; (line = input.readLine()) != null; ) {
            if (line.equals("starve")) {
                summaries = Sample.burst(orders, new OrderService(orders)::summary);
            } else {
                summaries.forEach(summary -> summary.cancel(true));
            }
        }
        Runtime.getRuntime().halt(0);
    }
}

import java.util.concurrent.*;

/**
 * Order workers wait for billing, and billing waits for a query on the order pool.
 * In the twin, billing runs the query itself.
 */
public class TwoPools {
    static final ThreadPoolExecutor ORDERS = Sample.fixedPool("order-worker", 4);
    static final ThreadPoolExecutor BILLING = Sample.fixedPool("billing-worker", 2);
    static boolean sick;

    static String placeOrder() throws Exception {
        return BILLING.submit(TwoPools::charge).get();
    }

    static String charge() throws Exception {
        ProfileQuery payer = new ProfileQuery("payer");
        return "charged " + (sick ? ORDERS.submit(payer).get() : payer.call());
    }

    public static void main(String[] args) throws Exception {
        sick = Sample.startSick(args);
        if (sick) {
            Sample.burst(ORDERS, TwoPools::placeOrder);
            Sample.awaitThreads("order-worker", 4, "FutureTask.get");
            Sample.awaitThreads("billing-worker", 2, "FutureTask.get");
        } else {
            Sample.steady(ORDERS, 65, TwoPools::placeOrder);
        }
        Sample.ready();
    }
}

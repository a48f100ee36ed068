import java.util.concurrent.*;

/** Used by several samples. It is safe only if its callers do not run on the pool that it is given. */
final class OrderService {
    private final ExecutorService queries;

    OrderService(ExecutorService queries) {
        this.queries = queries;
    }

    String summary() throws Exception {
        Future<String> buyer = queries.submit(new ProfileQuery("buyer"));
        Future<String> seller = queries.submit(new ProfileQuery("seller"));
        return buyer.get() + " owes " + seller.get();
    }
}

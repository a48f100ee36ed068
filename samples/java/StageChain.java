import java.util.concurrent.*;

/**
 * Each worker joins an allOf over chains of stages whose first stage is queued in its own pool.
 * The twin starts the chains on another pool.
 */
public class StageChain {
    static Executor queries;

    static CompletableFuture<String> section(String user) {
        return CompletableFuture.supplyAsync(new ProfileQuery(user)::call, queries)
                .thenApply(String::trim)
                .thenApply(profile -> "<p>" + profile + "</p>");
    }

    static String renderReport() {
        CompletableFuture<String> buyer = section("buyer");
        CompletableFuture<String> seller = section("seller");
        CompletableFuture.allOf(buyer, seller).join();
        return buyer.join() + seller.join();
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor reports = Sample.fixedPool("report-worker", 4);
        queries = sick ? reports : Sample.fixedPool("profile-worker", 8);
        if (sick) {
            Sample.burst(reports, StageChain::renderReport);
            Sample.awaitThreads("report-worker", 4, "CompletableFuture.join");
        } else {
            Sample.steady(reports, 30, StageChain::renderReport);
        }
        Sample.ready();
    }
}

import java.util.Arrays;
import java.util.concurrent.*;

/** Each worker fans out with invokeAll on its own pool. The twin fans out on another pool. */
public class InvokeAll {
    static ExecutorService queries;

    static int search() throws InterruptedException {
        return queries.invokeAll(Arrays.asList(new ProfileQuery("ada"), new ProfileQuery("alan"))).size();
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor searches = Sample.fixedPool("search-worker", 4);
        queries = sick ? searches : Sample.fixedPool("profile-worker", 8);
        if (sick) {
            Sample.burst(searches, InvokeAll::search);
            Sample.awaitThreads("search-worker", 4, "FutureTask.get");
        } else {
            Sample.steady(searches, 30, InvokeAll::search);
        }
        Sample.ready();
    }
}

import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.MDC;
import org.slf4j.helpers.NOPMDCAdapter;

/**
 * Each request leaves its id and token in the logging context of the worker that served it.
 * The twin removes them, which leaves an empty map behind.
 */
public class MdcLeak {
    static final AtomicLong REQUESTS = new AtomicLong();

    static String handle(boolean clean) {
        MDC.put("requestId", "request-" + REQUESTS.incrementAndGet());
        MDC.put("token", "s3cr3t-token");
        String response = "served " + MDC.get("requestId");
        if (clean) {
            MDC.remove("requestId");
            MDC.remove("token");
        }
        return response;
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        if (MDC.getMDCAdapter() instanceof NOPMDCAdapter) {
            Sample.fail("this sample needs a binding with an MDC, such as slf4j-jdk14");
        }
        Sample.steady(Sample.fixedPool("request-worker", 4), 50, () -> handle(!sick));
        Sample.ready();
    }
}

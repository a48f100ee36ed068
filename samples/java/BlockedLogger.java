import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Standard output is a pipe that nobody reads. One worker is blocked writing to it, and the others
 * wait for the log's monitor. The twin logs too rarely to fill the pipe.
 * The sick program has to print "ready" while it still can, a moment before it blocks.
 */
public class BlockedLogger {
    static final class AccessLog {
        synchronized void write(String line) {
            System.out.println(line);
        }
    }

    static final AccessLog LOG = new AccessLog();
    static final AtomicLong REQUESTS = new AtomicLong();
    static final String HEADERS = new String(new char[4096]).replace('\0', '.');

    static long handle(boolean verbose) {
        long request = REQUESTS.incrementAndGet();
        if (verbose) {
            LOG.write("GET /orders/" + request + " " + HEADERS);
        } else if (request % 1000 == 0) {
            LOG.write(request + " requests served");
        }
        return request;
    }

    public static void main(String[] args) throws Exception {
        boolean sick = Sample.startSick(args);
        ThreadPoolExecutor workers = Sample.fixedPool("request-worker", 8);
        if (sick) {
            synchronized (LOG) {
                Sample.submit(workers, 100, () -> handle(true));
                Sample.awaitThreads("request-worker", 8, "AccessLog.write");
                Sample.announce();
            }
            Sample.pause(Long.MAX_VALUE);
        } else {
            Sample.steady(workers, 25, () -> handle(false));
            Sample.ready();
        }
    }
}
